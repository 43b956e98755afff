// Builds elements. A string becomes a text node, so users' text is never read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * An attribute such as `onclick` is a listener. One that is `false` or missing is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * As `fill`, but the focus returns to the element with the same `data-focus`, so the keyboard keeps its place.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function refill(element, ...children) {
  const active = document.activeElement;
  const key = element.contains(active) ? active?.getAttribute("data-focus") : null;
  fill(element, ...children);
  if (key) focusOn(element, key);
}

/**
 * @param {Element} within
 * @param {string} key Its `data-focus`.
 */
export function focusOn(within, key) {
  const found = within.querySelector(`[data-focus="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) found.focus();
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function button(text, action, attributes = {}) {
  return el("button", { type: "button", onclick: () => action(), ...attributes }, text);
}

/**
 * A button that shows only a sign, and says its name to a pointer or a screen reader.
 * @param {string} sign
 * @param {string} name
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function signButton(sign, name, action, attributes = {}) {
  return button(sign, action, { class: "sign", "aria-label": name, title: name, ...attributes });
}

let ids = 0;

export function newId() {
  return `id-${++ids}`;
}

/**
 * A message, in which names are between backticks.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/**
 * `power_level` as "Power level".
 * @param {string} name
 */
export function inWords(name) {
  return capitalised(name.replaceAll("_", " "));
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
