// The API's types, under their names in docs/openapi.json. Times are Unix milliseconds.
// `npm run types` generates them, and `npm run check` does so first.

import type * as Api from "../generated/api";

export type * from "../generated/api";

type Json<T> = { content: { "application/json": T } };

/** What a route answers to GET. */
export type Answer<Route extends keyof Api.paths> = Api.paths[Route] extends {
  get: { responses: { 200: Json<infer T> } };
}
  ? T
  : never;

/** What a route takes by POST. */
export type Body<Route extends keyof Api.paths> = Api.paths[Route] extends {
  post: { requestBody: Json<infer T> };
}
  ? T
  : never;

export type State = Api.TaskSummary["state"];
export type Role = NonNullable<Api.TaskView["role"]>;

type Optional<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;

// The site also builds these three itself, with fewer fields than the server sends.
export type Span = Optional<Api.Span, "bold" | "cites">;
export type Passage = { spans: Span[] };
export type Citation = Optional<Api.Citation, "context">;

/** The server passes `state` on between browsers unread, so only the site knows its shape. */
export interface Viewer extends Api.Viewer {
  state: {
    editing?: boolean;
    cursor?: { anchor: unknown; head: unknown } | null;
    slide?: string;
    pointer?: { diagram: string; x: number; y: number };
  };
}

export interface LiveCopy extends Api.LiveCopy {
  present: Viewer[];
}

/** A version's own citations always have a number, though a fact's sources may not. */
export type Version = Omit<Api.Version, "citations"> & {
  citations: (Api.Citation & { number: number })[];
};
