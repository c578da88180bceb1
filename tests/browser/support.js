import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BINARY = fileURLToPath(new URL("../../target/debug/larkpilot", import.meta.url));
const HOUR = 3_600_000;
const QUIET = ["quic", "gpu", "background-networking", "component-update", "sync"];

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** Starts `larkpilot demo` with no setting, and gives the address that its output ends with. */
export async function startDemo() {
  // The tests ask for today's talk, so they must not run across the demo's midnight.
  const untilMidnight = 24 * HOUR - ((Date.now() + 8 * HOUR) % (24 * HOUR));
  if (untilMidnight < HOUR / 20) await setTimeout(untilMidnight + 1000);
  const folder = await mkdtemp(join(tmpdir(), "larkpilot-"));
  const child = spawn(BINARY, ["demo", "--listen", "127.0.0.1:0"], { cwd: folder, env: {} });
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  const stop = async () => {
    child.kill();
    await closed;
    await rm(folder, { recursive: true });
  };
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\S+\/chat$/.exec(line)?.[0];
    if (url) return { url, origin: new URL(url).origin, stop };
  }
  await stop();
  throw new Error(`the demo ended without naming its page:\n${errors}`);
}

export function startBrowser() {
  const args = QUIET.map((feature) => `--disable-${feature}`);
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/**
 * A page whose test fails on any console error, and on any request to another origin.
 * Chromium logs every refused request as an error; `refusals` matches those that are expected.
 */
export async function visit(test, browser, url, { refusals, ...options } = {}) {
  const context = await browser.newContext({ ...DESKTOP, locale: "zh-CN", ...options });
  context.setDefaultTimeout(60_000);
  const problems = [];
  context.on("console", (entry) => {
    const status = /status of (\d+)/.exec(entry.text())?.[1];
    const refusal = status && `${status} ${entry.location().url}`;
    if (entry.type() !== "error" || (refusal && refusals?.test(refusal))) return;
    problems.push(refusal ?? entry.text());
  });
  context.on("weberror", (event) => problems.push(event.error().stack));
  await context.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => problems.push(`requested ${route.request().url()}`) && route.abort(),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export async function become(page, name) {
  const answered = page.waitForResponse((response) => response.url().includes(encodeURI(name)));
  await page.locator(".picker select").selectOption(name);
  await answered;
}

export async function say(page, text) {
  await page.locator(".composer textarea").fill(text);
  const sent = page.waitForResponse(/\/page\/act/);
  await page.keyboard.press("Enter");
  await sent;
}

/** Clicks a link, and gives the tab that it opens. */
export async function follow(link) {
  const opened = link.page().context().waitForEvent("page");
  await link.click();
  return opened;
}

export async function shoot(page, name, options = {}) {
  if (!process.env.SHOTS) return;
  await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), ...options });
}
