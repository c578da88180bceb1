export const TABS = ["brief", "document", "deck", "canvas"] as const;
export type Tab = (typeof TABS)[number];

export interface TaskRoute {
  id: string;
  view?: Tab | "rehearse";
  /** When absent, the latest with people's edits. */
  version?: number;
  editing?: boolean;
}

/** Anything that names no task is the workbench. */
export function parse(hash: string): TaskRoute | null {
  const [, id, view, version] = /^#\/t\/([^/?]+)(?:\/(\w*))?(?:\?v=(\d+))?/.exec(hash) ?? [];
  if (!id) return null;
  return {
    id,
    view: view === "rehearse" ? view : TABS.find((tab) => tab === view),
    version: Number(version) || undefined,
    editing: hash.endsWith("?edit"),
  };
}

export function href({ id, view, version, editing }: TaskRoute): string {
  const query = version ? `?v=${version}` : editing ? "?edit" : "";
  return `#/t/${id}${view ? `/${view}` : ""}${query}`;
}
