// An input of the rules as a slider, a switch, a menu or a box.

import { el, inWords, newId, signButton, withCode } from "./dom.js";
import { menu, textBox } from "./fields.js";

/** @import { Control, Values } from "../../protocol.js" */

/**
 * @typedef {object} Widget
 * @property {HTMLElement} main What the label names.
 * @property {HTMLElement} [slider]
 * @property {(value: string) => void} show
 */
/** @typedef {(control: Control, report: (value: string) => void) => Widget} Maker */

/** An axis of more numbers than this also gets a slider. */
const MOST_WITHOUT_SLIDER = 3;

/**
 * @param {Values} values
 * @param {string} key
 * @param {string | null} value `null` takes the key out.
 * @returns {Values}
 */
export function withValue(values, key, value) {
  const others = Object.entries(values).filter(([other]) => other !== key);
  return Object.fromEntries(value === null ? others : [...others, [key, value]]);
}

/**
 * @param {Control} control
 * @param {string | undefined} value What it is set to, if anything.
 * @param {(value: string | null) => void} onChange Gets `null` when it is back as the rules have it.
 */
export function controlRow(control, value, onChange) {
  const label = inWords(control.label);
  /** @param {string} next */
  const report = (next) => {
    const isChanged = next.trim() !== "" && next !== control.value;
    row.classList.toggle("is-changed", isChanged);
    onChange(isChanged ? next : null);
  };
  const { main, slider, show } = MAKERS[control.kind](control, report);
  show(value ?? control.value);
  main.id = newId();
  main.dataset.focus = control.key;
  slider?.setAttribute("aria-label", `${label} slider`);
  slider?.setAttribute("data-focus", `${control.key} slider`);
  const reset = signButton("↺", `Reset ${label}`, () => {
    show(control.value);
    report(control.value);
    main.focus();
  });
  reset.classList.add("reset");
  const help = control.help
    ? el("p", { class: "note", id: newId(), hidden: true }, withCode(control.help))
    : null;
  if (help) main.setAttribute("aria-describedby", help.id);
  const row = el(
    "div",
    { class: `control${value === undefined ? "" : " is-changed"}`, "data-key": control.key },
    el(
      "span",
      { class: "name" },
      el("label", { for: main.id }, label),
      help && helpButton(label, help),
    ),
    el("span", { class: "widget" }, slider, main),
    reset,
    help,
  );
  return row;
}

/**
 * @param {string} label
 * @param {HTMLElement} help
 */
function helpButton(label, help) {
  const toggle = signButton("?", `About ${label}`, () => {
    toggle.ariaExpanded = String(!help.toggleAttribute("hidden"));
  });
  toggle.ariaExpanded = "false";
  return toggle;
}

/** @type {Maker} */
function number(control, report) {
  const slider = el("input", { type: "range", step: control.step ?? 1 });
  /** The slider stretches to take in a number that is typed. @param {string} value */
  const slideTo = (value) => {
    if (!control.slider) return;
    const at = Number.isFinite(Number(value)) ? Number(value) : control.slider[0];
    slider.min = String(Math.min(control.slider[0], at));
    slider.max = String(Math.max(control.slider[1], at));
    slider.value = String(at);
  };
  // A text box, as `1/3` and `45%` are numbers too.
  const box = textBox("", report, { class: "number", placeholder: control.value || "As usual" });
  box.addEventListener("input", () => slideTo(box.value));
  slider.addEventListener("input", () => report((box.value = slider.value)));
  return {
    main: box,
    slider: control.slider ? slider : undefined,
    show: (value) => slideTo((box.value = value)),
  };
}

/** @type {Maker} */
function truth(_, report) {
  const box = el("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => report(String(box.checked)));
  return { main: box, show: (value) => (box.checked = value === "true") };
}

/** @type {Maker} */
function choice({ options, source, value: usual }, report) {
  const values = [...new Set([...(options.includes(usual) ? [] : [usual]), ...options])];
  const blank = source === "axis" ? "All" : "As usual";
  const select = menu(
    values.map((value) => [value, value || blank]),
    usual,
    (value) => {
      show(value);
      report(value);
    },
  );
  const slider = el("input", { type: "range", min: 0, max: values.length - 1 });
  /** @param {string} value */
  const show = (value) => {
    // The text may have been edited since this was set. Showing another value would mislead.
    if (![...select.options].some((option) => option.value === value))
      select.add(new Option(value, value));
    select.value = value;
    slider.value = String(select.selectedIndex);
    slider.ariaValueText = value || blank;
  };
  slider.addEventListener("input", () => {
    show(values[slider.valueAsNumber] ?? usual);
    report(select.value);
  });
  const slides =
    options.length > MOST_WITHOUT_SLIDER &&
    options.every((option) => Number.isFinite(Number(option)));
  return { main: select, slider: slides ? slider : undefined, show };
}

/** @type {Maker} */
function text({ options, value: usual }, report) {
  const suggestions = options.map((value) => el("option", { value }));
  const list = el("datalist", { id: newId() }, suggestions);
  const box = textBox("", report, { list: list.id, placeholder: usual });
  // An input shows no children, and this way the list goes when it does.
  box.append(list);
  return { main: box, show: (value) => (box.value = value) };
}

const MAKERS = { number, truth, choice, text };
