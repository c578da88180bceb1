/**
 * Runs `work` one at a time, at most once in `gap` ms. A call that comes meanwhile is served by
 * the next run, and its promise settles when that run has.
 */
export function throttle(work: () => Promise<unknown> | unknown, gap: number): () => Promise<void> {
  let free: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= free.then(async () => {
      const rest = new Promise((resolve) => setTimeout(resolve, gap));
      free = Promise.allSettled([next, rest]);
      next = undefined;
      await work();
    });
    return next;
  };
}
