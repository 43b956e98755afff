// Labelled form controls, each of which reports a new value as soon as it has one.

import { el, newId, withCode } from "./dom.js";

/** @typedef {[value: string, text: string]} Choice */

/**
 * A control under its label, with help that a screen reader also finds.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export function field(label, control, help) {
  control.id ||= newId();
  const note = help && el("p", { class: "note", id: newId() }, withCode(help));
  if (note) control.setAttribute("aria-describedby", note.id);
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, note);
}

/**
 * @param {Choice[]} choices
 * @param {string} value
 * @param {(value: string) => void} onChange
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function menu(choices, value, onChange, attributes = {}) {
  const options = choices.map(([each, text]) =>
    el("option", { value: each, selected: each === value }, text),
  );
  const select = el("select", attributes, options);
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

/**
 * @param {string} value
 * @param {(value: string) => void} onChange
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function textBox(value, onChange, attributes = {}) {
  const input = el("input", { type: "text", value, ...VERBATIM, ...attributes });
  input.addEventListener("input", () => onChange(input.value));
  return input;
}

/** Stops a phone from turning `d6` into `D6`, or a name into a word. */
export const VERBATIM = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/**
 * Radio buttons drawn as one bar.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} value
 * @param {(value: Value) => void} onChange
 */
export function segments(label, choices, value, onChange) {
  const name = newId();
  const radios = choices.map(([each, text]) => {
    const state = {
      checked: each === value,
      "data-focus": `${label} ${each}`,
      onchange: () => onChange(each),
    };
    return el("label", {}, el("input", { type: "radio", name, ...state }), el("span", {}, text));
  });
  return el("div", { class: "segments", role: "radiogroup", "aria-label": label }, radios);
}

/** @type {Set<string>} The folds that are open, which stay so when a view is drawn again. */
const opened = new Set();

/**
 * A section that folds away.
 * @param {{ title: string, key?: string, isInUse?: boolean }} what One that is in use starts open.
 * @param {(import("./dom.js").Child | import("./dom.js").Child[])[]} children
 */
export function fold({ title, key = title, isInUse = false }, ...children) {
  const summary = el("summary", { "data-focus": key }, title);
  const details = el(
    "details",
    { class: "fold", open: isInUse || opened.has(key) },
    summary,
    ...children,
  );
  summary.addEventListener("click", () => (details.open ? opened.delete(key) : opened.add(key)));
  return details;
}
