// The Tonight view: a party and its encounters beside the verdict on the night.

import { AnswerPane } from "../answer/pane.js";
import { pinButtons } from "../answer/pin.js";
import { el, fill, refill } from "../dom.js";
import { segments } from "../fields.js";
import { titleOf } from "../games.js";
import { save } from "../saving.js";
import { get, passOver } from "../server.js";
import { card, twoPanes } from "../view.js";
import { Work } from "../work.js";
import { NightForm } from "./form.js";
import { acceptDrops, pastedSheets } from "./importing.js";
import { BLANK, isFilled, questionOf } from "./night.js";
import { StoryPane } from "./story.js";

/** @import { Problem } from "../../../protocol.js" */
/** @import { Night } from "./night.js" */

/** @type {[Night["tab"], string][]} */
const TABS = [
  ["verdict", "Verdict"],
  ["story", "Story"],
];

export class TonightView {
  #work = new Work("tonight", BLANK);
  #form = new NightForm(this.#work, () => this.#ask());
  /** @type {number[]} The card of each sheet in the last question. */
  #sheets = [];
  #answer = new AnswerPane("tonight", {
    save: () => this.#save(),
    mark: (problems) =>
      this.#form.cards.forEach((each) =>
        each.mark(problems.filter((one) => this.#cardOf(one) === each)),
      ),
    locate: (problem) => this.#cardOf(problem)?.locate(problem) ?? null,
    leadsWith: "findings",
  });
  #story = new StoryPane((story) => {
    this.#work.edit({ story }, "story");
    this.#tell();
  });
  #panes = twoPanes("tonight", this.#form.element, this.#answer.element, this.#answer.gist);
  element = el("div");

  constructor() {
    this.#answer.element.append(this.#story.element);
    acceptDrops(this.#panes, (sheets) => this.#form.takeSheets(sheets, null));
    addEventListener("paste", async ({ target, clipboardData }) => {
      const isTyping = target instanceof Element && target.closest("input, textarea");
      if (isTyping || !this.#panes.isConnected) return;
      const aimedAt = this.#form.cards.findIndex(
        ({ element }) => target instanceof Node && element.contains(target),
      );
      this.#form.takeSheets(
        await pastedSheets(clipboardData?.getData("text/plain") ?? ""),
        aimedAt < 0 ? null : aimedAt,
      );
    });
  }

  async show() {
    this.#work.arrive();
    // If the server has stopped, the sheets are drawn all the same.
    if (!this.#form.games.length)
      await get("games").then(({ games }) => (this.#form.games = games), passOver);
    if (this.element.isConnected) this.#draw();
  }

  hide() {
    this.#answer.stop();
    this.#story.stop();
  }

  #draw() {
    if (!this.#work.state.game) return this.#drawGames();
    if (this.#panes.parentNode !== this.element) fill(this.element, this.#panes);
    this.#form.draw();
    this.#drawTools();
    this.#ask();
  }

  #drawGames() {
    const cards = this.#form.games.map(({ name }) =>
      card(titleOf(name), el("code", {}, name), () => {
        this.#work.edit({ game: name });
        this.#draw();
        this.#form.element.querySelector("select")?.focus();
      }),
    );
    const intro =
      "Give it your party and the foes that they will meet. It plays the night thousands of times, and tells you the chance of a wipe, which fight is the danger, and who is likeliest to die.";
    fill(
      this.element,
      el(
        "div",
        { class: "landing" },
        el("h1", {}, "How will tonight go?"),
        el("p", {}, intro),
        el("h2", {}, "Pick your game"),
        el("div", { class: "cards" }, cards),
      ),
    );
  }

  #drawTools() {
    const { tab, pinned } = this.#work.state;
    /** @param {Night["tab"]} next */
    const open = (next) => {
      this.#work.edit({ tab: next }, "tab");
      this.#drawTools();
      this.#tell();
    };
    /** @param {boolean} pin */
    const onPin = (pin) => {
      this.#work.edit({ pinned: (pin && questionOf(this.#work.state)?.question) || null });
      this.#ask();
    };
    this.#answer.element.dataset.tab = tab;
    refill(
      this.#answer.tools,
      segments("Read", TABS, tab, open),
      tab === "verdict" && pinButtons(pinned !== null, onPin),
    );
  }

  #ask() {
    const { party, encounters, pinned } = this.#work.state;
    const asked = questionOf(this.#work.state);
    this.#sheets = asked?.sheets ?? [];
    this.#drawTools();
    this.#tell();
    const empty = encounters.flatMap((_, index) =>
      this.#sheets.includes(index + 1) ? [] : [`Encounter ${index + 1}`],
    );
    this.#answer.leaveOut(asked ? empty : [], "no foes under a row of headers");
    if (asked) return this.#answer.ask(asked.question, pinned ?? undefined);
    const isUntouched = !isFilled(party) && !encounters.some(({ foes }) => isFilled(foes));
    this.#answer.clear(
      el("h2", {}, isFilled(party) ? "Now, who will they fight?" : "First, who is in the party?"),
      el(
        "p",
        {},
        "A sheet has a row of headers, such as Name, and then a row for each character. One with a character in each column works too.",
      ),
      isUntouched &&
        el("p", {}, "The samples show the columns that this game reads. You can type over them."),
      isUntouched && el("p", {}, this.#form.sampleButton()),
    );
  }

  #tell() {
    const asked = this.#work.state.tab === "story" && questionOf(this.#work.state);
    if (asked) this.#story.tell(asked.question, this.#work.state.story);
    else this.#story.stop();
  }

  /** @param {Problem} problem */
  #cardOf({ cell }) {
    return cell ? this.#form.cards[this.#sheets[cell.sheet] ?? -1] : undefined;
  }

  async #save() {
    const { path, versions } = this.#work.state;
    const asked = questionOf(this.#work.state);
    const saved = asked && (await save(asked.question, path, versions));
    if (!saved) return;
    const written = Object.fromEntries(saved.files.map((file) => [file.path, file.version]));
    this.#work.amend({ path: saved.name, versions: { ...versions, ...written } });
    this.#ask();
  }
}
