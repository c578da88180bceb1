// What the site's tests and its benchmark do as a person would.

import assert from "node:assert/strict";
import axe from "axe-core";
import { shoot, visit } from "./support.js";

export const [OWNER, COLLEAGUE, OUTSIDER] = ["简晓岚", "庞海", "周远"];
export const SAMPLE = "会员上线方案";
export const LOGGED_OUT = "^401 .*/api/me$";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const status = (page, text) =>
  page.locator(".status [role=status]", { hasText: text }).waitFor();

export async function logInAt(t, browser, url, name, { refused, ...options } = {}) {
  const page = await visit(t, browser, url, {
    viewport: { width: 1440, height: 900 },
    timezoneId: "Asia/Shanghai",
    refusals: new RegExp(refused ? `${LOGGED_OUT}|${refused}` : LOGGED_OUT),
    // It fetches the whole site, which only a test of going offline needs.
    serviceWorkers: "block",
    ...options,
  });
  await page.locator('a[href^="/auth/login"]').click();
  await page.getByRole("link", { name }).click();
  await page.locator(".top").waitFor();
  return page;
}

export async function openSample(page) {
  await link(page, SAMPLE).last().click();
  await page.locator("article table").first().waitFor();
}

export async function ask(page, label, text) {
  await page.getByRole("textbox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

/** Types at the end of a paragraph in an editor. */
export async function append(paragraph, text) {
  await paragraph.evaluate((element) => {
    element.closest("[contenteditable=true]").focus();
    getSelection().collapse(element, element.childNodes.length);
    document.dispatchEvent(new Event("selectionchange"));
  });
  await paragraph.page().keyboard.insertText(text);
}

/** The task's own path in the API. */
export const apiOf = (page) => page.url().replace(/\/#\/t\/(\w+).*/, "/api/tasks/$1");

/** The page fits its width, and axe finds nothing serious in it, in light and in dark. */
export async function audit(page, name) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async (colours) => {
      const only = colours ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
      const options = { resultTypes: ["violations"], preload: false, ...only };
      return (await window.axe.run(options)).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    }, colorScheme === "dark");
    assert.deepEqual(found, [], `${name} in ${colorScheme}`);
    await shoot(page, `site-${name}-${colorScheme}`);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${name} is ${width} wide`);
}
