import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Pending } from "./parts";

/** A component whose script is fetched when it is first shown. */
export function lazy<P extends object>(load: () => Promise<{ default: ComponentType<P> }>) {
  let Loaded: ComponentType<P> | undefined;
  return function Lazy(props: P) {
    const [{ error }, settle] = useState<{ error?: unknown }>({});
    useEffect(() => {
      load().then(
        (module) => {
          Loaded = module.default;
          settle({});
        },
        (error: unknown) => settle({ error }),
      );
    }, []);
    // A browser does not fetch a failed module again, and a new build may have replaced it.
    return Loaded ? (
      <Loaded {...props} />
    ) : (
      <Pending of={{ error, reload: () => location.reload() }} />
    );
  };
}
