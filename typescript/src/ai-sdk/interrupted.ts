// When a retry's request fails, the SDK calls again with equal parameters, and with nothing else
// that would tie the two calls together. The step then goes on where it was, so that it neither pays
// for its answers twice nor gets more attempts. The SDK may also give up, and not say so.
import type { Model, Params } from "./sdk.js";

/** The SDK obeys a `Retry-After` of up to a minute. */
const MOST_MILLISECONDS = 65_000;
const MOST_STEPS = 256;

export class Interrupted<Progress> {
  readonly #steps = new Set<{ model: Model; params: Params; progress: Progress; until: number }>();

  keep(model: Model, params: Params, progress: Progress): void {
    if (this.#steps.size >= MOST_STEPS) return;
    this.#steps.add({ model, params, progress, until: Date.now() + MOST_MILLISECONDS });
  }

  take(model: Model, params: Params): Progress | undefined {
    const asked = (all: Params) => ({ ...all, abortSignal: undefined });
    for (const step of this.#steps) {
      const isOver = step.until < Date.now() || step.params.abortSignal?.aborted;
      const matches = !isOver && step.model === model && isEqual(asked(step.params), asked(params));
      if (isOver || matches) this.#steps.delete(step);
      if (matches) return step.progress;
    }
    return undefined;
  }
}

/** An object of a class, such as a file's bytes, equals only itself. */
function isEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left instanceof URL && right instanceof URL) return left.href === right.href;
  if (!isPlain(left) || !isPlain(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => isEqual(left[key], right[key]))
  );
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));
}
