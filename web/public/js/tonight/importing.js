// Gets sheets from dropped or chosen files and from pasted cells. The server reads them, as it does any roster.

import { ask } from "../dialog.js";
import { el } from "../dom.js";
import { VERBATIM, field } from "../fields.js";
import { attempt, problemList } from "../problems.js";
import { readSheets } from "../server.js";

/** @import { Sheet } from "../../../protocol.js" */

/**
 * @param {File[]} files
 * @returns {Promise<Sheet[]>} None if any of them could not be read.
 */
export async function sheetsIn(files) {
  const read = await attempt("That could not be read", () => Promise.all(files.map(readSheets)));
  const warnings = read?.flatMap((file) => file.warnings) ?? [];
  if (warnings.length) await ask("It was read, but note this", [problemList(warnings)], []);
  return read?.flatMap((file) => file.sheets) ?? [];
}

/** @param {string} text */
export async function pastedSheets(text) {
  const sheets = text.trim() ? await sheetsIn([new File([text], "pasted.tsv")]) : [];
  return sheets.map(({ grid }) => ({ name: "", grid }));
}

/** @returns {Promise<Sheet[]>} */
export function chooseFiles() {
  const input = el("input", { type: "file", multiple: true, accept: ".csv,.tsv,.txt,.xlsx,.ods" });
  return new Promise((resolve) => {
    input.addEventListener("change", () => resolve(sheetsIn([...(input.files ?? [])])));
    input.click();
  });
}

export async function askForCells() {
  const area = el("textarea", { rows: 8, wrap: "off", required: true, ...VERBATIM });
  const help = "Copy them from your spreadsheet, with their row of headers.";
  const answer = await ask(
    "Paste cells",
    [field("Cells", area, help)],
    [["use", "Use these cells"]],
  );
  return answer ? pastedSheets(area.value) : [];
}

/**
 * Lets files be dropped on an element. Of two that are nested, the inner takes them.
 * @param {HTMLElement} zone
 * @param {(sheets: Sheet[]) => void} onSheets
 */
export function acceptDrops(zone, onSheets) {
  /** @param {DragEvent} event */
  const takes = (event) => {
    const isOurs = Boolean(event.dataTransfer?.types.includes("Files")) && !event.defaultPrevented;
    zone.classList.toggle("is-target", isOurs && event.type === "dragover");
    if (isOurs) event.preventDefault();
    return isOurs;
  };
  zone.addEventListener("dragover", takes);
  zone.addEventListener("dragleave", () => zone.classList.remove("is-target"));
  zone.addEventListener(
    "drop",
    (event) => takes(event) && sheetsIn([...(event.dataTransfer?.files ?? [])]).then(onSheets),
  );
}
