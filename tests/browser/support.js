import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BINARY =
  process.env.LARKPILOT ?? fileURLToPath(new URL("../../target/debug/larkpilot", import.meta.url));
const ANY_PORT = ["--listen", "127.0.0.1:0"];
const DATA = ["--data", "data"];
const HOUR = 3_600_000;
const QUIET = ["quic", "gpu", "background-networking", "component-update", "sync"];

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** Runs `larkpilot` until its output has a line that matches `ready`, and gives all its lines so far. */
async function start(args, ready, options) {
  const child = spawn(BINARY, args, options);
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  const kill = () => child.kill("SIGKILL") && closed;
  const lines = [];
  for await (const line of createInterface(child.stdout)) {
    lines.push(line);
    if (ready.test(line)) return { lines, kill };
  }
  await closed;
  throw new Error(`larkpilot ${args[0]} ended before it was ready:\n${errors}`);
}

/** Starts `larkpilot demo` with no setting but `env`, and gives the address that its output ends with. */
export async function startDemo(env = {}) {
  // The tests ask for today's talk, so they must not run across the demo's midnight.
  const untilMidnight = 24 * HOUR - ((Date.now() + 8 * HOUR) % (24 * HOUR));
  if (untilMidnight < HOUR / 20) await setTimeout(untilMidnight + 1000);
  const cwd = await mkdtemp(join(tmpdir(), "larkpilot-"));
  const running = [await start(["demo", ...ANY_PORT, ...DATA], /http:\S+\/chat$/, { cwd, env })];
  const url = running[0].lines.at(-1).trim();
  const { origin, host } = new URL(url);
  const kill = () => Promise.all(running.splice(0).map((each) => each.kill()));
  return {
    url,
    origin,
    kill,
    /** After `kill`: `larkpilot serve` on the same data and address. Feishu has forgotten the chat. */
    async serve(settings = {}) {
      const feishu = await start(["sandbox", "serve", ...ANY_PORT], /^FEISHU_BASE_URL/, { cwd, env });
      running.push(feishu);
      const all = { ...Object.fromEntries(feishu.lines.map((line) => line.split("="))), ...settings };
      running.push(await start(["serve", "--listen", host, ...DATA], /^Listening/, { cwd, env: all }));
    },
    async stop() {
      await kill();
      await rm(cwd, { recursive: true });
    },
  };
}

/** A stand-in for another service, on loopback. Gives its origin. */
export async function standIn(test, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export function startBrowser() {
  const args = [...QUIET.map((feature) => `--disable-${feature}`), "--use-fake-device-for-media-stream"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

const stops = [];

/** A demo and a browser, which run until `stopAll`. A test's own hooks end at the first that fails. */
export async function startBoth(env) {
  const demo = await startDemo(env);
  stops.push(() => demo.stop());
  const browser = await startBrowser();
  stops.push(() => browser.close());
  return [demo, browser];
}

export const stopAll = () => Promise.all(stops.splice(0).map((stop) => stop()));

/**
 * A page whose test fails on any console error, and on any request to another origin.
 * Chromium logs every failed request as an error; `refusals` matches those that are expected, by
 * their status or `net`, and their address. `also` is one more origin that it may ask.
 */
export async function visit(test, browser, url, { refusals, also, ...options } = {}) {
  const context = await browser.newContext({ ...DESKTOP, locale: "zh-CN", ...options });
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60) * 1000);
  const problems = [];
  context.on("console", (entry) => {
    const status = /(?:status of|resource:) (\d+|net)/.exec(entry.text())?.[1];
    const refusal = status && `${status} ${entry.location().url}`;
    if (entry.type() !== "error" || (refusal && refusals?.test(refusal))) return;
    problems.push(refusal ?? entry.text());
  });
  context.on("weberror", (event) => problems.push(event.error().stack));
  await context.route(
    ({ origin }) => origin !== new URL(url).origin && origin !== also,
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

/** Subtests that build on each other. After one fails, the rest would only wait out their time. */
export function stepsOf(test) {
  let broken = false;
  return (name, work) =>
    test.test(name, { skip: broken && "an earlier step failed" }, async (step) => {
      broken = true;
      await work(step);
      broken = false;
    });
}
