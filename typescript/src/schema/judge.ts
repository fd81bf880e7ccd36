// Lets a library's schema judge JSON text, with every number as it was written.
import type { Category } from "../check/verdict.js";
import { type Fault, objectionOf, pointer } from "./faults.js";
import { NOT_WHOLE, OUT_OF_RANGE } from "./guards/conversions.js";
import { Written } from "./guards/guard.js";
import { type LibrarySchema, needsAsync, type Validation } from "./library.js";
import { ExactNumber, isWhole, type Key, numberOf, parseWith } from "./numbers.js";
import { Outline } from "./outline.js";

/** One fault that a schema library finds in a value. */
export interface Objection {
  category: Category;
  /** A JSON Pointer. It may lead past the value, as it does for a missing field. */
  path: string;
  message: string;
  /** Whether the fault is in the member's key, and not in its value. */
  aboutKey: boolean;
  /** Whether the user wrote the message, so that the engine's own words may not replace it. */
  isCustom?: boolean | undefined;
}

/** The schema's output if there are no objections. */
export interface Ruling {
  objections: readonly Objection[];
  value?: unknown;
}

/**
 * A library's schema, with guards against making up a value. It judges the value that `json`
 * spells, and returns a promise only if `mayWait`. With `hasShortNumbers`, JSON.parse is exact.
 */
export type Judge = (
  json: string,
  mayWait: boolean,
  hasShortNumbers?: boolean,
) => Ruling | Promise<Ruling>;

const NO_OBJECTIONS: readonly Objection[] = [];
/** A shorter text cannot be what filled the stack. */
const LEAST_TO_OVERFLOW = 256;

/** `own` are the faults of numbers, which explain whatever the library says about them. */
function rulingOf({ faults, value }: Validation, own: readonly Fault[]): Ruling {
  if (faults.length === 0 && own.length === 0) return { objections: NO_OBJECTIONS, value };
  const explained = new Set(own.map(({ path }) => pointer(path)));
  const others = faults.map(objectionOf).filter(({ path }) => !explained.has(path));
  const all = [...own.map(objectionOf), ...others];
  // Both sides of an intersection may say the same.
  return { objections: [...new Map(all.map((each) => [JSON.stringify(each), each])).values()] };
}

/** Libraries recurse into a value, and spread their lists of issues onto the stack. */
function rulingOnOverflow(error: unknown, json: string): Ruling {
  const overflowed =
    error instanceof Error && /call stack size|too much recursion/.test(error.message);
  if (!overflowed || json.length < LEAST_TO_OVERFLOW) throw error;
  const message = "the value is too deep, or has too many faults, for the schema's library";
  return { objections: [objectionOf({ category: "limit_exceeded", path: [], message })] };
}

export function judgeOf(schema: LibrarySchema): Judge {
  let outline: Outline | undefined;
  const wantsInteger = (value: unknown, path: readonly Key[]) => {
    outline ??= Outline.of(schema.jsonSchema);
    const forms = outline.at(value, path)?.forms.filter((form) => form.takesTypeOf(0)) ?? [];
    const isInteger = (type: unknown) => [type].flat().includes("integer");
    return forms.length > 0 && forms.every((form) => isInteger(form.stated("type")));
  };

  /** Adds to `faults` the numbers that the library could only be given rounded. */
  const parse = (json: string, faults: Fault[]) => {
    const lostFractions: Key[][] = [];
    const value = parseWith(json, (text, path) => {
      const number = numberOf(text);
      if (Number.isInteger(number) && !isWhole(text)) lostFractions.push([...path]);
      if (!(number instanceof ExactNumber)) return number;
      faults.push({ ...OUT_OF_RANGE.fault, path: [...path] });
      return Number(text);
    });
    for (const path of lostFractions) {
      if (wantsInteger(value, path)) faults.push({ ...NOT_WHOLE.fault, path });
    }
    return value;
  };

  return (json, mayWait, hasShortNumbers) => {
    const own: Fault[] = [];
    const value: unknown = hasShortNumbers ? JSON.parse(json) : parse(json, own);
    let result: ReturnType<LibrarySchema["validate"]>;
    try {
      result = schema.validate(value, new Written(json), mayWait);
    } catch (error) {
      return rulingOnOverflow(error, json);
    }
    if (!(result instanceof Promise)) return rulingOf(result, own);
    if (mayWait)
      return result.then(
        (done) => rulingOf(done, own),
        (error) => rulingOnOverflow(error, json),
      );
    result.catch(() => {});
    throw needsAsync();
  };
}
