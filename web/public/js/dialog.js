// Asks a question that must be answered before anything else.

import { el, newId } from "./dom.js";

/**
 * Enter gives the first answer, so put the safe one there. Cancel and Escape give `null`.
 * @template {string} Answer
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {[Answer, string][]} answers
 * @returns {Promise<Answer | null>}
 */
export function ask(title, content, answers) {
  const heading = el("h2", { id: newId() }, title);
  const buttons = answers.map(([value, text], index) =>
    el("button", { value, class: !index && "primary" }, text),
  );
  const cancel = el(
    "button",
    { value: "", formnovalidate: true },
    answers.length ? "Cancel" : "Close",
  );
  const form = el(
    "form",
    { method: "dialog" },
    heading,
    content,
    el("div", { class: "buttons" }, buttons, cancel),
  );
  const dialog = el("dialog", { "aria-labelledby": heading.id }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(answers.find(([value]) => value === dialog.returnValue)?.[0] ?? null);
    });
  });
}
