import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { get, isDenied, taskPath } from "../api";
import { follow, relayed } from "../live/follow";
import { throttle } from "../live/throttle";
import { forgetTask } from "../storage";
import type { LogLine, State, TaskView } from "../types";
import { type Resource, usePolling, useResource, useVisible } from "../ui/hooks";

const RUNNING: State[] = ["planning", "generating", "reviewing", "archiving"];
const SLOW_POLL = 10_000;
/** Events come in bursts, and one reading of the task serves a whole burst. */
const BURST = 150;

export const isRunning = (state: State): boolean => RUNNING.includes(state);
export const isDelivered = (state: State): boolean =>
  ["delivered", "archiving", "archived"].includes(state);
export const isEditable = ({ versions, state }: TaskView): boolean =>
  versions.length > 0 && state !== "archiving" && state !== "archived";

/** A task and its log, kept up to date: by a stream while it runs in view, else by polling. */
export function useLiveTask(id: string): { task: Resource<TaskView>; log: LogLine[] } {
  const path = taskPath(id);
  const task = useResource<TaskView>(path);
  const { data, reload } = task;
  const [log, setLog] = useState<LogLine[]>([]);
  const last = useRef(0);
  const append = useCallback((lines: LogLine[]) => {
    const fresh = lines.filter((line) => line.number > last.current);
    last.current = fresh.at(-1)?.number ?? last.current;
    if (fresh.length) setLog((known) => [...known, ...fresh]);
  }, []);

  const relay = data?.relay ?? null;
  const streaming = useVisible() && data !== undefined && isRunning(data.state);
  useEffect(() => {
    if (!streaming) return;
    const refresh = throttle(reload, BURST);
    const message = (line: LogLine) => {
      append([line]);
      refresh();
    };
    const own = { url: () => `${path}/events?after=${last.current}`, on: { message } };
    return follow([...relayed(relay, ["event"], refresh), own], reload);
  }, [streaming, relay, path, append, reload]);

  usePolling(reload, SLOW_POLL);
  useEffect(() => {
    if (!data || data.events <= last.current) return;
    // After a failure, the next poll of the task asks again.
    get<LogLine[]>(`${path}/log?after=${last.current}`).then(append, () => {});
  }, [data, path, append]);
  const denied = isDenied(task.error);
  useEffect(() => {
    if (denied) forgetTask(id, path);
  }, [denied, id, path]);
  return { task, log };
}
