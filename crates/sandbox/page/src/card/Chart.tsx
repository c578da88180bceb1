import type { VNode } from "preact";
import type { ChartSpec } from "./schema";

/** Horizontal bars from a common zero. Their number sets the height, not `aspect_ratio`. */
export function Bars({ spec }: { spec: ChartSpec }): VNode {
  const { xField = "", yField = "", data, label } = spec;
  const rows = (data?.values ?? []).map((row) => ({
    name: String(row[yField] ?? ""),
    value: Number(row[xField]) || 0,
  }));
  const values = rows.map(({ value }) => value);
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const share = (length: number): string => `${(100 * length) / span}%`;
  return (
    <dl class="bars">
      {rows.map(({ name, value }, at) => (
        <div key={at}>
          <dt>{name}</dt>
          <dd class="track" aria-hidden="true">
            <i class="zero" style={{ left: share(-least) }} />
            <i style={{ left: share(Math.min(0, value) - least), width: share(Math.abs(value)) }} />
          </dd>
          <dd class="amount">{label?.visible && value}</dd>
        </div>
      ))}
    </dl>
  );
}
