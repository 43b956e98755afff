// An unseen copy of an editor's text, which lies behind it. It gives the editor its height, its line numbers and the
// marks under its mistakes, none of which a text area can draw.

import { el, fill } from "../dom.js";

/** @import { Place, Problem } from "../../../protocol.js" */

export class Backdrop {
  element = el("div", { class: "backdrop", "aria-hidden": "true" });

  /**
   * @param {string} text
   * @param {Problem[]} problems
   */
  draw(text, problems) {
    const lines = text.split("\n");
    const rows = [...this.element.children];
    for (const extra of rows.slice(lines.length)) extra.remove();
    lines.forEach((line, index) => {
      const row = rows[index] ?? this.element.appendChild(el("div"));
      const here = problems.filter(({ place }) => place && covers(place, index + 1));
      // Typing in a long file redraws one line.
      if (!here.length && !row.className && row.textContent === line) return;
      row.className = here.length ? `is-${worst(here)}` : "";
      fill(row, here.length ? marked(line, index + 1, here) : line);
    });
  }

  /**
   * @param {string} before The text up to a place.
   * @returns {Element | undefined} The line that the place is on.
   */
  lineAfter(before) {
    return this.element.children[before.split("\n").length - 1];
  }
}

/**
 * @param {Place} place
 * @param {number} line
 */
function covers(place, line) {
  return line === place.line || (line > place.line && line <= place.end_line);
}

/** @param {Problem[]} problems */
function worst(problems) {
  return problems.some(({ severity }) => severity === "error") ? "error" : "warning";
}

/**
 * @param {string} text
 * @param {number} line
 * @param {Problem[]} problems
 */
function marked(text, line, problems) {
  // The space is for a mark past the end, where something is missing.
  const letters = [...text, " "];
  const spans = problems.flatMap(({ place }) => {
    if (!place) return [];
    const from = Math.min(line === place.line ? place.column - 1 : 0, letters.length - 1);
    return [
      {
        from,
        to: Math.max(line === place.end_line ? place.end_column - 1 : letters.length - 1, from + 1),
      },
    ];
  });
  let done = 0;
  const parts = spans
    .sort((a, b) => a.from - b.from)
    .flatMap(({ from, to }) => {
      if (to <= done) return [];
      const start = Math.max(from, done);
      const pair = [
        letters.slice(done, start).join(""),
        el("mark", {}, letters.slice(start, to).join("")),
      ];
      done = to;
      return pair;
    });
  return [...parts, letters.slice(done, -1).join("")];
}

/**
 * The server counts code points, and a text area UTF-16 units.
 * @param {string} text
 * @param {number} line
 * @param {number} column
 */
export function offsetOf(text, line, column) {
  const lines = text.split("\n", line);
  const last = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  return [...lines, last].join("\n").length;
}
