// Where a whiteboard's connectors run.

import type { BoardNode, End, Point } from "./schema";

/** How far a line leaves a shape before it turns. */
const STUB = 24;
const SIDES: Record<string, Point> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};

export interface Box extends Point {
  width: number;
  height: number;
}

export function boxOf({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box {
  return { x, y, width, height };
}

function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The point where a line meets `box`, and the direction in which it leaves. */
function anchor(end: End, box: Box, other: Box): [Point, Point] {
  const [from, to] = [centre(box), centre(other)];
  const sameRow = Math.abs(to.y - from.y) <= (box.height + other.height) / 2;
  const facing = sameRow
    ? { x: to.x < from.x ? -1 : 1, y: 0 }
    : { x: 0, y: to.y < from.y ? -1 : 1 };
  const out = SIDES[end.attached_object?.snap_to ?? "auto"] ?? facing;
  const at = end.attached_object?.position ?? { x: (1 + out.x) / 2, y: (1 + out.y) / 2 };
  return [{ x: box.x + at.x * box.width, y: box.y + at.y * box.height }, out];
}

function between(a: number, outOfA: number, b: number, outOfB: number): number {
  if (outOfA !== outOfB) return (a + b) / 2;
  return (outOfA > 0 ? Math.max(a, b) : Math.min(a, b)) + outOfA * STUB;
}

export function route(connector: NonNullable<BoardNode["connector"]>, nodes: BoardNode[]): Point[] {
  const { start, end, shape } = connector;
  const place = ({ attached_object, position }: End): Box =>
    boxOf(nodes.find(({ id }) => id === attached_object?.id) ?? position ?? {});
  const [a, outOfA] = anchor(start, place(start), place(end));
  const [b, outOfB] = anchor(end, place(end), place(start));
  if (shape === "straight") return [a, b];
  if (outOfA.x !== 0 && outOfB.x !== 0) {
    const x = between(a.x, outOfA.x, b.x, outOfB.x);
    return [a, { x, y: a.y }, { x, y: b.y }, b];
  }
  if (outOfA.y !== 0 && outOfB.y !== 0) {
    const y = between(a.y, outOfA.y, b.y, outOfB.y);
    return [a, { x: a.x, y }, { x: b.x, y }, b];
  }
  return [a, outOfA.x !== 0 ? { x: b.x, y: a.y } : { x: a.x, y: b.y }, b];
}

/** The middle of a route's middle segment, where its caption goes. */
export function midpoint(points: Point[]): Point {
  const at = Math.floor(points.length / 2);
  const [a = { x: 0, y: 0 }, b = a] = points.slice(at - 1, at + 1);
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}
