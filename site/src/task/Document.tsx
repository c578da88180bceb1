import { t } from "../language";
import type { Block, Passage, Version } from "../types";
import { Text } from "./Citations";
import { Diagram } from "./Pictures";

/** A row cites each message once, in the last cell that rests on it. */
function citedOnce(row: Passage[]): Passage[] {
  return row.map((cell, at) => {
    const later = row
      .slice(at + 1)
      .flatMap(({ spans }) => spans.flatMap(({ cites }) => cites ?? []));
    const isLast = (number: number) => !later.includes(number);
    return { spans: cell.spans.map((span) => ({ ...span, cites: span.cites?.filter(isLast) })) };
  });
}

function Table({ block }: { block: Block }) {
  return (
    <table>
      <thead>
        <tr>
          {block.header.map((name, at) => (
            <th key={at} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {block.rows.map((row, at) => (
          <tr key={at}>
            {citedOnce(row).map((cell, column) => (
              <td key={column}>
                <Text passage={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Part({ block, version }: { block: Block; version: Version }) {
  const each = (Tag: "h2" | "h3" | "p" | "li") =>
    block.passages.map((passage, at) => (
      <Tag key={at}>
        <Text passage={passage} />
      </Tag>
    ));
  switch (block.kind) {
    case "heading":
      return block.passages[0]?.spans.length ? each("h2") : null;
    case "subheading":
      return <>{each("h3")}</>;
    case "paragraph":
      return <>{each("p")}</>;
    case "callout":
      return <div class="callout">{each("p")}</div>;
    case "suggestion":
      return (
        <div class="suggestion" data-label={t.tools.suggestion}>
          {each("p")}
        </div>
      );
    case "bullets":
      return <ul>{each("li")}</ul>;
    case "steps":
      return <ol>{each("li")}</ol>;
    case "table":
      return (
        <>
          {block.chart && <img class="diagram" src={block.chart} alt={block.header.join(" ")} />}
          <Table block={block} />
        </>
      );
    case "diagram": {
      const diagram = version.diagrams.find(({ id }) => id === block.diagram);
      return diagram ? <Diagram diagram={diagram} /> : null;
    }
  }
}

export function Document({ version }: { version: Version }) {
  return (
    <article class="prose" lang={version.language}>
      <p class="meta">{version.byline}</p>
      <h1>{version.title}</h1>
      {version.blocks.map((block) => (
        <Part key={block.id} block={block} version={version} />
      ))}
    </article>
  );
}
