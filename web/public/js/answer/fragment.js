// Puts the report's HTML and SVG into the page. The server has escaped all users' text in them.

import { el } from "../dom.js";

/**
 * The parser runs nothing, and the page's policy would refuse any script or style that it did let in.
 * @param {string} markup
 */
export function fragment(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  for (const cell of body.querySelectorAll("td")) {
    if (cell.dataset.shade) cell.style.setProperty("--shade", cell.dataset.shade);
  }
  return el("div", {}, [...body.childNodes]);
}

/**
 * Replaces a part of the answer with a sharper one, and leaves open what the reader had opened.
 * @param {HTMLElement} part
 * @param {string} markup
 */
export function update(part, markup) {
  /** Without the count of rows that follows it. @param {HTMLDetailsElement} details */
  const titleOf = (details) => details.querySelector("summary")?.firstChild?.textContent;
  const old = [...part.querySelectorAll("details")];
  const wasOpen = new Map(old.map((details) => [titleOf(details), details.open]));
  const focused = old.find((details) => details.contains(document.activeElement));
  part.replaceChildren(...fragment(markup).childNodes);
  for (const details of part.querySelectorAll("details")) {
    details.open = wasOpen.get(titleOf(details)) ?? details.open;
    if (focused && titleOf(focused) === titleOf(details))
      details.querySelector("summary")?.focus({ preventScroll: true });
  }
}
