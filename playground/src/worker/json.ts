import { ExactNumber } from "holdform";

/** Deeper levels are indented no further, or a deep value would be mostly spaces. */
const DEEPEST_INDENT = 16;

/** As `JSON.stringify(value, null, 2)`, but it also writes the numbers that a `number` cannot hold. */
export function indentedJson(value: unknown, depth = 0): string {
  if (typeof value === "bigint" || value instanceof ExactNumber) return value.toString();
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const [open, close] = isArray ? "[]" : "{}";
  const members = Object.entries(value).map(([key, member]) => {
    const name = isArray ? "" : `${JSON.stringify(key)}: `;
    return newLine(depth + 1) + name + indentedJson(member, depth + 1);
  });
  return `${open}${members.join(",")}${members.length > 0 ? newLine(depth) : ""}${close}`;
}

function newLine(depth: number): string {
  return `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
}
