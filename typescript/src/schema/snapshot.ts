// A JSON Schema object may be changed between two calls. Comparing it with a flat record of its
// keys and values takes a fraction of the time of writing it as JSON.
import { SchemaError } from "./errors.js";
import { pointer } from "./faults.js";
import { ExactNumber } from "./numbers.js";
import type { Members } from "./outline.js";

const ARRAY = Symbol("array");
const OBJECT = Symbol("object");
const END = Symbol("end");
const DEEPEST = 1000;

export type Snapshot = readonly unknown[];

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Throws if `schema` holds anything that JSON would leave out or change. */
export function snapshotOf(schema: object): Snapshot {
  const tokens: unknown[] = [];
  const path: string[] = [];
  const refuse = (what: string) =>
    new SchemaError(`the JSON Schema holds ${what} at "${pointer(path)}"`, pointer(path));
  const add = (value: unknown) => {
    if (typeof value === "function" || typeof value === "symbol") throw refuse(`a ${typeof value}`);
    if (typeof value === "number" && !Number.isFinite(value)) throw refuse(String(value));
    if (typeof value !== "object" || value === null || value instanceof ExactNumber) {
      tokens.push(value);
      return;
    }
    if (path.length > DEEPEST) throw new SchemaError("the JSON Schema holds itself; use $ref");
    if (!Array.isArray(value) && !isPlain(value)) {
      throw refuse("~standard" in value ? "a library's schema" : `a ${value.constructor?.name}`);
    }
    tokens.push(Array.isArray(value) ? ARRAY : OBJECT);
    for (const [key, member] of Object.entries(value)) {
      if (!Array.isArray(value)) tokens.push(key);
      path.push(key);
      add(member);
      path.pop();
    }
    tokens.push(END);
  };
  add(schema);
  return tokens;
}

/** The index after `value`, which starts at `at`; -1 if it differs. */
function match(value: unknown, tokens: Snapshot, at: number): number {
  if (value === tokens[at]) return at + 1;
  if (typeof value !== "object" || value === null) return -1;
  let next = at + 1;
  if (Array.isArray(value)) {
    if (tokens[at] !== ARRAY) return -1;
    for (let index = 0; index < value.length && next > 0; index++) {
      next = match(value[index], tokens, next);
    }
  } else {
    if (tokens[at] !== OBJECT) return -1;
    for (const key in value) {
      if (tokens[next] !== key) return -1;
      next = match((value as Members)[key], tokens, next + 1);
    }
  }
  return tokens[next] === END ? next + 1 : -1;
}

export function isUnchanged(schema: object, snapshot: Snapshot): boolean {
  return match(schema, snapshot, 0) === snapshot.length;
}
