// Guards for a schema whose nodes holdform cannot reach. They follow its JSON Schema through the
// value, and compare what went in with what came out.
import { type Fault, missingField, under } from "../faults.js";
import { type Form, isObject, MARK, type Members, type Outline } from "../outline.js";
import { NOT_AN_OBJECT } from "./collections.js";
import { aroundPreprocess, aroundTransform, asBigint, COERCIONS } from "./conversions.js";
import { readDate, realDay } from "./dates.js";
import { FAILED, type Guard, Refusal } from "./guard.js";
import { keyGuard } from "./keys.js";

const keyGuards = new WeakMap<Form, Guard | undefined>();

function keyFaults(form: Form, object: Members): readonly Fault[] {
  if (!form.ignoresOtherKeys) return [];
  if (!keyGuards.has(form)) {
    keyGuards.set(
      form,
      keyGuard(form.fields, (field) => form.required.has(field)),
    );
  }
  return keyGuards.get(form)?.review?.(object, FAILED) ?? [];
}

/** The faults that `visit` finds in the members or items of `value`. */
function faultsInside(
  form: Form,
  value: object,
  visit: (outline: Outline, key: string) => readonly Fault[],
): Fault[] {
  return Object.keys(value).flatMap((key) =>
    under([key], visit(Array.isArray(value) ? form.item(Number(key)) : form.member(key), key)),
  );
}

/** The keys that would be dropped in silence, at any depth. */
export function droppedKeys(outline: Outline, value: unknown): readonly Fault[] {
  const form = typeof value === "object" && value !== null ? outline.formFor(value) : undefined;
  if (!form || form.stated(MARK) === "lenient") return [];
  const members = value as Members;
  const inside = faultsInside(form, members, (inner, key) => droppedKeys(inner, members[key]));
  return isObject(value) ? [...keyFaults(form, value), ...inside] : inside;
}

/** Puts dates, bigints, sets and maps in the place of `holder[key]`, and inside it. */
export function convertNatives(outline: Outline, holder: Members, key: string): readonly Fault[] {
  const value = holder[key];
  const form = outline.formFor(value);
  const mark = form?.stated(MARK);
  if (mark === "date") {
    const date = readDate(value);
    if (date instanceof Refusal) return [date.fault];
    holder[key] = date;
  } else if (mark === "bigint") {
    holder[key] = asBigint.read?.(value, undefined);
  } else if (mark === "set") {
    holder[key] = new Set(value as unknown[]);
  } else if (mark === "map") {
    holder[key] = new Map(Object.entries(value as Members));
  } else if (form && typeof value === "object" && value !== null) {
    return faultsInside(form, value, (inner, name) =>
      convertNatives(inner, value as Members, name),
    );
  }
  return [];
}

/** The library took a value that its JSON Schema does not. */
function leniencyFaults(outline: Outline, input: unknown, output: unknown): readonly Fault[] {
  if (Array.isArray(input) && outline.takes({})) return [NOT_AN_OBJECT.fault];
  if (output === FAILED || Object.is(input, output)) return [];
  const type = output instanceof Date ? "date" : typeof output;
  if (Object.hasOwn(COERCIONS, type)) {
    const read = COERCIONS[type as keyof typeof COERCIONS].read?.(input, undefined);
    if (read instanceof Refusal) return [read.fault];
    if (String(read) === String(output)) return [];
  }
  const isChoice = outline.forms.some((form) => form.takesTypeOf(input));
  // A library may fold the case of a choice, or trim it.
  if (isChoice && String(input).trim().toLowerCase() === String(output).toLowerCase()) return [];
  const category = isChoice ? "enum_violation" : "type_mismatch";
  return [{ category, path: [], message: "is not what the schema asks for" }];
}

/** Where the library made up a part of `output`, which is FAILED if there is none. */
export function madeUp(outline: Outline, input: unknown, output: unknown): readonly Fault[] {
  const form = outline.formFor(input);
  if (!form) return leniencyFaults(outline, input, output);
  if (typeof input !== "object" || input === null) {
    const isDate = form.stated("format") === "date" || form.stated("format") === "date-time";
    const date = isDate && output instanceof Date ? readDate(input) : undefined;
    if (date instanceof Refusal) return [date.fault];
    const guard = form.stated("type") === undefined ? aroundPreprocess : aroundTransform;
    return guard.review?.(input, output) ?? (isDate ? realDay.review?.(input, output) : []) ?? [];
  }

  const members = input as Members;
  // A transform may have moved things, and then there is nothing to compare.
  const isAlike =
    typeof output === "object" && output !== null && Array.isArray(input) === Array.isArray(output);
  const outputAt = (key: string) =>
    isAlike && Object.hasOwn(output, key) ? (output as Members)[key] : FAILED;
  const faults = faultsInside(form, input, (inner, key) =>
    madeUp(inner, members[key], outputAt(key)),
  );
  if (!isObject(input)) return faults;
  const filled = [...form.required].filter(
    (key) => output !== FAILED && !Object.hasOwn(input, key),
  );
  return [...keyFaults(form, input), ...filled.map((key) => missingField([key])), ...faults];
}
