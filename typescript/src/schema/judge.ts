import type { Category } from "../check/verdict.js";

/** One fault that a schema library finds in a value. */
export interface Objection {
  category: Category;
  /** A JSON Pointer. It may lead past the value, as it does for a missing field. */
  path: string;
  message: string;
  /** Whether the fault is in the member's key, and not in its value. */
  aboutKey: boolean;
}

/** The schema's output if there are no objections. */
export interface Ruling {
  objections: readonly Objection[];
  value?: unknown;
}

/**
 * A library's schema, with guards against making up a value. It judges the value that `json`
 * spells, and returns a promise only if `mayWait`.
 */
export type Judge = (json: string, mayWait: boolean) => Ruling | Promise<Ruling>;
