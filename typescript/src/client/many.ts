// The bookkeeping of `extractMany`.
import { drive } from "./driver.js";
import { providerError } from "./ending.js";
import { EngineBatch } from "./engine-call.js";
import { InputError } from "./errors.js";
import type { Input, Job } from "./job.js";
import { isPart, type Prompt } from "./prompt.js";
import type { BatchResult } from "./results.js";
import { Slots, unlessAborted, within } from "./waiting.js";

/** A prompt, or a prompt with its own source. */
export type BatchItem = Prompt | { prompt?: Prompt | undefined; source?: string | undefined };
export type BatchItems = Iterable<BatchItem> | AsyncIterable<BatchItem>;
export type OnResult<T> = (result: BatchResult<T>, index: number) => unknown;

function iteratorOf(items: BatchItems): Iterator<BatchItem> | AsyncIterator<BatchItem> {
  if (!isPart(items) && typeof items === "object" && items !== null) {
    if (items instanceof Map) throw new TypeError("extractMany takes no Map; pass its values()");
    if (Symbol.asyncIterator in items) return items[Symbol.asyncIterator]();
    if (Symbol.iterator in items) return items[Symbol.iterator]();
  }
  throw new TypeError("extractMany takes many prompts; pass an array, or use extract");
}

const isRecord = (item: unknown): item is object =>
  typeof item === "object" && item !== null && !Array.isArray(item) && !isPart(item);

function inputOf(item: BatchItem, source: string | undefined): Input {
  if (!isRecord(item) || Array.isArray(item) || isPart(item)) {
    // A missing prompt is an error even where a source could stand alone.
    return { prompt: (item ?? [item]) as Prompt, source };
  }
  if ("role" in item || !("prompt" in item || "source" in item)) {
    throw new TypeError(
      "extractMany takes prompts, or objects with a prompt and a source. Give the messages of each " +
        "conversation an array of their own, and of a record pass the text",
    );
  }
  // A missing document must not turn into a question that nothing is checked against.
  if ("source" in item && item.source === undefined) throw new TypeError("the source is missing");
  return { prompt: item.prompt, source: "source" in item ? item.source : source };
}

export function extractEach<T>(
  job: Job,
  items: BatchItems,
  onResult: OnResult<T> | undefined,
): Promise<BatchResult<T>[]> {
  return within(job.signals, async (scope) => {
    const { signal } = scope;
    const iterator = iteratorOf(items);
    const results: BatchResult<T>[] = [];
    const running = new Set<Promise<void>>();
    const places = new Slots(job.concurrency);
    const batch = new EngineBatch(job.concurrency);

    async function settle(item: BatchItem, index: number): Promise<void> {
      let result: BatchResult<T>;
      try {
        if (batch.halt) throw providerError(batch.halt);
        const input = { ...inputOf(item, job.options.source), index };
        result = { ok: true, ...(await drive<T>(job, input, [signal], { batch })) };
      } catch (error) {
        if (signal.aborted && error === signal.reason) return;
        result = {
          ok: false,
          error: error instanceof Error ? error : new Error(String(error), { cause: error }),
        };
      }
      results[index] = result;
      await unlessAborted(onResult?.(result, index), signal);
    }

    let inputFault: { cause: unknown } | undefined;
    try {
      for (let index = 0; ; index++) {
        await places.take(signal);
        const next = await unlessAborted(iterator.next(), signal);
        if (next.done) break;
        const call = settle(next.value, index)
          .catch((error) => scope.abort(error))
          .finally(() => {
            running.delete(call);
            places.give();
          });
        running.add(call);
      }
    } catch (cause) {
      inputFault = { cause };
    }
    await Promise.all(running);
    batch.free();
    if (signal.aborted) {
      // As a loop would close it. One that is still working on its next prompt cannot be awaited.
      Promise.resolve(iterator.return?.()).catch(() => {});
      throw signal.reason;
    }
    if (inputFault) throw new InputError(results, inputFault.cause);
    return results;
  });
}
