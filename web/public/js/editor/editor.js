// A box for a roll, a scenario or house rules, which marks mistakes where they are and knows the library.

import { el, fill, newId, refill, withCode } from "../dom.js";
import { VERBATIM } from "../fields.js";
import { problemList } from "../problems.js";
import { Backdrop, offsetOf } from "./backdrop.js";
import { Completion } from "./completion.js";
import { openCall } from "./library.js";

/** @import { Place, Problem } from "../../../protocol.js" */

/** Whether the caret is in the rules language, given the text before it. */
const IS_CODE = {
  roll: () => true,
  rules: () => true,
  toml: (/** @type {string} */ before) => before.split("'''").length % 2 === 0,
  csv: () => false,
};

export class Editor {
  #area = el("textarea", { id: newId(), rows: 1, ...VERBATIM });
  #backdrop = new Backdrop();
  #problems = el("div", { id: newId() });
  #call = el("div", { class: "call", hidden: true });
  #usesCrLf = false;
  element;

  /**
   * @param {{ label: string, text: string, kind: keyof IS_CODE, placeholder?: string }} what
   * @param {(text: string) => void} onInput
   */
  constructor({ label, text, kind, placeholder = "" }, onInput) {
    const area = this.#area;
    Object.assign(area, { value: text, placeholder, ariaLabel: label });
    area.dataset.focus = label;
    area.setAttribute("aria-describedby", this.#problems.id);
    // A text area turns every line end into LF, and a file should keep its own.
    this.#usesCrLf = text.includes("\r\n");
    this.#backdrop.draw(area.value, []);
    area.addEventListener("input", () => {
      this.#backdrop.draw(area.value, []);
      onInput(this.#usesCrLf ? area.value.replaceAll("\n", "\r\n") : area.value);
    });
    for (const type of ["keyup", "click"]) area.addEventListener(type, () => this.#showCall());
    const completion = new Completion(area, IS_CODE[kind], () => this.#caretDepth());
    const box = el("div", { class: "box" }, this.#backdrop.element, area, completion.element);
    const foot = el("div", { class: "foot" }, this.#problems, this.#call);
    this.element = el("div", { class: `editor is-${kind}` }, box, foot);
  }

  /** @param {Problem[]} problems Those that are in this text. */
  mark(problems) {
    const hasLines = this.#area.value.includes("\n");
    this.#backdrop.draw(this.#area.value, problems);
    this.#area.ariaInvalid = String(problems.some(({ severity }) => severity === "error"));
    refill(
      this.#problems,
      problemList(problems, ({ place }) => ({
        name: place && hasLines ? `Line ${place.line}` : "",
        go: () => this.goTo(place),
      })),
    );
  }

  /** @param {Place | null} [place] */
  goTo(place) {
    const area = this.#area;
    area.focus({ preventScroll: Boolean(place) });
    if (!place) return;
    const start = offsetOf(area.value, place.line, place.column);
    area.setSelectionRange(start, offsetOf(area.value, place.end_line, place.end_column));
    this.#backdrop.lineAfter(area.value.slice(0, start))?.scrollIntoView({ block: "center" });
  }

  get #before() {
    return this.#area.value.slice(0, this.#area.selectionStart);
  }

  #caretDepth() {
    const line = this.#backdrop.lineAfter(this.#before) ?? this.#area;
    return line.getBoundingClientRect().bottom - this.#area.getBoundingClientRect().top;
  }

  #showCall() {
    const entry = openCall(this.#before);
    this.#call.hidden = !entry;
    if (entry)
      fill(
        this.#call,
        el("code", {}, entry.signature),
        el("p", { class: "note" }, withCode(entry.help)),
      );
  }
}
