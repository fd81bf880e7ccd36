// What a library or a guard finds wrong with a value, in terms that all libraries share.
import type { Category } from "../check/verdict.js";
import type { Objection } from "./judge.js";
import type { Key } from "./numbers.js";

export interface Fault {
  category: Category;
  path: readonly Key[];
  message: string;
  /** Whether the fault is in the member's key, and not in its value. */
  aboutKey?: boolean;
  /** Whether the user wrote the message. */
  isCustom?: boolean;
  /** Whether it shows that another branch of a union was meant, as a wrong tag does. */
  rulesOut?: boolean;
}

const WRONG_KIND = new Set<Category>(["type_mismatch", "enum_violation", "union_mismatch"]);
const WRONG_KEYS = new Set<Category>(["missing_field", "extra_field"]);

export const TOO_MANY_DIGITS =
  "is too large to be held exactly; whole numbers must be within ±9007199254740991";

export function pointer(path: readonly Key[]): string {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function objectionOf({
  category,
  path,
  message,
  aboutKey = false,
  isCustom,
}: Fault): Objection {
  return { category, path: pointer(path), message, aboutKey, isCustom };
}

/** The faults of one issue, with the message that the user gave it, as in `.min(3, "...")`. */
export function withCustom(
  message: string | undefined,
  faults: readonly Fault[],
): readonly Fault[] {
  if (!message) return faults;
  // The user's words for a wrong type do not explain why a long integer is refused.
  return faults.map((fault) =>
    fault.message === TOO_MANY_DIGITS ? fault : { ...fault, message, isCustom: true },
  );
}

export function under(path: readonly Key[], faults: readonly Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
}

export function missingField(path: readonly Key[]): Fault {
  const key = path.at(-1);
  if (typeof key === "number") {
    const message = `must have an item at index ${key}`;
    return { category: "item_count", path: path.slice(0, -1), message };
  }
  const message = `the required field ${JSON.stringify(key)} is missing`;
  return { category: "missing_field", path, message };
}

export function extraField(path: readonly Key[], message = "is not a field"): Fault {
  return { category: "extra_field", path, message, aboutKey: true };
}

/** `path` leads to the tag. The engine then says which tags there are. */
export function wrongTag(path: readonly Key[], message: string): Fault {
  const said = `the field ${JSON.stringify(path.at(-1))} names no choice: ${message}`;
  return { category: "union_mismatch", path: path.slice(0, -1), message: said };
}

/** A library's message would blame a bigint, which the model did not write. */
export function wrongType(
  path: readonly Key[],
  message: string,
  input: unknown,
  wantsNumber: boolean,
): Fault {
  if (input === undefined && path.length > 0) return missingField(path);
  if (typeof input === "bigint" && wantsNumber) {
    return { category: "range_bound", path, message: TOO_MANY_DIGITS };
  }
  return { category: "type_mismatch", path, message };
}

/** The category of a broken minimum or maximum, by what it measures. */
export function boundOn(input: unknown): Category {
  if (typeof input === "string") return "length_bound";
  if (Array.isArray(input) || input instanceof Set) return "item_count";
  return input instanceof Map ? "other_constraint" : "range_bound";
}

/** Lower for a branch that takes this type of value, whose tag matches, and whose keys fit. */
function distance(branch: readonly Fault[]): number {
  let keys = 0;
  let rank = 0;
  for (const { category, path, rulesOut } of branch) {
    if (path.length === 0 && WRONG_KIND.has(category)) return Number.POSITIVE_INFINITY;
    if (rulesOut && (path.length <= 1 || category === "extra_field")) rank = 2 ** 32;
    if (path.length === 1 && WRONG_KEYS.has(category)) keys++;
  }
  return rank + keys;
}

/** The faults of the branch that was meant, or one that sums them up. Paths start at the union. */
export function ofMeantBranch(branches: readonly (readonly Fault[])[]): readonly Fault[] {
  const distances = branches.map(distance);
  const least = Math.min(...distances);
  const closest = branches.filter((_, index) => distances[index] === least);
  const summaries = closest.map((branch) =>
    branch
      .slice(0, 3)
      .map(({ path, message }) => (path.length > 0 ? `${pointer(path)}: ${message}` : message))
      .join(", "),
  );
  const reasons = [...new Set(summaries)];
  if (closest[0] && reasons.length === 1) return closest[0];
  // Nested unions would otherwise double the message at each level.
  const listed = reasons.join("; or ").slice(0, 1000);
  return [{ category: "union_mismatch", path: [], message: `fits no choice: ${listed}` }];
}
