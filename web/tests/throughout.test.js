import assert from "node:assert/strict";
import { pageTest } from "./harness.js";

pageTest("work survives a reload, and Back and Forward step through it", {}, async (s, page) => {
  await s.field("Roll 1").fill("d4");
  await s.button("Compare with another roll").click();
  await s.field("Roll 2").fill("d8");
  await page.getByRole("link", { name: "Tonight" }).click();
  await s.sees("Pick your game");
  await page.goBack();
  await page.reload();
  assert.match(await s.figures(), / 1 25(\.00)?% 12\.50?%/);

  await page.goBack();
  await page.goBack();
  await s.field("Roll 2").waitFor({ state: "detached" });
  assert.equal(await s.field("Roll 1").inputValue(), "d4");
  await page.goForward();
  assert.equal(await s.field("Roll 2").inputValue(), "");

  // A view's link opens its latest work, whichever step was last looked at.
  await page.getByRole("link", { name: "Scenarios" }).click();
  await page.getByRole("link", { name: "Odds" }).click();
  assert.equal(await s.field("Roll 2").inputValue(), "d8");
});

pageTest("a rough answer shows its error, and a change cancels it", {}, async (s, page) => {
  await page.getByText("Trials and seed").click();
  await s.field("Engine").selectOption("every-die");
  await s.field("Trials").fill("1e9");
  await s.field("Roll 1").fill("100d6kh50");
  await s.state("rough");
  await s.sees("95% interval", ".lead");
  const cancelled = page.waitForEvent("requestfailed");
  await s.field("Trials").fill("1000");
  await cancelled;
  await s.state("final");
  await s.sees("1,000 trials", ".status");
});

pageTest("a late answer never replaces a newer one", {}, async (s, page) => {
  // The answer about d4 is held back, deaf to its abort, until the test lets it go.
  await page.evaluate(() => {
    const send = window.fetch;
    window.fetch = async (url, options) => {
      if (!(await options.body?.text())?.includes('"d4"')) return send(url, options);
      const late = await (await send(url, { ...options, signal: null })).text();
      await new Promise((resolve) => (window.release = resolve));
      return new Response(late);
    };
  });
  await s.field("Roll 1").fill("d4");
  await page.waitForFunction(() => window.release);
  await s.field("Roll 1").fill("d5");
  await s.state("final");
  await page.evaluate(async () => {
    window.release();
    await fetch("api/about", {});
  });
  assert.match(await s.figures(), / 5 20(\.00)?%/);
});

pageTest(
  "a stopped server is reported, and the text is there at the next run",
  {},
  async (s, page) => {
    await s.field("Roll 1").fill("d4");
    await s.state("final");
    s.allowsLostRequests = true;
    await s.stop();
    await s.field("Roll 1").fill("d4 + 10");
    await s.state("stopped");
    await s.sees("oddsmith has stopped", "[role=alert]");
    assert.equal(await s.field("Roll 1").inputValue(), "d4 + 10");

    await s.serve(s.url.port);
    await page.goto(s.url.href);
    assert.match(await s.figures(), / 14 25(\.00)?%/);
  },
);

const phone = { viewport: { width: 390, height: 844 }, colorScheme: "dark" };

pageTest("each view fits a phone, and each control has a name", phone, async (s, page) => {
  const check = async () => {
    await page.locator("figure svg").first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const tree = await page.locator("body").ariaSnapshot();
    assert.doesNotMatch(tree, /- (button|textbox|combobox|slider|switch|radio|checkbox)(:| \[|$)/m);
  };
  await page.getByRole("button", { name: "Advantage and disadvantage" }).click();
  await check();
  for (const [view, pick] of [
    ["Scenarios", "srd5/advantage"],
    ["Tonight", "srd5"],
  ]) {
    await page.getByRole("link", { name: view }).click();
    await page.locator(".landing").getByRole("button", { name: pick }).click();

    if (view === "Tonight") await s.button("Start from the samples").click();
    await check();
  }
});
