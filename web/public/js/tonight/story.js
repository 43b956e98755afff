// One night played out, blow by blow.

import { commandBox } from "../answer/takeaway.js";
import { button, el, fill, refill } from "../dom.js";
import { menu } from "../fields.js";
import { announce } from "../notices.js";
import { problemList } from "../problems.js";
import { Refused, inLane, passOver, post } from "../server.js";

/** @import { NightQuestion, Story } from "../../../protocol.js" */

/** @typedef {{ seed: number, until: string }} StoryChoice */

/** @type {import("../fields.js").Choice[]} Each is a measure that every night has. */
const ENDINGS = [
  ["", "Any night"],
  ["night.won", "A night that is won"],
  ["night.any_death", "A night when a hero dies"],
  ["night.wiped", "A wipe"],
];

export class StoryPane {
  #onChoice;
  #running = new AbortController();
  #choices = el("div", { class: "buttons" });
  #text = el("div", { class: "text" });
  element = el("div", { class: "story" }, this.#choices, this.#text);

  /** @param {(choice: StoryChoice) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
  }

  stop() {
    this.#running.abort();
  }

  /**
   * @param {NightQuestion} question
   * @param {StoryChoice} choice
   */
  async tell(question, { seed, until }) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    refill(
      this.#choices,
      menu(ENDINGS, until, (next) => this.#onChoice({ seed, until: next }), {
        "aria-label": "Which night",
        "data-focus": "until",
      }),
      button("Tell another", () => this.#onChoice({ seed: seed + 1, until }), {
        "data-focus": "another",
      }),
    );
    this.#text.ariaBusy = "true";
    try {
      const request = {
        ...inLane("story"),
        question: { ...question, seed: String(seed) },
        until: until || undefined,
      };
      this.#draw(await post("story", request, signal));
    } catch (error) {
      passOver(error);
      if (signal.aborted) return;
      fill(this.#text, error instanceof Refused && problemList(error.problems));
    }
    this.#text.ariaBusy = "false";
  }

  /** @param {Story} story */
  #draw({ lines, command, unsaved }) {
    const paragraphs = lines.map(({ depth, text }, index) => {
      const opensSomething = (lines[index + 1]?.depth ?? 0) > depth;
      const line = el(opensSomething ? (depth ? "h3" : "h2") : "p", {}, text);
      line.style.setProperty("--depth", String(depth));
      return line;
    });
    fill(
      this.#text,
      paragraphs,
      el("h2", {}, "The same from the command line"),
      commandBox([command], unsaved),
    );
    announce("The story is ready.");
  }
}
