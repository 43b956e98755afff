// Keeps one question with the server at a time, so that a late answer never replaces a newer one.
//
// A new question aborts the one before it. But a dragged slider asks faster than any answer can come, and the chart
// would stand still. So a question that has just been sent gets a moment to give its first picture, and then the
// newest of those that came meanwhile is sent.

import { frames, inLane } from "../server.js";

/** @import { Frame } from "../../../protocol.js" */

const GRACE_MS = 120;

export class Asker {
  #lane;
  #onFrame;
  #onFailure;
  #running = new AbortController();
  /** @type {object | null} */
  #waiting = null;
  /** The timer that ends the running question's moment, or 0. */
  #grace = 0;

  /**
   * @param {string} name
   * @param {(frame: Frame, isCurrent: boolean) => void} onFrame It is not current if a newer question is waiting.
   * @param {(error: unknown) => void} onFailure
   */
  constructor(name, onFrame, onFailure) {
    this.#lane = name;
    this.#onFrame = onFrame;
    this.#onFailure = onFailure;
  }

  /** @param {object} request */
  ask(request) {
    if (this.#grace) this.#waiting = request;
    else this.#send(request);
  }

  cancel() {
    this.#waiting = null;
    this.#endGrace();
    this.#running.abort();
  }

  #endGrace() {
    clearTimeout(this.#grace);
    this.#grace = 0;
    if (this.#waiting) this.#send(this.#waiting);
  }

  /** @param {object} request */
  async #send(request) {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    this.#grace = setTimeout(() => this.#endGrace(), GRACE_MS);
    try {
      for await (const frame of frames({ ...inLane(this.#lane), ...request }, signal)) {
        this.#onFrame(frame, !this.#waiting);
        if (frame.type === "answer") this.#endGrace();
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!this.#waiting) this.#onFailure(error);
      this.#endGrace();
    }
  }
}
