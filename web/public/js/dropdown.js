// A button that opens a list of others.

import { el } from "./dom.js";

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
export function dropdown(title, items) {
  const summary = el("summary", {}, title);
  const list = el("div", {}, items);
  const details = el("details", { class: "dropdown" }, summary, list);
  const close = () => {
    details.open = false;
    summary.focus();
  };
  // It closes first, so that the item's own action has the last word on the focus.
  list.addEventListener("click", close, { capture: true });
  details.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return details;
}

for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, ({ target }) => {
    for (const open of document.querySelectorAll(".dropdown[open]")) {
      if (!(target instanceof Node && open.contains(target))) open.removeAttribute("open");
    }
  });
}
