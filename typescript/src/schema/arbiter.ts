// The engine shows an arbiter each value that recovery offers, and cannot wait for an answer. So
// when a validator returns a promise, the arbiter objects for now and becomes `pending`. The caller
// then discards the engine's verdict, awaits `settle`, and has the engine judge the same response
// again. Rulings are remembered, so that no refinement or transform sees a value twice.
import type { Judge, Objection, Ruling } from "./judge.js";

const NOT_YET: readonly Objection[] = [
  { category: "rule_violation", path: "", message: "is still being checked", aboutKey: false },
];

/** For one response, or for one call of a client. */
export class Arbiter<T = unknown> {
  readonly #judge: Judge;
  readonly #mayWait: boolean;
  // Most responses show one value, and a Map would hash all of its text.
  #lastJson: string | undefined;
  #last: Ruling | undefined;
  #earlier: Map<string, Ruling> | undefined;
  #waiting: Promise<void>[] = [];
  /** Doubles with each round, so that a response of many values takes few rounds. */
  #mostWaiting = 1;

  constructor(judge: Judge, mayWait: boolean) {
    this.#judge = judge;
    this.#mayWait = mayWait;
  }

  /** What is wrong with the value that `json` spells. Throws what a refinement throws. */
  review(json: string, hasShortNumbers = false): readonly Objection[] {
    if (json === this.#lastJson && this.#last) return this.#last.objections;
    let ruling = this.#earlier?.get(json);
    if (!ruling) {
      if (this.#waiting.length >= this.#mostWaiting) return NOT_YET;
      const result = this.#judge(json, this.#mayWait, hasShortNumbers);
      if (result instanceof Promise) return this.#waitFor(json, result);
      ruling = result;
    }
    if (this.#lastJson !== undefined && this.#last) this.#remember(this.#lastJson, this.#last);
    this.#lastJson = json;
    this.#last = ruling;
    return ruling.objections;
  }

  /** Whether the engine was given an answer that is not final. */
  get pending(): boolean {
    return this.#waiting.length > 0;
  }

  /** Waits for the validators that have begun. Rejects with what one of them throws. */
  async settle(): Promise<void> {
    const waiting = this.#waiting;
    this.#waiting = [];
    this.#mostWaiting *= 2;
    await Promise.all(waiting);
  }

  /** The schema's output for the value that was shown last, which is the verdict's if it has one. */
  get value(): T {
    return this.#last?.value as T;
  }

  #remember(json: string, ruling: Ruling): void {
    this.#earlier ??= new Map();
    this.#earlier.set(json, ruling);
  }

  #waitFor(json: string, result: Promise<Ruling>): readonly Objection[] {
    this.#remember(json, { objections: NOT_YET });
    const settled = result.then((ruling) => {
      this.#remember(json, ruling);
      if (json === this.#lastJson) this.#last = ruling;
    });
    // The caller may fail or be aborted before it settles.
    settled.catch(() => {});
    this.#waiting.push(settled);
    return NOT_YET;
  }
}
