import { stringifyExact } from "../schema/numbers.js";

/** JSON.stringify writes a set or a map as `{}`. */
export function withoutCollections(value: unknown): unknown {
  if (value instanceof Set) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

/**
 * JSON.stringify for the values that holdform gives. It writes a bigint or an ExactNumber as a
 * number with all its digits, a set as an array and a map as an object.
 */
export function stringify(value: unknown, space?: number | string): string {
  const writable = (_key: string, member: unknown) => {
    if (typeof member === "number" && !Number.isFinite(member)) {
      throw new TypeError(`JSON cannot hold ${member}`);
    }
    return withoutCollections(member);
  };
  return stringifyExact(value, writable, space);
}
