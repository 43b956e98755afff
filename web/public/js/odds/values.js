// The values and the goal that are laid over every roll: `--set`, `--maximise` and `--minimise`.

import { el } from "../dom.js";
import { field, fold, menu, textBox } from "../fields.js";

/** @import { OddsQuestion } from "../../../protocol.js" */

/** @typedef {{ values: string, direction: string, goal: string }} Typed */

/** @type {Typed} */
export const NO_VALUES = { values: "", direction: "maximise", goal: "" };

/** @type {import("../fields.js").Choice[]} */
const DIRECTIONS = [
  ["maximise", "As high as it can"],
  ["minimise", "As low as it can"],
];

/**
 * @param {Typed} typed
 * @returns {Pick<OddsQuestion, "set" | "maximise" | "minimise">}
 */
export function asFlags({ values, direction, goal }) {
  // A comma parts two values only where another `=` follows, so `1,000` stays whole.
  const each = values.split(/;|,(?=[^,;]*=)/).map((one) => one.replace(/\s*=\s*/, "=").trim());
  const measure = goal.trim() || (direction === "minimise" ? "result" : undefined);
  return { set: each.filter(Boolean), [direction]: measure };
}

/**
 * @param {Typed} typed
 * @param {(change: Partial<Typed>, topic: string) => void} onChange
 */
export function valuesAndGoal({ values, direction, goal }, onChange) {
  /** @param {keyof Typed} key */
  const setter = (key) => (/** @type {string} */ value) => onChange({ [key]: value }, key);
  return fold(
    { title: "Values and goal", isInUse: Boolean(values || goal) || direction === "minimise" },
    field(
      "Values",
      textBox(values, setter("values"), { placeholder: "Such as pool = 5, bonus = 2" }),
      "For names in the roll, and for the library's settings.",
    ),
    el(
      "div",
      { class: "pairs" },
      field(
        "Goal",
        textBox(goal, setter("goal"), { placeholder: "result" }),
        "What `choose` plays for.",
      ),
      field("Make it", menu(DIRECTIONS, direction, setter("direction"))),
    ),
  );
}
