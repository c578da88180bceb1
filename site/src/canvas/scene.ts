// From the live copy's fields to whole Excalidraw elements. Nothing here is written back.

import { FONT_FAMILY, ROUNDNESS, restoreElements } from "@excalidraw/excalidraw";
import type { ExcalidrawElement } from "@excalidraw/excalidraw/element/types";
import type { Doc } from "yjs";
import { canvasOf } from "../live/shape";

export const FONT = FONT_FAMILY.Helvetica;
export const FONT_SIZE = 16;
const SMALLEST_FONT = 12;
export const ROUNDED = { type: ROUNDNESS.ADAPTIVE_RADIUS, value: 12 };
/** No frames of other sites. */
const TYPES = [
  "rectangle",
  "diamond",
  "ellipse",
  "arrow",
  "line",
  "freedraw",
  "text",
  "image",
  "frame",
];
/** How far outside its shape a bound arrow may end. */
const REACH = 40;

type Point = [number, number];

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The fields that are read here. An element has many more. */
interface Stored extends Box {
  id: string;
  type: string;
  index: string;
  diagram?: string;
  rank?: number;
  isDeleted?: boolean;
  elbowed?: boolean;
  points?: Point[];
  containerId?: string | null;
  originalText?: string;
  fontSize?: number;
  textAlign?: string;
  verticalAlign?: string;
  startBinding?: { elementId: string } | null;
  endBinding?: { elementId: string } | null;
  boundElements: { id: string; type: string }[];
}

/** The bot writes only a skeleton. */
function filled(id: string, fields: Partial<Stored>): Stored {
  const plain = { x: 0, y: 0, width: 0, height: 0, roughness: 0, strokeWidth: 1.5 };
  const own: Record<string, object> = {
    rectangle: { roundness: ROUNDED },
    text: {
      ...{ fontFamily: FONT, fontSize: FONT_SIZE, lineHeight: 1.35 },
      ...{ textAlign: "center", verticalAlign: "middle", width: 1, height: 1 },
    },
  };
  const type = fields.type ?? "";
  const index = `d${String(fields.rank ?? 0).padStart(4, "0")}`;
  const ends = (["startBinding", "endBinding"] as const).flatMap((end) =>
    fields[end] ? [[end, { focus: 0, gap: 2, ...fields[end] }]] : [],
  );
  return {
    ...{ ...plain, ...own[type], index, ...fields, id, type, boundElements: [] },
    ...(type === "text" && { text: fields.originalText }),
    ...Object.fromEntries(ends),
  };
}

const middle = (box: Box): Point => [box.x + box.width / 2, box.y + box.height / 2];

function touches([x, y]: Point, box: Box): boolean {
  const [across, down] = middle(box);
  return (
    Math.max(Math.abs(x - across) - box.width / 2, Math.abs(y - down) - box.height / 2) < REACH
  );
}

function edgeTowards(box: Box, other: Box): Point {
  const [[x, y], [otherX, otherY]] = [middle(box), middle(other)];
  const [across, down] = [otherX - x, otherY - y];
  const share = Math.min(box.width / Math.abs(across), box.height / Math.abs(down), 1) / 2;
  return [x + across * share, y + down * share];
}

/** When two people each move one of its shapes, only one of them has the last word on the arrow. */
function rejoin(arrow: Stored, from: Box, to: Box): void {
  const [across, down] = arrow.points?.at(-1) ?? [0, 0];
  const joined =
    touches([arrow.x, arrow.y], from) && touches([arrow.x + across, arrow.y + down], to);
  if (joined || arrow.elbowed) return;
  const [[x, y], [endX, endY]] = [edgeTowards(from, to), edgeTowards(to, from)];
  const line: Point[] = [
    [0, 0],
    [endX - x, endY - y],
  ];
  Object.assign(arrow, { x, y, points: line });
}

/** A diamond gives its label only half its width, and the bot lays it out as it does a box. */
function fitLabel(label: Stored, diamond: Box): void {
  const ems = [...(label.originalText ?? "")].reduce(
    (sum, each) => sum + (each > "~" ? 1 : 0.6),
    0,
  );
  const fitting = Math.floor((diamond.width / 2 - 10) / ems);
  label.fontSize = Math.max(SMALLEST_FONT, Math.min(FONT_SIZE, fitting));
}

export function sceneOf(doc: Doc, diagram: string): ExcalidrawElement[] {
  const stored = [...canvasOf(doc).entries()]
    .map(([id, fields]) => filled(id, structuredClone(fields.toJSON())))
    .filter((element) => element.diagram === diagram && TYPES.includes(element.type))
    .sort((a, b) => (`${a.index} ${a.id}` < `${b.index} ${b.id}` ? -1 : 1));
  const byId = new Map<unknown, Stored>(stored.map((element) => [element.id, element]));
  for (const element of stored.filter(({ isDeleted }) => !isDeleted)) {
    const { id, type, containerId, startBinding, endBinding } = element;
    const [from, to] = [byId.get(startBinding?.elementId), byId.get(endBinding?.elementId)];
    for (const holder of [byId.get(containerId), from, to])
      holder?.boundElements.push({ id, type });
    if (from && to) rejoin(element, from, to);
    const holder = byId.get(containerId);
    if (holder?.type === "diamond" && !canvasOf(doc).get(id)?.has("fontSize"))
      fitLabel(element, holder);
  }
  const options = { repairBindings: true, refreshDimensions: true };
  return restoreElements(stored as unknown as ExcalidrawElement[], null, options).map((element) => {
    const box = element.type === "text" && byId.get(element.containerId);
    if (!box || box.type === "arrow") return element;
    if (element.textAlign !== "center" || element.verticalAlign !== "middle") return element;
    const [x, y] = middle(box);
    return { ...element, x: x - element.width / 2, y: y - element.height / 2 };
  });
}
