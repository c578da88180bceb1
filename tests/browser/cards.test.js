// Card JSON that the bot does not send, drawn from a view that the test supplies.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { shoot, startBrowser, startDemo, visit } from "./support.js";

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

const plain = (content) => ({ tag: "plain_text", content });
const markdown = (content) => ({ tag: "markdown", content });

/** Opens the page on one card, and gives a function that redraws it. */
async function showing(t, elements) {
  const page = await visit(t, browser, demo.url);
  const view = await (await fetch(new URL("page/view", demo.url))).json();
  const message = view.chats[0].messages.findLast(({ kind }) => kind === "interactive");
  view.chats[0].messages = [message];
  let deliver;
  const redraw = (elements) => {
    const header = { title: plain("Title"), subtitle: plain("Subtitle"), template: "indigo" };
    message.content = { schema: "2.0", header, body: { elements: elements(view) } };
    deliver({ ...view, version: `${Math.random()}` });
  };
  await page.route(/page\/view/, async (route) => {
    const first = !new URL(route.request().url()).searchParams.get("seen");
    const coming = new Promise((resolve) => (deliver = resolve));
    if (first) redraw(elements);
    await route.fulfill({ json: await coming });
  });
  await page.reload();
  await page.getByText("Subtitle").waitFor();
  return { page, redraw };
}

test("Markdown is drawn, with Feishu's tags and no others", async (t) => {
  const { page } = await showing(t, ({ me }) => [
    markdown(
      `**bold** ~~gone~~ <font color='red'>red</font> <at id=${me.id}></at> :DONE:\n- one\n- two`,
    ),
    markdown("&#60;at id=all&#62; &#42;star&#42; <u>under</u> <img src=x>"),
    markdown(
      `[web](${demo.origin}/health) [mail](mailto:a@b.test) <link url='data:,x'>data</link>`,
    ),
    { tag: "div", text: plain("**first**\nsecond") },
  ]);
  const texts = (selector) => page.locator(`.card ${selector}`).allInnerTexts();
  assert.deepEqual(await texts(":is(strong, s, [data-hue=red], .mention, li)"), [
    "bold",
    "gone",
    "red",
    "@简晓岚",
    "one",
    "two",
  ]);
  assert.equal((await texts(".markdown"))[1], "<at id=all> *star* <u>under</u> <img src=x>");
  assert.deepEqual(await texts("a"), ["web"]);
  assert.equal((await texts(".plain")).at(-1), "**first**\nsecond");
  await shoot(page, "markdown");
});

test("a redraw keeps what was typed, the focus and an opened panel", async (t) => {
  const fields = [
    { tag: "input", name: "note", placeholder: plain("Note") },
    { tag: "select_person", name: "who", placeholder: plain("Who") },
  ];
  const panel = {
    tag: "collapsible_panel",
    expanded: false,
    header: { title: plain("More") },
    elements: fields,
  };
  const form = { tag: "form", name: "form", elements: [panel] };
  const { page, redraw } = await showing(t, () => [form]);
  await page.getByText("More").click();
  await page.getByLabel("Who").selectOption({ label: "庞海" });
  await page.getByLabel("Note").fill("half");
  redraw(() => [markdown("news"), form]);
  await page.getByText("news").waitFor();
  await page.keyboard.type(" done");
  assert.equal(await page.getByLabel("Note").inputValue(), "half done");
  assert.equal(await page.locator(".card option:checked").innerText(), "庞海");
});
