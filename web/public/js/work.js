// What the user has entered in each view, and how it survives a reload, Back and Forward.
//
// Each entry of the browser's history has a snapshot of its view's work, so Back undoes a step and Forward does it
// again. Apart from those, each view's latest edit is kept for good, and a view's link opens that. So going back
// through old steps on the way to another view loses nothing.

import { keep, recall, tryToKeep } from "./storage.js";

/** An older entry shows its view's latest work. Browsers keep about as many. */
const MOST_SNAPSHOTS = 50;

/** @typedef {{ entry: number }} Entry */

/** What the last edit changed. A run of edits to one thing, such as typing, is one step. */
let lastTopic = "";

/** @returns {number | undefined} */
function currentEntry() {
  return /** @type {Entry | null} */ (history.state)?.entry;
}

/** @returns {Entry} */
function newEntry() {
  const entry = Number(recall("sessionStorage", "entries")) + 1;
  tryToKeep("sessionStorage", "entries", entry);
  tryToKeep("sessionStorage", `entry ${entry - MOST_SNAPSHOTS}`, null);
  return { entry };
}

/** @template {object} State */
export class Work {
  #latest;
  /** @type {State} Never changed in place. */
  state;

  /**
   * @param {string} name
   * @param {State} blank
   */
  constructor(name, blank) {
    this.name = name;
    this.#latest = { ...blank, .../** @type {State | null} */ (recall("localStorage", name)) };
    this.state = this.#latest;
  }

  /** Takes up the work of the history entry that the browser is now at. */
  arrive() {
    lastTopic = "";
    if (currentEntry() === undefined) history.replaceState(newEntry(), "");
    const kept = /** @type {Record<string, State> | null} */ (
      recall("sessionStorage", `entry ${currentEntry()}`)
    );
    this.state = kept?.[this.name] ?? this.#latest;
    this.#snapshot();
  }

  /**
   * @param {Partial<State>} change
   * @param {string} [topic] Edits with the same topic in a row make one step. Without one, this is a step of its own.
   */
  edit(change, topic = "") {
    if (!topic || topic !== lastTopic) history.pushState(newEntry(), "");
    lastTopic = topic;
    this.amend(change);
  }

  /**
   * A change that is no step, such as opening a tab.
   * @param {Partial<State>} change
   */
  amend(change) {
    this.state = this.#latest = { ...this.state, ...change };
    keep(this.name, this.state);
    this.#snapshot();
  }

  #snapshot() {
    tryToKeep("sessionStorage", `entry ${currentEntry()}`, { [this.name]: this.state });
  }
}
