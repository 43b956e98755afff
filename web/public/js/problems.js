// Errors and warnings as people read them: what is wrong, then its cure.

import { ask } from "./dialog.js";
import { button, capitalised, el, withCode } from "./dom.js";
import { whereOnThePage } from "./glossary.js";
import { Refused, Stopped } from "./server.js";

/** @import { Problem } from "../../protocol.js" */

/** @typedef {{ name: string, go: () => void }} Link Where on the page a problem is. */

const MOST_LISTED = 20;

/** @param {string} text */
function sentence(text) {
  return withCode(capitalised(/[.?!:]$/.test(text) ? text : `${text}.`));
}

/**
 * @param {Problem} problem
 * @param {Link | null} [link]
 */
function problemItem(problem, link) {
  // The page has no text in which to mark this one, so it shows the terminal's excerpt.
  const excerpt = !link && problem.place && !problem.place.file.startsWith("--");
  const cures = [...problem.notes, ...problem.help, ...whereOnThePage(problem.help)];
  return el(
    "li",
    { class: `problem is-${problem.severity}` },
    el(
      "p",
      {},
      el("span", { class: "unseen" }, `${problem.severity}: `),
      link?.name && button(link.name, link.go, { class: "link place" }),
      sentence(problem.message),
    ),
    cures.map((text) => el("p", { class: "cure" }, sentence(text))),
    excerpt &&
      el(
        "details",
        {},
        el("summary", {}, `In ${problem.place?.file}`),
        el("pre", {}, problem.text),
      ),
  );
}

/**
 * @param {Problem[]} problems
 * @param {(problem: Problem) => Link | null} [locate]
 */
export function problemList(problems, locate) {
  const more = problems.length - MOST_LISTED;
  return (
    problems.length > 0 &&
    el(
      "ul",
      { class: "problems" },
      problems.slice(0, MOST_LISTED).map((problem) => problemItem(problem, locate?.(problem))),
      more > 0 && el("li", { class: "note" }, `And ${more} more.`),
    )
  );
}

/**
 * Does something that the user asked for, and says why if it could not be done.
 * @template T
 * @param {string} failure The heading for that.
 * @param {() => Promise<T>} action
 * @returns {Promise<T | null>}
 */
export async function attempt(failure, action) {
  try {
    return await action();
  } catch (error) {
    if (error instanceof Refused) await ask(failure, [problemList(error.problems)], []);
    else if (error instanceof Stopped)
      await ask(failure, [el("p", {}, "oddsmith has stopped.")], []);
    else throw error;
    return null;
  }
}
