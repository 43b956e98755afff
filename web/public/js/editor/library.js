// The library's functions and settings, and which of them the text at the caret calls for.

import { get } from "../server.js";

/** @import { LibraryEntry } from "../../../protocol.js" */

/** @type {LibraryEntry[]} */
let entries = [];

export async function loadLibrary() {
  entries = (await get("library")).entries.sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * The name that is being typed, such as `vtm.ro`. The `d` of `3d6` starts none, and nor does a word in a comment.
 * @param {string} before The text up to the caret.
 */
export function nameAtEnd(before) {
  const line = before.slice(before.lastIndexOf("\n") + 1).slice(-200);
  return line.includes("#") ? "" : (/(?<![\w.)\]])[a-z_][\w.]*$/i.exec(line)?.[0] ?? "");
}

/**
 * Those whose name starts so, and then those whose name does after its module.
 * @param {string} start
 */
export function entriesStarting(start) {
  const wanted = start.toLowerCase();
  const whole = entries.filter(({ name }) => name.startsWith(wanted));
  return [
    ...whole,
    ...entries.filter(({ name }) => !name.startsWith(wanted) && name.includes(`.${wanted}`)),
  ];
}

/**
 * The innermost library function whose brackets are open.
 * @param {string} before The text up to the caret.
 */
export function openCall(before) {
  /** @type {string[]} */
  const open = [];
  for (const [token, name] of before.slice(-500).matchAll(/([\w.]*)\(|\)/g)) {
    if (token === ")") open.pop();
    else open.push(name ?? "");
  }
  return open.map((name) => entries.find((entry) => entry.name === name)).findLast(Boolean);
}
