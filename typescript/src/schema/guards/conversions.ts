// Number(null) is 0, Boolean("false") is true and String({}) is "[object Object]". These guards
// take the place of such conversions, and keep those that lose nothing.
import { TOO_MANY_DIGITS } from "../faults.js";
import { bigintOf, isWhole, numberOf } from "../numbers.js";
import { asDate, NO_SUCH_DAY, namesNoDay } from "./dates.js";
import { FAILED, type Guard, Refusal } from "./guard.js";

const NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const NOT_A_NUMBER = new Refusal("type_mismatch", "must be a number");
export const NOT_WHOLE = new Refusal("type_mismatch", "must be an integer");
const NOT_A_BOOLEAN = new Refusal("type_mismatch", "must be true or false");
const NOT_A_STRING = new Refusal("type_mismatch", "must be a string");
const NOT_A_DATE = new Refusal("string_format", 'must be a date such as "2024-03-15"');
const INEXACT = new Refusal("range_bound", TOO_MANY_DIGITS);
export const OUT_OF_RANGE = new Refusal("range_bound", "is too large or too small for a number");

function numeralIn(input: unknown): string | undefined {
  const text = typeof input === "string" ? input.trim() : "";
  return NUMERAL.test(text) ? text : undefined;
}

export function readNumber(input: unknown): number | Refusal {
  const numeral = numeralIn(input);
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
  boolean: { read: readBoolean },
  date: asDate,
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

/** The type that `convert` gives, if it is one of JavaScript's own conversions. */
export function coercedBy(convert: unknown): Coerced | undefined {
  if (convert === Number || convert === Number.parseFloat) return "number";
  if (convert === Boolean) return "boolean";
  if (convert === BigInt) return "bigint";
  return convert === String ? "string" : undefined;
}

/** Whether a schema that states the type `from`, and converts it, has said what the value means. */
export function isAskedFor(from: string, to: Coerced): boolean {
  return from === "boolean" || (from === "number" && (to === "date" || to === "boolean"));
}

function isAbsentOrContainer(value: unknown): boolean {
  if (value === undefined || value === null || Array.isArray(value)) return true;
  return typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype;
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
  if (!(output instanceof Date)) return undefined;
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

/** Around a function of the user's that gets a value which the schema has accepted. */
export const aroundTransform = reviewWith(mistakeIn);

/** Around one that gets whatever the model wrote. */
export const aroundPreprocess = reviewWith(
  (input, output) => mistakeIn(input, output) ?? coercionIn(input, output),
);
