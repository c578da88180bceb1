// Keeps one diagram of the live copy and an Excalidraw scene the same, field by field.

import { CaptureUpdateAction } from "@excalidraw/excalidraw";
import type { ExcalidrawElement } from "@excalidraw/excalidraw/element/types";
import type { BinaryFileData, ExcalidrawImperativeAPI } from "@excalidraw/excalidraw/types";
import * as Y from "yjs";
import { canvasOf, imagesOf } from "../live/shape";
import { throttle } from "../live/throttle";
import { sceneOf } from "./scene";
import { IMAGE_BYTES } from "./shrink";

/** Each browser works these out for itself. */
const LOCAL = ["id", "version", "versionNonce", "updated", "boundElements", "text", "customData"];
/** The live copy holds 4 MiB, and its text needs room too. */
const ALL_IMAGES_BYTES = 3 * 1024 * 1024;
/** The image types that the exported files can show. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp"];
const GAP = 80;

/** An element's shared fields, each as JSON. */
type Snapshot = Map<string, string>;

function snapshot(element: ExcalidrawElement): Snapshot {
  const shared = Object.entries(element).filter(([name]) => !LOCAL.includes(name));
  return new Map(shared.map(([name, value]) => [name, JSON.stringify(value ?? null)]));
}

const changes = (now: Snapshot, before?: Snapshot): [string, string][] =>
  [...now].filter(([name, value]) => before?.get(name) !== value);

const holds = ({ boundElements }: ExcalidrawElement): string =>
  (boundElements ?? [])
    .map(({ id }) => id)
    .sort()
    .join();

export class Binding {
  /** What each element was when it was last read or written. Only a difference from it is written. */
  private readonly known = new Map<string, { version: number; fields: Snapshot }>();
  /** The live copy has changed an element that the person is moving or editing. */
  private behind = false;
  private readonly unsubscribe: () => void;
  private closed = false;

  constructor(
    private readonly api: ExcalidrawImperativeAPI,
    private readonly doc: Y.Doc,
    private readonly diagram: string,
    private readonly onImageRefused: () => void,
  ) {
    this.unsubscribe = api.onChange(throttle(() => this.closed || this.write(), GAP));
    canvasOf(doc).observeDeep(this.onRemote);
    this.read();
  }

  close(): void {
    this.write();
    this.closed = true;
    this.unsubscribe();
    canvasOf(this.doc).unobserveDeep(this.onRemote);
  }

  private readonly onRemote = (_: unknown, { origin }: Y.Transaction): void => {
    if (origin === this) return;
    // After the transaction, so that what is written is an update of its own.
    queueMicrotask(() => {
      this.behind = true;
      if (!this.closed) this.write(true);
    });
  };

  private inHand(): (string | undefined)[] {
    const { newElement, editingTextElement, resizingElement, multiElement } =
      this.api.getAppState();
    return [newElement, editingTextElement, resizingElement, multiElement].map((each) => each?.id);
  }

  private note(element: ExcalidrawElement, fields = snapshot(element)): void {
    this.known.set(element.id, { version: element.version, fields });
  }

  private read(): void {
    const inHand = this.inHand();
    const local = new Map(
      this.api.getSceneElementsIncludingDeleted().map((each) => [each.id, each]),
    );
    const merged = sceneOf(this.doc, this.diagram).map((theirs) => {
      const mine = local.get(theirs.id);
      local.delete(theirs.id);
      const same =
        mine && holds(mine) === holds(theirs) && !changes(snapshot(theirs), snapshot(mine)).length;
      if (mine && (same || inHand.includes(mine.id))) return mine;
      const version = (mine?.version ?? 0) + 1;
      const element = { ...theirs, version, versionNonce: Math.floor(Math.random() * 2 ** 31) };
      this.note(element);
      return element;
    });
    this.behind = inHand.some(Boolean);
    // Others' edits are not this person's to undo.
    const captureUpdate = CaptureUpdateAction.NEVER;
    this.api.updateScene({ elements: [...merged, ...local.values()], captureUpdate });
    const held = this.api.getFiles();
    const files = [...imagesOf(this.doc).entries()]
      .filter(([id, { dataURL }]) => !held[id] && String(dataURL).startsWith("data:image/"))
      .map(([id, image]) => ({ ...image, id, created: 0 }) as BinaryFileData);
    if (files.length) this.api.addFiles(files);
  }

  /** Writes what the person has changed, and then reads what is due. */
  private write(thenRead = false): void {
    const canvas = canvasOf(this.doc);
    const elements = this.api.getSceneElementsIncludingDeleted();
    const refused = elements.filter((element) => !this.hasStoredImage(element));
    this.doc.transact(() => {
      for (const element of elements) {
        const known = this.known.get(element.id);
        if (known?.version === element.version || !this.isWorthWriting(element)) continue;
        const now = snapshot(element);
        const fields = canvas.get(element.id) ?? canvas.set(element.id, new Y.Map());
        for (const [name, value] of changes(now, known?.fields)) {
          fields.set(name, JSON.parse(value));
          // The server knows a move by this record of the bot's, which older copies lack.
          if (["x", "y"].includes(name) && fields.has("node") && !fields.has("laid"))
            fields.set("laid", "");
        }
        if (element.customData?.note && !fields.has("note")) fields.set("note", true);
        if (fields.get("diagram") !== this.diagram) fields.set("diagram", this.diagram);
        this.note(element, now);
      }
      // Excalidraw drops a shape that was drawn too small to see.
      const present = new Set(elements.map(({ id }) => id));
      for (const id of this.known.keys()) {
        if (present.has(id) || !elements.length) continue;
        canvas.get(id)?.set("isDeleted", true);
        this.known.delete(id);
      }
    }, this);
    if (refused.length) {
      this.api.updateScene({ elements: elements.filter((element) => !refused.includes(element)) });
      this.onImageRefused();
    }
    if (thenRead || (this.behind && !this.inHand().some(Boolean))) this.read();
  }

  private isWorthWriting(element: ExcalidrawElement): boolean {
    if (element.type === "image") return imagesOf(this.doc).has(element.fileId ?? "");
    return this.known.has(element.id) || !element.isDeleted;
  }

  /** Stores a new image as an update of its own. False if it is too large, or of another type. */
  private hasStoredImage(element: ExcalidrawElement): boolean {
    const images = imagesOf(this.doc);
    const id = element.type === "image" && !element.isDeleted && element.fileId;
    const file = id && !images.has(id) && this.api.getFiles()[id];
    if (!file) return true;
    const { mimeType, dataURL } = file;
    if (!IMAGE_TYPES.includes(mimeType)) return false;
    const used = [...images.values()].reduce((sum, image) => sum + String(image.dataURL).length, 0);
    if (dataURL.length > 1.5 * IMAGE_BYTES || used + dataURL.length > ALL_IMAGES_BYTES)
      return false;
    this.doc.transact(() => images.set(file.id, { mimeType, dataURL }), this);
    return true;
  }
}
