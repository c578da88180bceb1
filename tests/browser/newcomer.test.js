// What a newcomer does after `cargo run`, against the real bot.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { become, follow, PHONE, say, shoot, startBrowser, startDemo, visit } from "./support.js";

const [OWNER, COLLEAGUE, OUTSIDER] = ["简晓岚", "庞海", "周远"];
let demo;
let browser;

before(async () => {
  demo = await startDemo();
  browser = await startBrowser();
});

after(async () => {
  await browser?.close();
  await demo?.stop();
});

const cards = (page, title) =>
  page.locator(".card", { has: page.locator("h3", { hasText: title }) });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const overflows = (page) =>
  page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".scroller, .card")].some(
      (box) => box.scrollWidth > box.clientWidth,
    ),
  );

test("a request, a settled dispute, and a document that only the group can open", async (t) => {
  const page = await visit(t, browser, demo.url);
  await cards(page, "已交付").waitFor();
  await page.locator(".bubble .mention", { hasText: `@${OWNER}` }).first().waitFor();
  await shoot(page, "arrival");
  await say(page, "@LarkPilot 把今天聊的整理成方案和开卡流程图");

  const question = cards(page, "等你确认");
  await question.locator("select").first().selectOption({ label: "55万（闵慧）" });
  await question.getByPlaceholder("或另填一个值").fill("68万");
  await shoot(page, "dispute");

  const other = await visit(t, browser, demo.url);
  await become(other, COLLEAGUE);
  await button(cards(other, "等你确认"), "继续生成").click();
  await other.locator(".toast", { hasText: `只有负责人${OWNER}` }).waitFor();
  await shoot(other, "toast");
  await say(other, "我点不动");

  await page.locator(".bubble", { hasText: "我点不动" }).waitFor();
  assert.equal(await question.getByPlaceholder("或另填一个值").inputValue(), "68万");
  assert.notEqual(await question.locator("select").first().inputValue(), "");
  await button(question, "继续生成").click();

  const tab = await follow(cards(page, "已交付").nth(1).getByRole("link", { name: "打开文档" }));
  await tab.getByRole("img", { name: "画板" }).getByText("授权手机号").waitFor();
  assert.match(await tab.locator(".document").innerText(), /68万/);
  assert.ok((await tab.locator(".document :is(h2, h3)").count()) >= 3);
  assert.ok((await tab.locator(".document th").count()) >= 3);
  assert.ok((await tab.locator(".board polyline").count()) >= 3);
  await shoot(tab, "document", { fullPage: true });

  await become(tab, OUTSIDER);
  await tab.getByRole("heading", { name: "没有访问权限" }).waitFor();
  assert.doesNotMatch(await tab.content(), /68万/);
  await shoot(tab, "no-access");
  await become(page, OUTSIDER);
  await page.getByRole("heading", { name: "LarkPilot", exact: true }).waitFor();
  assert.equal(await page.locator(".chats button").count(), 1);
});

test("the deck downloads from the chat and from its Slides link", async (t) => {
  const page = await visit(t, browser, demo.url);
  const slides = await follow(page.getByRole("link", { name: "打开幻灯片" }));
  for (const place of [page, slides]) {
    const started = place.waitForEvent("download");
    await place.locator(".file", { hasText: ".pptx" }).click();
    const download = await started;
    assert.equal(download.suggestedFilename(), "会员上线方案.pptx");
    assert.equal((await readFile(await download.path())).subarray(0, 2).toString(), "PK");
  }
  await shoot(slides, "slides");
});

test("markup stays text in a message, a quote, a card and the document", async (t) => {
  const page = await visit(t, browser, demo.url);
  const markup = '<b>粗</b><img src="x"> **星** <at id=all></at>';
  await say(page, markup);
  const message = page.locator(".message", { hasText: markup }).first();
  assert.equal(await message.locator(".bubble").innerText(), markup);
  await button(message, "回复").click();
  await say(page, "收到");
  await page.locator(".message .quote", { hasText: markup }).waitFor();

  await say(page, `/plan 把今天聊的整理成文档 ${markup}`);
  const card = cards(page, "等你确认");
  await card.getByText("<b>粗</b>").last().waitFor();
  assert.equal(await page.locator('img[src="x"], .bubble b, .plain b').count(), 0);
  await card.getByPlaceholder("或另填一个值").fill("<i>70万</i>");
  const delivered = await cards(page, "已交付").count();
  await button(card, "继续生成").click();
  const tab = await follow(cards(page, "已交付").nth(delivered).getByRole("link").first());
  await tab.getByText("<i>70万</i>").first().waitFor();
  assert.equal(await tab.locator('img[src="x"], .document i').count(), 0);
});

test("the composer mentions, waits for an input method, and breaks lines", async (t) => {
  const page = await visit(t, browser, demo.url);
  const box = page.locator(".composer textarea");
  await box.pressSequentially("@la");
  await box.press("Enter");
  assert.equal(await box.inputValue(), "@LarkPilot ");

  await box.fill("一");
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.press("Shift+Enter");
  await box.pressSequentially("二");
  assert.equal(await box.inputValue(), "一\n二");
  await box.press("Enter");
  await page.locator(".bubble", { hasText: /^一\n二$/ }).waitFor();
  assert.equal(await box.inputValue(), "");
});

test("a thread, a recall, and a forward to the bot", async (t) => {
  const page = await visit(t, browser, demo.url);
  const message = (text) =>
    page.locator(".message", { has: page.locator(".bubble", { hasText: text }) });
  await say(page, "海报谁来看一眼");
  await button(message("海报谁来看一眼"), "在话题中回复").click();
  await say(page, "发错了");
  await page.locator(".thread .bubble", { hasText: "发错了" }).waitFor();
  await shoot(page, "thread");
  await button(message("发错了"), "撤回").click();
  await page.locator(".thread").getByText(`${OWNER} 撤回了一条消息`).waitFor();
  assert.equal(await page.getByText("发错了").count(), 0);

  await button(message("首批就杭州的24家"), "多选转发").click();
  await message("金卡1200元").getByRole("checkbox").check();
  await shoot(page, "select");
  await button(page, "合并转发给 LarkPilot").click();
  assert.match(await page.locator(".forwarded").innerText(), /杭州的24家[^]*金卡1200元/);
  await page.locator('.message[data-bot="true"]').first().waitFor();
  await shoot(page, "private");
});

test("on a phone, in English, a suggestion leads to a document", async (t) => {
  const page = await visit(t, browser, demo.url, { ...PHONE, locale: "en-US" });
  await button(page, "Write up today's talk as a document").tap();
  await button(page, "Send").tap();
  const question = cards(page, "Waiting for you");
  await question.waitFor();
  assert.equal(await overflows(page), false);
  await shoot(page, "phone-dispute");
  await button(question, "Go on").tap();

  const tab = await follow(cards(page, "Delivered").getByRole("link").first());
  await tab.locator(".document table").first().waitFor();
  assert.equal(await overflows(tab), false);
  await shoot(tab, "phone-document");
  await button(page, "Chats").tap();
  await shoot(page, "phone-chats");
  await page.locator(".chats button").last().tap();
  await page.getByRole("heading", { name: "LarkPilot", exact: true }).waitFor();
});
