// The workbench's panels, and the links that lead from the chat to them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit, button, COLLEAGUE, LOGGED_OUT, link, OWNER } from "./site-support.js";
import { follow, say, shoot, startBoth, stepsOf, stopAll, visit } from "./support.js";

const GROUP = "会员项目群";

after(stopAll);

test("a person uses each panel", async (t) => {
  const step = stepsOf(t);
  const [demo, browser] = await startBoth();
  const chat = await visit(t, browser, demo.url, {
    refusals: new RegExp(LOGGED_OUT),
    serviceWorkers: "block",
  });
  const cards = (text) => chat.locator(".card", { hasText: text });
  const { chats } = await (await fetch(new URL("page/view", demo.url))).json();
  const sayInGroup = (name, text) =>
    fetch(new URL(`page/act?as=${name}`, demo.url), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ act: "say", chat: chats[0].id, text }),
    });
  let site;
  const shown = (text) => site.getByText(text).first().waitFor();
  const write = (name, text) => site.getByRole("textbox", { name }).fill(text);
  // Until the tab is drawn, the last one's controls would take the next input.
  const openTab = async (name) => {
    await link(site, name).click();
    await link(site, name).and(site.locator("[aria-current]")).waitFor();
  };
  const remove = async (name) => {
    await button(site, `删除 ${name}`).click();
    await button(site, "确认删除").click();
    await button(site, "确认删除").waitFor({ state: "detached" });
  };

  await step("a weekly report's source opens through the login", async () => {
    await chat.locator(".chats b", { hasText: "LarkPilot" }).click();
    await say(chat, "写周报");
    const line = cards("周报（草稿）").locator('.markdown:has(a[href*="#/source/"])').first();
    site = await follow(line.getByRole("link").first());
    await site.locator('a[href^="/auth/login"]').click();
    await site.getByRole("link", { name: OWNER }).click();
    const cited = await site.locator(".talk [aria-current] .said").innerText();
    assert.ok((await line.innerText()).includes(cited), cited);
    assert.ok((await site.locator(".talk li").count()) > 1);
  });

  await step("a question about the group is answered, and an entry of its record is marked as done", async () => {
    await openTab("群聊");
    await shown("记台账需要模型");
    await write("你的问题", "上线定在哪天？");
    await button(site, "提问").click();
    await shown("只能摘录原话");

    const entry = (id, kind, text, more) => ({ id, kind, text, state: "open", owner: null, due: null, overdue: false, sources: ["陈晨 10-12 14:00: 我来写"], ...more });
    const entries = [
      entry(1, "action", "出埋点方案", { owner: "陈晨", due: "2026-10-30", overdue: true }),
      entry(2, "question", "推广预算是80万还是60万，等周总定"),
      entry(3, "decision", "上线改到11月22日"),
    ];
    await site.route("**/record?*", (route) => route.fulfill({ json: { updated_at: Date.now(), is_kept: true, entries } }));
    await site.route("**/record/1?*", (route) => {
      Object.assign(entries[0], route.request().postDataJSON(), { overdue: false });
      return route.fulfill({ status: 204 });
    });
    await site.reload();
    await shown("逾期");
    await audit(site, "group");
    await button(site, "标为完成").first().click();
    await shown("已完成");
    await openTab("任务");
  });

  await step("focus starts, takes a message and a correction, and ends", async () => {
    await openTab("专注");
    await write("在做什么", "写上线方案");
    await button(site, "开始专注").click();
    await shown(/还剩 \d+ 分钟/);
    await sayInGroup(COLLEAGUE, `@${OWNER} 线上支付挂了，快看下`);
    await cards("紧急 (P0)").waitFor();
    await button(site, "结束专注").click();
    await cards("专注结束").waitFor();
    await site.locator(".triaged", { hasText: "线上支付挂了" }).locator("summary").click();
    await button(site, "定高了").click();
    await shown(`以后${COLLEAGUE}的消息会更靠后`);
  });

  await step("a draft and a task are checked, and a schedule is cancelled", async () => {
    await say(chat, "每周五 17:00 写周报");
    await chat.getByText("已设置").first().waitFor();
    await openTab("草稿");
    await write("你想说的话", "长".repeat(2001));
    await shown("超出了 1 个字");
    await write("你想说的话", "你总是临时改需求");
    await button(site, "起草").click();
    await shown("事实、感受、需要、请求");
    await shown("改写要由模型来写");
    await button(site, "任务确认").click();
    await write("收到的任务", "把那个东西优化一下");
    await button(site, "检查任务").click();
    await shown("问题 2");
    await shoot(site, "panel-drafts");
    await remove("每周五 17:00 · 写周报");
    await button(site, "写月报").click();
    await cards("月报（草稿）").waitFor();
  });

  await step("a note is added, changed and deleted", async () => {
    await openTab("记忆");
    await button(site.getByRole("region", { name: "个人" }), "添加笔记").click();
    await write("笔记内容", "长".repeat(1001));
    await shown("超出了 1 个字");
    await write("笔记内容", "金额用元");
    await button(site, "保存").click();
    await button(site, "编辑").click();
    await write("笔记内容", "金额用万元");
    await button(site, "保存").click();
    await button(site, "删除 金额用万元").waitFor();
    await shoot(site, "panel-memory");
    await say(chat, "记忆");
    await cards("金额用万元").waitFor();
    await remove("金额用万元");
    await site.getByRole("combobox").selectOption({ label: GROUP });
    await site.getByRole("region", { name: "群" }).waitFor();
    await shown("最近的消息");
  });

  await step("a group's document is imported, found and deleted", async () => {
    await openTab("知识库");
    await write("正文或飞书链接", "报销制度\n住宿上限为每晚 500 元。");
    await button(site, "导入").click();
    await site.getByRole("searchbox").fill("住宿上限");
    await site.locator(".hits", { hasText: "每晚 500 元" }).waitFor();
    await remove("报销制度");
    await shown("没有找到");
  });

  await step("a skill is learned, changed and deleted", async () => {
    for (const earlier of [0, 1, 2]) {
      await say(chat, "整理成文档：\n张三：上线日期定在3月1日\n李四：预算20万");
      await cards("已交付").nth(earlier).waitFor();
    }
    await openTab("技能");
    await site.getByRole("combobox").selectOption({ label: "仅自己" });
    await button(site, "编辑").click();
    await write("SKILL.md", "1. 结论\n2. 下一步");
    await button(site, "保存").click();
    await site.locator(".callout", { hasText: "下一步" }).waitFor();
    await remove(await site.locator("h2").first().innerText());
    await shown("还没有从你的私聊任务里学到技能");
  });

  await step("an alert's button opens its group", async () => {
    await link(cards("紧急 (P0)"), "去群里").click();
    await chat.getByRole("heading", { name: GROUP }).waitFor();
  });
});
