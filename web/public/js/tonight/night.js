// A night as the user has entered it, and the ways that sheets come into it.

import { isBlank } from "../grid/cells.js";

/** @import { Cells, Encounter, Game, NightQuestion, RunOptions, Sheet, Values } from "../../../protocol.js" */

/**
 * @typedef {object} Night
 * @property {string} game
 * @property {Cells} party
 * @property {Encounter[]} encounters
 * @property {string} rest
 * @property {Values} tactics
 * @property {RunOptions} options
 * @property {NightQuestion | null} pinned
 * @property {string} path Where it is, or would be, saved.
 * @property {Values} versions Of its files when they were last saved.
 * @property {"verdict" | "story"} tab
 * @property {import("./story.js").StoryChoice} story
 */

/** @type {Encounter} */
export const NO_FOES = { name: "", foes: [], tactics: {} };

/** @type {Night} */
export const BLANK = {
  game: "",
  party: [],
  encounters: [NO_FOES],
  rest: "none",
  tactics: {},
  options: {},
  pinned: null,
  path: "tonight.toml",
  versions: {},
  tab: "verdict",
  story: { seed: 1, until: "" },
};

/** A sheet with such a name is the party's, wherever it comes among those that are dropped together. */
const PARTY = /\b(party|heroes|players|pcs|characters)\b/i;

/**
 * Whether a sheet has anyone under its headers.
 * @param {Cells} cells
 */
export function isFilled(cells) {
  return cells.filter((row) => !isBlank([row])).length > 1;
}

/**
 * An encounter with no foes yet is left out, so that adding one does not take the answer away.
 * @param {Night} night
 * @returns {{ question: NightQuestion, sheets: number[] } | null} With the page's number for each of its sheets.
 */
export function questionOf({ game, party, encounters, rest, tactics, options, path }) {
  const fought = encounters.flatMap((encounter, index) =>
    isFilled(encounter.foes) ? [{ encounter, sheet: index + 1 }] : [],
  );
  if (!isFilled(party) || !fought.length) return null;
  const named = fought.map(({ encounter, sheet }, index) => ({
    ...encounter,
    name: encounter.name.trim() || `Encounter ${sheet}`,
    // The first has no rest before it, but keeps its choice for when it is moved down again.
    rest: (index && encounter.rest) || undefined,
  }));
  return {
    question: { view: "night", game, party, encounters: named, rest, tactics, path, ...options },
    sheets: [0, ...fought.map(({ sheet }) => sheet)],
  };
}

/**
 * @param {Game} game
 * @returns {Pick<Night, "party" | "encounters">}
 */
export function sampleNight({ samples: [party, ...foes] }) {
  const firstAndLast = foes.filter((_, index) => index === 0 || index === foes.length - 1);
  return { party: party?.grid ?? [], encounters: firstAndLast.map(encounterOf) };
}

/**
 * The user's own sheets stay, but one game's samples give way to the next one's.
 * @param {Night} night
 * @param {Game | undefined} from
 * @param {Game} to
 * @returns {Partial<Night>}
 */
export function withGame({ party, encounters }, from, to) {
  const samples = from?.samples.map(({ grid }) => JSON.stringify(grid)) ?? [];
  const sheets = [party, ...encounters.map(({ foes }) => foes)].filter(isFilled);
  const isSample =
    sheets.length > 0 && sheets.every((cells) => samples.includes(JSON.stringify(cells)));
  const kept = { encounters: encounters.map((encounter) => ({ ...encounter, tactics: {} })) };
  return { game: to.name, tactics: {}, pinned: null, ...(isSample ? sampleNight(to) : kept) };
}

/**
 * @param {Sheet} sheet
 * @returns {Encounter}
 */
function encounterOf({ name, grid }) {
  return { name, foes: grid, tactics: {} };
}

/**
 * Takes in the sheets of a file or a paste. The first goes where it was aimed, and any others become encounters.
 * @param {Night} night
 * @param {Sheet[]} sheets
 * @param {number | null} target 0 for the party, and an encounter's number from 1.
 * @returns {Pick<Night, "party" | "encounters">}
 */
export function withSheets({ party, encounters }, sheets, target) {
  const named = sheets.find(({ name }) => PARTY.test(name.replaceAll("_", " ")));
  const aimedAt = target ? encounters[target - 1] : undefined;
  const wantsParty = target === 0 || (!aimedAt && !isFilled(party));
  const heroes = wantsParty ? (named ?? sheets[0]) : sheets.length > 1 ? named : undefined;
  const foes = sheets.filter((sheet) => sheet !== heroes).map(encounterOf);
  const [first, ...others] = foes;
  let next = first
    ? [...encounters.filter((encounter) => !isBlank(encounter.foes)), ...foes]
    : encounters;
  if (target && aimedAt && first) {
    next = encounters.toSpliced(
      target - 1,
      1,
      { ...aimedAt, name: first.name || aimedAt.name, foes: first.foes },
      ...others,
    );
  }
  return { party: heroes?.grid ?? party, encounters: next };
}
