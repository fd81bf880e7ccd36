// A call as something to iterate over. The call runs by itself and is never held up by its reader,
// so a reader that is slow cannot time it out, and one that walks away leaves nothing behind.
import { follow } from "./waiting.js";

/**
 * Yields what `work` puts into the queue, and returns what it resolves to. Leaving the loop aborts
 * the work, and waits until it has ended.
 */
export async function* streamOf<Item, End>(
  signals: readonly AbortSignal[],
  keep: "all" | "latest",
  work: (put: (item: Item) => void, signal: AbortSignal) => Promise<End>,
): AsyncGenerator<Item, End> {
  const scope = new AbortController();
  const forget = follow(signals, scope);
  let queue: Item[] = [];
  let isOver = false;
  let wake = () => {};
  const ended = work((item) => {
    if (keep === "latest") queue = [];
    queue.push(item);
    wake();
  }, scope.signal);
  const over = Promise.allSettled([ended]).then(() => {
    forget();
    isOver = true;
    wake();
  });
  try {
    while (queue.length > 0 || !isOver) {
      if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      for (const item of queue.splice(0)) {
        for (const signal of signals) signal.throwIfAborted();
        yield item;
      }
    }
    return await ended;
  } finally {
    scope.abort();
    await over;
  }
}
