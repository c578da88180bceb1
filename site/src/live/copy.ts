// A task's Yjs document in this browser, kept in step with the server's edit log.

import { fromBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { get, taskPath } from "../api";
import { keep, piecesOf, recall, remember, replacePieces, unsentPieces } from "../storage";
import type { Edits, LiveCopy as LiveAnswer, Viewer } from "../types";
import { follow, relayed } from "./follow";
import { lostWords } from "./lost";
import { isRefusal, Outbox } from "./outbox";
import { Presence } from "./presence";
import { missingFrom } from "./shape";
import { throttle } from "./throttle";

const SEND_GAP = 100;
const PULL_GAP = 100;

interface Refusal {
  why: "tooLarge" | "closed" | "overtaken" | "other";
  /** What the person wrote and the server does not have. */
  lines: string[];
}

export class LiveCopy {
  /** Both are replaced after a refusal. */
  doc!: Y.Doc;
  presence!: Presence;
  /** How much of the server's log is in `doc`. 0 until there is a document. */
  number = 0;
  offline = false;
  refusal: Refusal | undefined;
  onChange = (): void => {};
  readonly outbox: Outbox;
  private readonly handed = new Set<string>();
  private readonly path: string;
  private readonly loaded: Promise<void>;

  constructor(readonly origin: { task: string; born: number }) {
    this.path = taskPath(origin.task);
    this.outbox = new Outbox(this.path);
    this.adopt(new Y.Doc());
    this.loaded = this.load();
  }

  get status(): "saved" | "saving" | "offline" | "unkept" {
    if (this.offline) return this.outbox.volatile ? "unkept" : "offline";
    return this.outbox.size ? "saving" : "saved";
  }

  /** Fetches what is new, and sends what is waiting. */
  readonly sync = throttle(async () => {
    await this.loaded;
    await this.attempt(async () => {
      const answer = await get<LiveAnswer>(`${this.path}/live?after=${this.number}`);
      this.take(answer);
      this.meet(answer.present);
    });
    if (!this.offline) await this.send();
  }, PULL_GAP);

  readonly send = throttle(async () => {
    if (!this.outbox.size) return;
    await this.attempt(() =>
      this.outbox
        .send()
        .catch((error) => (isRefusal(error) ? this.recover() : Promise.reject(error))),
    );
  }, SEND_GAP);

  /** Streams edits instead of polling for them. Returns the function that stops it. */
  follow(relay: string | null): () => void {
    const own = {
      url: () => `${this.path}/live/events?after=${this.number}`,
      on: {
        open: () => this.offline && this.sync(),
        edits: (edits: Edits) => this.take(edits),
        present: (viewers: Viewer[]) => this.meet(viewers),
      },
    };
    return follow([...relayed(relay, ["live", "presence"], this.sync), own], this.sync);
  }

  dismissRefusal(): void {
    this.setRefusal(undefined);
    this.onChange();
  }

  async close(): Promise<void> {
    this.presence.show(false);
    await this.send();
    this.doc.destroy();
  }

  private adopt(doc: Y.Doc): void {
    this.presence?.show(false);
    this.doc?.destroy();
    this.doc = doc;
    this.presence = new Presence(this.path, doc);
    doc.on("update", (update, origin) => {
      if (origin === this) return;
      this.outbox.add({ ...this.origin, update, number: 0, unsent: 1 });
      if (!this.offline) this.send();
      this.onChange();
    });
  }

  private async load(): Promise<void> {
    const all = await piecesOf(this.origin.task);
    const own = all.filter(({ piece }) => piece.born === this.origin.born);
    const unsent = own.filter(({ piece }) => piece.unsent);
    const saved = own.filter(({ piece }) => !piece.unsent).map(({ piece }) => piece);
    this.apply(saved.map(({ update }) => update));
    const number = saved.reduce((most, piece) => Math.max(most, piece.number), 0);
    const whole = { ...this.origin, number, update: Y.encodeStateAsUpdate(this.doc) };
    const spent = all.filter(({ piece }) => !piece.unsent || piece.born !== this.origin.born);
    replacePieces(
      spent.map(({ key }) => key),
      whole,
    );
    this.apply(unsent.map(({ piece }) => piece.update));
    for (const { key, piece } of unsent) this.outbox.add(piece, key);
    this.refusal = await recall(`${this.path}/refusal`);
    this.handBack();
    this.number = number;
    this.onChange();
  }

  private apply(updates: Uint8Array[], doc = this.doc): void {
    const applyAll = () => {
      for (const update of updates) Y.applyUpdate(doc, update);
    };
    Y.transact(doc, applyAll, this, false);
  }

  private take({ number, updates }: Edits): void {
    if (!updates.length) return;
    const update = Y.mergeUpdates(updates.map(fromBase64));
    this.outbox.caughtUp(this.number);
    this.apply([update]);
    this.handBack();
    this.number = Math.max(this.number, number);
    keep({ ...this.origin, update, number });
    this.onChange();
  }

  /** Yjs drops what was typed into a passage that someone else has deleted meanwhile. */
  private handBack(): void {
    const lost = lostWords(this.doc, this.outbox.unseen).filter((line) => !this.handed.has(line));
    if (!lost.length) return;
    for (const line of lost) this.handed.add(line);
    const lines = [...new Set([...(this.refusal?.lines ?? []), ...lost])];
    this.setRefusal({ why: "overtaken", lines });
  }

  private meet(viewers: Viewer[]): void {
    const outline = () =>
      this.presence.others.map(({ name, state }) => [name, state.editing, state.slide]).join();
    const before = outline();
    this.presence.receive(viewers);
    if (outline() !== before) this.onChange();
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    const before = this.status;
    this.offline = await work().then(
      () => false,
      () => true,
    );
    if (this.offline) this.presence.receive([]);
    if (this.status !== before) this.onChange();
  }

  /**
   * Offers all that the server lacks as one update. If that is refused too, no later edit could
   * ever be saved, as each builds on the last. So the page goes back to the server's document,
   * and hands the person their words.
   */
  private async recover(): Promise<void> {
    const { updates, number, editable } = await get<LiveAnswer>(`${this.path}/live?after=0`);
    const [whole, theirs] = [updates.map(fromBase64), new Y.Doc()];
    this.apply(whole, theirs);
    this.apply(whole);
    this.handBack();
    try {
      const lacking = Y.encodeStateAsUpdate(this.doc, Y.encodeStateVector(theirs));
      await this.outbox.submit(lacking, this.outbox.size);
      this.number = number;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // Others' edits may have come in since `theirs` was read. The sync below fetches them again.
      const why = !editable ? "closed" : error.status === 413 ? "tooLarge" : "other";
      const lines = [...(this.refusal?.lines ?? []), ...missingFrom(theirs, this.doc)];
      this.setRefusal({ why, lines });
      this.outbox.discard();
      this.adopt(theirs);
      this.number = number;
    }
    this.onChange();
    this.sync();
  }

  private setRefusal(refusal: Refusal | undefined): void {
    this.refusal = refusal;
    remember(`${this.path}/refusal`, refusal);
  }
}

/** Sends the edits that closed pages left behind. Says whether any are still unsent. */
export async function sendLeftovers(): Promise<boolean> {
  const tasks = new Map((await unsentPieces()).map(({ task, born }) => [task, born]));
  let left = false;
  for (const [task, born] of tasks) {
    const copy = new LiveCopy({ task, born });
    await copy.sync();
    await copy.close();
    left ||= copy.outbox.size > 0 || copy.refusal !== undefined;
  }
  return left;
}
