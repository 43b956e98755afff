// A scenario's inputs as controls, in groups that fold away.

import { controlRow } from "../controls.js";
import { button, el, refill } from "../dom.js";

/** @import { Control, Values } from "../../../protocol.js" */

/** Groups start open until this many controls show. */
const MOST_AT_FIRST = 14;
/** The file's own words are not a player's. */
const HEADINGS = new Map([["Sweep", "Cases to show"]]);

export class Knobs {
  #values;
  #onChange;
  /** @type {Control[] | null} */
  #controls = null;
  /** @type {Map<string, boolean>} */
  #isOpen = new Map();
  #changes = el("div", { class: "changes" });
  #groups = el("div");
  element = el("div", {}, this.#groups, this.#changes);

  /**
   * @param {() => Values} values What is set now.
   * @param {(changes: [key: string, value: string | null][]) => void} onChange
   */
  constructor(values, onChange) {
    this.#values = values;
    this.#onChange = onChange;
  }

  /** @param {Control[] | null} controls `null` until they are known. */
  setControls(controls) {
    // To draw them again would take a slider from under the pointer.
    if (JSON.stringify(controls) === JSON.stringify(this.#controls)) return;
    if (!controls) this.#isOpen.clear();
    this.#controls = controls;
    if (this.#groups.querySelector("input:active"))
      addEventListener("pointerup", () => this.draw(), { once: true });
    else this.draw();
  }

  draw() {
    /** @type {Map<string, Control[]>} */
    const groups = new Map();
    const isSetting = (/** @type {Control} */ { source }) => Number(source === "setting");
    for (const control of this.#controls?.toSorted((a, b) => isSetting(a) - isSetting(b)) ?? []) {
      if (!groups.has(control.group)) groups.set(control.group, []);
      groups.get(control.group)?.push(control);
    }
    let count = 0;
    const typing = document.activeElement;
    const caret =
      typing instanceof HTMLInputElement && this.#groups.contains(typing)
        ? typing.selectionStart
        : null;
    refill(
      this.#groups,
      [...groups].map(([title, controls], index) =>
        this.#group(title, controls, (count += controls.length) <= MOST_AT_FIRST || !index),
      ),
      this.#controls?.length === 0 &&
        el("p", { class: "note" }, "This scenario has no parameters or settings to move."),
    );
    if (caret !== null && document.activeElement instanceof HTMLInputElement)
      document.activeElement.setSelectionRange(caret, caret);
    this.#drawChanges();
  }

  /**
   * A large roster has thousands of cells, so a group's rows are made when it opens.
   * @param {string} title
   * @param {Control[]} controls
   * @param {boolean} startsOpen
   */
  #group(title, controls, startsOpen) {
    const isSet = controls.some(({ key }) => Object.hasOwn(this.#values(), key));
    const open = this.#isOpen.get(title) ?? (startsOpen || isSet);
    const summary = el("summary", { "data-focus": title }, HEADINGS.get(title) ?? title);
    const group = el("details", { class: "fold", open }, summary);
    const addRows = () => {
      this.#isOpen.set(title, group.open);
      if (group.open && group.children.length === 1)
        group.append(...controls.map((control) => this.#row(control)));
    };
    group.addEventListener("toggle", addRows);
    addRows();
    return group;
  }

  /** @param {Control} control */
  #row(control) {
    const values = this.#values();
    return controlRow(
      control,
      Object.hasOwn(values, control.key) ? values[control.key] : undefined,
      (value) => {
        this.#onChange([[control.key, value]]);
        this.#drawChanges();
      },
    );
  }

  /** Lists what is set, as a value whose control has gone could not otherwise be seen or cleared. */
  #drawChanges() {
    const entries = Object.entries(this.#values());
    const reset = () => {
      this.#onChange(entries.map(([key]) => [key, null]));
      this.draw();
      this.#groups.querySelector("summary")?.focus();
    };
    const list = entries.map(([key, value]) => `${key} = ${value}`).join(", ");
    refill(
      this.#changes,
      entries.length ? [el("span", {}, `Changed: ${list}`), button("Reset all", reset)] : [],
    );
  }
}
