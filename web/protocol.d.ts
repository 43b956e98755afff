// The JSON that the page and `src/serve` exchange.

/** Lines and columns count code points from 1, and the end is left out. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** Sheet 0 is the party, and the encounters follow. Rows and columns count from 0. */
export interface CellPlace {
  sheet: number;
  row: number;
  column: number;
}

/** In its texts, code stands between backticks. */
export interface Problem {
  severity: "error" | "warning";
  message: string;
  notes: string[];
  help: string[];
  /** As the terminal prints it. */
  text: string;
  roll: number | null;
  place: Place | null;
  cell: CellPlace | null;
}

export interface Refusal {
  type: "error";
  problems: Problem[];
}

/** A sheet as it was typed, headers and all. Rows may differ in length. */
export type Cells = string[][];
export type Values = Record<string, string>;
export type Mode = "chances" | "at_least" | "at_most";
export type Task = "run" | "balance" | "sensitivity";

/** As typed after the flags of these names. */
export interface RunOptions {
  seed?: string;
  trials?: string;
  precision?: string;
  engine?: string;
}

export interface OddsQuestion extends RunOptions {
  view: "odds";
  rolls: string[];
  given?: string;
  mode: Mode;
  /** Each as `name=value`. */
  set: string[];
  maximise?: string;
  minimise?: string;
}

export interface ScenarioName {
  name: string;
  bundled: boolean;
}

export interface ScenarioQuestion extends ScenarioName, RunOptions {
  view: "scenario";
  /** Unsaved texts, by path. */
  files: Values;
  use: string[];
  set: Values;
  task?: Task;
  measures?: string[];
}

export interface Encounter {
  name: string;
  foes: Cells;
  rest?: string;
  tactics: Values;
}

export interface NightQuestion extends RunOptions {
  view: "night";
  game: string;
  party: Cells;
  encounters: Encounter[];
  rest: string;
  tactics: Values;
  path: string;
}

export type Question = OddsQuestion | ScenarioQuestion | NightQuestion;

export interface Chart {
  stem: string;
  title: string;
  svg: string;
  overflows: boolean;
}

/** `summary` and `tables` are the report's HTML. */
export interface Figures {
  summary: string;
  charts: Chart[];
  tables: string;
}

export interface Answer extends Figures {
  type: "answer";
  final: boolean;
  /** By which a final answer is downloaded. */
  result: string | number | null;
  trials: number | null;
  title: string;
  description: string | null;
  method: string;
  rules: string;
  warnings: Problem[];
  commands: string[];
  /** The commands need the question to be saved first. */
  unsaved: boolean;
  /** With the pinned question. A note says why there is none. */
  comparison: (Figures & { note: string | null }) | null;
}

export interface Reading {
  roll: number;
  is_anydice: boolean;
  dice: { notation: string; words: string }[];
  problems: Problem[];
}

/** One line of the stream that answers a question. */
export type Frame =
  | Answer
  | Refusal
  | { type: "readings"; rolls: Reading[] }
  | { type: "progress"; share: number }
  | { type: "cancelled" };

export interface Control {
  key: string;
  label: string;
  group: string;
  source: "axis" | "parameter" | "cell" | "setting";
  kind: "number" | "truth" | "choice" | "text";
  /** With nothing set. Empty for an axis, which then has all its values. */
  value: string;
  min: number | null;
  max: number | null;
  slider: [number, number] | null;
  step: number | null;
  options: string[];
  help: string | null;
}

export interface Controls {
  controls: Control[];
  measures: string[];
  can_balance: boolean;
}

export interface LibraryEntry {
  name: string;
  kind: "function" | "setting";
  signature: string;
  help: string;
}

export interface Catalogue {
  scenarios: (ScenarioName & { title: string | null })[];
  rules: string[];
  starter: string;
}

/** A bundled or unsaved file has no version. */
export interface TextFile {
  path: string;
  text: string;
  version: string | null;
}

export interface Sheet {
  name: string;
  grid: Cells;
}

export interface Game {
  name: string;

  /** The party first. */
  samples: Sheet[];
  tactics: Control[];
}

export interface Story {
  lines: { depth: number; text: string }[];
  command: string;
  unsaved: boolean;
}

export interface Saved {
  type: "saved";
  name: string;
  files: { path: string; version: string }[];
}

export interface Conflict {
  type: "conflict";
  files: { path: string; version: string | null; text: string | null }[];
}

/** What each route gives to a GET. */
export interface Gets {
  about: { version: string; folder: string };
  library: { entries: LibraryEntry[] };
  scenarios: Catalogue;
  games: { games: Game[] };
}

/** What each route gives to a POST, if it does not refuse. */
export interface Posts {
  open: { files: TextFile[] };
  controls: Controls;
  story: Story;
  save: Saved | Conflict;
}
