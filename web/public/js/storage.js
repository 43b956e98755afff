// Keeps values in the browser, apart for each folder that is served at this address.

import { warn } from "./notices.js";

/** Raise this when a kept value changes shape, so that an older one is passed over. */
const FORMAT = 1;

let prefix = "";

/** @param {string} folder */
export function keepFor(folder) {
  prefix = `oddsmith ${FORMAT} ${folder} `;
}

/** @typedef {"localStorage" | "sessionStorage"} Area For every tab and for good, or for this tab. */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {unknown}
 */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(prefix + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value `null` forgets it.
 * @returns {boolean} Whether the browser had room, and allowed it.
 */
export function tryToKeep(area, key, value) {
  try {
    // Were an older value to outlive a failure, a reload would quietly bring it back.
    window[area].removeItem(prefix + key);
    if (value !== null) window[area].setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * Keeps work for good, or says that it cannot.
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  const isKept = tryToKeep("localStorage", key, value);
  warn(
    `storage ${key}`,
    !isKept && "This browser cannot keep your latest work, so save it before you reload.",
  );
}
