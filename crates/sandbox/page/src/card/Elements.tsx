import type { VNode } from "preact";
import { words } from "../strings";
import { Icon } from "../ui/Icon";
import { Bars } from "./Chart";
import { Button, Form, Input, Select } from "./controls";
import { Markdown } from "./Markdown";
import { type Element, hue, spacing, type Text } from "./schema";

const ALIGN: Record<string, string> = { top: "start", center: "center", bottom: "end" };

export function Elements({ elements = [] }: { elements?: Element[] }): VNode {
  // A named component keeps its focus when the card grows above it.
  const keyOf = (element: Element, at: number): string =>
    element.name ?? element.element_id ?? `${element.tag} ${at}`;
  return (
    <>
      {elements.map((element, at) => (
        <Component key={keyOf(element, at)} element={element} />
      ))}
    </>
  );
}

export function CardText({
  text,
  margin,
}: {
  text?: Partial<Text>;
  margin?: string;
}): VNode | null {
  if (!text?.content) return null;
  const plain = text.tag === "plain_text";
  return (
    <div
      class={plain ? "plain" : "markdown"}
      data-size={text.text_size}
      data-hue={hue(text.text_color)}
      style={{ textAlign: text.text_align, margin }}
    >
      {plain ? text.content : <Markdown source={text.content} />}
    </div>
  );
}

function Component({ element }: { element: Element }): VNode {
  switch (element.tag) {
    case "markdown":
      return <CardText text={element} margin={element.margin} />;
    case "div":
      return <CardText text={element.text} margin={element.margin} />;
    case "hr":
      return <hr style={{ margin: element.margin }} />;
    case "column_set":
      return <Columns set={element} />;
    case "column":
      return <Column column={element} />;
    case "collapsible_panel":
      return (
        <details class="panel" open={element.expanded} data-border={Boolean(element.border)}>
          <summary>
            <CardText text={element.header?.title} />
            <Icon name="down" />
          </summary>
          <div class="stack" style={{ gap: spacing(element.vertical_spacing) }}>
            <Elements elements={element.elements} />
          </div>
        </details>
      );
    case "form":
      return (
        <Form form={element}>
          <Elements elements={element.elements} />
        </Form>
      );
    case "button":
      return <Button button={element} />;
    case "input":
      return <Input input={element} />;
    case "select_static":
    case "select_person":
      return <Select select={element} />;
    case "chart":
      return element.chart_spec?.type === "bar" && element.chart_spec.direction === "horizontal" ? (
        <Bars spec={element.chart_spec} />
      ) : (
        <small>{words.notDrawn(element.tag)}</small>
      );
    default:
      return <small>{words.notDrawn(element.tag)}</small>;
  }
}

function Columns({ set }: { set: Element }): VNode {
  return (
    <div
      class="columns"
      data-mode={set.flex_mode}
      data-ground={hue(set.background_style)}
      style={{ gap: spacing(set.horizontal_spacing), margin: set.margin }}
    >
      <Elements elements={set.columns} />
    </div>
  );
}

function Column({ column }: { column: Element }): VNode {
  const { width = "auto", weight = 1 } = column;
  return (
    <div
      class="stack"
      data-ground={hue(column.background_style)}
      style={{
        flex: width === "weighted" ? `${weight} 1 0` : `0 1 ${width}`,
        gap: spacing(column.vertical_spacing),
        padding: column.padding,
        justifyContent: ALIGN[column.vertical_align ?? "top"],
      }}
    >
      <Elements elements={column.elements} />
    </div>
  );
}
