// Sets, maps, records and tuples.
import type { Fault } from "../faults.js";
import { isObject } from "../outline.js";
import { readNumber } from "./conversions.js";
import { FAILED, type Guard, Refusal } from "./guard.js";

/** An item on its way into a set, with the index that its faults must name. */
export class Item {
  readonly index: number;
  readonly value: unknown;

  constructor(index: number, value: unknown) {
    this.index = index;
    this.value = value;
  }
}

/** Makes a set of Items, which `outOfItem` must open. An item may be repeated. */
export const asSet: Guard = {
  read(input) {
    if (input instanceof Set) return input;
    if (!Array.isArray(input)) return new Refusal("type_mismatch", "must be an array");
    const seen = new Set<unknown>();
    const items = new Set<Item>();
    for (const [index, value] of input.entries()) {
      if (!seen.has(value)) items.add(new Item(index, value));
      seen.add(value);
    }
    return items;
  },
};

export const outOfItem: Guard = { read: (input) => (input instanceof Item ? input.value : input) };

export const NOT_AN_OBJECT = new Refusal("type_mismatch", "must be an object");

/** For a record or map whose keys are converted: "1" and "01" must not become one. */
export const distinctKeys: Guard = {
  review(input, output): Fault[] | undefined {
    if (!isObject(input) || !isObject(output)) return undefined;
    const kept = output instanceof Map ? output.size : Object.keys(output).length;
    if (kept >= Object.keys(input).length) return undefined;
    const message = "has two keys that are read as one; write each key once";
    return [{ category: "other_constraint", path: [], message }];
  },
};

/** For a record whose keys the library turns into numbers itself. */
export const exactKeys: Guard = {
  review(input, output) {
    if (!isObject(input) || output === FAILED) return undefined;
    return Object.keys(input).flatMap((key) => {
      const read = Object.hasOwn(output as object, key) ? key : readNumber(key);
      const isRounded = read instanceof Refusal && read.category === "range_bound";
      return isRounded ? [{ ...read.fault, path: [key], aboutKey: true }] : [];
    });
  },
};

/** The keys stay strings, so a map with other keys must guard them with a coercion. */
export const asMap: Guard = {
  ...distinctKeys,
  read(input) {
    if (input instanceof Map) return input;
    return isObject(input) ? new Map(Object.entries(input)) : NOT_AN_OBJECT;
  },
};

/** For a library that would read an array as an object. */
export const noArray: Guard = { read: (input) => (Array.isArray(input) ? NOT_AN_OBJECT : input) };

/** For a tuple that would drop further items. */
export function atMost(count: number): Guard {
  const message = `must have at most ${count} ${count === 1 ? "item" : "items"}`;
  return {
    review: (input) =>
      Array.isArray(input) && input.length > count
        ? [{ category: "item_count", path: [], message }]
        : undefined,
  };
}

/** Adds a member as JSON.parse does, for which `__proto__` is an ordinary key. */
export function setMember(object: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(object, key, {
    value,
    enumerable: true,
    writable: true,
    configurable: true,
  });
}
