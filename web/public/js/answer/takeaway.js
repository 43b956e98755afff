// Ways to take an answer out of the page: as a file, or as the command that gives it again.

import { button, el } from "../dom.js";
import { tell } from "../notices.js";
import { attempt } from "../problems.js";
import { fetchFile } from "../server.js";

/** Long enough for any browser to have started its download. */
const KEEP_FILE_MS = 60_000;

/**
 * @param {"download" | "export"} route
 * @param {object} payload
 */
export async function download(route, payload) {
  const file = await attempt("Nothing was downloaded", () => fetchFile(route, payload));
  if (!file) return;
  const href = URL.createObjectURL(file);
  el("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

/**
 * @param {string[]} commands
 * @param {boolean} needsSaving
 */
export function commandBox(commands, needsSaving) {
  const text = el("pre", {}, commands.join("\n"));
  const copy = () =>
    navigator.clipboard.writeText(commands.join("\n")).then(
      () => tell("Copied."),
      () => {
        getSelection()?.selectAllChildren(text);
        tell("The browser would not copy it. It is selected, for you to copy.");
      },
    );
  const note = needsSaving
    ? "Save first, and then run it in the served folder."
    : "Run it in the served folder.";
  return [
    el(
      "div",
      { class: "command" },
      text,
      button("Copy", copy, { "aria-label": "Copy the command", "data-focus": "copy" }),
    ),
    el("p", { class: "note" }, note),
  ];
}
