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
