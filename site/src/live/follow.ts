const TRIES = 3;
const POLL = 1500;
const POLLS_BEFORE_STREAMING_AGAIN = 10;

export interface Source {
  url: () => string;
  /** By the event's name. `open` gets no data. */
  on: Record<string, (data: never) => void>;
}

/** The relay's stream, whose notices only say that there is something of these kinds to fetch. */
export function relayed(url: string | null, kinds: string[], fetchIt: () => void): Source[] {
  const message = ({ kind }: { kind: string }) => kinds.includes(kind) && fetchIt();
  return url ? [{ url: () => url, on: { open: fetchIt, message } }] : [];
}

/** Listens to the first source that works, and polls while none does. Returns what stops it. */
export function follow(sources: Source[], poll: () => void): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  const stop = () => {
    stream?.close();
    clearInterval(timer);
  };
  const listen = (at: number) => {
    stop();
    const source = sources[at];
    if (!source) {
      let polls = 0;
      poll();
      timer = setInterval(
        () => (++polls > POLLS_BEFORE_STREAMING_AGAIN ? listen(0) : poll()),
        POLL,
      );
      return;
    }
    const opened = new EventSource(source.url());
    stream = opened;
    let failures = 0;
    for (const [name, handle] of Object.entries(source.on)) {
      opened.addEventListener(name, ({ data }) => handle((data && JSON.parse(data)) as never));
    }
    opened.onopen = () => {
      failures = 0;
    };
    // The server ends every stream, and the browser then resumes it with Last-Event-ID.
    opened.onerror = () => {
      if (opened.readyState === EventSource.CLOSED || ++failures >= TRIES) listen(at + 1);
    };
  };
  // A stream may hang when the network changes under it.
  const network = new AbortController();
  for (const change of ["online", "offline"]) {
    addEventListener(change, () => listen(0), { signal: network.signal });
  }
  listen(0);
  return () => {
    network.abort();
    stop();
  };
}
