// One prompt's way through the engine. The engine says what to do next, and this does it.
//
// A prompt takes one exchange with a model, and one more for each second opinion and each part of its
// source. A turn is the time for which one exchange has a slot. However a call ends, every turn has
// ended first, and every answer that arrived has gone to the journal.

import type { Judge } from "../schema/judge.js";
import { parseExact } from "../schema/numbers.js";
import { attemptFrom, counted, extractionFrom } from "./ending.js";
import { type EngineBatch, EngineCall } from "./engine-call.js";
import { Retracted } from "./errors.js";
import type { Input, Job } from "./job.js";
import { digest, type KeyFunction, renew } from "./keys.js";
import { messagesJson, requireText } from "./prompt.js";
import type { CallEvent, Step } from "./protocol.js";
import type { Attempt, DryRun, Extraction } from "./results.js";
import { Reviews } from "./reviews.js";
import { networkOf, warn } from "./settings.js";
import { type HttpRequest, transfer } from "./transfer.js";
import { sleep, unlessAborted, within } from "./waiting.js";

/** Who looks on at a call. */
export interface Watchers {
  onPartial?(partial: unknown, attempt: number): void;
  /** `judge` takes a list of one item. Without `onItem`, every item waits for the end. */
  items?: { judge: Judge | undefined; onItem: ((item: unknown) => void) | undefined };
  batch?: EngineBatch;
}

async function open(job: Job, input: Input, extras: { items?: boolean; dry_run?: boolean }) {
  const { prompt, source, index } = input;
  if (source !== undefined) requireText(source);
  const given = prompt === undefined && source !== undefined ? [] : prompt;
  const messages = await messagesJson(given, job.options.system);
  return new EngineCall(job, messages, source, { ...extras, id: index?.toString() });
}

/** Throws an ExtractionError, the signal's reason, or what the user's own code threw. */
export async function drive<T>(
  job: Job,
  input: Input,
  signals: readonly AbortSignal[],
  watchers: Watchers = {},
): Promise<Extraction<T>> {
  for (const signal of signals) signal.throwIfAborted();
  const call = await open(job, input, { items: watchers.items !== undefined });
  try {
    return await within(signals, (scope) => new Driver<T>(job, input, call, scope, watchers).run());
  } finally {
    call.free();
  }
}

export async function firstRequest(job: Job, input: Input): Promise<DryRun> {
  const call = await open(job, input, { dry_run: true });
  try {
    const { request, notices } = call.advance({ event: "dry_run" });
    for (const notice of notices) warn(job.options, notice);
    return request as DryRun;
  } finally {
    call.free();
  }
}

/** Throws for what no prompt could get past, such as a missing key. */
export function requirePlan(job: Job): void {
  const source = job.options.chunk === undefined ? undefined : "any";
  new EngineCall(job, '[{"role":"user","content":"any"}]', source, {}).free();
}

class Driver<T> {
  readonly #job: Job;
  readonly #input: Input;
  readonly #call: EngineCall;
  readonly #scope: AbortController;
  readonly #signal: AbortSignal;
  readonly #watchers: Watchers;
  readonly #reviews: Reviews<T> | undefined;
  readonly #itemReviews: Reviews<unknown[]> | undefined;
  readonly #attempts: Attempt[] = [];
  /** Calls of the user's hooks that are due, in order. */
  readonly #untold: (() => unknown)[] = [];

  constructor(
    job: Job,
    input: Input,
    call: EngineCall,
    scope: AbortController,
    watchers: Watchers,
  ) {
    this.#job = job;
    this.#input = input;
    this.#call = call;
    this.#scope = scope;
    this.#signal = scope.signal;
    this.#watchers = watchers;
    this.#reviews = job.schema.judge && new Reviews(job.schema.judge);
    this.#itemReviews = watchers.items?.judge && new Reviews(watchers.items.judge);
  }

