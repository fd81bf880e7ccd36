import type { Fault } from "./faults.js";
import type { Written } from "./guards/guard.js";
import type { JsonNode } from "./outline.js";

/** The schema's output if there are no faults. */
export interface Validation {
  faults: readonly Fault[];
  value?: unknown;
}

/** A schema of Zod, Valibot or another library, with guards against making up a value. */
export interface LibrarySchema {
  /** What the model must write. */
  jsonSchema: JsonNode;
  /** Whether `jsonSchema` marks every place where the library takes more than it states. */
  marksLeniency: boolean;
  /** May change `value`. Without `mayWait`, a promise means that the schema cannot do without. */
  validate(value: unknown, written: Written, mayWait: boolean): Validation | Promise<Validation>;
}

export const NO_FAULTS: readonly Fault[] = [];

export function needsAsync(): TypeError {
  return new TypeError("the schema has an async refinement or transform, so use checkAsync");
}

/** Goes on at once if it can, so that one function serves synchronous and async schemas. */
export function andThen<A, B>(
  result: A | Promise<A>,
  next: (settled: A) => B | Promise<B>,
): B | Promise<B> {
  return result instanceof Promise ? result.then(next) : next(result);
}
