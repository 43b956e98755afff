// The bundled games as players know them.

import { inWords } from "./dom.js";

const TITLES = new Map([
  ["dresden", "Dresden Files Unisystem"],
  ["gurps", "GURPS"],
  ["nwod", "New World of Darkness"],
  ["rice", "Anne Rice's vampires"],
  ["srd5", "5th edition SRD"],
  ["vtm", "Vampire: the Masquerade"],
]);

/** @param {string} name A module's, or a folder's of bundled scenarios. */
export function titleOf(name) {
  return TITLES.get(name) ?? inWords(name);
}
