// Offers the library's names while one is typed in a text area.

import { el, fill, newId, withCode } from "../dom.js";
import { entriesStarting, nameAtEnd } from "./library.js";

/** @import { LibraryEntry } from "../../../protocol.js" */

const MOST_OFFERED = 60;
/** Shorter words are mostly the language's own, such as `if` and `or`, or dice. */
const FEWEST_LETTERS = 3;

export class Completion {
  #area;
  #isCode;
  #caretDepth;
  /** @type {LibraryEntry[]} */
  #offered = [];
  #chosen = 0;
  #isPicked = false;
  #list = el("ul", { role: "listbox", id: newId(), "aria-label": "Library names", tabindex: -1 });
  #help = el("p", { class: "note", id: newId(), tabindex: -1 });
  element = el("div", { class: "completion", hidden: true }, this.#list, this.#help);

  /**
   * @param {HTMLTextAreaElement} area
   * @param {(before: string) => boolean} isCode Whether a plain word after this text may be a function's.
   * @param {() => number} caretDepth How far below the area's top the caret's line ends, in pixels.
   */
  constructor(area, isCode, caretDepth) {
    this.#area = area;
    this.#isCode = isCode;
    this.#caretDepth = caretDepth;
    area.ariaAutoComplete = "list";
    area.setAttribute("aria-controls", this.#list.id);
    area.addEventListener("input", (event) => this.#onInput(/** @type {InputEvent} */ (event)));
    area.addEventListener("keydown", (event) => this.#onKey(event));
    for (const type of ["blur", "click"]) area.addEventListener(type, () => this.#offer([]));
    // A click must not take the caret out of the text.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get #before() {
    return this.#area.value.slice(0, this.#area.selectionStart);
  }

  /** @param {InputEvent} event */
  #onInput({ data }) {
    const name = nameAtEnd(this.#before);
    const isTyping = data?.length === 1 || this.#offered.length > 0;
    const isWanted =
      name.length >= FEWEST_LETTERS && (name.includes(".") || this.#isCode(this.#before));
    this.#offer(isTyping && isWanted ? entriesStarting(name) : []);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key } = event;
    const count = this.#offered.length;
    if (key === " " && event.ctrlKey) this.#offer(entriesStarting(nameAtEnd(this.#before)));
    else if (!count || event.isComposing) return;
    else if (key === "ArrowDown") this.#choose((this.#chosen + 1) % count);
    else if (key === "ArrowUp") this.#choose((this.#chosen + count - 1) % count);
    else if (key === "Escape") this.#offer([]);
    else if (this.#takes(event)) this.#accept(this.#chosen);
    else {
      if (["Enter", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) this.#offer([]);
      return;
    }
    event.preventDefault();
  }

  /**
   * Enter after a plain word such as `hit` most likely ends a line, so it takes a name only once one is picked.
   * @param {KeyboardEvent} event
   */
  #takes({ key, shiftKey }) {
    if (key === "Tab") return !shiftKey;
    return key === "Enter" && (this.#isPicked || nameAtEnd(this.#before).includes("."));
  }

  /** @param {LibraryEntry[]} entries */
  #offer(entries) {
    this.#offered = entries.slice(0, MOST_OFFERED);
    this.element.hidden = !entries.length;
    const options = this.#offered.map(({ name, signature }, index) => {
      const attributes = {
        role: "option",
        id: `${this.#list.id}-${index}`,
        onclick: () => this.#accept(index),
      };
      return el("li", attributes, el("strong", {}, name), signature.replace(name, ""));
    });
    fill(this.#list, options);
    this.#area.removeAttribute("aria-activedescendant");
    if (!entries.length) return;
    this.element.style.top = `${this.#caretDepth()}px`;
    this.#choose(0);
    this.#isPicked = false;
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    this.#isPicked = true;
    [...this.#list.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
    const option = this.#list.children[index];
    fill(this.#help, withCode(this.#offered[index]?.help ?? ""));
    option?.setAttribute("aria-describedby", this.#help.id);
    option?.scrollIntoView({ block: "nearest" });
    this.#area.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  /** @param {number} index */
  #accept(index) {
    const [area, entry] = [this.#area, this.#offered[index]];
    if (!entry) return;
    const end =
      area.selectionEnd + (/^\w*/.exec(area.value.slice(area.selectionEnd))?.[0].length ?? 0);
    const addsBrackets = entry.kind === "function" && area.value[end] !== "(";
    area.setSelectionRange(area.selectionStart - nameAtEnd(this.#before).length, end);
    // The one way to change a text area that its Undo knows of.
    document.execCommand("insertText", false, addsBrackets ? `${entry.name}()` : entry.name);
    if (addsBrackets && !entry.signature.includes("()")) area.selectionEnd -= 1;
    this.#offer([]);
  }
}
