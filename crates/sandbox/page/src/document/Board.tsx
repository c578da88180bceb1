import type { CSSProperties, VNode } from "preact";
import { words } from "../strings";
import { type Box, boxOf, midpoint, route } from "./route";
import type { BoardNode, Lettering, Paragraph } from "./schema";

const MARGIN = 32;
/** Below this the text is too small, and the board scrolls instead. */
const SMALLEST_SCALE = 0.6;

function colour(value: string | undefined): string | undefined {
  return value && /^#[\da-f]{6}$/i.test(value) ? value : undefined;
}

export function Board({ nodes }: { nodes: BoardNode[] }): VNode {
  const shapes = nodes.filter(({ connector }) => !connector);
  const lines = nodes.flatMap((node) =>
    node.connector ? { node, points: route(node.connector, shapes) } : [],
  );
  const corners = [
    ...shapes.map(boxOf).flatMap((box) => [box, { x: box.x + box.width, y: box.y + box.height }]),
    ...lines.flatMap(({ points }) => points),
  ];
  const span = (axis: "x" | "y"): [number, number] => {
    const values = corners.length > 0 ? corners.map((corner) => corner[axis]) : [0];
    const least = Math.min(...values);
    return [least - MARGIN, Math.max(...values) - least + 2 * MARGIN];
  };
  const [[left, width], [top, height]] = [span("x"), span("y")];
  return (
    <figure class="board wide">
      <svg
        role="img"
        aria-label={words.whiteboard}
        viewBox={`${left} ${top} ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` }}
      >
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {shapes.map((node) => (
          <Shape key={node.id} node={node} />
        ))}
        {lines.map(({ node, points }) => (
          <g key={node.id}>
            <polyline
              points={points.map(({ x, y }) => `${x},${y}`).join(" ")}
              style={{ stroke: colour(node.style?.border_color) }}
              data-border={node.style?.border_style}
              marker-end={node.connector?.end.arrow_style === "none" ? undefined : "url(#arrow)"}
            />
            <text {...midpoint(points)}>{node.connector?.captions?.data?.[0]?.text}</text>
          </g>
        ))}
      </svg>
    </figure>
  );
}

function font(lettering: Lettering = {}): CSSProperties {
  return {
    fontSize: `${lettering.font_size ?? 14}px`,
    fontWeight: lettering.font_weight === "bold" ? 700 : 400,
    color: colour(lettering.text_color),
    textDecoration: lettering.line_through ? "line-through" : undefined,
  };
}

function paragraph({ elements }: Paragraph): VNode {
  const run = ({ text_element: words }: Paragraph["elements"][number]): VNode => (
    <span style={font(words?.text_style)}>{words?.text}</span>
  );
  return <p>{elements.map(run)}</p>;
}

/** An outline with a point at each side. Points half the width long make a diamond. */
function pointed({ x, y, width, height }: Box, point: number): string {
  const [flat, half] = [width - 2 * point, height / 2];
  return `M${x} ${y + half}l${point} ${-half}h${flat}l${point} ${half} ${-point} ${half}h${-flat}z`;
}

function Shape({ node }: { node: BoardNode }): VNode {
  const box = boxOf(node);
  const { width, height } = box;
  const { text, style, composite_shape: shape } = node;
  const paint = {
    class: "shape",
    "data-border": style?.border_style,
    style: { fill: colour(style?.fill_color), stroke: colour(style?.border_color) },
  };
  const radius = { round_rect: 8, round_rect2: height / 2, ellipse: width }[shape?.type ?? ""];
  const point = { diamond: width / 2, hexagon: height / 4 }[shape?.type.split("_").at(-1) ?? ""];
  return (
    <g>
      {point ? (
        <path d={pointed(box, point)} {...paint} />
      ) : (
        node.type !== "text_shape" && <rect {...box} rx={radius} {...paint} />
      )}
      <foreignObject {...box}>
        <div style={font(text)}>{text?.rich_text?.paragraphs.map(paragraph) ?? text?.text}</div>
      </foreignObject>
    </g>
  );
}
