// The ways to pick a scenario: a menu, and a page of them all.

import { el } from "../dom.js";
import { field } from "../fields.js";
import { titleOf } from "../games.js";
import { card } from "../view.js";
import { freePath } from "./files.js";

/** @import { Catalogue } from "../../../protocol.js" */
/** @import { Source } from "./files.js" */

/** @typedef {{ source: Source, title: string }} Item */

/**
 * The folder's first, and then the bundled ones by game.
 * @param {Catalogue} catalogue
 */
function grouped({ scenarios }) {
  const taken = scenarios.map(({ name }) => name);
  /** @type {Map<string, Item[]>} */
  const groups = new Map([["Your folder", []]]);
  for (const { name, bundled, title } of scenarios) {
    const heading = bundled ? titleOf(name.replace(/\/.*/, "")) : "Your folder";
    if (!groups.has(heading)) groups.set(heading, []);
    groups.get(heading)?.push({ source: { name, bundled }, title: title ?? name });
  }
  const fresh = { name: freePath("new", "toml", taken), bundled: false, isNew: true };
  groups.get("Your folder")?.push({ source: fresh, title: "Write a new scenario" });
  return [...groups];
}

/**
 * @param {Source | null} a
 * @param {Source | null} b
 */
export function isSame(a, b) {
  return a?.name === b?.name && a?.bundled === b?.bundled && a?.isNew === b?.isNew;
}

/**
 * @param {Catalogue} catalogue
 * @param {Source | null} current
 * @param {(source: Source | null) => void} onPick
 */
export function scenarioMenu(catalogue, current, onPick) {
  const groups = grouped(catalogue);
  const sources = [null, ...groups.flatMap(([, items]) => items.map(({ source }) => source))];
  const options = groups.map(([label, items]) =>
    el(
      "optgroup",
      { label },
      items.map(({ source, title }) => {
        const text =
          source.bundled || source.isNew || title === source.name
            ? title
            : `${source.name}: ${title}`;
        return el("option", { value: source.name, selected: isSame(source, current) }, text);
      }),
    ),
  );
  const select = el(
    "select",
    { "data-focus": "scenario" },
    el("option", { value: "" }, "All scenarios…"),
    options,
  );
  select.addEventListener("change", () => onPick(sources[select.selectedIndex] ?? null));
  return field("Scenario", select);
}

/**
 * @param {Catalogue} catalogue
 * @param {(source: Source) => void} onPick
 */
export function scenarioCards(catalogue, onPick) {
  return grouped(catalogue).flatMap(([heading, items]) => [
    el("h2", {}, heading),
    el(
      "div",
      { class: "cards" },
      items.map(({ source, title }) =>
        card(title, el("code", {}, source.name), () => onPick(source)),
      ),
    ),
  ]);
}
