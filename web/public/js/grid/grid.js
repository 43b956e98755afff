// A sheet's cells, to edit as in a spreadsheet.
//
// Tab runs along a row and then leaves the grid, so a large sheet is no long way round for the keyboard.

import { button, el, fill, refill, signButton } from "../dom.js";
import { VERBATIM } from "../fields.js";
import { fromClipboard, widthOf, withBlock, withoutColumn } from "./cells.js";

/** @import { Cells, Problem } from "../../../protocol.js" */

/** Rows and columns that are drawn until the user asks for more. */
const PAGE = 60;
const [NARROWEST, WIDEST] = [3, 28];

export class Grid {
  #cells;
  #onChange;
  #shown = PAGE;
  /** @type {HTMLInputElement[][]} */
  #inputs = [];
  #active = { row: 0, column: 0 };
  #table;
  #buttons = el("div", { class: "buttons" });
  element;

  /**
   * @param {string} label
   * @param {Cells} cells
   * @param {(cells: Cells, topic: string) => void} onChange The topic names a cell that is being typed in.
   */
  constructor(label, cells, onChange) {
    this.#cells = cells;
    this.#onChange = onChange;
    this.#table = el("table", { role: "grid", "aria-label": label });
    this.element = el(
      "div",
      { class: "cells" },
      el("div", { class: "frame" }, this.#table),
      this.#buttons,
    );
    this.#draw();
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  nameOf(row, column) {
    const header = this.#cells[0]?.[column]?.trim() || `column ${column + 1}`;
    const name = this.#cells[row]?.[0]?.trim() || `row ${row + 1}`;
    if (!row) return `Header ${column + 1}`;
    return column ? `${name}, ${header}` : `${header}, row ${row + 1}`;
  }

  /**
   * @param {Problem[]} problems
   * @param {string} listId Of where their messages are.
   */
  mark(problems, listId) {
    for (const input of this.#table.querySelectorAll("[data-problem]")) {
      for (const name of ["data-problem", "aria-invalid", "aria-describedby", "title"])
        input.removeAttribute(name);
    }
    for (const { cell, severity, message } of problems) {
      const input = cell && this.#inputs[cell.row]?.[cell.column];
      if (!input || input.dataset.problem === "error") continue;
      input.dataset.problem = severity;
      input.ariaInvalid = String(severity === "error");
      input.title = message.replaceAll("`", "");
      input.setAttribute("aria-describedby", listId);
    }
    // A marked cell may be far off to the side. It is not brought in while the user is typing in another.
    const first = this.#table.querySelector('[data-problem="error"]');
    const frame = this.#table.parentElement;
    if (!first || !frame || frame.contains(document.activeElement)) return;
    frame.scrollLeft += Math.max(
      first.getBoundingClientRect().right - frame.getBoundingClientRect().right + 48,
      0,
    );
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  goTo(row, column) {
    if (Math.max(row, column) >= this.#shown) this.#showUpTo(Math.max(row, column) + 1);
    const input = this.#inputs[row]?.[column];
    input?.focus();
    input?.select();
  }

  /** @param {number} count */
  #showUpTo(count) {
    this.#shown = count;
    this.#draw();
  }

  #draw() {
    const [height, width] = [this.#cells.length, widthOf(this.#cells)];
    this.#inputs = this.#cells.slice(0, this.#shown).map((cells, row) => {
      return Array.from({ length: Math.min(width, this.#shown) }, (_, column) =>
        this.#input(row, column, cells[column]),
      );
    });
    const rows = this.#inputs.map((inputs, row) => {
      const cells = inputs.map((input) => el(row ? "td" : "th", {}, input));
      const remove = signButton("×", `Remove row ${row + 1}`, () => this.#removeRow(row), {
        tabindex: -1,
      });
      return el("tr", {}, cells, el("td", { class: "end" }, height > 1 && remove));
    });
    fill(this.#table, el("tbody", {}, rows));
    this.#inputs[0]?.forEach((_, column) => this.#fit(column));
    this.#activate(
      Math.min(this.#active.row, this.#inputs.length - 1),
      Math.min(this.#active.column, width - 1),
    );
    const add = (/** @type {number} */ row, /** @type {number} */ column) => () =>
      this.#restructure(withBlock(this.#cells, row, column, [[""]]), row, column);
    refill(
      this.#buttons,
      button("Add a row", add(height, 0)),
      button("Add a column", add(0, width)),
      width > 1 && this.#columnRemover,
      Math.max(height, width) > this.#shown &&
        button(
          `Show more of its ${height} rows and ${width} columns`,
          () => this.#showUpTo(this.#shown + PAGE),
          { "data-focus": "more" },
        ),
    );
  }

  #columnRemover = button(
    "",
    () => {
      const { row, column } = this.#active;
      this.#restructure(withoutColumn(this.#cells, column), row, Math.max(column - 1, 0));
    },
    { class: "remove-column" },
  );

  /**
   * @param {number} row
   * @param {number} column
   */
  #input(row, column, value = "") {
    const input = el("input", {
      type: "text",
      value,
      tabindex: -1,
      "aria-label": this.nameOf(row, column),
      ...VERBATIM,
    });
    input.addEventListener("focus", () => {
      input.ariaLabel = this.nameOf(row, column);
      this.#activate(row, column);
      // The browser leaves a cell that is partly under the sheet's fixed edges.
      if (column) input.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    input.addEventListener("input", () => {
      this.#cells = withBlock(this.#cells, row, column, [[input.value]]);
      this.#fit(column);
      this.#onChange(this.#cells, `${row} ${column}`);
    });
    input.addEventListener("keydown", (event) => this.#onKey(event, input, row, column));
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (!/[\t\r\n]/.test(text)) return;
      event.preventDefault();
      this.#restructure(withBlock(this.#cells, row, column, fromClipboard(text)), row, column);
    });
    return input;
  }

  /** @param {number} column */
  #fit(column) {
    const inputs = this.#inputs.flatMap((row) => row[column] ?? []);
    const letters = Math.min(
      Math.max(NARROWEST, ...inputs.map(({ value }) => value.length)),
      WIDEST,
    );
    inputs[0]?.style.setProperty("--letters", String(letters));
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #activate(row, column) {
    for (const stop of this.#table.querySelectorAll('[tabindex="0"]'))
      stop.setAttribute("tabindex", "-1");
    for (const stop of this.#table.rows[row]?.querySelectorAll("input, button") ?? [])
      stop.setAttribute("tabindex", "0");
    this.#active = { row, column };
    this.#columnRemover.textContent = `Remove the column “${this.#cells[0]?.[column]?.trim() || column + 1}”`;
    this.#columnRemover.hidden = !column;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLInputElement} input
   * @param {number} row
   * @param {number} column
   */
  #onKey(event, { selectionStart, selectionEnd, value }, row, column) {
    const { key, shiftKey } = event;
    if (
      event.isComposing ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey ||
      (shiftKey && key !== "Enter")
    )
      return;
    // Left and right move within a cell's text first, unless all of it is selected, as it is on arriving.
    const isWhole = selectionStart === 0 && selectionEnd === value.length;
    if (key === "ArrowUp" || (key === "Enter" && shiftKey)) this.goTo(row - 1, column);
    else if (key === "ArrowDown" || key === "Enter") this.goTo(row + 1, column);
    else if (key === "ArrowLeft" && (isWhole || selectionEnd === 0)) this.goTo(row, column - 1);
    else if (key === "ArrowRight" && (isWhole || selectionStart === value.length))
      this.goTo(row, column + 1);
    else if (key === "F2")
      this.#inputs[row]?.[column]?.setSelectionRange(value.length, value.length);
    else return;
    event.preventDefault();
  }

  /** @param {number} row */
  #removeRow(row) {
    this.#restructure(this.#cells.toSpliced(row, 1), Math.min(row, this.#cells.length - 2), 0);
  }

  /**
   * @param {Cells} cells
   * @param {number} row Where the caret goes.
   * @param {number} column
   */
  #restructure(cells, row, column) {
    this.#cells = cells;
    this.#draw();
    this.goTo(row, column);
    this.#onChange(cells, "");
  }
}
