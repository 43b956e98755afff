import assert from "node:assert/strict";
import { pageTest } from "./harness.js";

const HIT = `title = "Will it hit?"
engine = "exact"

[params]
bonus = 5
armour = 15
blessed = false

[tune]
armour = "10..18"

[measure]
hit = "d20 + bonus + 2 * blessed >= armour"

[[expect]]
at_least = "68%"
at_most = "72%"
`;
const withHit = { hash: "#scenarios", files: { "hit.toml": HIT } };

async function openHit(s, page) {
  await page.getByRole("button", { name: "Will it hit?" }).click();
  // 10 or more on a d20.
  assert.match(await s.figures(), /55(\.0+)?%/);
}

pageTest(
  "controls move the answer, which is compared with the pinned one",
  withHit,
  async (s, page) => {
    await openHit(s, page);
    await s.button("Pin").click();
    await s.field("Bonus slider").press("ArrowRight");
    assert.match(await s.figures(), /60(\.0+)?%/);
    await s.sees(/\+5(\.0+)?/, ".comparison");
    await s.field("Blessed").press("Space");
    assert.match(await s.figures(), /70(\.0+)?%/);
    await s.button("Unpin").click();
    await s.assertCommandGivesTheSameFigures();

    await page.reload();
    assert.match(await s.figures(), /70(\.0+)?%/);
    await s.button("Reset all").click();
    assert.match(await s.figures(), /55(\.0+)?%/);
  },
);

pageTest("balancing and sensitivity", withHit, async (s, page) => {
  await openHit(s, page);
  await s.field("Balance").check();
  await s.state("final");
  // 7 or more on a d20 is 70%.
  await s.sees("armour = 12", ".body");
  await s.field("Sensitivity").check();
  assert.match(await s.figures(), /blessed.*bonus/is);
  await s.assertCommandGivesTheSameFigures();
});

pageTest(
  "an edit is saved only on request, and never over a change on disk",
  withHit,
  async (s, page) => {
    await openHit(s, page);
    await s.button("Pin").click();
    await s.field("Scenario text").check();
    await s.field("hit.toml").fill(HIT.replace("+ bonus", "+ bonsu"));
    await s.state("error");
    assert.equal(await page.locator(".backdrop mark").textContent(), "bonsu");
    const edited = HIT.replace("armour = 15", "armour = 21");
    await s.field("hit.toml").fill(edited);
    assert.match(await s.figures(), /25(\.0+)?%/);
    assert.equal(s.read("hit.toml"), HIT);

    const theirs = `# Changed elsewhere.\n${HIT}`;
    s.write("hit.toml", theirs);
    await page.reload();
    assert.equal(await s.field("hit.toml").inputValue(), edited);
    await s.saveAs("hit.toml");
    await s.sees("hit.toml has changed on disk");
    await page.keyboard.press("Escape");
    assert.equal(s.read("hit.toml"), theirs);
    await s.saveAs("hit.toml");
    await s.button("Overwrite").click();
    await s.sees("Saved hit.toml");
    assert.equal(s.read("hit.toml"), edited);
    // What was pinned is the text as it was, and not the file.
    await s.state("final");
    await s.sees(/from 55(\.0+)?% to 25/, ".comparison");
  },
);

pageTest(
  "a bundled scenario takes a house rule, and is saved with it",
  { hash: "#scenarios" },
  async (s, page) => {
    await page.getByRole("button", { name: "dresden/casting" }).click();
    await page.getByText("Trials and seed").click();
    await s.field("Trials").fill("2000");
    await s.field("Seed").fill("7");
    await s.field("Wizard").selectOption("Master");
    const asWritten = await s.figures();
    await s.assertCommandGivesTheSameFigures();

    await s.field("House rules").check();
    await s.field("House rule").fill("fn unisystem.die() { 2d6 }");
    const underTheRule = await s.figures();
    assert.notEqual(underTheRule, asWritten);
    await s.sees("Save first");
    await s.saveAs("bell");
    await s.sees("oddsmith run bell.toml", ".command");
    assert.equal(await s.figures(), underTheRule);
    await s.assertCommandGivesTheSameFigures();
  },
);

const REROLL = `engine = "exact"
maximise = "score"
script = """
let first = d6
let move = choose(["keep", "reroll"])
"""

[measure]
score = "if move == 'keep' { first } else { d6 }"
`;

pageTest(
  "best play shows its strategy",
  { hash: "#scenarios", files: { "reroll.toml": REROLL } },
  async (s, page) => {
    await page.getByRole("button", { name: "reroll.toml" }).click();
    // Half of the time she keeps a mean of 5, and otherwise rolls for 3.5.
    assert.match(await s.figures(), /4\.25/);
    await s.sees("Reroll when first is under 4", ".summary");
  },
);
