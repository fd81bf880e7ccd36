// Number(null) is 0, Boolean("false") is true and String({}) is "[object Object]". These guards
// take the place of such conversions, and keep those that lose nothing.
import { TOO_MANY_DIGITS } from "../faults.js";
import { bigintOf, isWhole, numberOf } from "../numbers.js";
import { asDate, guessIn, NO_SUCH_DAY, namesNoDay } from "./dates.js";
import { FAILED, type Guard, Refusal } from "./guard.js";

const NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const NOT_A_NUMBER = new Refusal("type_mismatch", "must be a number");
export const NOT_WHOLE = new Refusal("type_mismatch", "must be an integer");
const NOT_A_BOOLEAN = new Refusal("type_mismatch", "must be true or false");
const NOT_A_STRING = new Refusal("type_mismatch", "must be a string");
const NOT_A_DATE = new Refusal("string_format", 'must be a date such as "2024-03-15"');
const INEXACT = new Refusal("range_bound", TOO_MANY_DIGITS);
const HOLDS_INEXACT = new Refusal("range_bound", `holds a number that ${TOO_MANY_DIGITS}`);
const HOLDS_NO_NUMBER = new Refusal(
  "rule_violation",
  "holds something that cannot be read as a number",
);
const HOLDS_NO_DATE = new Refusal(
  "rule_violation",
  "holds something that cannot be read as a date",
);
export const OUT_OF_RANGE = new Refusal("range_bound", "is too large or too small for a number");

function numeralIn(input: unknown): string | undefined {
  const text = typeof input === "string" ? input.trim() : "";
  return NUMERAL.test(text) ? text : undefined;
}

export function readNumber(input: unknown): number | Refusal {
  const numeral = numeralIn(typeof input === "bigint" ? String(input) : input);
  const value = numeral === undefined ? input : numberOf(numeral);
  if (typeof value === "number") return value;
  if (typeof value === "bigint") return INEXACT;
  return numeral === undefined ? NOT_A_NUMBER : OUT_OF_RANGE;
}

function readBoolean(input: unknown): boolean | Refusal {
  if (typeof input === "boolean") return input;
  const word = typeof input === "string" ? input.trim().toLowerCase() : "";
  if (word === "true" || word === "yes" || word === "on") return true;
  return word === "false" || word === "no" || word === "off" ? false : NOT_A_BOOLEAN;
}

/** JSON has no other way to write a bigint than as a number. */
export const asBigint: Guard = {
  read: (input) => (Number.isInteger(input) ? bigintOf(String(input)) : input),
};

/** For each type, the guard that stands before a library's own conversion to it. */
export const COERCIONS = {
  number: { read: readNumber },
  integer: {
    read(input) {
      const number = readNumber(input);
      if (number instanceof Refusal || Number.isSafeInteger(number)) return number;
      return Number.isInteger(number) ? INEXACT : NOT_WHOLE;
    },
  },
  boolean: { read: readBoolean },
  date: asDate,
  /** For a function of the user's that calls `new Date`, which also reads "March 15, 2024". */
  anyDate: { ...reviewWith(mistakeIn), read: (input) => guessIn(input) ?? input },
  bigint: {
    read(input) {
      if (typeof input === "bigint") return input;
      const numeral = numeralIn(typeof input === "number" ? String(input) : input);
      if (numeral === undefined || !isWhole(numeral)) return NOT_WHOLE;
      return typeof numberOf(numeral) === "object" ? OUT_OF_RANGE : bigintOf(numeral);
    },
  },
  string: {
    read(input, written) {
      // Version 1.10 is not version 1.1.
      if (typeof input === "number" && written) return written.spelling(input) ?? NOT_A_STRING;
      return isAbsentOrContainer(input) ? NOT_A_STRING : input;
    },
  },
} satisfies Record<string, Guard>;

export type Coerced = keyof typeof COERCIONS;

/** Whether a schema that states the type `from`, and converts it, has said what the value means. */
export function isAskedFor(from: string, to: Coerced): boolean {
  if (from === "date") return to === "number";
  return from === "boolean" || (from === "number" && ["date", "boolean", "integer"].includes(to));
}

function isAbsentOrContainer(value: unknown): boolean {
  if (value === undefined || value === null || Array.isArray(value)) return true;
  return typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype;
}

/** Adds to `leaves` all that is in `value` and is not a plain object or array, but for what `old` has too. */
function gatherLeaves(value: unknown, old: unknown, leaves: unknown[], seen: Set<unknown>): void {
  if (value === old || value === undefined || value === null) return;
  if (!isAbsentOrContainer(value)) leaves.push(value);
  else if (!seen.has(value)) {
    seen.add(value);
    for (const [key, member] of Object.entries(value)) {
      gatherLeaves(member, (old as Record<string, unknown> | undefined)?.[key], leaves, seen);
    }
  }
}

