// An app on Feishu's official Node SDK. It connects, and prints what it hears as lines of JSON.
// Its registration takes only https hosts, so it is given its credentials.
const { EventDispatcher, LoggerLevel, WSClient } = require("@larksuiteoapi/node-sdk");

const [domain, appId, appSecret] = process.argv.slice(2);
const loggerLevel = LoggerLevel.error;
const logger = { error() {}, warn() {}, info() {}, debug() {}, trace() {} };
const eventDispatcher = new EventDispatcher({ loggerLevel, logger }).register({
  "im.message.receive_v1": ({ message }) => console.log(JSON.stringify({ heard: JSON.parse(message.content).text })),
  "card.action.trigger": ({ action }) => ({ toast: { type: "info", content: action.value.say } }),
});
new WSClient({ domain, appId, appSecret, loggerLevel, logger }).start({ eventDispatcher });
