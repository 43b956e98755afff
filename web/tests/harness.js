// Runs `oddsmith serve` on a folder of its own for each test, and drives its page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY =
  process.env.ODDSMITH ??
  path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/oddsmith");
const PATIENCE_MS = 120_000;

function findChromium() {
  const found = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  return (
    process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or name it in CHROMIUM")
  );
}

let browser;
after(async () => (await browser)?.close());

class Session {
  faults = [];
  /** Set by a test that stops the server, whose refused requests Chromium logs. */
  allowsLostRequests = false;
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "oddsmith-page-"));

  async serve(port = "0") {
    this.server = spawn(BINARY, ["serve", this.folder, "--port", port, "--no-open"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [line] = await once(createInterface(this.server.stdout), "line");
    this.url = new URL(/http\S+/.exec(line)[0]);
  }

  async stop() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  async open(hash, options) {
    browser ??= chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    });
    const context = await (
      await browser
    ).newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = (this.page = await context.newPage());
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => {
      const isLost =
        this.allowsLostRequests && message.text().startsWith("Failed to load resource");
      if (["error", "warning"].includes(message.type()) && !isLost)
        this.faults.push(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== this.url.origin)
        this.faults.push(`outside request: ${request.url()}`);
    });
    await page.goto(this.url + hash);
  }

  write(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  button = (name) => this.page.getByRole("button", { name, exact: true }).first();
  field = (name) => this.page.getByLabel(name, { exact: true }).first();
  /** Waits for the text to show. */
  sees = (text, within = "body") =>
    this.page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  state = (state) => this.page.locator(`.answer[data-state="${state}"]`).waitFor();

  /** The text of the final answer's tables, with one space between cells. */
  async figures() {
    await this.state("final");
    const cells = await this.page.locator(".body > div > .tables :is(th, td)").allTextContents();
    return cells.join(" ");
  }

  async saved(click) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), click()]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }

  async download(item) {
    await this.state("final");
    await this.page.getByText("Download", { exact: true }).click();
    return this.saved(() => this.button(item).click());
  }

  async saveAs(name) {
    await this.button("Save…").click();
    await this.field("File name").fill(name);
    await this.page.keyboard.press("Enter");
  }

  async paste(text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  /** What a command that the page shows prints in the folder. */
  run(command) {
    const script = `oddsmith() { "$ODDSMITH" "$@"; }\n${command}`;
    return execFileSync("sh", ["-c", script], {
      cwd: this.folder,
      env: { ...process.env, ODDSMITH: BINARY },
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  async assertCommandGivesTheSameFigures() {
    const { bytes } = await this.download("Figures (CSV)");
    const command = await this.page.locator(".body .command pre").textContent();
    assert.ok(bytes.length > 100);
    assert.equal(
      bytes.toString().replace(/^\uFEFF/, ""),
      this.run(command.replace(/^oddsmith \w+/, "$& --format csv")),
    );
  }
}

/** A test of the page, which also fails on any console error or outside request. */
export function pageTest(name, { hash = "", files = {}, ...options }, body) {
  test(name, async () => {
    const session = new Session();
    try {
      for (const [file, text] of Object.entries(files)) session.write(file, text);
      await session.serve();
      await session.open(hash, options);
      await body(session, session.page);
    } finally {
      const faults = [...session.faults];
      await session.page?.context().close();
      await session.stop();
      fs.rmSync(session.folder, { recursive: true });
      // A fault in the page explains a failed wait better than the wait does.
      assert.deepEqual(faults, []);
    }
  });
}
