// Shows a question's answer as it sharpens, and says plainly when what is shown is not its answer.

import { button, el, fill, refill, withCode } from "../dom.js";
import { dropdown } from "../dropdown.js";
import { announce } from "../notices.js";
import { problemList } from "../problems.js";
import { Refused, passOver } from "../server.js";
import { Asker } from "./asker.js";
import { FiguresView } from "./figures.js";
import { update } from "./fragment.js";
import { commandBox, download } from "./takeaway.js";

/** @import { Answer, Frame, Problem, Question, Reading } from "../../../protocol.js" */

/**
 * @typedef {object} Owner The view whose answers these are.
 * @property {import("./figures.js").Lead} leadsWith
 * @property {() => void} save
 * @property {(problems: Problem[]) => void} mark Shows problems among the inputs.
 * @property {(problem: Problem) => import("../problems.js").Link | null} locate
 * @property {(readings: Reading[]) => void} [onReadings]
 * @property {(answer: Answer) => void} [onFirstAnswer]
 */

/** A narrower pane gets the charts that are drawn for a phone. */
const NARROW_PIXELS = 600;

const BADGES = {
  empty: "",
  working: "Working…",
  rough: "Rough so far",
  final: "Final",
  error: "No answer",
  stopped: "Stopped",
};

export class AnswerPane {
  #owner;
  #asker;
  /** @type {{ question: Question, pinned?: Question, narrow: boolean } | null} */
  #request = null;
  /** @type {Answer["result"]} */
  #result = null;

