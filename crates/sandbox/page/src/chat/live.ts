import { useEffect, useState } from "preact/hooks";
import { look, type View } from "../api";

const RETRY_MS = 2000;

/** The person's view, kept current by long polling. */
export function useLiveView(name: string): { view?: View; offline: boolean } {
  const [view, setView] = useState<View>();
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const follow = async (): Promise<void> => {
      let seen = "";
      while (!stop.signal.aborted) {
        try {
          const next = await look(name, seen, stop.signal);
          if (next.version !== seen) setView(next);
          seen = next.version;
          setOffline(false);
        } catch {
          if (stop.signal.aborted) return;
          seen = "";
          setOffline(true);
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    };
    void follow();
    return () => stop.abort();
  }, [name]);
  return { view, offline };
}
