// The findings, charts and tables of an answer, as the report has them.

import { button, el, refill } from "../dom.js";
import { fragment, update } from "./fragment.js";

/** @import { Chart, Figures } from "../../../protocol.js" */

/** @typedef {(format: "svg" | "png", chart: string) => void} ChartSaver */

/** @typedef {"chart" | "findings"} Lead What comes first after the headline. */

export class FiguresView {
  #summary = el("div", { class: "summary" });
  #charts = el("div", { class: "charts" });
  #tables = el("div", { class: "tables" });
  #lead;
  #saveChart;
  element = el("div", {}, this.#summary, this.#charts, this.#tables);

  /**
   * @param {Lead} lead
   * @param {ChartSaver} [saveChart]
   */
  constructor(lead, saveChart) {
    this.#lead = lead;
    this.#saveChart = saveChart;
  }

  /** @param {Figures} figures */
  show({ summary, charts, tables }) {
    update(this.#summary, summary);
    refill(
      this.#charts,
      charts.map((chart) => this.#figure(chart)),
    );
    // So that the chart is in sight while a number moves.
    const findings = this.#lead === "chart" && this.#summary.querySelector(".lead + .findings");
    if (findings) this.#charts.firstElementChild?.after(findings);
    update(this.#tables, tables);
  }

  /** The first thing that was found, in a sentence. */
  get headline() {
    return this.#summary.querySelector("strong, p, li")?.textContent ?? "";
  }

  /** @param {Chart} chart */
  #figure({ stem, title, svg, overflows }) {
    const picture = fragment(svg);
    picture.classList.toggle("overflows", overflows);
    const buttons = /** @type {const} */ (["svg", "png"]).map((format) => {
      const name = format.toUpperCase();
      const attributes = {
        class: "link",
        "aria-label": `Download ${name}: ${title}`,
        "data-focus": stem + format,
      };
      return button(name, () => this.#saveChart?.(format, stem), attributes);
    });
    return el(
      "figure",
      {},
      picture,
      this.#saveChart && el("figcaption", {}, "Download as ", buttons),
    );
  }
}
