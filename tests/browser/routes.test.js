// What the page's routes refuse. Every request goes to the demo that this file starts.

import assert from "node:assert/strict";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { startDemo } from "./support.js";

const [OWNER, COLLEAGUE, OUTSIDER] = ["简晓岚", "庞海", "周远"];
let demo;
let group;

function ask(path, as, { headers, body } = {}) {
  const url = new URL(`${path}?as=${encodeURIComponent(as)}`, demo.url);
  const method = body ? "POST" : "GET";
  return new Promise((resolve, reject) => {
    request(url, {
      method,
      agent: false,
      headers: { "content-type": "application/json", ...headers },
    })
      .on("response", async (response) =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text: await text(response),
        }),
      )
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

const status = async (...parts) => (await ask(...parts)).status;
const act = (as, body, headers) => status("page/act", as, { body, headers });
const words = (text) => ({ act: "say", chat: group.id, text });

before(async () => {
  demo = await startDemo();
  group = JSON.parse((await ask("page/view", OWNER)).text).chats[0];
});

after(() => demo?.stop());

test("another site can neither look nor act", async () => {
  for (const headers of [
    { origin: "http://other.test" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { host: "other.test" },
  ]) {
    assert.equal(await status("page/view", OWNER, { headers }), 403);
    assert.equal(await act(OWNER, words("from elsewhere"), headers), 403);
  }
  assert.equal(await act(OWNER, words("from elsewhere"), { "content-type": "text/plain" }), 415);
  assert.doesNotMatch((await ask("page/view", OWNER)).text, /from elsewhere/);
  assert.equal(await act(OWNER, words("from the page"), { origin: demo.origin }), 200);
});

test("the page allows no script but its own", async () => {
  const policy = (await ask("chat", OWNER)).headers["content-security-policy"];
  assert.match(policy, /default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe/);
});

test("a message must have words, a known sender and a bounded size", async () => {
  assert.equal(await act(OWNER, words(" \n")), 400);
  assert.equal(await act("nobody", words("hello")), 404);
  assert.equal(await act(OWNER, words("x".repeat(150 * 1024))), 413);
  assert.equal(await act(OWNER, { ...words("hello"), parent: "om_none" }), 404);
});

test("a person reaches only their own chats, and recalls only their own words", async () => {
  const first = group.messages.find(({ sender }) => sender.name === OWNER).id;
  const { key } = group.messages.find(({ file }) => file).file;
  assert.equal(await act(OUTSIDER, words("hello")), 403);
  assert.equal(await act(OUTSIDER, { act: "forward", messages: [first] }), 404);
  assert.equal(await act(COLLEAGUE, { act: "recall", message: first }), 403);
  assert.equal(await status(`page/file/${key}`, OUTSIDER), 404);
  assert.equal(await status(`page/file/${key}`, COLLEAGUE), 200);
});

test("slides are for the group alone", async () => {
  const [, token] = /\/slides\/(\w+)/.exec(JSON.stringify(group));
  assert.equal(JSON.parse((await ask(`page/open/${token}`, OUTSIDER)).text).kind, "denied");
  assert.equal(await status(`page/slides/${token}`, OUTSIDER), 404);
  assert.equal(await status(`page/slides/${token}`, COLLEAGUE), 200);
  assert.equal(JSON.parse((await ask("page/open/none", OWNER)).text).kind, "missing");
});
