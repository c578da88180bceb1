import { toBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { ApiError, post } from "../api";
import { keep, type Piece, replacePieces } from "../storage";
import type { Body, Saved } from "../types";

/** The server takes 512 KiB at once. */
const BATCH_BYTES = 400 * 1024;

interface Entry {
  piece: Piece;
  /** Undefined if the browser would not store it. */
  key: Promise<number | undefined>;
}

/** The server has read the update and will not have it. Any other failure is worth another try. */
export const isRefusal = (error: unknown): error is ApiError =>
  error instanceof ApiError && [400, 409, 413].includes(error.status);

/** A live copy's edits that the server does not have yet, oldest first. */
export class Outbox {
  private entries: Entry[] = [];
  /** Those that the server has, each with the length of its log by then. */
  private sent: { update: Uint8Array; number: number }[] = [];
  /** Whether closing the page would lose them. */
  volatile = false;

  constructor(private readonly path: string) {}

  get size(): number {
    return this.entries.length;
  }

  /** The edits that others may not have seen when they made theirs. */
  get unseen(): Uint8Array[] {
    return [...this.sent, ...this.entries.map(({ piece }) => piece)].map(({ update }) => update);
  }

  /** This browser has read the server's log this far. */
  caughtUp(number: number): void {
    this.sent = this.sent.filter((each) => each.number > number);
  }

  add(piece: Piece, stored?: number): void {
    const key = stored === undefined ? keep(piece) : Promise.resolve(stored);
    key.then((key) => {
      this.volatile ||= key === undefined;
    });
    this.entries.push({ piece, key });
  }

  /** Sends all. A refused batch is halved, so that what came before the fault is still saved. */
  async send(): Promise<void> {
    let most = Number.POSITIVE_INFINITY;
    for (let left = this.size; left > 0; ) {
      const batch = this.batch(Math.min(most, left));
      try {
        await this.submit(Y.mergeUpdates(batch.map(({ piece }) => piece.update)), batch.length);
        left -= batch.length;
      } catch (error) {
        if (!isRefusal(error) || batch.length === 1) throw error;
        most = Math.ceil(batch.length / 2);
      }
    }
  }

  /** `update` holds the first `count` entries. */
  async submit(update: Uint8Array, count: number): Promise<void> {
    const answer = await post(`${this.path}/live`, {
      update: toBase64(update),
    } satisfies Body<"/api/tasks/{id}/live">);
    const { number }: Saved = await answer.json();
    for (const { piece, key } of this.entries.splice(0, count)) {
      this.sent.push({ update: piece.update, number });
      key.then((key) => key && keep({ ...piece, unsent: undefined }, key));
    }
  }

  async discard(): Promise<void> {
    const keys = await Promise.all(this.entries.splice(0).map(({ key }) => key));
    await replacePieces(keys.filter((key) => key !== undefined));
  }

  private batch(most: number): Entry[] {
    let bytes = 0;
    return this.entries.slice(0, most).filter(({ piece }, at) => {
      bytes += piece.update.length;
      return at === 0 || bytes <= BATCH_BYTES;
    });
  }
}
