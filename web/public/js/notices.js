// What the page says outside any view: lasting warnings, passing news, and words for screen readers.

import { el, fill, withCode } from "./dom.js";

const NEWS_MS = 6000;

const warnings = el("div", { class: "banners", role: "alert" });
const news = el("div", { class: "news", role: "status" });
const spoken = el("div", { class: "unseen", role: "status" });

export const notices = [warnings, news, spoken];

/** @type {Map<string, string>} */
const standing = new Map();
let newsTimer = 0;

/**
 * Shows a warning until it is withdrawn.
 * @param {string} topic
 * @param {string | false} message
 */
export function warn(topic, message) {
  if ((standing.get(topic) ?? false) === message) return;
  if (message) standing.set(topic, message);
  else standing.delete(topic);
  fill(
    warnings,
    [...new Set(standing.values())].map((text) => el("p", {}, withCode(text))),
  );
}

/** @param {string} message */
export function tell(message) {
  fill(news, el("p", {}, withCode(message)));
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => fill(news), NEWS_MS);
}

/** @param {string} message */
export function announce(message) {
  spoken.textContent = message;
}
