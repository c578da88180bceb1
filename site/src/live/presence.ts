import { Awareness } from "y-protocols/awareness";
import * as Y from "yjs";
import { post } from "../api";
import type { Body, Viewer } from "../types";
import { throttle } from "./throttle";

const GAP = 200;
/** Each is dark enough for white text, and light enough for a dark page. */
const COLORS = ["#2549d8", "#0b7a5c", "#9a3fb5", "#b54708", "#5d6679", "#c0265c"];

export function colorOf(name: string): string {
  const sum = [...name].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  return COLORS[sum % COLORS.length] as string;
}

/** The server passes on whatever a browser says of itself, and a bad caret would stop the editor. */
function usable(cursor: Viewer["state"]["cursor"], doc: Y.Doc): boolean {
  try {
    for (const end of [cursor?.anchor, cursor?.head]) {
      Y.createAbsolutePositionFromRelativePosition(Y.createRelativePositionFromJSON(end), doc);
    }
    return true;
  } catch {
    return false;
  }
}

/** Who else has the live copy open, and what they are told of this browser. */
export class Presence {
  readonly awareness: Awareness;
  others: Viewer[] = [];
  private here = false;

  constructor(
    private readonly path: string,
    doc: Y.Doc,
  ) {
    // It renews its own state every 15 seconds, which keeps this browser from lapsing.
    this.awareness = new Awareness(doc);
    this.awareness.on("update", (_: unknown, origin: unknown) => {
      if (origin === "local" && this.here) this.tell();
    });
  }

  set<K extends keyof Viewer["state"]>(field: K, value: Viewer["state"][K]): void {
    if (this.awareness.getLocalState()?.[field] === value) return;
    this.awareness.setLocalStateField(field, value);
  }

  show(here: boolean): void {
    if (here === this.here) return;
    this.here = here;
    // A page that is closing runs no timer.
    if (!here) this.report();
    else this.tell();
  }

  receive(viewers: Viewer[]): void {
    const { awareness } = this;
    const before = this.others.map(({ client }) => client);
    this.others = viewers.filter(({ client }) => client !== awareness.clientID);
    for (const client of before) awareness.states.delete(client);
    for (const { client, name, state } of this.others) {
      const cursor = usable(state.cursor, awareness.doc) ? state.cursor : null;
      awareness.states.set(client, { cursor, user: { name, color: colorOf(name) } });
    }
    const updated = this.others.map(({ client }) => client);
    awareness.emit("change", [{ added: [], updated, removed: before }, this]);
  }

  private report = (): Promise<unknown> => {
    const { editing, cursor, slide, pointer } = this.awareness.getLocalState() ?? {};
    const state = this.here ? { editing, cursor, slide, pointer } : null;
    const body = {
      client: this.awareness.clientID,
      state,
    } satisfies Body<"/api/tasks/{id}/presence">;
    // A failed report is not retried, as the next one replaces it.
    return post(`${this.path}/presence`, body, { keepalive: true }).catch(() => {});
  };

  private tell = throttle(this.report, GAP);
}
