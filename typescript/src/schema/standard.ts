// Any Standard Schema that can give its JSON Schema, such as one of ArkType.
import type { Category } from "../check/verdict.js";
import {
  extraField,
  type Fault,
  missingField,
  ofMeantBranch,
  pointer,
  under,
  withCustom,
  wrongTag,
  wrongType,
} from "./faults.js";
import { FAILED } from "./guards/guard.js";
import { convertNatives, madeUp } from "./guards/outlined.js";
import { andThen, type LibrarySchema } from "./library.js";
import { NATIVES } from "./natives.js";
import type { Key } from "./numbers.js";
import { type JsonNode, MARK, type Members, Outline } from "./outline.js";
import type { StandardIssue, StandardSchema } from "./types.js";

export type Converter = (options: { target: string; libraryOptions?: object }) => JsonNode;

/** What ArkType adds to an issue. Other libraries have only a path and a message. */
interface Issue extends StandardIssue {
  code?: string;
  data?: unknown;
  expected?: string;
  /** Whether a key's value, and not the value itself, was to choose the branch. */
  onKey?: unknown;
  errors?: readonly Issue[];
  /** What the user gave to `configure`. */
  meta?: { message?: unknown; problem?: unknown; expected?: unknown };
}

const ARKTYPE_CATEGORIES: Record<string, Category> = {
  unit: "enum_violation",
  min: "range_bound",
  max: "range_bound",
  before: "range_bound",
  after: "range_bound",
  pattern: "regex_pattern",
};

/** What ArkType asks about each type that JSON Schema cannot state. */
interface Unstated {
  code: string;
  base: JsonNode;
  domain?: string;
  unit?: unknown;
  proto?: unknown;
}

function arkTypeFallback({ code, base, domain, unit, proto }: Unstated): JsonNode {
  if (code === "date") return { ...base, ...NATIVES.date };
  if (domain === "bigint" || typeof unit === "bigint") return { ...base, ...NATIVES.bigint };
  if (proto === Set) return { ...base, ...NATIVES.set };
  return proto === Map ? { ...base, ...NATIVES.map } : base;
}

function copyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  const copy: Members = { ...value };
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
  return copy;
}

function pathOf(issue: Issue): Key[] {
  const keys = Array.from(issue.path ?? [], (step) => (typeof step === "object" ? step.key : step));
  return keys.map((key) => (typeof key === "number" ? key : String(key)));
}

function arkTypeFaults(
  issue: Issue,
  outlineAt: (path: Key[]) => Outline | undefined,
): readonly Fault[] {
  const { meta = {}, errors, message } = issue;
  const isCustom = !errors?.length && (meta.message ?? meta.problem ?? meta.expected) !== undefined;
  return withCustom(isCustom ? message : undefined, plainArkTypeFaults(issue, outlineAt));
}

function plainArkTypeFaults(
  issue: Issue,
  outlineAt: (path: Key[]) => Outline | undefined,
): readonly Fault[] {
  const { code = "", data, message, errors = [] } = issue;
  const path = pathOf(issue);
  if (code === "required") return [missingField(path)];
  if (code === "undeclared" || code === "extraneous") return [extraField(path)];
  if (code === "discriminant" && path.length > 0) {
    const objects =
      outlineAt(path.slice(0, -1))?.forms.filter((form) => form.fields.size > 0) ?? [];
    if (objects.length > 1 && issue.onKey) return [wrongTag(path, message)];
  }
  if (code === "intersection") return errors.flatMap((inner) => arkTypeFaults(inner, outlineAt));
  if (code === "union" && errors.length > 0) {
    const branches = errors.map((inner) =>
      arkTypeFaults(inner, outlineAt).map((each) => ({
        ...each,
        path: each.path.slice(path.length),
      })),
    );
    return under(path, ofMeantBranch(branches));
  }
  if (
    ["domain", "proto", "discriminant", "union"].includes(code) ||
    (code === "divisor" && issue.expected === "an integer")
  ) {
    return [wrongType(path, message, data, /a number/.test(issue.expected ?? ""))];
  }
  let category = ARKTYPE_CATEGORIES[code] ?? "rule_violation";
  if (code === "divisor") category = "other_constraint";
  if (code.endsWith("Length")) category = typeof data === "string" ? "length_bound" : "item_count";
  // ArkType 2 reports a value that fits no branch, and an unknown key, as failed predicates.
  if (code === "predicate" && message.endsWith("must be removed")) return [extraField(path)];
  if (code === "predicate" && typeof data !== "object" && outlineAt(path)?.takes(data) === false)
    category = "type_mismatch";
  if (code === "pattern" && outlineAt(path)?.formFor(data)?.stated("format"))
    category = "string_format";
  return [{ category, path, message }];
}

/** Where the issue does not say what kind of fault it is, the JSON Schema may. */
function plainFault(issue: Issue, outline: Outline, root: unknown): Fault {
  const path = pathOf(issue);
  let input = root;
  for (const key of path) input = (input as Members | null | undefined)?.[key];
  const key = String(path.at(-1));
  const place = outline.at(root, path);
  if (input === undefined) {
    let holder = root;
    for (const step of path.slice(0, -1)) holder = (holder as Members | null | undefined)?.[step];
    const isRequired = outline.at(root, path.slice(0, -1))?.formFor(holder)?.required.has(key);
    if (isRequired) return missingField(path);
  } else if (place && !place.takes(input)) {
    return { category: "type_mismatch", path, message: issue.message };
  }
  return { category: "rule_violation", path, message: issue.message };
}

export function standardSchema(schema: StandardSchema, convert: Converter): LibrarySchema {
  const standard = schema["~standard"];
  const isArkType = standard.vendor === "arktype";
  const jsonSchema = convert({
    target: "draft-2020-12",
    ...(isArkType && { libraryOptions: { fallback: arkTypeFallback } }),
  });
  const outline = Outline.of(jsonSchema);
  const hasNatives = JSON.stringify(jsonSchema).includes(MARK);

  return {
    jsonSchema,
    marksLeniency: isArkType,
    validate(input) {
      // The library gets a copy, since it may change its input.
      const holder = { value: copyOf(input) };
      const unread = hasNatives ? convertNatives(outline, holder, "value") : [];
      return andThen(standard.validate(holder.value), (result) => {
        const issues: readonly Issue[] = Array.from(result.issues ?? []);
        const own = issues.flatMap((issue) =>
          isArkType
            ? arkTypeFaults(issue, (path) => outline.at(input, path))
            : [plainFault(issue, outline, input)],
        );
        const value = result.issues ? FAILED : result.value;
        const guarded = [...unread, ...madeUp(outline, input, value)];
        // The library could only blame the type of a date that was not read, or repeat the guard.
        const dates = guarded.filter(({ category }) => category === "string_format");
        const explained = new Set([...unread, ...dates].map(({ path }) => pointer(path)));
        const faults = [...guarded, ...own.filter(({ path }) => !explained.has(pointer(path)))];
        if (result.issues && faults.length === 0) {
          faults.push({ category: "rule_violation", path: [], message: "the schema rejects this" });
        }
        return { faults, value };
      });
    },
  };
}