function leavesOf(value: unknown, old?: unknown): unknown[] {
  const leaves: unknown[] = [];
  gatherLeaves(value, old, leaves, new Set());
  return leaves;
}

/** What the long integers in `value` would be rounded to, also those inside its strings. */
function roundingsOf(value: unknown): Set<unknown> {
  const roundings = new Set<unknown>();
  for (const leaf of leavesOf(value)) {
    if (typeof leaf !== "string" && typeof leaf !== "bigint") continue;
    for (const digits of String(leaf).match(/\d{16,}/g) ?? []) {
      if (typeof numberOf(digits) === "bigint") roundings.add(Number(digits));
    }
  }
  return roundings;
}

/** A function may convert several members at once, or parse the JSON in a string. */
function mistakeInside(input: unknown, output: object): Refusal | undefined {
  let roundings: Set<unknown> | undefined;
  for (const leaf of leavesOf(output, input)) {
    if (Number.isNaN(leaf)) return HOLDS_NO_NUMBER;
    if (leaf instanceof Date && Number.isNaN(leaf.getTime())) return HOLDS_NO_DATE;
    if (typeof leaf !== "number" || Math.abs(leaf) <= Number.MAX_SAFE_INTEGER) continue;
    roundings ??= roundingsOf(input);
    if (roundings.has(Math.abs(leaf))) return HOLDS_INEXACT;
  }
  return undefined;
}

/** What no function of the user's can have meant to make of `input`. */
function mistakeIn(input: unknown, output: unknown): Refusal | undefined {
  if (Object.is(input, output)) return undefined;
  if (typeof output === "number") {
    if (Number.isNaN(output)) return NOT_A_NUMBER;
    const isNumeric = typeof input === "bigint" || numeralIn(input) !== undefined;
    const read = isNumeric && Number(input) === output ? readNumber(input) : output;
    return read instanceof Refusal ? read : undefined;
  }
  if (typeof output !== "object" || output === null) return undefined;
  if (!(output instanceof Date)) return mistakeInside(input, output);
  if (Number.isNaN(output.getTime())) return NOT_A_DATE;
  if (typeof input === "object" && input !== null) return undefined;
  if (typeof input === "bigint" || new Date(input as string).getTime() !== output.getTime()) {
    return undefined;
  }
  if (typeof input !== "string") return typeof input === "number" ? undefined : NOT_A_DATE;
  if (namesNoDay(input)) return NO_SUCH_DAY;
  return /\d{4}|\d+\D+\d+\D+\d+/.test(input) ? undefined : NOT_A_DATE;
}

/** Whether `output` is what JavaScript makes of an `input` that says no such thing. */
function coercionIn(input: unknown, output: unknown): Refusal | undefined {
  if (typeof output === "number") {
    const isBlank = input === null || (typeof input === "string" && input.trim() === "");
    const isEmptyList = Array.isArray(input) && input.length === 0;
    if (isBlank || isEmptyList) return output === 0 ? NOT_A_NUMBER : undefined;
    return typeof input === "boolean" && Number(input) === output ? NOT_A_NUMBER : undefined;
  }
  if (output === true) {
    return input === "0" || readBoolean(input) === false ? NOT_A_BOOLEAN : undefined;
  }
  const isNoText = output === "null" || output === "undefined" || output === "[object Object]";
  return isNoText && isAbsentOrContainer(input) ? NOT_A_STRING : undefined;
}

function reviewWith(find: (input: unknown, output: unknown) => Refusal | undefined): Guard {
  return {
    review(input, output) {
      const refusal = output === FAILED ? undefined : find(input, output);
      return refusal && [refusal.fault];
    },
  };
}

/** Around a node whose conversion cannot be given another input, as that of a codec. */
export function aroundConversion({ read }: Guard): Guard {
  return reviewWith((input, output) => {
    const meant = read?.(input, undefined);
    if (meant instanceof Refusal) return meant;
    return typeof meant === "boolean" && meant !== output
      ? NOT_A_BOOLEAN
      : mistakeIn(input, output);
  });
}

/** Around a function of the user's that gets a value which the schema has accepted. */
export const aroundTransform = reviewWith(mistakeIn);

/** Around one that gets whatever the model wrote. */
export const aroundPreprocess = reviewWith(
  (input, output) => mistakeIn(input, output) ?? coercionIn(input, output),
);
