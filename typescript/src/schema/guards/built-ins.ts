// Tells whether a user's function is one of JavaScript's own conversions, or only wraps one, as
// `(text) => Number(text)` does. Its results could not tell: `(text) => text.length` also makes 0
// of "". So its code is read, and any that is not recognised gets the guard of every transform.
import type { Coerced } from "./conversions.js";

const BUILT_INS = new Map<unknown, Coerced>([
  [Number, "number"],
  [parseFloat, "number"],
  [parseInt, "integer"],
  [BigInt, "bigint"],
  [Boolean, "boolean"],
  [String, "string"],
  [Date, "anyDate"],
]);

/** Boolean and String are left out, since `(text) => Boolean(text)` may ask whether there is any. */
const WRAPPED = new Map<unknown, unknown>([
  ["+", Number],
  ["Number", Number],
  ["parseFloat", parseFloat],
  ["parseInt", parseInt],
  ["BigInt", BigInt],
  ["new Date", Date],
]);

/** These read several forms of text, and a schema may say which is meant. */
const PARSERS: unknown[] = [parseFloat, parseInt, Date];

const LONGEST_WRAPPER = 200;
const ONE_EXPRESSION =
  /^(?:function ?[\w$]* ?)?\(?([\w$]+)\)? ?(?:=>)? ?(?:\{ ?return ?(.*?);? ?\}|(.*))$/;
const ONE_CONVERSION = /^(?:(\+)([\w$]+)|(?:Number\.)?([\w ]+)\(([\w$]+)(?:, ?10)?\))$/;

function wrappedBy(convert: unknown): unknown {
  const code = String(convert);
  if (code.length > LONGEST_WRAPPER) return undefined;
  const [, parameter, returned, bare] = ONE_EXPRESSION.exec(code.replace(/\s+/g, " ")) ?? [];
  const [, operator, operand, callee, argument] = ONE_CONVERSION.exec(returned ?? bare ?? "") ?? [];
  return (operand ?? argument) === parameter ? WRAPPED.get(operator ?? callee) : undefined;
}

/**
 * The type that `convert` gives, if it is such a conversion. `from` is the type of its input. With
 * `hasForm`, that has passed a pattern, a format or a refinement.
 */
export function coercedBy(convert: unknown, from: string, hasForm: boolean): Coerced | undefined {
  const getsWhatWasWritten = ["string", "unknown", "any"].includes(from);
  const builtIn = (getsWhatWasWritten && wrappedBy(convert)) || convert;
  return hasForm && PARSERS.includes(builtIn) ? undefined : BUILT_INS.get(builtIn);
}
