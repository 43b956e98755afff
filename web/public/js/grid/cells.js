// Edits to a sheet's cells. Each gives new cells, and leaves the old ones for Back.

/** @import { Cells } from "../../../protocol.js" */

/** @param {Cells} cells */
export function widthOf(cells) {
  return cells.reduce((widest, row) => Math.max(widest, row.length), 0);
}

/** @param {Cells} cells */
export function isBlank(cells) {
  return cells.every((row) => row.every((cell) => !cell.trim()));
}

/**
 * Lays `block` over the sheet with its corner at that cell. The sheet grows to hold it.
 * @param {Cells} cells
 * @param {number} top
 * @param {number} left
 * @param {Cells} block
 * @returns {Cells}
 */
export function withBlock(cells, top, left, block) {
  const width = Math.max(widthOf(cells), left + widthOf(block));
  return Array.from({ length: Math.max(cells.length, top + block.length) }, (_, row) => {
    const [old, fresh] = [cells[row], block[row - top]];
    if (!fresh && old?.length === width) return old;
    return Array.from(
      { length: width },
      (__, column) => fresh?.[column - left] ?? old?.[column] ?? "",
    );
  });
}

/**
 * @param {Cells} cells
 * @param {number} column
 */
export function withoutColumn(cells, column) {
  return cells.map((row) => row.toSpliced(column, 1));
}

/**
 * Cells as a spreadsheet copies them: tabs between, and quotes round any that holds a tab or a line break.
 * @param {string} text
 * @returns {Cells}
 */
export function fromClipboard(text) {
  const lines = text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  /** @type {Cells} */
  const rows = [];
  /** @type {string[]} */
  let row = [];
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    row.push(quoted?.replaceAll('""', '"').replaceAll("\n", " ") ?? plain ?? "");
    if (end === "\n") {
      rows.push(row);
      row = [];
    }
  }
  return rows;
}
