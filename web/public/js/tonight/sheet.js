// The party's or an encounter's sheet: its grid, its bad cells, and the ways to fill it.

import { button, el, newId, refill } from "../dom.js";
import { dropdown } from "../dropdown.js";
import { Grid } from "../grid/grid.js";
import { problemList } from "../problems.js";
import { acceptDrops, askForCells, chooseFiles } from "./importing.js";

/** @import { Cells, Problem, Sheet } from "../../../protocol.js" */
/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} SheetSpec
 * @property {string} label
 * @property {Cells} cells
 * @property {Sheet[]} samples
 * @property {Child[]} heading
 * @property {Child} [foot]
 * @property {(cells: Cells, topic: string) => void} onEdit
 * @property {(sheets: Sheet[]) => void} onSheets Whole sheets, to take this one's place.
 */

export class SheetCard {
  #problems = el("div", { id: newId() });
  /** @type {Grid | null} */
  grid;

  /** @param {SheetSpec} spec */
  constructor({ label, cells, samples, heading, foot, onEdit, onSheets }) {
    this.grid = cells.length ? new Grid(label, cells, onEdit) : null;
    const headers = samples[0]?.grid[0] ?? ["Name"];
    const sources = [
      button("Open a file…", () => chooseFiles().then(onSheets)),
      button("Paste cells…", () => askForCells().then(onSheets)),
      button("Type them in", () =>
        onSheets([{ name: "", grid: [headers, headers.map(() => "")] }]),
      ),
      ...samples.map((sample) => button(`Sample: ${sample.name}`, () => onSheets([sample]))),
    ];
    const empty = () =>
      el(
        "div",
        { class: "drop" },
        el("p", {}, "Drop a spreadsheet here: .xlsx, .ods or .csv"),
        el("div", { class: "buttons" }, sources),
      );
    this.element = el(
      "section",
      { class: "sheet", "aria-label": label },
      el("div", { class: "heading" }, heading, this.grid && dropdown("Replace", sources)),
      this.grid?.element ?? empty(),
      this.#problems,
      foot,
    );
    acceptDrops(this.element, onSheets);
  }

  /** @param {Problem[]} problems Those whose cells are in this sheet. */
  mark(problems) {
    this.grid?.mark(problems, this.#problems.id);
    refill(
      this.#problems,
      problemList(problems, (problem) => this.locate(problem)),
    );
  }

  /** @param {Problem} problem */
  locate({ cell }) {
    const { grid } = this;
    return (
      cell &&
      grid && {
        name: grid.nameOf(cell.row, cell.column),
        go: () => grid.goTo(cell.row, cell.column),
      }
    );
  }

  focus() {
    if (this.grid) this.grid.goTo(1, 0);
    else this.element.querySelector("input")?.focus();
  }
}
