// How a chat's messages are grouped for reading.

import type { Message } from "../api";

/** A message, with the files and lines that the bot sent straight after it in the same reply. */
export interface Turn {
  message: Message;
  rest: Message[];
}

export interface Topic {
  root: Turn;
  replies: Turn[];
}

function belongsTo({ message: before }: Turn, message: Message): boolean {
  const sameReply = message.parent !== null && message.parent === before.parent;
  return message.kind !== "interactive" && message.fromBot && before.fromBot && sameReply;
}

/** The chat in order, with each thread's replies under its first message. */
export function topics(messages: Message[]): Topic[] {
  const byThread = new Map<string, Topic>();
  let last: Turn | undefined;
  for (const message of messages) {
    if (last && belongsTo(last, message)) {
      last.rest.push(message);
      continue;
    }
    last = { message, rest: [] };
    const key = message.thread ?? message.id;
    const topic = byThread.get(key);
    if (topic) topic.replies.push(last);
    else byThread.set(key, { root: last, replies: [] });
  }
  return [...byThread.values()];
}
