import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { get, taskPath } from "../api";
import type { LogLine, State, TaskView } from "../types";
import { type Resource, usePolling, useResource, useVisible } from "../ui/hooks";

const RUNNING: State[] = ["planning", "generating", "reviewing", "archiving"];
const FAST_POLL = 1500;
const SLOW_POLL = 10_000;
const STREAM_TRIES = 3;
/** Events come in bursts, and one reading of the task serves a whole burst. */
const BURST = 80;

export const isRunning = (state: State): boolean => RUNNING.includes(state);
export const isDelivered = (state: State): boolean =>
  ["delivered", "archiving", "archived"].includes(state);

/** A task and its log, kept up to date: by a stream while it runs in view, else by polling. */
export function useLiveTask(id: string): { task: Resource<TaskView>; log: LogLine[] } {
  const path = taskPath(id);
  const task = useResource<TaskView>(path);
  const { data, reload } = task;
  const [log, setLog] = useState<LogLine[]>([]);
  const [streamFailed, setStreamFailed] = useState(false);
  const last = useRef(0);
  const append = useCallback((lines: LogLine[]) => {
    const fresh = lines.filter((line) => line.number > last.current);
    last.current = fresh.at(-1)?.number ?? last.current;
    if (fresh.length) setLog((known) => [...known, ...fresh]);
  }, []);

  const running = data !== undefined && isRunning(data.state);
  const streaming = useVisible() && running && !streamFailed;
  useEffect(() => {
    if (!streaming) return;
    const source = new EventSource(`${path}/events?after=${last.current}`);
    let failures = 0;
    let timer: number | undefined;
    source.onopen = () => {
      failures = 0;
    };
    source.onmessage = (event) => {
      append([JSON.parse(event.data)]);
      clearTimeout(timer);
      timer = setTimeout(reload, BURST);
    };
    // The server ends every stream, and the browser then resumes it with Last-Event-ID.
    source.onerror = () => {
      if (source.readyState === EventSource.CLOSED || ++failures >= STREAM_TRIES)
        setStreamFailed(true);
    };
    return () => {
      source.close();
      clearTimeout(timer);
    };
  }, [streaming, path, append, reload]);

  usePolling(reload, running && !streaming ? FAST_POLL : SLOW_POLL);
  useEffect(() => {
    if (streaming || !data || data.events <= last.current) return;
    // After a failure, the next poll of the task asks again.
    get<LogLine[]>(`${path}/log?after=${last.current}`).then(append, () => {});
  }, [streaming, data, path, append]);
  return { task, log };
}
