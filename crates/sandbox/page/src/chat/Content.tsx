import type { ComponentChild, VNode } from "preact";
import { address, type Message } from "../api";
import { Markdown } from "../card/Markdown";
import type { CardJson } from "../card/schema";
import { clock, words } from "../strings";
import { FileTile } from "../ui/FileTile";
import { Link } from "../ui/Link";

interface Post {
  title?: string;
  content?: { tag: string; text?: string; href?: string; user_name?: string }[][];
}

const SPECIAL = /(@_user_\d+|@_all|<at user_id="[^"]*">[^<]*<\/at>|https?:\/\/[!#-;=?-~]+)/;

function textOf(message: Message): string {
  return (message.content as { text?: string }).text ?? "";
}

function postOf(message: Message): Post {
  const post = message.content as Post & Record<string, Post>;
  return post.content ? post : (Object.values<Post>(post)[0] ?? {});
}

/** The name that a piece of text mentions. Only the bot's `<at>` is markup: people type keys. */
function mentioned(piece: string, message: Message): string | undefined {
  if (piece === "@_all") return words.everyone;
  const key = /^@_user_(\d+)$/.exec(piece)?.[1];
  if (key) return message.mentions[Number(key) - 1]?.name;
  const id = message.fromBot && /^<at user_id="([^"]*)">/.exec(piece)?.[1];
  return id === "all" ? words.everyone : message.mentions.find((one) => one.id === id)?.name;
}

/** One line that stands for the message, in the chat list and in quotes. */
export function preview(message: Message): string {
  if (message.recalled) return words.recalled(message.sender.name);
  return `${message.sender.name}: ${gist(message)}`;
}

function gist(message: Message): string {
  switch (message.kind) {
    case "text":
      return textOf(message)
        .split(SPECIAL)
        .map((piece) => mentioned(piece, message)?.replace(/^/, "@") ?? piece)
        .join("");
    case "post":
      return (postOf(message).content ?? []).flatMap((line) => line.map((n) => n.text)).join(" ");
    case "interactive": {
      const { config, header } = message.content as CardJson;
      const title = config?.streaming_mode ? words.generating : header?.title?.content;
      return config?.summary?.content ?? title ?? `[${words.card}]`;
    }
    case "merge_forward":
      return `[${words.forwarded}]`;
    default:
      return message.file?.name ?? `[${message.kind}]`;
  }
}

function styled(text: string, message: Message): ComponentChild[] {
  return text.split(SPECIAL).map((piece) => {
    const name = mentioned(piece, message);
    if (name !== undefined) return <span class="mention">@{name}</span>;
    return /^https?:\/\//.test(piece) ? <Link to={piece}>{piece}</Link> : piece;
  });
}

/** The body of any message but a card. */
export function Content({ message, reader }: { message: Message; reader: string }): VNode {
  const { file, kind } = message;
  if (file)
    return (
      <FileTile
        name={file.name}
        size={file.size}
        href={address(`file/${file.key}`, { as: reader })}
      />
    );
  if (kind === "text") return <p class="bubble plain">{styled(textOf(message), message)}</p>;
  if (kind === "post") return <RichText message={message} />;
  if (kind !== "merge_forward") return <p class="bubble">{words.notDrawn(kind)}</p>;
  return (
    <div class="forwarded">
      <b>{words.forwarded}</b>
      {message.forwarded.map((inner) => (
        <p key={inner.id}>
          <span>{preview(inner)}</span>
          <time>{clock(inner.time)}</time>
        </p>
      ))}
    </div>
  );
}

function RichText({ message }: { message: Message }): VNode {
  const { title, content = [] } = postOf(message);
  const line = (nodes: (typeof content)[number]): VNode => (
    <div>
      {nodes.map(({ tag, text = "", href = "", user_name }) => {
        if (tag === "md") return <Markdown source={text} />;
        if (tag === "at") return <span class="mention">@{user_name}</span>;
        return tag === "a" ? <Link to={href}>{text}</Link> : text;
      })}
    </div>
  );
  return (
    <div class="bubble markdown">
      {title && <b>{title}</b>}
      {content.map(line)}
    </div>
  );
}
