// The nodes that `crates/live` accepts, and no others.

import { type AnyExtension, Extension, Mark, Node } from "@tiptap/core";
import { isChangeOrigin } from "@tiptap/extension-collaboration";
import { BulletList, ListItem, ListKeymap, OrderedList } from "@tiptap/extension-list";
import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";
import { gapCursor } from "@tiptap/pm/gapcursor";
import { Plugin } from "@tiptap/pm/state";
import type { NodeView } from "@tiptap/pm/view";
import { t } from "../language";

export interface Scope {
  task: string;
  factWords: (fact: string, show: string) => string;
}

const BLOCKS = [
  "heading",
  "subheading",
  "paragraph",
  "callout",
  "suggestion",
  "bulletList",
  "orderedList",
  "table",
  "diagram",
];

const textBlock = (name: string, tag: string, selector = tag, attributes = {}) =>
  Node.create({
    name,
    group: "block",
    content: "inline*",
    parseHTML: () => [{ tag: selector }],
    renderHTML: () => [tag, attributes, 0],
  });

/** The first block of a schema is what an empty place is filled with. */
const Paragraph = textBlock("paragraph", "p").extend({ priority: 1000 });
const Text = Node.create({ name: "text", group: "inline" });

const Bold = Mark.create({
  name: "bold",
  // Google Docs wraps all that it copies in a `b` of normal weight.
  parseHTML: () => [
    { tag: "strong" },
    { tag: "b", getAttrs: ({ style }) => style.fontWeight !== "normal" && null },
  ],
  renderHTML: () => ["b", 0],
  addKeyboardShortcuts() {
    return { "Mod-b": () => this.editor.commands.toggleMark("bold") };
  },
});

/** An empty element, which the page fills from the facts as they are now. */
function hollow(tag: string, data: Record<string, string>): NodeView {
  const dom = document.createElement(tag);
  Object.assign(dom.dataset, data);
  const stopEvent = ({ target }: Event) =>
    target instanceof Element && target.closest("button, a, .popover") !== null;
  return { dom, stopEvent, ignoreMutation: ({ type }) => type !== "selection" };
}

const read = (name: string) => ({ parseHTML: (element: HTMLElement) => element.dataset[name] });

/** Pasted into another task, where its id would mean something else, a fact is only its words. */
const fact = ({ task, factWords }: Scope) =>
  Node.create({
    name: "fact",
    group: "inline",
    inline: true,
    atom: true,
    addAttributes: () => ({ fact: read("fact"), show: read("show") }),
    parseHTML: () => [{ tag: `span[data-task="${task}"][data-fact][data-show]` }],
    renderHTML: ({ node: { attrs } }) => [
      "span",
      { "data-task": task, "data-fact": attrs.fact, "data-show": attrs.show },
      factWords(attrs.fact, attrs.show),
    ],
    renderText: ({ node: { attrs } }) => factWords(attrs.fact, attrs.show),
    addNodeView:
      () =>
      ({ node: { attrs } }) =>
        hollow("span", { fact: attrs.fact, show: attrs.show }),
  });

const diagram = ({ task }: Scope) =>
  Node.create({
    name: "diagram",
    group: "block",
    atom: true,
    addAttributes: () => ({ diagram: read("diagram") }),
    parseHTML: () => [{ tag: `div[data-task="${task}"][data-diagram]` }],
    renderHTML: ({ node }) => ["div", { "data-task": task, "data-diagram": node.attrs.diagram }],
    addNodeView:
      () =>
      ({ node }) =>
        hollow("div", { diagram: node.attrs.diagram }),
  });

/** The bot finds a block by its id, so each new one gets its own. */
const Blocks = Extension.create({
  name: "blocks",
  addGlobalAttributes: () => [
    {
      types: BLOCKS,
      attributes: {
        id: { default: null, rendered: false, keepOnSplit: false, parseHTML: () => null },
      },
    },
  ],
  addKeyboardShortcuts() {
    return { "Shift-Enter": () => this.editor.commands.enter() };
  },
  addProseMirrorPlugins: () => [
    gapCursor(),
    new Plugin({
      appendTransaction(transactions, _, { doc, tr }) {
        if (!transactions.some((each) => each.docChanged && !isChangeOrigin(each))) return null;
        const seen = new Set<string>();
        doc.forEach(({ attrs: { id } }, at) => {
          if (!id || seen.has(id))
            tr.setNodeAttribute(at, "id", Math.random().toString(36).slice(2));
          seen.add(id);
        });
        return tr.docChanged ? tr : null;
      },
    }),
  ],
});

/** The files have no merged cells. */
const single = { default: 1, rendered: false, parseHTML: () => 1 };
const cell = {
  content: "paragraph+",
  addAttributes: () => ({
    colspan: single,
    rowspan: single,
    colwidth: { default: null, rendered: false, parseHTML: () => null },
  }),
};

export const documentSchema = (scope: Scope): AnyExtension[] => [
  Node.create({ name: "doc", topNode: true, content: "block+" }),
  Text,
  Bold,
  Paragraph,
  textBlock("heading", "h2", "h1, h2"),
  textBlock("subheading", "h3", "h3, h4, h5, h6"),
  textBlock("suggestion", "div", "div.suggestion", {
    class: "suggestion",
    "data-label": t.tools.suggestion,
  }),
  textBlock("callout", "div", "div.callout", { class: "callout" }),
  BulletList,
  OrderedList,
  ListItem.extend({ content: "paragraph+" }),
  ListKeymap,
  Table.extend({
    addAttributes: () => ({ chart: { default: null, rendered: false, parseHTML: () => null } }),
  }),
  TableRow,
  TableHeader.extend(cell),
  TableCell.extend(cell),
  fact(scope),
  diagram(scope),
  Blocks,
];

/** One of a slide's texts. */
export const lineSchema = (scope: Scope): AnyExtension[] => [
  Node.create({
    name: "doc",
    topNode: true,
    content: "paragraph+",
    addKeyboardShortcuts: () => ({ Enter: () => true, "Shift-Enter": () => true }),
  }),
  Text,
  Bold,
  Paragraph,
  fact(scope),
];
