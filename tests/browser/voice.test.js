// The chat box's microphone, from Chromium's test tone to a stand-in recogniser.

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { audit, button, logInAt, OWNER } from "./site-support.js";
import { PHONE, standIn, startBoth, stopAll } from "./support.js";

const WORDS = "把今天聊的整理成<b>文档</b>";

after(stopAll);

test("the microphone shows what it heard, and sends nothing by itself", async (t) => {
  const uploads = [];
  const recogniser = await standIn(t, async (request, response) => {
    uploads.push(await buffer(request));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ text: WORDS }));
  });
  const settings = { LARKPILOT_SPEECH_URL: `${recogniser}/v1`, LARKPILOT_SPEECH_MODEL: "any" };
  const [demo, browser] = await startBoth(settings);
  const page = await logInAt(t, browser, demo.origin, OWNER, PHONE);

  await button(page, "语音输入").tap();
  await page.getByRole("alert").getByText("用不了麦克风").waitFor();

  await page.context().grantPermissions(["microphone"]);
  await button(page, "语音输入").tap();
  await button(page, "结束录音").waitFor();
  // The tone is a beep each second.
  await Promise.all([audit(page, "phone-listening"), page.waitForTimeout(2000)]);
  await button(page, "结束录音").tap();
  await page.getByText(`听到的是：“${WORDS}”`).waitFor();
  assert.equal(await page.getByRole("textbox", { name: "新任务" }).inputValue(), WORDS);
  assert.equal(await page.locator(".tasks > li").count(), 1);

  assert.equal(uploads.length, 1);
  const wav = uploads[0].subarray(uploads[0].indexOf("RIFF"));
  assert.deepEqual([wav.readUInt16LE(22), wav.readUInt32LE(24)], [1, 16_000]);
});