  async run(): Promise<Extraction<T>> {
    const { slots } = this.#job;
    const turns = new Set<Promise<void>>();
    try {
      for (;;) {
        await slots.take(this.#signal);
        let step: Step | undefined;
        try {
          step = this.#advance({ event: "next" });
        } finally {
          if (step?.exchange === undefined) slots.give();
        }
        if (step.exchange !== undefined) {
          const turn = this.#takeTurn(step.exchange, step)
            .catch((error) => this.#scope.abort(error))
            .finally(() => {
              turns.delete(turn);
              slots.give();
            });
          turns.add(turn);
        } else if (step.action === "result") {
          await Promise.all(turns);
          this.#signal.throwIfAborted();
          await this.#tell();
          return this.#end(step);
        } else {
          await (turns.size > 0 ? Promise.race(turns) : this.#reviewed(this.#reviews));
        }
      }
    } catch (error) {
      this.#scope.abort(error);
      await Promise.all(turns);
      // An answer that waits for its opinions goes to the journal now.
      this.#advance({ event: "stop" });
      throw error;
    }
  }

  #end({ result, retracted }: Step & { action: "result" }): Extraction<T> {
    this.#watchers.batch?.count(this.#call);
    const ended = extractionFrom(result, this.#attempts, this.#input.source, this.#reviews);
    if (retracted === undefined) return ended;
    throw new Retracted(
      `the final answer differs from the items that were yielded, from index ${retracted} on; ` +
        `take its ${counted((ended.value as unknown[]).length, "item")} from this error's value`,
      ended,
      retracted,
      ended.value as unknown[],
    );
  }

  /** What goes wrong in one turn ends the others too. */
  async #takeTurn(exchange: number, first: Step): Promise<void> {
    try {
      for (let step = first; ; step = await this.#perform(exchange, step)) {
        await this.#tell();
        if (step.action === "none") return;
      }
    } catch (error) {
      this.#scope.abort(error);
      this.#advance({ event: "cancel", exchange });
    }
  }

  async #perform(exchange: number, step: Step): Promise<Step> {
    const signal = this.#signal;
    signal.throwIfAborted();
    switch (step.action) {
      case "send":
        return this.#send(exchange, step);
      case "hash":
        return this.#advance(
          { event: "digest", exchange },
          await digest(step.text, step.key, signal),
        );
      case "renew": {
        const source = this.#job.options.apiKey as KeyFunction;
        const renewal = await renew(source, step.milliseconds, signal);
        return this.#advance({ event: "key", exchange, ...renewal });
      }
      case "wait":
        await this.#reviewed(this.#reviews);
        if (step.milliseconds > 0) await sleep(step.milliseconds, signal);
        return this.#advance({ event: "timer", exchange });
      default:
        throw new Error(`the engine gave the action ${step.action} out of turn`);
    }
  }

  async #send(exchange: number, request: HttpRequest): Promise<Step> {
    const network = networkOf(this.#job.options);
    const fault = await transfer(request, network, this.#signal, async (arrival) => {
      const step = ArrayBuffer.isView(arrival)
        ? this.#advance({ event: "body", exchange }, arrival)
        : this.#advance({ event: "head", exchange, ...arrival });
      if (step.action !== "listen") return false;
      await this.#show(exchange);
      return true;
    });
    return this.#advance(
      fault ? { event: "fault", exchange, ...fault } : { event: "end", exchange },
    );
  }

  /** Hands on what a stream has gained. */
  async #show(exchange: number): Promise<void> {
    const { onPartial, items } = this.#watchers;
    if (onPartial) {
      const { partial, attempt = 0 } = this.#advance({ event: "partial", exchange });
      if (partial !== undefined) onPartial(parseExact(partial), attempt);
    }
    const reviews = this.#itemReviews;
    while (items?.onItem) {
      const { item } = this.#advance({ event: "item" }, undefined, reviews);
      if (item !== undefined) items.onItem((reviews?.value ?? (parseExact(item) as unknown[]))[0]);
      else if (reviews?.pending) await this.#reviewed(reviews);
      else return;
    }
  }

  async #reviewed(reviews: Reviews<unknown> | undefined): Promise<void> {
    await unlessAborted(reviews?.pending, this.#signal);
  }

  /** An answer goes to the journal at once, and to the hooks with the next `tell`. */
  #advance(
    event: CallEvent,
    bytes?: Uint8Array,
    reviews: Reviews<unknown> | undefined = this.#reviews,
  ): Step {
    const { options } = this.#job;
    const step = this.#call.advance(event, bytes, reviews);
    for (const { line, attempt: written } of step.answers) {
      const fault = this.#job.record(line);
      this.#untold.push(() => fault.then((words) => words && warn(options, words)));
      if (!written) continue;
      const attempt = attemptFrom(written, this.#input.index);
      this.#attempts.push(attempt);
      this.#untold.push(() => options.onAttempt?.(attempt));
    }
    for (const notice of step.notices) this.#untold.push(() => warn(options, notice));
    return step;
  }

  async #tell(): Promise<void> {
    for (let hook = this.#untold.shift(); hook; hook = this.#untold.shift()) {
      await unlessAborted(hook(), this.#signal);
    }
  }
}
