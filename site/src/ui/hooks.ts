import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { explain, get, isDenied } from "../api";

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

export function useNarrowerThan(width: number): boolean {
  const [query] = useState(() => matchMedia(`(width < ${width}px)`));
  const [matches, setMatches] = useState(query.matches);
  useListener(query, "change", () => setMatches(query.matches));
  return matches;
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

/** Keeps the last answer while the next is on its way or fails, unless access was refused. */
export function useResource<T>(path: string | null): Resource<T> {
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
      (data) => show({ data }),
      (error: unknown) => show(({ data }) => ({ data: isDenied(error) ? undefined : data, error })),
    );
  }, [path, order]);
  useEffect(reload, [reload]);
  const replace = (data: T) => {
    order.shown = ++order.asked;
    setState({ data });
  };
  return { ...state, reload, replace };
}

export interface Action {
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
