import type { zhEditing } from "./editing.zh";

export const enEditing: typeof zhEditing = {
  live: {
    edit: "Edit",
    current: "Current copy",
    here: (names, count) =>
      `${names.join(", ")}${count > names.length ? ` and ${count - names.length} more` : ""} here`,
    statuses: {
      saved: "Saved",
      saving: "Saving",
      offline: "Offline, kept here",
      unkept: "Offline: keep this open",
    },
    refused: "Your last edits were not saved.",
    why: {
      tooLarge: "The limits are 512 KiB for one edit, 4 MiB in all, and 200 nodes in a diagram.",
      closed: "The task is archived, and can no longer be edited.",
      other: "The server did not accept them.",
    },
    yourWords: "The page is back at what was saved. Your words are below, to copy.",
    unsaved: "Unsaved text",
    discard: "I have copied it",
    notInFiles: "This device has edits that are not saved yet, so the files will lack them.",
    leaveUnsent: "This device has edits that are not saved. Logging out deletes them. Log out?",
  },
  tools: {
    heading: "Heading",
    bulletList: "Bullets",
    orderedList: "Steps",
    callout: "Callout",
    table: "Table",
    addRow: "Add row",
    addColumn: "Add column",
    deleteRow: "Delete row",
    deleteColumn: "Delete column",
    deleteTable: "Delete table",
    undo: "Undo",
    redo: "Redo",
    node: "Node",
    sticky: "Note",
  },
  deck: {
    hint: "Open a slide to change its text. The arrows move it.",
    parts: { title: "Title", notes: "Notes", label: "Label", head: "Point", detail: "Detail" },
    text: (part, item) => (item ? `${part} ${item}` : part),
    cell: (row, column) => `Row ${row}, column ${column}`,
    untitled: "Untitled",
    up: "Move up",
    down: "Move down",
    remove: "Remove this slide",
    removed: (count) => `Removed slides: ${count}`,
    restore: "Restore",
  },
  canvas: {
    node: "New node",
    column: (number) => `Column ${number}`,
    full: "The image was not added. The limits are 200 KiB for one, and 3 MiB for a task.",
    inDownloads:
      "Shapes with text, and the arrows between them, reach the document and the downloads. Positions, tables, images and drawings stay on the canvas.",
  },
};
