// The editors of a scenario's own files, and of house rules to lay over it.

import { el, refill } from "../dom.js";
import { Editor } from "../editor/editor.js";

/** @import { Problem, TextFile } from "../../../protocol.js" */
/** @import { ScenarioFiles } from "./files.js" */

/** @typedef {"scenario" | "rules"} Tab */

const HOUSE_RULE_HINT = "# Such as:\nfn unisystem.die() { 2d6 }";

export class Texts {
  #onEdit;
  #onUse;
  /** @type {Map<string, { editor: Editor, tab: Tab }>} */
  #editors = new Map();
  scenario = el("div");
  rules = el("div");

  /**
   * @param {() => void} onEdit
   * @param {() => void} onUse The files in use have changed.
   */
  constructor(onEdit, onUse) {
    this.#onEdit = onEdit;
    this.#onUse = onUse;
  }

  /**
   * @param {ScenarioFiles} files
   * @param {string[]} available The folder's files of rules.
   */
  draw(files, available) {
    this.#editors.clear();
    refill(
      this.scenario,
      files.own.flatMap((file) => this.#fileEditor(files, file, "scenario")),
    );
    const editor = new Editor(
      { label: "House rule", text: files.houseRule, kind: "rules", placeholder: HOUSE_RULE_HINT },
      (text) => {
        files.writeHouseRule(text);
        this.#onEdit();
      },
    );
    this.#editors.set(files.houseRulePath, { editor, tab: "rules" });
    const others = available.filter(
      (path) => files.source.bundled || !files.own.some((file) => file.path === path),
    );
    refill(
      this.rules,
      el(
        "p",
        { class: "note" },
        "Replace any function of the library, or change a setting. Type a game's name and a dot to see them. Pin the result first, to see what your rule changes.",
      ),
      editor.element,
      others.length > 0 && el("h2", {}, "From your folder"),
      others.map((path) => this.#useBox(files, path)),
      files.used.flatMap((file) => this.#fileEditor(files, file, "rules")),
    );
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    for (const [path, { editor }] of this.#editors)
      editor.mark(problems.filter(({ place }) => place?.file === path));
  }

  /** @param {string} path */
  find(path) {
    return this.#editors.get(path);
  }

  /**
   * @param {ScenarioFiles} files
   * @param {TextFile} file
   * @param {Tab} tab
   */
  #fileEditor(files, file, tab) {
    const { path, text } = file;
    const kind =
      /** @type {const} */ (["toml", "rules"]).find((extension) => path.endsWith(extension)) ??
      "csv";
    const editor = new Editor({ label: path, text, kind }, (typed) => {
      files.edit(file, typed);
      this.#onEdit();
    });
    this.#editors.set(path, { editor, tab });
    return [el("h2", { class: "path" }, path), editor.element];
  }

  /**
   * @param {ScenarioFiles} files
   * @param {string} path
   */
  #useBox(files, path) {
    const box = el("input", {
      type: "checkbox",
      checked: files.used.some((file) => file.path === path),
      "data-focus": `use ${path}`,
    });
    box.addEventListener("change", () => {
      files.use(path, box.checked);
      this.#onUse();
    });
    return el("label", { class: "check" }, box, path);
  }
}
