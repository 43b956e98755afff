// The Scenarios view: a scenario's numbers and texts beside its result.

import { AnswerPane } from "../answer/pane.js";
import { pinButtons } from "../answer/pin.js";
import { withValue } from "../controls.js";
import { ask } from "../dialog.js";
import { button, el, fill, refill } from "../dom.js";
import { fold, menu, segments } from "../fields.js";
import { runOptions } from "../run-options.js";
import { save } from "../saving.js";
import { Refused, get, inLane, passOver, post } from "../server.js";
import { twoPanes } from "../view.js";
import { Work } from "../work.js";
import { ScenarioFiles } from "./files.js";
import { Knobs } from "./knobs.js";
import { isSame, scenarioCards, scenarioMenu } from "./picker.js";
import { Texts } from "./texts.js";

/** @import { Catalogue, Problem, RunOptions, ScenarioQuestion, Task, Values } from "../../../protocol.js" */
/** @import { Source } from "./files.js" */

/**
 * @typedef {object} State
 * @property {Source | null} source
 * @property {Values} set
 * @property {RunOptions} options
 * @property {Task} task
 * @property {string} measure The one that sensitivity ranks by, if not all.
 * @property {ScenarioQuestion | null} pinned
 * @property {"numbers" | import("./texts.js").Tab} tab
 */

/** @type {State} */
const BLANK = {
  source: null,
  set: {},
  options: {},
  task: "run",
  measure: "",
  pinned: null,
  tab: "numbers",
};
/** @type {[State["tab"], string][]} */
const TABS = [
  ["numbers", "Numbers"],
  ["scenario", "Scenario text"],
  ["rules", "House rules"],
];
/** @type {[Task, string][]} */
const TASKS = [
  ["run", "Result"],
  ["sensitivity", "Sensitivity"],
  ["balance", "Balance"],
];

export class ScenariosView {
  #work = new Work("scenarios", BLANK);
  /** @type {Catalogue} */
  #catalogue = { scenarios: [], rules: [], starter: "" };
  /** @type {ScenarioFiles | null} */
  #files = null;
  /** @type {string[]} */
  #measures = [];
  #loading = new AbortController();
  #surveying = new AbortController();

