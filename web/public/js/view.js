// What the three views share: inputs on one side, and the answer on the other.

import { button, el } from "./dom.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} show Draws the work of the present history entry, and asks for its answer.
 * @property {() => void} hide Cancels what is being worked out.
 */

/**
 * @param {string} name
 * @param {HTMLElement} inputs
 * @param {HTMLElement} output
 * @param {HTMLElement} gist The answer in a line.
 */
export function twoPanes(name, inputs, output, gist) {
  const left = el("section", { class: "inputs", "aria-label": "Question" }, inputs);
  const right = el("section", { class: "output", "aria-label": "Answer", tabindex: -1 }, output);
  const goToAnswer = () => {
    right.focus({ preventScroll: true });
    right.scrollIntoView();
  };
  // On a phone the answer is below the inputs, so its gist stays in sight while they change.
  left.append(el("div", { class: "peek" }, gist, button("See the answer", goToAnswer)));
  const skip = button("Skip to the answer", goToAnswer, { class: "skip" });
  return el("div", { class: `view ${name}` }, skip, left, right);
}

/**
 * A way in for a newcomer.
 * @param {string} title
 * @param {import("./dom.js").Child} detail
 * @param {() => unknown} action
 */
export function card(title, detail, action) {
  return el(
    "button",
    { type: "button", class: "card", onclick: action },
    el("strong", {}, title),
    " ",
    detail,
  );
}
