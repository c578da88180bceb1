import * as Y from "yjs";
import { type Fields, layoutOf, slidesOf } from "../live/shape";

export interface LiveSlide {
  id: string;
  fields: Fields;
  order: number;
  removed: boolean;
}

export const PARTS = ["label", "head", "detail"] as const;

/** In the order of `crates/live`, with the removed ones in their old places. */
export function slides(doc: Y.Doc): LiveSlide[] {
  const all = [...slidesOf(doc).entries()].map(([id, fields]) => ({
    id,
    fields,
    order: Number(fields.get("order")),
    removed: fields.get("removed") === true,
  }));
  return all.sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
}

/** Its items are rows, and their parts columns. */
export const isTable = ({ fields }: LiveSlide): boolean => layoutOf(fields) === "table";

/** Only the moved slide gets a new number, so two people's moves both hold. */
export function move(shown: LiveSlide[], from: number, to: number): void {
  const moved = shown[from] as LiveSlide;
  const rest = shown.toSpliced(from, 1);
  const before = rest[to - 1]?.order ?? (rest[to]?.order ?? 0) - 2;
  const after = rest[to]?.order ?? before + 2;
  const between = (before + after) / 2;
  if (before < between && between < after) {
    moved.fields.set("order", between);
    return;
  }
  // Two people put slides in one gap, and left no room between them.
  moved.fields.doc?.transact(() => {
    for (const [at, { fields }] of rest.toSpliced(to, 0, moved).entries()) fields.set("order", at);
  });
}

export interface SlideText {
  name: string;
  fragment: Y.XmlFragment;
  /** What it is a part of. `columns` is the header of the items. */
  owner: (typeof OWNERS)[number];
  /** Among the items, or in the aside, from 1. 0 for any other owner. */
  item: number;
  /** From 0. */
  cell: number;
}

const OWNERS = ["title", "lead", "columns", "items", "aside", "notes"] as const;

/** The texts that the slide has, in reading order. */
export function texts({ fields }: LiveSlide): SlideText[] {
  const all = [...fields.entries()].flatMap(([name, fragment]) => {
    if (!(fragment instanceof Y.XmlFragment)) return [];
    const [, word, number, part = "0"] = /^([a-z]*)(\d*)(?:\.(.+))?$/.exec(name) ?? [];
    const named = (PARTS as readonly string[]).indexOf(part);
    return {
      name,
      fragment,
      owner: OWNERS.find((owner) => owner === word) ?? "items",
      item: number ? Number(number) + 1 : 0,
      cell: named < 0 ? Number(part) : named,
    };
  });
  const rank = ({ owner }: SlideText) => OWNERS.indexOf(owner);
  return all.sort((a, b) => rank(a) - rank(b) || a.item - b.item || a.cell - b.cell);
}
