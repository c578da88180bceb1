// The part of Feishu's card JSON 2.0 that the page draws.

export interface Text {
  tag: string;
  content: string;
  text_size?: string;
  text_color?: string;
  text_align?: string;
}

export interface Behavior {
  type: string;
  value?: unknown;
  default_url?: string;
}

export interface Option {
  value: string;
  text?: Text;
}

/** A VChart specification, as far as horizontal bars need it. */
export interface ChartSpec {
  type?: string;
  direction?: string;
  xField?: string;
  yField?: string;
  data?: { values?: Record<string, unknown>[] };
  label?: { visible?: boolean };
}

/** Any component. The sandbox has already checked which properties each tag may have. */
export interface Element extends Partial<Text> {
  tag: string;
  element_id?: string;
  elements?: Element[];
  columns?: Element[];
  text?: Text;
  header?: { title?: Text };
  expanded?: boolean;
  border?: object;
  background_style?: string;
  flex_mode?: string;
  width?: string;
  weight?: number;
  margin?: string;
  padding?: string;
  horizontal_spacing?: string;
  vertical_spacing?: string;
  vertical_align?: string;
  name?: string;
  type?: string;
  size?: string;
  disabled?: boolean;
  behaviors?: Behavior[];
  confirm?: { title?: Text; text?: Text };
  form_action_type?: string;
  required?: boolean;
  label?: Text;
  placeholder?: Text;
  default_value?: string;
  initial_option?: string;
  input_type?: string;
  max_length?: number;
  rows?: number;
  options?: Option[];
  chart_spec?: ChartSpec;
}

export interface CardJson {
  config?: { streaming_mode?: boolean; summary?: { content?: string } };
  header?: {
    title?: Text;
    subtitle?: Text;
    template?: string;
    text_tag_list?: { text?: Text; color?: string }[];
  };
  body?: { elements?: Element[]; vertical_spacing?: string; padding?: string };
}

const SPACING: Record<string, string> = {
  small: "4px",
  medium: "8px",
  default: "8px",
  large: "12px",
  extra_large: "16px",
};

export function spacing(size: string | undefined): string | undefined {
  return size && (SPACING[size] ?? size);
}

/** `grey-500` and `grey` are drawn alike. */
export function hue(colour: string | undefined): string | undefined {
  return colour?.split("-")[0];
}
