// The part of Feishu's document blocks and whiteboard nodes that the page draws.

export interface Run {
  content: string;
  text_element_style?: {
    bold?: boolean;
    italic?: boolean;
    strikethrough?: boolean;
    underline?: boolean;
    inline_code?: boolean;
    text_color?: number;
    background_color?: number;
    link?: { url: string };
  };
}

/** What a block keeps under the key that its type names. */
export interface Payload {
  elements?: { text_run?: Run; mention_user?: { user_id: string } }[];
  style?: { done?: boolean };
  property?: { column_size: number; column_width?: number[]; header_row?: boolean };
  background_color?: number;
  emoji_id?: string;
  token?: string;
}

export interface Block {
  id: string;
  /** The payload's key, such as `heading1`. */
  kind: string;
  payload: Payload;
  children: Block[];
}

export interface Point {
  x: number;
  y: number;
}

export interface End {
  attached_object?: { id: string; snap_to?: string; position?: Point };
  position?: Point;
  arrow_style?: string;
}

export interface Lettering {
  font_size?: number;
  font_weight?: string;
  text_color?: string;
  line_through?: boolean;
}

export interface Paragraph {
  elements: { text_element?: { text: string; text_style?: Lettering } }[];
}

export interface BoardNode extends Partial<Point> {
  id: string;
  type: string;
  width?: number;
  height?: number;
  composite_shape?: { type: string };
  text?: Lettering & { text: string; rich_text?: { paragraphs: Paragraph[] } };
  style?: { fill_color?: string; border_color?: string; border_style?: string };
  connector?: { start: End; end: End; shape?: string; captions?: { data?: { text: string }[] } };
}
