// The flags that every question takes.

import { el } from "./dom.js";
import { field, fold, menu, textBox } from "./fields.js";

/** @import { RunOptions } from "../../protocol.js" */

/** @type {import("./fields.js").Choice[]} */
const ENGINES = [
  ["", "As usual"],
  ["auto", "Exact if it can"],
  ["exact", "Exact"],
  ["simulate", "Simulate"],
  ["every-die", "Roll every die"],
];

/**
 * @param {{ name: string, state: { options: RunOptions }, edit(change: { options: RunOptions }, topic: string): void }} work
 * @param {() => void} onChange
 */
export function runOptions(work, onChange) {
  /** @param {keyof RunOptions} key */
  const setter = (key) => (/** @type {string} */ value) => {
    work.edit({ options: { ...work.state.options, [key]: value.trim() } }, key);
    onChange();
  };
  /** @param {keyof RunOptions} key @param {string} placeholder */
  const box = (key, placeholder) =>
    textBox(work.state.options[key] ?? "", setter(key), { placeholder });
  return fold(
    {
      title: "Trials and seed",
      key: `${work.name} options`,
      isInUse: Object.values(work.state.options).some(Boolean),
    },
    el(
      "div",
      { class: "pairs" },
      field("Trials", box("trials", "As usual"), "Such as `50k` or `2M`."),
      field("Precision", box("precision", "As usual"), "Roll until within, say, `0.1%`."),
      field("Seed", box("seed", "As usual"), "One seed always gives the same figures."),
      field("Engine", menu(ENGINES, work.state.options.engine ?? "", setter("engine"))),
    ),
  );
}
