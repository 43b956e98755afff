// Pins the present question, so that later answers are compared with its answer.

import { button } from "../dom.js";

/**
 * @param {boolean} isPinned
 * @param {(pin: boolean) => void} onChange
 */
export function pinButtons(isPinned, onChange) {
  const title = "Keep this result, to compare the next with it";
  return [
    button(isPinned ? "Pin anew" : "Pin", () => onChange(true), {
      class: "pin",
      title,
      "data-focus": "pin",
    }),
    isPinned && button("Unpin", () => onChange(false), { "data-focus": "pin" }),
  ];
}
