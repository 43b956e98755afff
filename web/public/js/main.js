// Starts the page, and shows the view that the address names.

import { capitalised, fill } from "./dom.js";
import { loadLibrary } from "./editor/library.js";
import { notices } from "./notices.js";
import { OddsView } from "./odds/view.js";
import { ScenariosView } from "./scenarios/view.js";
import { connection, get, passOver, watchServer } from "./server.js";
import { keepFor } from "./storage.js";
import { TonightView } from "./tonight/view.js";

/** @import { View } from "./view.js" */

const MAKERS = { odds: OddsView, scenarios: ScenariosView, tonight: TonightView };

/** @type {Map<string, View>} */
const views = new Map();
/** @type {View | undefined} */
let shown;

function route() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(MAKERS, wanted) ? /** @type {keyof MAKERS} */ (wanted) : "odds";
  const view = views.get(name) ?? new MAKERS[name]();
  views.set(name, view);
  shown?.hide();
  if (view !== shown) document.querySelector("main")?.replaceChildren(view.element);
  shown = view;
  document.title = `${capitalised(name)} · oddsmith`;
  for (const link of document.querySelectorAll("header a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  view.show();
}

async function start() {
  const { folder } = await get("about");
  keepFor(folder);
  const label = document.querySelector(".folder");
  if (label) fill(label, `Folder: ${folder}`);
  route();
  addEventListener("popstate", route);
  connection.addEventListener("back", route);
  watchServer();
  await loadLibrary();
}

document.querySelector("header")?.after(...notices);
// A file dropped where nothing takes it would take the place of the page.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
start().catch(passOver);
