import type { VNode } from "preact";
import { words } from "../strings";
import { boxOf, midpoint, route } from "./route";
import type { BoardNode } from "./schema";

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

function Shape({ node }: { node: BoardNode }): VNode {
  const box = boxOf(node);
  const { x, y, width, height } = box;
  const { text, style, composite_shape: shape } = node;
  const paint = {
    class: "shape",
    "data-border": style?.border_style,
    style: { fill: colour(style?.fill_color), stroke: colour(style?.border_color) },
  };
  const radius = { round_rect: 8, round_rect2: height / 2, ellipse: width }[shape?.type ?? ""];
  const [across, down] = [width / 2, height / 2];
  const diamond = `M${x} ${y + down}l${across} ${-down} ${across} ${down} ${-across} ${down}z`;
  const font = {
    fontSize: `${text?.font_size ?? 14}px`,
    fontWeight: text?.font_weight === "bold" ? 700 : 400,
    color: colour(text?.text_color),
  };
  return (
    <g>
      {shape?.type.endsWith("diamond") ? (
        <path d={diamond} {...paint} />
      ) : (
        node.type !== "text_shape" && <rect {...box} rx={radius} {...paint} />
      )}
      <foreignObject {...box}>
        <div style={font}>{text?.text}</div>
      </foreignObject>
    </g>
  );
}