  #badge = el("strong", { class: "badge" });
  #method = el("span", { class: "method" });
  #progress = el("progress", { "aria-label": "Trials run" });
  #welcome = el("div", { class: "welcome" });
  #errors = el("div", { class: "errors" });
  #remarks = el("div", { class: "remarks" });
  #leftOut = el("p", { class: "warning", hidden: true });
  #figures;
  #comparison = new FiguresView("chart");
  #comparisonNote = el("p", { class: "warning" });
  #compared = el("section", { class: "comparison" });
  #command = el("div");
  #rules = el("div");
  #body = el("div", { class: "body", hidden: true });
  #downloads = [
    button("Report (HTML)", () => this.#download({ format: "report" })),
    button("Figures (CSV)", () => this.#download({ format: "csv" })),
    button("Report, charts and tables (ZIP)", () => this.#download({ format: "zip" })),
  ];

  /** For the owner's own buttons. */
  tools = el("div", { class: "tools" });
  gist = el("span", { "aria-hidden": "true" });
  element = el("div", { class: "answer", "data-state": "empty" });

  /**
   * @param {string} name
   * @param {Owner} owner
   */
  constructor(name, owner) {
    this.#owner = owner;
    this.#figures = new FiguresView(owner.leadsWith, (format, chart) =>
      this.#download({ format, chart }),
    );
    this.#asker = new Asker(name, this.#onFrame.bind(this), this.#onFailure.bind(this));
    const asScenario = button("Scenario (TOML)", () =>
      download("export", { question: this.#request?.question }),
    );
    const wait = el("p", { class: "note" }, "The others need the final answer.");
    const actions = [
      dropdown("Download", [...this.#downloads, asScenario, wait]),
      button("Save…", () => owner.save()),
    ];
    fill(
      this.#compared,
      el("h2", {}, "Against the pinned result"),
      this.#comparisonNote,
      this.#comparison.element,
      el("h2", {}, "As it is now"),
    );
    fill(
      this.#body,
      this.#leftOut,
      this.#remarks,
      this.#compared,
      this.#figures.element,
      el("h2", {}, "The same from the command line"),
      this.#command,
      el("details", { class: "fold" }, el("summary", {}, "Rules in force"), this.#rules),
    );
    const toolbar = el(
      "div",
      { class: "toolbar" },
      this.tools,
      el("div", { class: "actions" }, actions),
    );
    const status = el(
      "div",
      { class: "status" },
      el("p", {}, this.#badge, " ", this.#method),
      this.#progress,
    );
    fill(this.element, toolbar, status, this.#welcome, this.#errors, this.#body);
    new ResizeObserver(() => {
      const request = this.#request;
      if (request && this.element.clientWidth && request.narrow !== this.#isNarrow)
        this.ask(request.question, request.pinned);
    }).observe(this.element);
  }

  get #isNarrow() {
    return (this.element.clientWidth || innerWidth) < NARROW_PIXELS;
  }

  /**
   * @param {Question} question
   * @param {Question} [pinned]
   */
  ask(question, pinned) {
    this.#request = { question, pinned, narrow: this.#isNarrow };
    fill(this.#welcome);
    this.#enter("working");
    this.#progress.removeAttribute("value");
    this.#asker.ask(this.#request);
  }

  /**
   * There is no question, and this shows in place of an answer.
   * @param {(import("../dom.js").Child | import("../dom.js").Child[])[]} welcome
   */
  clear(...welcome) {
    this.stop();
    this.#body.hidden = true;
    this.#method.textContent = this.gist.textContent = "";
    fill(this.#errors);
    fill(this.#welcome, ...welcome);
    this.#enter("empty");
    this.#owner.mark([]);
  }

  /**
   * Says which parts of the question the answer does not cover.
   * @param {string[]} names
   * @param {string} reason
   */
  leaveOut(names, reason) {
    this.#leftOut.hidden = !names.length;
    this.#leftOut.textContent = `Left out, for having ${reason}: ${names.join(", ")}.`;
  }

  /** Cancels the work. What is shown counts as out of date from now on. */
  stop() {
    this.#request = null;
    this.#asker.cancel();
    if (this.element.dataset.state !== "empty") this.#enter("working");
  }

  /** @param {keyof BADGES} state */
  #enter(state) {
    this.element.dataset.state = this.gist.dataset.state = state;
    this.#badge.textContent = BADGES[state];
    this.#body.ariaBusy = String(state === "working" || state === "rough");
    // What is left from an earlier question stays in sight, faded, but cannot be read out or used.
    this.#body.inert = state === "error" || state === "stopped";
    if (state !== "final") this.#result = null;
    for (const each of this.#downloads) each.disabled = state !== "final";
  }

  /** @param {{ format: string, chart?: string }} what */
  #download(what) {
    if (this.#result !== null) download("download", { result: this.#result, ...what });
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isCurrent
   */
  #onFrame(frame, isCurrent) {
    if (frame.type === "answer") this.#draw(frame);
    if (!isCurrent) return;
    if (frame.type === "readings") this.#owner.onReadings?.(frame.rolls);
    else if (frame.type === "progress") this.#progress.value = frame.share;
    else if (frame.type === "cancelled")
      this.#fail("stopped", "Other work took its place. Change something to ask again.");
    else if (frame.type === "answer") {
      if (this.element.dataset.state === "working") this.#owner.onFirstAnswer?.(frame);
      this.#enter(frame.final ? "final" : "rough");
      this.#result = frame.result;
      this.#owner.mark(frame.warnings);
      if (frame.final) announce(`${this.#figures.headline} ${frame.method}`);
    }
  }

  /** @param {Answer} answer */
  #draw(answer) {
    const { comparison } = answer;
    this.#body.classList.toggle("is-narrow", this.#isNarrow);
    this.#method.textContent = answer.method;
    fill(this.#errors);
    refill(
      this.#remarks,

      problemList(answer.warnings, this.#owner.locate),
    );
    this.#figures.show(answer);
    this.#compared.hidden = !comparison;
    this.#comparisonNote.hidden = !comparison?.note;
    fill(this.#comparisonNote, withCode(comparison?.note ?? ""));
    this.#comparison.show(comparison ?? { summary: "", charts: [], tables: "" });
    refill(this.#command, commandBox(answer.commands, answer.unsaved));
    update(this.#rules, answer.rules || "<p>These come with the final answer.</p>");
    this.gist.textContent = this.#comparison.headline || this.#figures.headline;
    this.#body.hidden = false;
  }

  /**
   * Shows why there is no answer.
   * @param {unknown} error
   */
  #onFailure(error) {
    if (error instanceof Refused) this.#refuse(error.problems);
    else this.#fail("stopped", "oddsmith is not answering.");
    passOver(error);
  }

  /** @param {Problem[]} problems */
  #refuse(problems) {
    const errors = problems.filter((problem) => problem.severity === "error").length;
    this.#fail(
      "error",
      errors > 1 ? `There are ${errors} things to fix first.` : "There is something to fix first.",
    );
    fill(this.#errors, problemList(problems, this.#owner.locate));
    this.#owner.mark(problems);
    announce(`No answer: ${problems[0]?.message}`);
  }

  /**
   * @param {"error" | "stopped"} state
   * @param {string} reason
   */
  #fail(state, reason) {
    this.#enter(state);
    this.gist.textContent = reason;
    this.#method.textContent = this.#body.hidden
      ? reason
      : `${reason} The faded figures are from before.`;
    fill(this.#errors);
    fill(this.#welcome);
  }
}
