import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api";
import { t } from "../language";
import { type Resource, useAction, usePolling, useResource } from "../ui/hooks";
import { words } from "./words";

/** An address in the API, in the page's language and, where there is one, a group's scope. */
export function address(path: string, group?: string, more?: Record<string, string>): string {
  const language = t.locale === "en" ? "en" : "zh";
  return `/api/${path}?${new URLSearchParams({ language, ...(group && { group }), ...more })}`;
}

export const addressOf = (list: string, id: string, group?: string): string =>
  address(`${list}/${encodeURIComponent(id)}`, group);

export interface View<T> extends Resource<T> {
  /** Fetches it now, and resolves once it is shown. */
  refresh: () => Promise<T | undefined>;
}

/** A panel's data, which the chat also changes. None of it is kept for going offline. */
export function useView<T>(path: string, group?: string, pollSeconds = 10): View<T> {
  const url = address(path, group);
  const resource = useResource<T>(url, { kept: false });
  usePolling(resource.reload, 1000 * pollSeconds);
  const refresh = async () => {
    // The change itself was accepted, so a failure here is the panel's to show, not the form's.
    const data = await get<T>(url).catch(() => undefined);
    if (data) resource.replace(data);
    else resource.reload();
    return data;
  };
  return { ...resource, refresh };
}

/** A change that the server only queues. It is busy until `view` shows it, or `seconds` have passed. */
export function useQueued<T>(view: View<T>, seconds = 10) {
  const { busy, problem, run } = useAction();
  const [awaited, setAwaited] = useState<{ shows: (data: T) => boolean; after?: () => void }>();
  const latest = useRef<View<T> | null>(view);
  latest.current = view;
  useEffect(
    () => () => {
      latest.current = null;
    },
    [],
  );
  const arrived = Boolean(view.data && awaited?.shows(view.data));
  useEffect(() => {
    if (!arrived) return;
    setAwaited(undefined);
    awaited?.after?.();
  }, [arrived, awaited]);
  const queue = (send: () => Promise<unknown>, shows: (data: T) => boolean, after?: () => void) =>
    run(async () => {
      setAwaited(undefined);
      await send();
      setAwaited({ shows, after });
      const end = Date.now() + 1000 * seconds;
      for (
        let pause = 200;
        latest.current && Date.now() < end;
        pause = Math.min(2000, 1.5 * pause)
      ) {
        await new Promise((resolve) => setTimeout(resolve, pause));
        const data = await latest.current?.refresh();
        if (data && shows(data)) return;
      }
    });
  const notice = awaited && !arrived && !busy ? words().stillQueued : "";
  return { busy, problem, notice, queue };
}
