// Talks to `oddsmith serve`, and notices when it has stopped.

import { warn } from "./notices.js";

/** @import { Frame, Gets, Posts, Problem, Refusal, Sheet } from "../../protocol.js" */

const PING_MS = 4000;
const MOST_BYTES = 16_000_000;
const STOPPED =
  "oddsmith has stopped, so there are no new answers. What you typed is still here. " +
  "Run `oddsmith serve` again in the same folder to carry on.";

const TAB = crypto.randomUUID();
let serial = 0;

/**
 * A request cancels the older ones in its lane. They may overtake each other, so each says how old it is.
 * @param {string} name
 */
export function inLane(name) {
  return { lane: `${TAB}:${name}`, serial: ++serial };
}

/** Fires `back` when a server that had stopped answers again. */
export const connection = new EventTarget();

/** A request that got no answer. The banner has said why. */
export class Stopped extends Error {}

/** The server's answer that something entered is wrong. */
export class Refused extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems.map((problem) => problem.message).join("; "));
    this.problems = problems;
  }
}

let isUp = true;

/** @param {boolean} isUpNow */
function setUp(isUpNow) {
  const isBack = isUpNow && !isUp;
  isUp = isUpNow;
  warn("server", !isUp && STOPPED);
  if (isBack) connection.dispatchEvent(new Event("back"));
}

function stopped() {
  setUp(false);
  return new Stopped("oddsmith has stopped");
}

/** @param {string} message */
function refusal(message) {
  const nowhere = { roll: null, place: null, cell: null };
  return new Refused([
    { severity: "error", message, notes: [], help: [], text: message, ...nowhere },
  ]);
}

/**
 * Any failure to send or to read means that the server has gone, unless it was we who hung up.
 * @template T
 * @param {Promise<T>} transfer
 * @param {AbortSignal} [signal]
 */
async function overTheWire(transfer, signal) {
  try {
    return await transfer;
  } catch {
    signal?.throwIfAborted();
    throw stopped();
  }
}

/**
 * @param {string} route
 * @param {object} [payload] Makes it a POST.
 * @param {AbortSignal} [signal]
 */
async function request(route, payload, signal) {
  const body = payload && (payload instanceof Blob ? payload : new Blob([JSON.stringify(payload)]));
  if (body && body.size > MOST_BYTES)
    throw refusal(`this is over the limit of ${MOST_BYTES / 1e6} MB`);
  const response = await overTheWire(
    fetch(`api/${route}`, { method: body ? "POST" : "GET", body, signal }),
    signal,
  );
  // A later run has the port now, and does not know this page's secret.
  if (response.status === 403 || response.status === 404) throw stopped();
  if (!response.ok) throw refusal(await overTheWire(response.text(), signal));
  setUp(true);
  return response;
}

/**
 * @template T
 * @param {Response} response
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
async function json(response, signal) {
  /** @type {Refusal | { type?: "cancelled" }} */
  const reply = await overTheWire(response.json(), signal);
  signal?.throwIfAborted();
  if (reply.type === "error") throw new Refused(reply.problems);
  if (reply.type === "cancelled") throw refusal("newer work took the place of this, so try again");
  return /** @type {T} */ (reply);
}

/**
 * @template {keyof Gets} Route
 * @param {Route} route
 * @returns {Promise<Gets[Route]>}
 */
export async function get(route) {
  return json(await request(route));
}

/**
 * @template {keyof Posts} Route
 * @param {Route} route
 * @param {object} payload
 * @param {AbortSignal} [signal]
 * @returns {Promise<Posts[Route]>}
 */
export async function post(route, payload, signal) {
  return json(await request(route, payload, signal), signal);
}

/**
 * @param {File} file
 * @returns {Promise<{ sheets: Sheet[], warnings: Problem[] }>}
 */
export async function readSheets(file) {
  // A folder, or a file that has gone, would fail in the sending and look like a stopped server.
  const bytes = file.size > MOST_BYTES ? file : await file.arrayBuffer().catch(() => null);
  if (!bytes) throw refusal(`\`${file.name}\` is not a file that can be read`);
  return json(await request(`import?name=${encodeURIComponent(file.name)}`, new Blob([bytes])));
}

/**
 * @param {"download" | "export"} route
 * @param {object} payload
 */
export async function fetchFile(route, payload) {
  const response = await request(route, payload);
  const name = response.headers.get("x-file-name");
  if (!name)
    throw new Refused(/** @type {Refusal} */ (await overTheWire(response.json())).problems);
  return new File([await overTheWire(response.blob())], name);
}

/**
 * Ever sharper answers to one question. None comes after an abort.
 * @param {object} payload
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Frame>}
 */
export async function* frames(payload, signal) {
  const { body } = await request("ask", payload, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, isWhole] = ["", false];
  while (reader) {
    const { done, value } = await overTheWire(reader.read(), signal);
    if (done) break;
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      signal.throwIfAborted();
      /** @type {Frame} */
      const frame = JSON.parse(line);
      if (frame.type === "error") throw new Refused(frame.problems);
      isWhole = frame.type === "cancelled" || (frame.type === "answer" && frame.final);
      yield frame;
    }
  }
  if (!isWhole) throw stopped();
}

/**
 * For a `catch` whose request may fail unremarked. A fault in the page itself is thrown on.
 * @param {unknown} error
 */
export function passOver(error) {
  const isAbort = error instanceof DOMException && error.name === "AbortError";
  if (!(isAbort || error instanceof Stopped || error instanceof Refused)) throw error;
}

/** So that the page says that the server has stopped before the user next needs it. */
export function watchServer() {
  setInterval(() => document.hidden || get("about").catch(passOver), PING_MS);
}
