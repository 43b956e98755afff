// The texts of one scenario: what is bundled or on disk, and the user's unsaved edits over that.
//
// Edits are kept for each scenario, apart from the browser's history, so neither Back nor picking another loses them.

import { post } from "../server.js";
import { keep, recall } from "../storage.js";

/** @import { Catalogue, ScenarioName, TextFile, Values } from "../../../protocol.js" */

/** @typedef {ScenarioName & { isNew?: boolean }} Source A new one is in no file yet. */

/**
 * @typedef {object} Draft
 * @property {TextFile[]} edits Each has the version that it was made from.
 * @property {string[]} use House rules from the folder.
 * @property {string} houseRule One that is in no file yet.
 */

/** @type {Draft} */
const CLEAN = { edits: [], use: [], houseRule: "" };

/**
 * @param {string} stem
 * @param {string} extension
 * @param {string[]} taken
 */
export function freePath(stem, extension, taken) {
  let path = `${stem}.${extension}`;
  for (let number = 2; taken.includes(path); number++) path = `${stem}-${number}.${extension}`;
  return path;
}

export class ScenarioFiles {
  #key;
  #draft;
  /** @type {TextFile[]} The scenario first. */
  #own = [];
  /** @type {TextFile[]} */
  #used = [];
  houseRulePath = "";

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.#key = `draft ${source.bundled ? "bundled" : "folder"} ${source.isNew ? "" : source.name}`;
    this.#draft = /** @type {Draft | null} */ (recall("localStorage", this.#key)) ?? CLEAN;
  }

  /**
   * Reads the files afresh.
   * @param {Catalogue} catalogue
   * @returns {Promise<boolean>} Whether any has changed.
   */
  async read({ starter, rules }) {
    const { name, bundled, isNew } = this.source;
    const before = JSON.stringify([this.#own, this.#used]);
    this.houseRulePath = freePath("house", "rules", rules);
    this.#own = isNew
      ? [{ path: name, text: starter, version: null }]
      : (await post("open", { name, bundled })).files;
    const opened = this.#draft.use
      .filter((path) => rules.includes(path))
      .map((path) => post("open", { name: path, bundled: false }));
    this.#used = (await Promise.all(opened)).flatMap(({ files }) => files);
    return before !== JSON.stringify([this.#own, this.#used]);
  }

  /** The scenario, and the rules and rosters that it names. */
  get own() {
    // If it cannot be read, as when it has been deleted, the edits are all that is left of it.
    return this.#own.length ? this.#own.map((file) => this.#edited(file)) : this.#draft.edits;
  }

  /** The house rules that were added from the folder. */
  get used() {
    return this.#used.map((file) => this.#edited(file));
  }

  get houseRule() {
    return this.#draft.houseRule;
  }

  get isEdited() {
    return this.#draft.edits.length > 0 || this.houseRule !== "";
  }

  /** Its part of a question. */
  get question() {
    const { name, bundled, isNew } = this.source;
    const houseRule = this.houseRule.trim()
      ? [{ path: this.houseRulePath, text: this.houseRule }]
      : [];
    const inUse = [...this.own, ...this.#used].map(({ path }) => path);
    const texts = [
      ...(isNew ? this.own : []),
      ...this.#draft.edits.filter(({ path }) => inUse.includes(path)),
      ...houseRule,
    ];
    const files = Object.fromEntries(texts.map(({ path, text }) => [path, text]));
    return { name, bundled, files, use: [...this.#used, ...houseRule].map(({ path }) => path) };
  }

  /** As `question`, but with every text in it, so that it means the same after a file has changed. */
  get frozen() {
    const { question } = this;
    const texts = [...this.own, ...this.used].map(({ path, text }) => [path, text]);
    return { ...question, files: { ...Object.fromEntries(texts), ...question.files } };
  }

  /** @returns {Values} */
  get versions() {
    return Object.fromEntries(
      [...this.own, ...this.used].flatMap(({ path, version }) =>
        version ? [[path, version]] : [],
      ),
    );
  }

  /**
   * @param {TextFile} file As it was when its editor was drawn.
   * @param {string} text
   */
  edit({ path, version }, text) {
    const others = this.#draft.edits.filter((edit) => edit.path !== path);
    const isAsOnDisk = [...this.#own, ...this.#used].some(
      (file) => file.path === path && file.text === text,
    );
    this.#change({ edits: isAsOnDisk ? others : [...others, { path, text, version }] });
  }

  /** @param {string} houseRule */
  writeHouseRule(houseRule) {
    this.#change({ houseRule });
  }

  /**
   * `read` must follow.
   * @param {string} path
   * @param {boolean} isUsed
   */
  use(path, isUsed) {
    const others = this.#draft.use.filter((other) => other !== path);
    this.#change({ use: isUsed ? [...others, path] : others });
  }

  discard() {
    this.#draft = CLEAN;
    this.#used = [];
    keep(this.#key, null);
  }

  /** @param {TextFile} file */
  #edited(file) {
    return this.#draft.edits.find(({ path }) => path === file.path) ?? file;
  }

  /** @param {Partial<Draft>} change */
  #change(change) {
    this.#draft = { ...this.#draft, ...change };
    keep(this.#key, this.#draft);
  }
}
