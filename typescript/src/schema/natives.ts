import { type JsonNode, MARK } from "./outline.js";

/** How a model writes the types that JSON lacks. */
export const NATIVES = {
  bigint: { type: "integer", [MARK]: "bigint" },
  date: { type: "string", format: "date-time", [MARK]: "date" },
  set: { type: "array", [MARK]: "set" },
  map: { type: "object", [MARK]: "map" },
} satisfies Record<string, JsonNode>;

/** The keys of a record or map of numbers. */
export function numericKeys(areWhole: boolean): JsonNode {
  return { type: "string", pattern: areWhole ? "^-?\\d+$" : "^-?\\d+(?:\\.\\d+)?$" };
}

export function unwritable(type: string): Error {
  return new Error(`a model cannot write a value of the type ${type} in JSON`);
}

/** JSON Schema has no flags, and without these three a pattern means something else. */
export function isPortable(pattern: RegExp): boolean {
  return !/[ims]/.test(pattern.flags);
}

/** A default is an output, which the model could not always write. */
export function isJson(value: unknown): boolean {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (value === null) return true;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && Object.values(value).every(isJson);
}
