// How soon an edit shows in another browser, and whether 200 viewers get every event.
// usage: CHROMIUM=$(tests/browser/prepare) node tests/browser/benchmark.js

import { get } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { apiOf, append, COLLEAGUE, link, logInAt, openSample, OWNER } from "./site-support.js";
import { PHONE, startBrowser, startDemo } from "./support.js";

const KEYS = 300;
const VIEWERS = 200;
const REVISIONS = 3;
/** Hangul, which the sample has none of, so that each key is told from every other. */
const FIRST_KEY = 0xac00;

async function until(holds, seconds = 120) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await setTimeout(100)) {
    if (await holds()) return true;
  }
  return false;
}

/** Types without waiting for the reader. Gives each key's delay, by the machine's one clock. */
async function type(writer, reader, first, count) {
  const keys = Array.from({ length: count }, (_, at) => String.fromCodePoint(first + at));
  await reader.locator(".ProseMirror").evaluate((editor, keys) => {
    const seen = (window.seen = {});
    new MutationObserver(() => {
      const text = editor.textContent;
      const fresh = keys.filter((key) => !(key in seen) && text.includes(key));
      for (const key of fresh) seen[key] = null;
      requestAnimationFrame(() => fresh.forEach((key) => (seen[key] = Date.now())));
    }).observe(editor, { subtree: true, childList: true, characterData: true });
  }, keys);
  await writer.evaluate(() => {
    window.typed = {};
    addEventListener("beforeinput", ({ data }) => (window.typed[data] = Date.now()), true);
  });
  await append(writer.locator(".ProseMirror > p").first(), " ");
  for (const [at, key] of keys.entries()) {
    await writer.keyboard.insertText(key);
    // From 50 to 350 ms, so that the keys fall in step with no timer.
    await setTimeout(50 + ((at * 113) % 301));
  }
  await reader.waitForFunction((keys) => keys.every((key) => window.seen[key]), keys);
  const [typed, seen] = [await writer.evaluate("typed"), await reader.evaluate("seen")];
  return keys.map((key) => seen[key] - typed[key]);
}

function report(name, delays) {
  const sorted = delays.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  console.log(`${name}: ${sorted.length} keys, median ${at(0.5)} ms, p95 ${at(0.95)} ms, slowest ${at(1)} ms`);
}

/** Follows a stream as a browser does, and resumes it with Last-Event-ID whenever it ends. */
function watch(url, cookie, after, signal) {
  const viewer = { last: after, ids: [], streams: 0 };
  const open = () => {
    const headers = { cookie, "last-event-id": viewer.last };
    const again = () => signal.aborted || setTimeout(300).then(open);
    const request = get(url, { headers, agent: false, signal }, (response) => {
      viewer.streams += Number(response.statusCode === 200);
      const lines = createInterface(response).on("error", () => {});
      lines.on("line", (line) => {
        if (line.startsWith("id:")) viewer.ids.push((viewer.last = Number(line.slice(3))));
      });
    });
    request.on("error", () => {}).on("close", again);
  };
  open();
  return viewer;
}

/** Corrects a fact again and again while the viewers follow the task's log from its start. */
async function crowd(page) {
  const [api, { origin }] = [apiOf(page), new URL(page.url())];
  const read = async (url) => (await page.request.get(url)).json();
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const headers = { "x-csrf-token": (await read(`${origin}/api/me`)).csrf };
  const before = (await read(api)).events;
  const leaving = new AbortController();
  const viewers = Array.from({ length: VIEWERS }, () =>
    watch(`${api}/events`, cookie, 0, AbortSignal.any([leaving.signal])),
  );
  for (let round = 1; round <= REVISIONS; round++) {
    // The last round waits until the server has ended every first stream.
    const streams = round === REVISIONS ? 2 : 1;
    await until(() => viewers.every((viewer) => viewer.streams >= streams));
    const { turn, versions } = await read(api);
    const { facts } = await read(`${api}/brief`);
    const fact = facts.find(({ kind, status }) => kind === "amount" && status === "current").id;
    const data = { act: "rule", turn, fact, text: `${round}001元` };
    await page.request.post(`${api}/acts`, { data, headers, failOnStatusCode: true });
    if (!(await until(async () => (await read(api)).versions.length > versions.length))) {
      throw new Error("the correction made no version");
    }
  }
  const { events } = await read(api);
  await until(() => viewers.every(({ last }) => last >= events), 30);
  leaving.abort();
  const whole = viewers.filter(({ ids }) => ids.length === events && ids.every((id, at) => id === at + 1));
  const resumed = viewers.filter(({ streams }) => streams > 1);
  console.log(
    `${whole.length} of ${VIEWERS} viewers got all ${events} events once and in order;`,
    `${events - before} came while they watched, and ${resumed.length} viewers resumed a stream`,
  );
}

const endings = [];
const scope = { after: (ending) => endings.push(ending) };
const [demo, ...browsers] = await Promise.all([startDemo(), startBrowser(), startBrowser()]);
try {
  const desk = await logInAt(scope, browsers[0], demo.origin, OWNER);
  const phone = await logInAt(scope, browsers[1], demo.origin, COLLEAGUE, PHONE);
  for (const page of [desk, phone]) {
    await openSample(page);
    await link(page, "编辑").click();
    await page.locator(".ProseMirror > p").first().waitFor();
  }
  report("desktop to phone", await type(desk, phone, FIRST_KEY, KEYS / 2));
  report("phone to desktop", await type(phone, desk, FIRST_KEY + KEYS, KEYS / 2));
  await crowd(desk);
  for (const ending of endings) await ending();
} finally {
  await Promise.all([...browsers.map((browser) => browser.close()), demo.stop()]);
}
