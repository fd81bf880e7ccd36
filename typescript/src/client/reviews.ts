// A schema's arbiter, for a call. When it has no answer yet, the engine holds the model's answer, so
// an asynchronous refinement costs no request.
import { Arbiter } from "../schema/arbiter.js";
import type { Judge, Objection } from "../schema/judge.js";

/** It makes the engine's callback return NULL. */
const noAnswerYet = Symbol();

export class Reviews<T> {
  readonly #arbiter: Arbiter<T>;
  /** It stays once it has rejected, so that a refinement that threw is not run again. */
  #awaited: Promise<void> | undefined;

  constructor(judge: Judge) {
    this.#arbiter = new Arbiter(judge, true);
  }

  /** Throws if the engine must ask again once `pending` has settled. */
  review(json: string): readonly Objection[] {
    if (this.#awaited) throw noAnswerYet;
    try {
      const objections = this.#arbiter.review(json);
      if (!this.#arbiter.pending) return objections;
      this.#awaited = this.#arbiter.settle().then(() => {
        this.#awaited = undefined;
      });
    } catch (error) {
      this.#awaited = Promise.reject(error);
    }
    // The call may be aborted before anything awaits it.
    this.#awaited.catch(() => {});
    throw noAnswerYet;
  }

  /** Rejects with what a refinement threw. */
  get pending(): Promise<void> | undefined {
    return this.#awaited;
  }

  /** The schema's output for the value that was shown last. */
  get value(): T {
    return this.#arbiter.value;
  }
}
