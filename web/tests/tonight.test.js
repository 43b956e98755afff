import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT, pageTest } from "./harness.js";

const tonight = { hash: "#tonight" };
const sample = (name) => fs.readFileSync(path.join(ROOT, "samples/srd5", name), "utf8");

async function pickGame(s, page) {
  await page.getByRole("button", { name: "srd5" }).click();
  await page.getByText("Trials and seed").click();
  await s.field("Trials").fill("500");
}

pageTest(
  "the samples give a verdict and a story, which the command gives too",
  tonight,
  async (s, page) => {
    await pickGame(s, page);
    await s.button("Start from the samples").click();
    await s.field("Between encounters").selectOption("short");
    await s.button("Move Encounter 2 earlier").click();
    assert.equal(await s.field("Name of Encounter 2").inputValue(), "ambush");
    await page.getByText("Tactics for the whole night").click();
    await page.getByLabel("Foe target", { exact: true }).last().selectOption("weakest");
    await s.saveAs("friday");
    await s.sees("oddsmith run friday.toml", ".command");
    const figures = await s.figures();
    assert.match(figures, /Brannoc kennels .* ambush /);
    assert.match(figures, /Foe target weakest/);
    await s.sees("chance of a wipe", ".lead");

    await s.assertCommandGivesTheSameFigures();

    await s.field("Story").check();
    await s.sees("Initiative", ".story");
    const told = await page.locator(".story .text > p:not(.note)").allTextContents();
    const printed = s.run(await page.locator(".story pre").textContent()).replace(/\s+/g, " ");
    assert.ok(told.length > 10);
    assert.deepEqual(
      told.slice(1).filter((line) => !printed.includes(line)),
      [],
    );
  },
);

pageTest(
  "sheets are dropped, pasted and edited, and a bad cell is marked",
  tonight,
  async (s, page) => {
    await pickGame(s, page);
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "party.csv"));
      return transfer;
    }, sample("party.csv"));
    await page.locator(".drop").first().dispatchEvent("drop", { dataTransfer });
    assert.equal(await s.field("Odo, HP").inputValue(), "38");

    await s.button("Add an encounter").click();
    await s.field("Encounter 2").getByRole("button", { name: "Paste cells…" }).focus();
    await s.paste("Name\tHP\tAC\tAttack\tDamage\r\n<b>Rat</b>\tlots\t10\t+2\t1d4\r\n");
    await s.state("error");
    const marked = page.locator('.cells [aria-invalid="true"]');
    assert.equal(await marked.inputValue(), "lots");
    await s.button("<b>Rat</b>, HP").click();
    await page.keyboard.type("3");
    assert.match(await s.figures(), /<b>Rat<\/b> Life 3 /);
    assert.equal(await marked.count(), 0);

    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowLeft");
    await s.paste('Wolf\t11\t13\t+4\t"2d4+2"\nBear\t34\t11\t+6\t2d6+4\n');
    assert.match(await s.figures(), /Wolf Bear Life 11 34 /);
    await page.goBack();
    assert.match(await s.figures(), /<b>Rat<\/b> Life 3 /);
  },
);

pageTest(
  "a file that is no spreadsheet is refused, and nothing is lost",
  tonight,
  async (s, page) => {
    await pickGame(s, page);
    await s.button("Sample: party").click();
    await s.field("The party").getByText("Replace").click();
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      s.button("Open a file…").click(),
    ]);
    await chooser.setFiles({
      name: "party.xlsx",
      mimeType: "application/zip",
      buffer: Buffer.from("PK\x03\x04torn"),
    });
    await s.sees("party.xlsx", "dialog");
    await s.button("Close").click();
    assert.equal(await s.field("Odo, HP").inputValue(), "38");
  },
);
