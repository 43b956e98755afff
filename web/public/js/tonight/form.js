// The inputs of a night: its game, the party, the encounters in order, the rests and the tactics.

import { controlRow, withValue } from "../controls.js";
import { button, el, focusOn, refill, signButton } from "../dom.js";
import { field, fold, menu, textBox } from "../fields.js";
import { titleOf } from "../games.js";
import { announce, tell } from "../notices.js";
import { runOptions } from "../run-options.js";
import { NO_FOES, isFilled, sampleNight, withGame, withSheets } from "./night.js";
import { SheetCard } from "./sheet.js";

/** @import { Control, Encounter, Game, Sheet, Values } from "../../../protocol.js" */
/** @import { Choice } from "../fields.js" */
/** @import { Night } from "./night.js" */

/** @type {Choice[]} */
const RESTS = [
  ["none", "No rest"],
  ["short", "A short rest"],
  ["full", "A full rest"],
];

export class NightForm {
  #work;
  #onChange;
  /** @type {Game[]} */
  games = [];
  /** @type {SheetCard[]} The party's, and then each encounter's. */
  cards = [];
  element = el("div");

  /**
   * @param {import("../work.js").Work<Night>} work
   * @param {() => void} onChange
   */
  constructor(work, onChange) {
    this.#work = work;
    this.#onChange = onChange;
  }

