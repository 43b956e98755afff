import assert from "node:assert/strict";
import { EXAMPLES } from "../public/js/odds/examples.js";
import { pageTest } from "./harness.js";

pageTest("rolls are read, laid over each other and downloaded", {}, async (s, page) => {
  await s.state("empty");
  await page.keyboard.type("2d6");
  // 6 of 36 throws make 7.
  assert.match(await s.figures(), / 7 16\.67%/);
  await s.sees("roll 2 dice with 6 sides", ".inputs");
  await s.assertCommandGivesTheSameFigures();

  await s.button("Compare with another roll").click();
  await page.keyboard.type("d12");
  await s.field("At least").check();
  // 6 of 36 throws make 10 or more, and 3 of 12.
  assert.match(await s.figures(), / 10 16\.67% 25(\.00)?%/);
  await s.field("At most").check();
  assert.match(await s.figures(), / 3 8\.33% 25(\.00)?%/);
  await s.sees("d12", "figure svg");

  assert.match((await s.download("Report (HTML)")).bytes.toString(), /^<!DOCTYPE html>/);
  const png = await s.saved(() =>
    page.getByRole("button", { name: "Download PNG" }).first().click(),
  );
  assert.equal(png.bytes.subarray(1, 4).toString(), "PNG");
  await s.saveAs("mine");
  await s.sees("Saved mine.toml");
  assert.match(s.run("oddsmith run mine.toml --engine exact"), /d12 \(average\) +6\.50/i);
});

pageTest("an error is marked at its place, and names complete", {}, async (s, page) => {
  await s.field("Roll 1").fill('let face = "🎲"\nif face == "🎲" { maxx(d6, 2) } else { 0 }');
  await s.state("error");
  assert.equal(await page.locator(".backdrop mark").textContent(), "maxx");
  await s.sees(/did you mean max/i, ".editor");
  await s.button("Line 2").click();
  assert.equal(await page.evaluate(() => getSelection().toString()), "maxx");

  await s.field("Roll 1").fill("");
  await page.keyboard.type("vtm.rol");
  await page.getByRole("option", { name: "vtm.roll(pool, difficulty", selected: true }).waitFor();
  await s.sees("Roll a pool of d10s", ".completion");
  await page.keyboard.press("Enter");
  await page.keyboard.type("1, 7");
  await s.sees("vtm.roll(pool, difficulty", ".call");
  await page.keyboard.press("End");
  await page.keyboard.type(".success");
  assert.equal(await s.field("Roll 1").inputValue(), "vtm.roll(1, 7).success");
  assert.match(await s.figures(), /40(\.00?)?%/);
  assert.equal(await page.locator(".backdrop mark").count(), 0);
});

pageTest("every example has an answer and no warning", {}, async (s, page) => {
  await page.getByText("Examples", { exact: true }).click();
  for (const { title, rolls } of EXAMPLES) {
    await page.locator(".examples").getByRole("button", { name: title }).click();
    await s.state("final");
    assert.equal(await s.field("Roll 1").inputValue(), rolls[0]);
    assert.deepEqual(await page.locator(".problem").allTextContents(), [], title);
  }
});

pageTest("an AnyDice program is answered, and its mistake is marked", {}, async (s, page) => {
  await s.field("Roll 1").fill("output [highest 1 of 2d6]");
  // 11 of 36 throws have a 6.
  assert.match(await s.figures(), / 6 30\.56%/);
  await s.sees("Read as an AnyDice program", ".inputs");
  await s.field("Roll 1").fill("output 2d6\noutput 1 + MISSING");
  await s.state("error");
  assert.equal(await page.locator(".backdrop mark").textContent(), "MISSING");
});

pageTest(
  "values and a goal are laid over a roll, and a cure says where they are",
  {},
  async (s, page) => {
    await s.field("Roll 1").fill("d20 + @{bonus}");
    await s.sees("a roll's “Values and goal”", ".inputs");
    await s.field("Roll 1").fill("let x = d6\nif choose([true, false]) { x = d6 }\nx + a + b");
    await page.getByText("Values and goal", { exact: true }).click();
    await s.field("Values").fill("a = 1, b = 9");
    await s.field("Make it").selectOption("minimise");
    // She keeps 1 to 3, which average 2, and the other half of the time gets 3.5.
    await s.sees("mean 12.75", ".lead");
    await s.assertCommandGivesTheSameFigures();
    await s.saveAs("low");
    await s.sees("Saved low.toml");
    assert.match(s.run("oddsmith run low.toml"), /12\.75/);
  },
);

pageTest("labels stay text", {}, async (s, page) => {
  const label = "<img src=x onerror=alert(1)>";
  await s.field("Roll 1").fill(`if d2 == 1 { "${label}" } else { "</svg><b>&amp;" }`);
  assert.ok((await s.figures()).includes(label));
  assert.equal(await page.locator("main :is(img, b)").count(), 0);
});
