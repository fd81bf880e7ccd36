// Ways to wait that end as soon as a signal aborts, and then leave no timer or listener behind.

/** Rejects with the signal's reason if that comes first. The work itself may go on. */
export function unlessAborted<T>(work: T | PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const forget = onAbort(signal, () => reject(signal.reason));
    Promise.resolve(work).then(resolve, reject).finally(forget);
  });
}

/** A longer delay would make `setTimeout` fire at once. */
export const longestDelay = 2 ** 31 - 1;

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.min(milliseconds, longestDelay));
  });
  try {
    await unlessAborted(elapsed, signal);
  } finally {
    clearTimeout(timer);
  }
}

// Node warns of a leak once a signal has eleven listeners, and one signal may serve many calls.
const followers = new WeakMap<AbortSignal, Set<() => void>>();

function tellFollowers(this: AbortSignal): void {
  for (const follower of followers.get(this) ?? []) follower();
}

/** Calls `follower` once the signal has aborted, unless the function that it returns came first. */
function onAbort(signal: AbortSignal, follower: () => void): () => void {
  if (signal.aborted) {
    follower();
    return () => {};
  }
  const all = followers.get(signal) ?? new Set();
  followers.set(signal, all.add(follower));
  signal.addEventListener("abort", tellFollowers);
  return () => {
    all.delete(follower);
    if (all.size === 0) signal.removeEventListener("abort", tellFollowers);
  };
}

/** Aborts `scope` with the first of `signals`, unless the function that it returns came first. */
export function follow(signals: readonly AbortSignal[], scope: AbortController): () => void {
  const forgets = signals.map((signal) => onAbort(signal, () => scope.abort(signal.reason)));
  return () => {
    for (const forget of forgets) forget();
  };
}

/** Runs `work` under a controller of its own, which aborts with `signals` and once `work` ends. */
export async function within<T>(
  signals: readonly AbortSignal[],
  work: (scope: AbortController) => Promise<T>,
): Promise<T> {
  const scope = new AbortController();
  const forget = follow(signals, scope);
  try {
    return await work(scope);
  } finally {
    forget();
    scope.abort();
  }
}

/** Lets a fixed number of tasks run at a time, in the order in which they asked. */
export class Slots {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(count: number) {
    this.#free = count;
  }

  async take(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#free > 0) {
      this.#free -= 1;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const grant = () => {
        forget();
        resolve();
      };
      const forget = onAbort(signal, () => {
        this.#waiting.delete(grant);
        reject(signal.reason);
      });
      this.#waiting.add(grant);
    });
  }

  give(): void {
    const [grant] = this.#waiting;
    if (grant) {
      this.#waiting.delete(grant);
      grant();
    } else {
      this.#free += 1;
    }
  }
}
