import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { explain, get, isDenied, isUnreachable } from "../api";
import { recall, remember } from "../storage";

export function useListener<E extends Event>(
  target: EventTarget,
  type: string,
  handle: (event: E) => void,
): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: Event) => latest.current(event as E);
    target.addEventListener(type, listener, true);
    return () => target.removeEventListener(type, listener, true);
  }, [target, type]);
}

export function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useListener(document, "visibilitychange", () => setVisible(!document.hidden));
  return visible;
}

/** For what changes outside Preact. */
export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return useCallback(() => setCount((count) => count + 1), []);
}

export function useMedia(condition: string): boolean {
  const [query] = useState(() => matchMedia(condition));
  const [matches, setMatches] = useState(query.matches);
  useListener(query, "change", () => setMatches(query.matches));
  return matches;
}

/** What was typed, once the typing has paused. */
export function useQuery(typed: string): string {
  const [query, setQuery] = useState(typed.trim());
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), 200);
    return () => clearTimeout(timer);
  }, [typed]);
  return query;
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · LarkPilot` : "LarkPilot";
  }, [title]);
}

/** Calls `poll` at intervals while the page is visible, and as soon as it is back or online. */
export function usePolling(poll: () => void, milliseconds: number): void {
  const visible = useVisible();
  useListener(document, "visibilitychange", () => document.hidden || poll());
  useListener(window, "online", poll);
  useEffect(() => {
    if (!visible) return;
    const timer = setInterval(poll, milliseconds);
    return () => clearInterval(timer);
  }, [poll, milliseconds, visible]);
}

export interface Resource<T> {
  data?: T;
  error?: unknown;
  reload: () => void;
  replace: (data: T) => void;
}

/**
 * Keeps the last answer while the next is on its way or fails, unless access was refused.
 * Offline, it begins with the one that this browser last got.
 */
export function useResource<T>(path: string | null, { kept = true } = {}): Resource<T> {
  const [state, setState] = useState<{ data?: T; error?: unknown }>({});
  // Answers can overtake each other; an earlier request never overwrites a later one.
  const order = useRef({ asked: 0, shown: 0 }).current;
  const reload = useCallback(() => {
    if (path === null) return;
    const number = ++order.asked;
    const show: typeof setState = (next) => {
      if (number < order.shown) return;
      order.shown = number;
      setState(next);
    };
    get<T>(path).then(
      (data) => {
        if (kept) remember(path, data);
        show({ data });
      },
      async (error: unknown) => {
        const last = isUnreachable(error) ? await recall<T>(path) : undefined;
        show(({ data }) => ({ data: isDenied(error) ? undefined : (data ?? last), error }));
      },
    );
  }, [path, order, kept]);
  useEffect(reload, [reload]);
  const replace = (data: T) => {
    order.shown = ++order.asked;
    setState({ data });
  };
  return { ...state, reload, replace };
}

interface Action {
  busy: boolean;
  problem: string;
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const run = (work: () => Promise<unknown>) => {
    if (busy) return;
    setBusy(true);
    setProblem("");
    work()
      .catch((error: unknown) => setProblem(explain(error)))
      .finally(() => setBusy(false));
  };
  return { busy, problem, run };
}
