import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Act, Chat, Message, Outcome, View } from "../api";
import { Card } from "../card/Card";
import type { CardJson } from "../card/schema";
import { clock, words } from "../strings";
import { Avatar, Logo } from "../ui/Avatar";
import { emoji } from "../ui/emoji";
import { IconButton } from "../ui/Icon";
import type { Reply } from "./Composer";
import { Content, preview } from "./Content";
import type { Turn } from "./topics";

/** The conversation that a message is drawn in. */
export interface Scene {
  view: View;
  chat: Chat;
  act: (act: Act) => Promise<Outcome | undefined>;
  reply: (reply: Reply) => void;
  selected: string[];
  toggle: (id: string) => void;
}

export function MessageRow({ message, rest, scene }: Turn & { scene: Scene }): VNode {
  const { view, chat, act, selected, toggle } = scene;
  const { id, sender } = message;
  if (message.recalled) return <p class="notice">{preview(message)}</p>;
  const quoted = !message.thread && chat.messages.find((other) => other.id === message.parent);
  return (
    <article class="message" data-mine={sender.id === view.me.id} data-bot={message.fromBot}>
      {selected.length > 0 && (
        <input
          type="checkbox"
          aria-label={preview(message)}
          checked={selected.includes(id)}
          onChange={() => toggle(id)}
        />
      )}
      {message.fromBot ? <Logo /> : <Avatar name={sender.name} />}
      <div class="byline">
        <b>{sender.name}</b>
        {message.fromBot && (
          <span class="tag" data-hue="blue">
            {words.bot}
          </span>
        )}
        <time>{clock(message.time)}</time>
        <Actions message={message} scene={scene} />
      </div>
      <div class="message-body">
        {quoted && <p class="quote">{preview(quoted)}</p>}
        {message.kind === "interactive" ? (
          <Card
            card={message.content as CardJson}
            people={[view.bot, ...view.people]}
            members={chat.members}
            onGesture={(gesture) => act({ ...gesture, message: id })}
          />
        ) : (
          <Content message={message} reader={view.me.name} />
        )}
        {rest.length > 0 && (
          <div class="rest">
            {rest.map((next) => (
              <Content key={next.id} message={next} reader={view.me.name} />
            ))}
          </div>
        )}
        {message.reactions.map((kind) => (
          <span key={kind} class="reaction">
            <b>{words.reactions[kind] ?? emoji(kind) ?? kind}</b> {view.bot.name}
          </span>
        ))}
      </div>
    </article>
  );
}

function Actions({ message, scene }: { message: Message; scene: Scene }): VNode {
  const { view, act, reply, toggle } = scene;
  const { id } = message;
  // A touch screen has no hover, so there a tap shows them.
  const [shown, setShown] = useState(false);
  return (
    <div class="actions" data-shown={shown}>
      <IconButton icon="more" label={words.actions} onClick={() => setShown(!shown)} />
      {!message.thread && (
        <IconButton
          icon="reply"
          label={words.reply}
          onClick={() => reply({ to: message, inThread: false })}
        />
      )}
      <IconButton
        icon="thread"
        label={words.replyInThread}
        onClick={() => reply({ to: message, inThread: true })}
      />
      <IconButton icon="forward" label={words.select} onClick={() => toggle(id)} />
      {message.sender.id === view.me.id && (
        <IconButton
          icon="recall"
          label={words.recall}
          onClick={() => act({ act: "recall", message: id })}
        />
      )}
    </div>
  );
}
