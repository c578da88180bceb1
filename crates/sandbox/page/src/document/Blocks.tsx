import { type ComponentChild, createContext, h, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Person } from "../api";
import { words } from "../strings";
import { emoji } from "../ui/emoji";
import { Link } from "../ui/Link";
import { Board } from "./Board";
import type { Block, BoardNode, Run } from "./schema";

/** Feishu numbers its colours from 1, and repeats them in darker shades. */
const HUES = ["red", "orange", "yellow", "green", "blue", "purple", "grey"];
const LISTS: Record<string, string> = { bullet: "ul", ordered: "ol" };

export const Surroundings = createContext<{
  people: Person[];
  boards: Record<string, BoardNode[]>;
}>({ people: [], boards: {} });

function hue(colour: number | undefined): string | undefined {
  return colour ? HUES[(colour - 1) % HUES.length] : undefined;
}

export function plainText({ payload }: Block): string {
  return (payload.elements ?? []).map(({ text_run }) => text_run?.content).join("");
}

export function Blocks({ blocks }: { blocks: Block[] }): VNode {
  // Feishu has list items but no lists.
  const runs: [Block, ...Block[]][] = [];
  for (const block of blocks) {
    const last = runs.at(-1);
    if (block.kind in LISTS && last?.[0].kind === block.kind) last.push(block);
    else runs.push([block]);
  }
  const draw = (run: [Block, ...Block[]]): ComponentChild => {
    const drawn = run.map((block) => <One key={block.id} block={block} />);
    const list = LISTS[run[0].kind];
    return list ? h(list, { key: run[0].id }, drawn) : drawn;
  };
  return <>{runs.map(draw)}</>;
}

function One({ block }: { block: Block }): VNode {
  const { people, boards } = useContext(Surroundings);
  const { id, kind, payload } = block;
  const text = payload.elements?.map(({ text_run, mention_user }) =>
    text_run
      ? styled(text_run)
      : `@${people.find((one) => one.id === mention_user?.user_id)?.name}`,
  );
  const children = <Blocks blocks={block.children} />;
  const level = /^heading(\d)$/.exec(kind)?.[1];
  if (level) return <>{h(`h${Math.min(Number(level) + 1, 6)}`, { id }, text)}</>;
  switch (kind) {
    case "text":
      return <p id={id}>{text}</p>;
    case "bullet":
    case "ordered":
      return (
        <li id={id}>
          {text}
          {children}
        </li>
      );
    case "todo":
      return (
        <p>
          <input type="checkbox" checked={payload.style?.done} disabled /> {text}
        </p>
      );
    case "code":
      return <pre>{text}</pre>;
    case "quote":
    case "quote_container":
      return (
        <blockquote>
          {text}
          {children}
        </blockquote>
      );
    case "callout":
      return (
        <aside data-ground={hue(payload.background_color) ?? "grey"}>
          <span aria-hidden="true">{emoji(payload.emoji_id ?? "")}</span>
          <div>{children}</div>
        </aside>
      );
    case "divider":
      return <hr />;
    case "table":
      return <Table block={block} />;
    case "board":
      return <Board nodes={boards[payload.token ?? ""] ?? []} />;
    default:
      return block.children.length > 0 ? children : <small>{words.notDrawn(kind)}</small>;
  }
}

function decoded(url: string): string {
  try {
    return /^https?:/.test(url) ? url : decodeURIComponent(url);
  } catch {
    return "";
  }
}

function styled({ content, text_element_style: style = {} }: Run): ComponentChild {
  const { bold, italic, strikethrough, underline, inline_code, link } = style;
  const tags = { b: bold, i: italic, s: strikethrough, u: underline, code: inline_code };
  const text = Object.entries(tags).reduce<ComponentChild>(
    (inner, [tag, applies]) => (applies ? h(tag, null, inner) : inner),
    content,
  );
  return (
    <span data-hue={hue(style.text_color)} data-ground={hue(style.background_color)}>
      {link ? <Link to={decoded(link.url)}>{text}</Link> : text}
    </span>
  );
}

function Table({ block: { payload, children: cells } }: { block: Block }): VNode {
  const { column_size: columns = 1, column_width: widths, header_row } = payload.property ?? {};
  const total = widths?.reduce((sum, width) => sum + width, 0) ?? 1;
  const rows = Array.from({ length: Math.ceil(cells.length / columns) }, (_, row) =>
    cells.slice(row * columns, (row + 1) * columns),
  );
  return (
    <div class="wide">
      <table style={{ minWidth: `${columns * 84}px` }}>
        <tbody>
          {rows.map((row, at) => (
            <tr key={row[0]?.id}>
              {row.map((cell, column) => {
                const Cell = header_row && at === 0 ? "th" : "td";
                const width = widths?.[column] && `${(widths[column] / total) * 100}%`;
                return (
                  <Cell key={cell.id} style={{ width }}>
                    <Blocks blocks={cell.children} />
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
