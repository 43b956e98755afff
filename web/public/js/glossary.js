// Cures are written for the terminal too, so this says where the page has what they name.

/** @type {[RegExp, string][]} */
const ON_THE_PAGE = [
  [/--(trials|precision|engine|seed)\b/, "On this page, that is under “Trials and seed”."],
  [/--set\b/, "On this page, `--set` is a roll's “Values and goal”, or a scenario's “Numbers”."],
  [/--m(ax|in)imise\b/, "On this page, a roll's goal is under “Values and goal”."],
  [/--given\b/, "On this page, `--given` is “Only count rolls where…”."],
  [/--use\b/, "On this page, `--use` is a scenario's “House rules”."],
  [/oddsmith rules\b/, "On this page, Ctrl+Space in a roll or a text lists the library."],
  [/oddsmith compare\b/, "On this page, “Pin” a result to compare the next one with it."],
];

/** @param {string[]} cures */
export function whereOnThePage(cures) {
  const named = ON_THE_PAGE.filter(([pattern]) => cures.some((cure) => pattern.test(cure)));
  return named.map(([, words]) => words);
}