  get game() {
    return this.games.find(({ name }) => name === this.#work.state.game);
  }

  draw() {
    const { game: name, party, encounters, rest, tactics } = this.#work.state;
    const game = this.game ?? { name, samples: [], tactics: [] };
    const partyCard = new SheetCard({
      label: "The party",
      cells: party,
      samples: game.samples.slice(0, 1),
      heading: [el("h2", {}, "The party")],
      onEdit: (cells, topic) => this.#edit({ party: cells }, topic && `party ${topic}`),
      onSheets: (sheets) => this.takeSheets(sheets, 0),
    });
    this.cards = [
      partyCard,
      ...encounters.map((encounter, index) => this.#encounterCard(game, encounter, index)),
    ];
    /** @type {Choice[]} */
    const games = this.games.map((each) => [each.name, titleOf(each.name)]);
    const add = () =>
      this.#rearrange(
        { encounters: [...this.#work.state.encounters, NO_FOES] },
        encounters.length + 1,
      );
    refill(
      this.element,
      el("h1", { class: "unseen" }, "Tonight"),
      el(
        "div",
        { class: "pairs" },
        field(
          "Game",
          menu(games, name, (next) => this.#changeGame(next), { "data-focus": "game" }),
        ),
        field(
          "Between encounters",
          menu(RESTS, rest, (next) => this.#edit({ rest: next }), { "data-focus": "rest" }),
        ),
      ),
      !isFilled(party) && el("p", { class: "narrow-only" }, this.sampleButton()),
      this.cards.map(({ element }) => element),
      button("Add an encounter", add, { "data-focus": "add" }),
      fold(
        { title: "Tactics for the whole night", isInUse: Object.keys(tactics).length > 0 },
        tacticRows(game.tactics, tactics, (key, value) =>
          this.#edit({ tactics: withValue(this.#work.state.tactics, key, value) }, `tactic ${key}`),
        ),
      ),
      runOptions(this.#work, this.#onChange),
    );
  }

  sampleButton() {
    return button(
      "Start from the samples",
      () => this.game && this.#rearrange(sampleNight(this.game), 0),
      { class: "primary" },
    );
  }

  /**
   * @param {Sheet[]} sheets
   * @param {number | null} target As `withSheets` takes it.
   */
  takeSheets(sheets, target) {
    if (!sheets.length) return;
    this.#rearrange(withSheets(this.#work.state, sheets, target), target);
    announce(sheets.length > 1 ? `Took in ${sheets.length} sheets.` : "Took in the sheet.");
  }

  /**
   * @param {Partial<Night>} change
   * @param {string} [topic]
   */
  #edit(change, topic) {
    this.#work.edit(change, topic);
    this.#onChange();
  }

  /**
   * @param {Partial<Night>} change
   * @param {number | null} sheet Which has the focus afterwards.
   */
  #rearrange(change, sheet = null) {
    this.#work.edit(change);
    this.draw();
    if (sheet !== null) this.cards[sheet]?.focus();
    this.#onChange();
  }

  /** @param {string} name */
  #changeGame(name) {
    const next = this.games.find((game) => game.name === name);
    if (next) this.#rearrange(withGame(this.#work.state, this.game, next));
  }

  /**
   * @param {Game} game
   * @param {Encounter} encounter
   * @param {number} index
   */
  #encounterCard(game, { name, foes, rest, tactics }, index) {
    const label = `Encounter ${index + 1}`;
    /** @param {(now: Encounter) => Partial<Encounter>} change @param {string} topic */
    const edit = (change, topic) => {
      const encounters = this.#work.state.encounters.map((each, at) =>
        at === index ? { ...each, ...change(each) } : each,
      );
      this.#edit({ encounters }, topic && `${label} ${topic}`);
    };
    const more = fold(
      {
        title: index ? "Its own rest and tactics" : "Its own tactics",
        key: label,
        isInUse: Boolean(index && rest) || Object.keys(tactics).length > 0,
      },
      index > 0 &&
        controlRow(REST_BEFORE, rest, (value) =>
          edit(() => ({ rest: value ?? undefined }), "rest"),
        ),
      tacticRows(game.tactics.map(asException), tactics, (key, value) =>
        edit((now) => ({ tactics: withValue(now.tactics, key, value) }), key),
      ),
    );
    return new SheetCard({
      label,
      cells: foes,
      samples: game.samples.slice(1),
      heading: [
        el("h2", { "aria-label": label }, `${index + 1}`),
        textBox(name, (typed) => edit(() => ({ name: typed }), "name"), {
          "aria-label": `Name of ${label}`,
          placeholder: label,
        }),
        this.#mover("↑", `Move ${label} earlier`, index, -1),
        this.#mover("↓", `Move ${label} later`, index, 1),
        signButton("×", `Remove ${label}`, () => this.#remove(index)),
      ],
      foot: foes.length > 0 && more,
      onEdit: (cells, topic) => edit(() => ({ foes: cells }), topic),
      onSheets: (sheets) => this.takeSheets(sheets, index + 1),
    });
  }

  /**
   * @param {string} sign
   * @param {string} name
   * @param {number} index
   * @param {1 | -1} by
   */
  #mover(sign, name, index, by) {
    const to = index + by;
    const move = () => {
      const { encounters } = this.#work.state;
      const [moved, other] = [encounters[index], encounters[to]];
      if (!moved || !other) return;
      this.#rearrange({ encounters: encounters.with(index, other).with(to, moved) });
      focusOn(this.element, `move ${to} ${by}`);
      announce(`It is now encounter ${to + 1} of ${encounters.length}.`);
    };
    // Not `disabled`, which would drop the focus when an encounter reaches an end.
    const isAtEnd = !this.#work.state.encounters[to];
    return signButton(sign, name, move, {
      "aria-disabled": String(isAtEnd),
      "data-focus": `move ${index} ${by}`,
    });
  }

  /** @param {number} index */
  #remove(index) {
    this.#rearrange({ encounters: this.#work.state.encounters.toSpliced(index, 1) });
    focusOn(this.element, "add");
    tell("Removed. Your browser's Back button brings it back.");
  }
}

/**
 * @param {Control[]} controls
 * @param {Values} values
 * @param {(key: string, value: string | null) => void} onChange
 */
function tacticRows(controls, values, onChange) {
  return controls.map((control) =>
    controlRow(control, values[control.key], (value) => onChange(control.key, value)),
  );
}

/**
 * A tactic for one encounter. Left alone, it is the night's, whatever that is.
 * @param {Control} control
 * @returns {Control}
 */
function asException(control) {
  const isTruth = control.kind === "truth";
  return {
    ...control,
    value: "",
    slider: null,
    ...(isTruth && { kind: "choice", options: ["true", "false"] }),
  };
}

/** @type {Control} */
const REST_BEFORE = {
  key: "rest",
  label: "Rest before it",
  group: "",
  source: "parameter",
  kind: "choice",
  value: "",
  options: RESTS.map(([value]) => value),
  ...{ min: null, max: null, slider: null, step: null, help: null },
};