  #knobs = new Knobs(
    () => this.#work.state.set,
    (changes) => {
      const set = changes.reduce(
        (values, [key, value]) => withValue(values, key, value),
        this.#work.state.set,
      );
      this.#work.edit({ set }, `set ${changes.map(([key]) => key)}`);
      this.#ask();
    },
  );
  #texts = new Texts(
    () => this.#ask(),
    () => this.#load(),
  );
  #answer = new AnswerPane("scenarios", {
    save: () => this.#save(),
    mark: (problems) => this.#texts.mark(problems),
    locate: (problem) => this.#locate(problem),
    leadsWith: "chart",
    onFirstAnswer: ({ description }) => {
      this.#description.textContent = description;
      this.#survey();
    },
  });
  #picker = el("div");
  #description = el("p", { class: "note" });
  #about = fold({ title: "About this scenario" }, this.#description);
  #tabs = el("div");
  #options = el("div");
  #unsaved = el("div", { class: "unsaved" });
  #panels = {
    numbers: this.#knobs.element,
    scenario: this.#texts.scenario,
    rules: this.#texts.rules,
  };
  #inputs = el(
    "div",
    {},
    this.#picker,
    this.#unsaved,
    this.#tabs,
    Object.values(this.#panels),
    this.#about,
    this.#options,
  );
  #panes = twoPanes("scenarios", this.#inputs, this.#answer.element, this.#answer.gist);
  element = el("div");

  constructor() {
    // The user may have been editing the files in another window.
    addEventListener(
      "focus",
      () => this.element.isConnected && !document.querySelector("dialog") && this.#load(true),
    );
  }

  show() {
    this.#work.arrive();
    this.#load();
  }

  hide() {
    this.#loading.abort();
    this.#surveying.abort();
    this.#answer.stop();
  }

  /** @param {Source | null} source */
  #pick(source) {
    this.#work.edit({ ...BLANK, source, tab: source?.isNew ? "scenario" : "numbers" });
    return this.#load();
  }

  /** Reads the folder and the scenario's files, and draws the view. */
  async #load(onlyIfChanged = false) {
    // A look for changes must not cut short a load that has something to draw.
    if (!onlyIfChanged) {
      this.hide();
      this.#loading = new AbortController();
    }
    const { signal } = this.#loading;
    const { source } = this.#work.state;
    const files =
      source &&
      (this.#files && isSame(source, this.#files.source) ? this.#files : new ScenarioFiles(source));
    try {
      const catalogue = await get("scenarios");
      const isListChanged = JSON.stringify(catalogue) !== JSON.stringify(this.#catalogue);
      this.#catalogue = catalogue;
      const isChanged = await files?.read(catalogue);
      if (!signal.aborted && (!onlyIfChanged || isChanged || isListChanged)) this.#draw(files);
    } catch (error) {
      passOver(error);
      if (signal.aborted || (onlyIfChanged && !(error instanceof Refused))) return;
      this.#draw(files);
    }
  }

  /** @param {ScenarioFiles | null} files */
  #draw(files) {
    if (files !== this.#files) {
      this.#knobs.setControls(null);
      this.#measures = [];
      this.#description.textContent = "";
      this.#answer.clear();
    }
    this.#files = files;
    if (!files) return this.#drawCatalogue();
    const isArriving = this.#panes.parentNode !== this.element;
    if (isArriving) fill(this.element, this.#panes);
    refill(
      this.#picker,
      el("h1", { class: "unseen" }, "Scenarios"),
      scenarioMenu(this.#catalogue, files.source, (source) => this.#pick(source)),
    );
    this.#knobs.draw();
    this.#texts.draw(files, this.#catalogue.rules);
    fill(
      this.#options,
      runOptions(this.#work, () => this.#ask()),
    );
    this.#openTab(this.#work.state.tab);
    this.#drawTools();
    this.#ask();
    if (isArriving) scrollTo(0, 0);
    if (isArriving && document.activeElement === document.body)
      this.#picker.querySelector("select")?.focus();
  }

  #drawCatalogue() {
    const intro =
      "A scenario is a question about the rules. Pick one, move its numbers, and watch the answer move.";
    const cards = scenarioCards(this.#catalogue, (source) => this.#pick(source));
    fill(
      this.element,
      el("div", { class: "landing" }, el("h1", {}, "Pick a scenario"), el("p", {}, intro), cards),
    );
  }

  /** @param {State["tab"]} tab */
  #openTab(tab) {
    if (tab !== this.#work.state.tab) this.#work.amend({ tab });
    this.#panes.classList.toggle("is-editing", tab !== "numbers");
    refill(
      this.#tabs,
      segments("Edit", TABS, tab, (next) => this.#openTab(next)),
    );
    for (const [name, panel] of Object.entries(this.#panels)) panel.hidden = name !== tab;
  }

  #drawTools() {
    const { task, measure, pinned } = this.#work.state;
    /** @param {Partial<State>} change */
    const apply = (change) => {
      this.#work.edit(change);
      if (change.task) this.#answer.clear();
      this.#drawTools();
      this.#ask();
    };
    /** @type {import("../fields.js").Choice[]} */
    const measures = [...new Set(["", ...this.#measures, measure])].map((name) => [
      name,
      name || "Every measure",
    ]);
    refill(
      this.#answer.tools,
      segments("Work out", TASKS, task, (next) => apply({ task: next })),
      task === "run" &&
        pinButtons(pinned !== null, (pin) =>
          apply({
            pinned: pin && this.#question ? { ...this.#question, ...this.#files?.frozen } : null,
          }),
        ),
      task === "sensitivity" &&
        menu(measures, measure, (next) => apply({ measure: next }), {
          "aria-label": "Measure",
          "data-focus": "measure",
        }),
    );
  }

  /** @returns {ScenarioQuestion | null} Without its task. */
  get #question() {
    const { set, options } = this.#work.state;
    return this.#files && { view: "scenario", ...this.#files.question, set, ...options };
  }

  #ask() {
    const { task, measure, pinned } = this.#work.state;
    const question = this.#question;
    if (!question) return;
    this.#surveying.abort();
    const discard = button("Discard", () => this.#discard(), { class: "link" });
    fill(
      this.#unsaved,
      this.#files?.isEdited ? ["Your edits are not saved to a file. ", discard] : [],
    );
    const measures = task === "sensitivity" && measure ? [measure] : [];
    this.#answer.ask({ ...question, task, measures }, (task === "run" && pinned) || undefined);
    // The other tasks have no quick first answer to wait for.
    if (task !== "run") this.#survey();
  }

  /** Finds what the scenario reads. A change can bring other settings into play. */
  async #survey() {
    this.#surveying.abort();
    const { signal } = (this.#surveying = new AbortController());
    try {
      const { controls, measures } = await post(
        "controls",
        { ...inLane("controls"), question: this.#question },
        signal,
      );
      this.#knobs.setControls(controls);
      if (String(measures) === String(this.#measures)) return;
      this.#measures = measures;
      this.#drawTools();
    } catch (error) {
      passOver(error);
    }
  }

  /** @param {Problem} problem */
  #locate({ place }) {
    const found = place && this.#texts.find(place.file);
    if (!found) return null;
    const go = () => {
      this.#openTab(found.tab);
      this.#texts.find(place.file)?.editor.goTo(place);
    };
    return { name: `${place.file}, line ${place.line}`, go };
  }

  async #discard() {
    const warning = el(
      "p",
      {},
      "The texts go back to what is saved, and your house rule is cleared.",
    );
    if (!(await ask("Discard your edits?", [warning], [["discard", "Discard"]]))) return;
    this.#files?.discard();
    await this.#load();
  }

  async #save() {
    const [files, question] = [this.#files, this.#question];
    if (!files || !question) return;
    const { name, bundled } = files.source;
    const saved = await save(
      question,
      bundled ? `${name.split("/").pop()}.toml` : name,
      files.versions,
    );
    if (!saved) return;
    files.discard();
    this.#work.edit({ source: { name: saved.name, bundled: false }, set: {}, options: {} });
    await this.#load();
  }
}
