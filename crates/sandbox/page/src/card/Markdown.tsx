// Card Markdown, built as elements from the parser's tokens, so no text ever becomes HTML.

import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { words } from "../strings";
import { emoji } from "../ui/emoji";
import { Link } from "../ui/Link";
import { CardContext } from "./context";
import { hue } from "./schema";

const parser = new MarkdownIt({ html: true }).disable(["html_block", "image"]);
const FEISHU_TAG = /^<(\/?)(at|person|font|text_tag|link|br)(?=[\s/>])/;

type Wrap = (children: ComponentChild[]) => ComponentChild;

export function Markdown({ source }: { source: string }): VNode {
  return <>{build(parser.parse(source, {}))}</>;
}

function Mention({ id }: { id: string }): VNode {
  const name = useContext(CardContext).people.find((person) => person.id === id)?.name;
  return <span class="mention">@{id === "all" ? words.everyone : (name ?? id)}</span>;
}

function build(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const open: { wrap: Wrap; children: ComponentChild[] }[] = [];
  const add = (child: ComponentChild): void => {
    (open.at(-1)?.children ?? top).push(child);
  };
  const close = (): void => {
    const inner = open.pop();
    if (inner) add(inner.wrap(inner.children));
  };
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const [, closing, tag] = (token.type === "html_inline" && FEISHU_TAG.exec(token.content)) || [];
    if (tag === "br") add(<br />);
    else if (closing || token.nesting < 0) close();
    else if (tag) open.push({ wrap: feishuWrap(tag, token.content), children: [] });
    else if (token.nesting > 0) open.push({ wrap: markdownWrap(token), children: [] });
    else add(leaf(token));
  }
  while (open.length > 0) close();
  return top;
}

function feishuWrap(tag: string, source: string): Wrap {
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}=["']?([^"'\\s>]*)`).exec(source)?.[1] ?? "";
  return (children) => {
    if (tag === "at" || tag === "person") return <Mention id={attribute("id")} />;
    if (tag === "link") return <Link to={attribute("url")}>{children}</Link>;
    return (
      <span class={tag === "text_tag" ? "tag" : undefined} data-hue={hue(attribute("color"))}>
        {children}
      </span>
    );
  };
}

function markdownWrap(token: Token): Wrap {
  const attribute = (name: string): string => String(token.attrGet(name) ?? "");
  return (children) =>
    token.tag === "a" ? (
      <Link to={attribute("href")}>{children}</Link>
    ) : (
      h(token.tag, { start: attribute("start") || undefined }, children)
    );
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return build(token.children ?? []);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    default:
      return token.content.replace(/:(\w+):/g, (whole, name: string) => emoji(name) ?? whole);
  }
}
