import type { Infer, InferInput, SchemaLike } from "../schema/types.js";
import { drive, firstRequest, requirePlan, type Watchers } from "./driver.js";
import { caveatsOf } from "./ending.js";
import { Session } from "./engine-call.js";
import { Job } from "./job.js";
import { listOf } from "./lists.js";
import { type BatchItems, extractEach, type OnResult } from "./many.js";
import type { CallOptions, ClientOptions } from "./options.js";
import { processEnvironment } from "./platform.js";
import type { Prompt } from "./prompt.js";
import type { BatchResult, DryRun, Extraction, StreamUpdate, Unfinished } from "./results.js";
import { engineOptions, warn, withOptions } from "./settings.js";
import { streamOf } from "./streams.js";

export interface BatchOptions<T> extends CallOptions {
  /** Is called as each prompt ends, and is awaited. What it throws ends the batch. */
  onResult?: OnResult<T> | undefined;
}

/** What `streamItems` yields for a schema, which describes either the list or one item. */
export type ItemOf<S> = [InferInput<S>] extends [readonly unknown[]]
  ? Infer<S> extends readonly (infer Item)[]
    ? Item
    : never
  : Infer<S>;

/** Asks a model until a schema accepts the answer. It needs no closing. */
export class Client {
  readonly model: string;
  // These hold the key, which a private field keeps out of logs.
  readonly #options: CallOptions;
  readonly #env: object | undefined;
  readonly #session: Session;

  /** `model` is "PROVIDER/NAME". */
  constructor(model: string, { env, ...options }: ClientOptions = {}) {
    if (typeof model !== "string") throw new TypeError('the model is named "PROVIDER/NAME"');
    if ("source" in options) {
      throw new TypeError("a source goes to a call such as extract, and not to the client");
    }
    this.model = model;
    this.#env = env;
    const providers = this.#environment().HOLDFORM_PROVIDERS;
    this.#options = withOptions({ providers }, options);
    this.#session = new Session(engineOptions(model, this.#options));
  }

  /** Gives the value, or throws Refused, Truncated, Invalid, NotFound or ProviderError. */
  async extract<S extends SchemaLike>(
    schema: S,
    prompt: Prompt | undefined,
    options: CallOptions = {},
  ): Promise<Infer<S>> {
    const job = this.#job(schema, options);
    return bareValue(job, await run(job, prompt, job.signals));
  }

  /** As `extract`, with the evidence, attempts and usage beside the value. */
  async extractDetailed<S extends SchemaLike>(
    schema: S,
    prompt: Prompt | undefined,
    options: CallOptions = {},
  ): Promise<Extraction<Infer<S>>> {
    const job = this.#job(schema, options);
    return run(job, prompt, job.signals);
  }

  /** A result for each prompt, in order. One that fails does not disturb the others. */
  async extractMany<S extends SchemaLike>(
    schema: S,
    prompts: BatchItems,
    { onResult, ...options }: BatchOptions<Infer<S>> = {},
  ): Promise<BatchResult<Infer<S>>[]> {
    const job = this.#job(schema, options);
    requirePlan(job);
    return job.withJournal(() => extractEach(job, prompts, onResult));
  }

  /** Yields the answer as it grows, and at last, with `done`, what `extractDetailed` gives. */
  async *stream<S extends SchemaLike>(
    schema: S,
    prompt: Prompt | undefined,
    options: CallOptions = {},
  ): AsyncGenerator<StreamUpdate<InferInput<S>, Infer<S>>, void> {
    type Update = StreamUpdate<InferInput<S>, Infer<S>>;
    const job = this.#job(schema, streamed(options));
    const extraction = yield* streamOf(
      job.signals,
      "latest",
      (put: (update: Update) => void, signal) =>
        run<Infer<S>>(job, prompt, [signal], {
          onPartial: (partial, attempt) =>
            put({ done: false, partial: partial as Unfinished<InferInput<S>>, attempt }),
        }),
    );
    yield { done: true, ...extraction };
  }

  /**
   * Asks for a list, and yields each item, validated, as the model closes it. If the loop ends
   * without an error, the items are those of the final list. It throws as `extract` does, or
   * Retracted if a retry changed an item that was yielded.
   */
  async *streamItems<S extends SchemaLike>(
    schema: S,
    prompt: Prompt | undefined,
    options: CallOptions = {},
  ): AsyncGenerator<ItemOf<S>, void> {
    const job = this.#job(schema, streamed(options));
    const { list, judgeOfOne, mustWait } = listOf(schema, job.schema);
    job.schema = list;
    let yielded = 0;
    const extraction = yield* streamOf(
      job.signals,
      "all",
      (put: (item: ItemOf<S>) => void, signal) => {
        const onItem = (item: unknown) => {
          yielded += 1;
          put(item as ItemOf<S>);
        };
        const items = { judge: judgeOfOne, onItem: mustWait ? undefined : onItem };
        return run<Iterable<ItemOf<S>>>(job, prompt, [signal], { items });
      },
    );
    yield* [...bareValue(job, extraction)].slice(yielded);
  }

  /** The first request, with keys masked. It needs no key, and sends and writes nothing. */
  async dryRun(
    schema: SchemaLike,
    prompt: Prompt | undefined,
    options: CallOptions = {},
  ): Promise<DryRun> {
    const job = this.#job(schema, options);
    return firstRequest(job, { prompt, source: options.source });
  }

  #job(schema: SchemaLike, options: CallOptions): Job {
    return new Job(this.model, this.#session, this.#environment(), schema, this.#options, options);
  }

  /** The `env` of a Cloudflare Worker also holds bindings, which are not text. */
  #environment(): Record<string, string> {
    const variables = Object.entries(this.#env ?? processEnvironment());
    return Object.fromEntries(variables.filter(([, value]) => typeof value === "string"));
  }
}

function run<T>(
  job: Job,
  prompt: Prompt | undefined,
  signals: readonly AbortSignal[],
  watchers?: Watchers,
): Promise<Extraction<T>> {
  return job.withJournal(() =>
    drive(job, { prompt, source: job.options.source }, signals, watchers),
  );
}

function bareValue<T>(job: Job, extraction: Extraction<T>): T {
  for (const caveat of caveatsOf(extraction)) warn(job.options, caveat);
  return extraction.value;
}

function streamed(options: CallOptions): CallOptions {
  if (options.stream === false) throw new TypeError("a stream cannot go with stream: false");
  return { ...options, stream: true };
}
