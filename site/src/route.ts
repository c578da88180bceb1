export const TABS = ["brief", "document", "deck", "canvas"] as const;
export type Tab = (typeof TABS)[number];

export interface TaskRoute {
  id: string;
  view?: Tab | "rehearse";
  /** The latest when absent. */
  version?: number;
}

/** Anything that names no task is the workbench. */
export function parse(hash: string): TaskRoute | null {
  const [, id, view, version] = /^#\/t\/([^/?]+)(?:\/(\w*))?(?:\?v=(\d+))?/.exec(hash) ?? [];
  if (!id) return null;
  return {
    id,
    view: view === "rehearse" ? view : TABS.find((tab) => tab === view),
    version: Number(version) || undefined,
  };
}

export function href({ id, view, version }: TaskRoute): string {
  return `#/t/${id}${view ? `/${view}` : ""}${version ? `?v=${version}` : ""}`;
}
