// A chart's data is edited on the site.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { append, audit, link, logInAt, OWNER, status } from "./site-support.js";
import { startBoth, stopAll } from "./support.js";

const ROWS = "|-|-|-|\n| 东区 | 3 | 4 |\n| **西区** | 5 | |";

after(stopAll);

/** Hands in a deck and a document with a chart each, and returns the task's id. */
async function submit(t, page, origin) {
  const made = page.waitForResponse(/\/api\/mcp-token/);
  await page.getByRole("button", { name: /令牌/ }).first().click();
  const headers = { authorization: `Bearer ${(await (await made).json()).token}` };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${origin}/api/mcp`), { requestInit: { headers } }));
  t.after(() => client.close());
  const call = async (name, args = {}) => (await client.callTool({ name, arguments: args })).structuredContent;
  const [{ id: group }] = (await call("list_groups")).items;
  const { reading } = await call("read_chat", { group });
  const drafts = [
    `# 门店\n\n## 西区领先 {columns}\n| 区域 | 今年 | 去年 |\n${ROWS}`,
    `# 门店\n\n西区领先。\n\n| 区域 {bars} | 今年 | 去年 |\n${ROWS}`,
  ];
  const { id } = await call("submit_drafts", { group, reading, drafts });
  if ((await call("follow_task", { id })).acts.includes("proceed")) await call("act_on_task", { id, act: "proceed" });
  return id;
}

test("a number typed into a slide's grid redraws its chart, and a document's chart outlives an edit", async (t) => {
  const [{ origin }, browser] = await startBoth();
  const page = await logInAt(t, browser, `${origin}/#/connections`, OWNER);
  const id = await submit(t, page, origin);
  const live = async (path) => (await page.request.get(`${origin}/api/tasks/${id}/versions/live/${path}`)).text();
  const saved = async (path, words) => {
    for (let tries = 0; !(await live(path)).includes(words); tries++) {
      assert.ok(tries < 100, `no ${words} in ${path}`);
      await page.waitForTimeout(200);
    }
  };
  await page.goto(`${origin}/#/t/${id}`);
  await status(page, /已交付/);
  await link(page, "文档").click();
  await page.locator("article img.diagram").waitFor();

  await link(page, "编辑").click();
  await append(page.locator(".ProseMirror td p").nth(1), "9");
  await saved("pictures/chart/2", ">39<");

  await link(page, "演示稿").click();
  await page.locator(".slide-name").nth(1).click();
  await append(page.getByRole("textbox", { name: "第 2 行第 3 列" }).locator("p"), "7");
  await saved("pictures/slide/2", ">7<");
  await audit(page, "edit-chart");
});
