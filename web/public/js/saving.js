// Saves a question as a scenario in the served folder. It overwrites nothing unseen.

import { ask } from "./dialog.js";
import { el, withCode } from "./dom.js";
import { VERBATIM, field } from "./fields.js";
import { tell } from "./notices.js";
import { attempt } from "./problems.js";
import { post } from "./server.js";

/** @import { Conflict, Question, Saved, Values } from "../../protocol.js" */

/**
 * @param {Question} question
 * @param {string} suggestion A path.
 * @param {Values} known The version of each file when the page last read or wrote it.
 * @returns {Promise<Saved | null>}
 */
export async function save(question, suggestion, known) {
  const path = await askForPath(suggestion);
  if (!path) return null;
  let versions = known;
  for (;;) {
    const reply = await attempt("Nothing was saved", () =>
      post("save", { question, path, versions }),
    );
    if (reply?.type !== "conflict") {
      if (reply) tell(`Saved ${reply.files.map((file) => `\`${file.path}\``).join(", ")}.`);
      return reply;
    }
    const choice = await askAboutConflict(reply, known);
    if (choice !== "overwrite") return choice && save(question, path, known);
    versions = { ...versions };
    for (const file of reply.files) {
      if (file.version) versions[file.path] = file.version;
      else delete versions[file.path];
    }
  }
}

/** @param {string} suggestion */
async function askForPath(suggestion) {
  const input = el("input", {
    type: "text",
    value: suggestion,
    required: true,
    pattern: ".*\\S.*",
    ...VERBATIM,
  });
  const help =
    "It goes in the folder that oddsmith is serving, with any sheets and house rules that it needs.";
  const answer = ask("Save as a scenario", [field("File name", input, help)], [["save", "Save"]]);
  input.setSelectionRange(0, suggestion.replace(/\.toml$/, "").length);
  return (await answer) && input.value.trim().replace(/(\.toml)?$/i, ".toml");
}

/**
 * @param {Conflict} conflict
 * @param {Values} known
 */
function askAboutConflict({ files }, known) {
  const described = files.map(({ path, version, text }) => {
    const change = version ? "has changed on disk since this page read it" : "has been deleted";
    return el(
      "div",
      {},
      el(
        "p",
        {},
        withCode(`\`${path}\` ${Object.hasOwn(known, path) ? change : "is there already"}.`),
      ),
      text &&
        el("details", {}, el("summary", {}, "What is on disk"), el("pre", { tabindex: 0 }, text)),
    );
  });
  return ask(files.length > 1 ? "Overwrite these files?" : "Overwrite this file?", described, [
    ["rename", "Choose another name"],
    ["overwrite", "Overwrite"],
  ]);
}
