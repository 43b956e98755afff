// The Odds view: rolls and scripts, with their chances laid over each other.

import { AnswerPane } from "../answer/pane.js";
import { button, el, fill, refill, signButton } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { fold, segments } from "../fields.js";
import { runOptions } from "../run-options.js";
import { save } from "../saving.js";
import { card, twoPanes } from "../view.js";
import { Work } from "../work.js";
import { EXAMPLES, NOTATION } from "./examples.js";
import { NO_VALUES, asFlags, valuesAndGoal } from "./values.js";

/** @import { Mode, OddsQuestion, Problem, Reading, RunOptions } from "../../../protocol.js" */

/** @typedef {{ rolls: string[], given: string, mode: Mode, options: RunOptions } & import("./values.js").Typed} State */

const MOST_ROLLS = 12;
/** @type {[Mode, string][]} */
const MODES = [
  ["chances", "Chances"],
  ["at_least", "At least"],
  ["at_most", "At most"],
];

export class OddsView {
  #work = new Work(
    "odds",
    /** @type {State} */ ({ rolls: [""], given: "", mode: "chances", options: {}, ...NO_VALUES }),
  );
  #inputs = el("div");
  /** @type {{ editor: Editor, reading: HTMLElement }[]} */
  #rolls = [];
  /** @type {Editor | undefined} */
  #given;
  /** @type {Problem[]} A bad roll does not stop the others, so its errors come with the readings. */
  #misread = [];
  #answer = new AnswerPane("odds", {
    save: () => save(this.#question, "odds.toml", {}),
    mark: (problems) => this.#mark(problems),
    locate: (problem) => this.#locate(problem),
    leadsWith: "chart",
    onReadings: (readings) => this.#showReadings(readings),
  });
  element = twoPanes("odds", this.#inputs, this.#answer.element, this.#answer.gist);

  show() {
    this.#work.arrive();
    this.#draw();
    if (document.activeElement === document.body && this.#isBlank) this.#rolls[0]?.editor.goTo();
  }

  hide() {
    this.#answer.stop();
  }

  get #isBlank() {
    return this.#work.state.rolls.every((roll) => !roll.trim());
  }

  /** @returns {OddsQuestion} */
  get #question() {
    const { rolls, given, mode, options } = this.#work.state;
    const flags = { ...options, ...asFlags(this.#work.state) };
    return { view: "odds", rolls, given: given.trim() ? given : undefined, mode, ...flags };
  }

  /**
   * @param {Partial<State>} change
   * @param {string} topic
   */
  #type(change, topic) {
    this.#work.edit(change, topic);
    this.#ask();
  }

  /**
   * @param {Partial<State>} change
   * @param {number} roll Which has the caret afterwards.
   */
  #rearrange(change, roll) {
    this.#work.edit(change);
    this.#draw();
    this.#rolls[roll]?.editor.goTo();
  }

  #ask() {
    this.#misread = [];
    if (!this.#isBlank) return this.#answer.ask(this.#question);
    this.#showReadings([]);
    this.#answer.clear(
      el("h2", {}, "Type a roll, or start from one of these"),
      el("div", { class: "cards" }, this.#examples(true)),
    );
  }

  /** @param {boolean} asCards */
  #examples(asCards) {
    return EXAMPLES.map(({ title, rolls, mode = "chances", given = "" }) => {
      const pick = () => this.#rearrange({ rolls, mode, given, ...NO_VALUES }, 0);
      const sample = el("code", {}, rolls.join(" · ").replaceAll("\n", "; "));
      return asCards
        ? card(title, sample, pick)
        : el("li", {}, button(title, pick, { class: "link" }));
    });
  }

  #draw() {
    const { rolls, given, mode } = this.#work.state;
    this.#rolls = rolls.map((text, index) => ({
      editor: new Editor(
        { label: `Roll ${index + 1}`, text, kind: "roll", placeholder: "Such as 3d6 + 2" },
        (typed) =>
          this.#type({ rolls: this.#work.state.rolls.with(index, typed) }, `roll ${index}`),
      ),
      reading: el("ul", { class: "readings", "aria-label": `How roll ${index + 1} was read` }),
    }));
    this.#given = new Editor(
      { label: "Condition", text: given, kind: "roll", placeholder: "Such as attack >= 11" },
      (typed) => this.#type({ given: typed }, "given"),
    );
    const add = () => this.#rearrange({ rolls: [...this.#work.state.rolls, ""] }, rolls.length);
    const notation = NOTATION.map(([code, meaning]) => [
      el("dt", {}, el("code", {}, code)),
      el("dd", {}, meaning),
    ]);
    refill(
      this.#inputs,
      el("h1", {}, "What are the odds?"),
      this.#rolls.map(({ editor, reading }, index) =>
        el(
          "div",
          { class: "roll" },
          el("div", {}, editor.element, reading),
          rolls.length > 1 && this.#remover(index),
        ),
      ),
      rolls.length < MOST_ROLLS && button("Compare with another roll", add),
      fold(
        { title: "Only count rolls where…", isInUse: given !== "" },
        this.#given.element,
        el(
          "p",
          { class: "note" },
          "It may use any name that a ",
          el("code", {}, "let"),
          " in the roll gives.",
        ),
      ),
      valuesAndGoal(this.#work.state, (change, topic) => this.#type(change, topic)),
      fold(
        { title: "How to write a roll" },
        el("dl", { class: "notation" }, notation.flat()),
        el(
          "p",
          { class: "note" },
          "An AnyDice program works too. For the library's functions, press Ctrl+Space.",
        ),
      ),
      fold({ title: "Examples" }, el("ul", { class: "examples" }, this.#examples(false))),
      runOptions(this.#work, () => this.#ask()),
    );
    refill(
      this.#answer.tools,
      segments("Show", MODES, mode, (next) => this.#type({ mode: next }, "mode")),
    );
    this.#ask();
  }

  /** @param {number} index */
  #remover(index) {
    const remove = () =>
      this.#rearrange(
        { rolls: this.#work.state.rolls.toSpliced(index, 1) },
        Math.max(index - 1, 0),
      );
    return signButton("×", `Remove roll ${index + 1}`, remove);
  }

  /** @param {Reading[]} readings */
  #showReadings(readings) {
    this.#rolls.forEach(({ reading: list }, index) => {
      const reading = readings.find(({ roll }) => roll === index);
      fill(
        list,
        reading?.is_anydice && el("li", {}, "Read as an AnyDice program."),
        reading?.dice.map(({ notation, words }) =>
          el("li", {}, el("code", {}, notation), ` ${words}`),
        ) ?? [],
      );
    });
    this.#misread = readings.flatMap(({ roll, problems }) =>
      problems.map((problem) => ({ ...problem, roll })),
    );
    this.#mark([]);
    const bad = readings.filter(({ problems }) =>
      problems.some(({ severity }) => severity === "error"),
    );
    this.#answer.leaveOut(
      bad.map(({ roll }) => `Roll ${roll + 1}`),
      "a mistake",
    );
  }

  /** @param {Problem} problem */
  #editorOf({ roll, place }) {
    if (place?.file === "--given") return this.#given;
    return roll === null || (place && place.file !== "script")
      ? undefined
      : this.#rolls[roll]?.editor;
  }

  /** @param {Problem[]} found */
  #mark(found) {
    const byText = new Map(
      [...this.#misread, ...found].map((problem) => [`${problem.roll} ${problem.text}`, problem]),
    );
    const problems = [...byText.values()];
    this.#given?.mark(
      problems.filter((problem) => this.#editorOf(problem) === this.#given).slice(0, 1),
    );
    this.#rolls.forEach(({ editor }, index) => {
      const own = problems.filter(
        (problem) => problem.roll === index && this.#editorOf(problem) !== this.#given,
      );
      // One that arose inside the library is told under its roll, but has no place in that text.
      editor.mark(
        own.map((problem) => (this.#editorOf(problem) ? problem : { ...problem, place: null })),
      );
    });
  }

  /** @param {Problem} problem */
  #locate(problem) {
    const editor = this.#editorOf(problem);
    const name = editor === this.#given ? "Condition" : `Roll ${(problem.roll ?? 0) + 1}`;
    return editor ? { name, go: () => editor.goTo(problem.place) } : null;
  }
}
