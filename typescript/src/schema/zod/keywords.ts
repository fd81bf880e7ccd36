// The JSON Schema keywords for the checks of one Zod node.
import { isPortable } from "../natives.js";
import { type JsonNode, MARK } from "../outline.js";
import { checksOf, type ZodNode } from "./node.js";

const FORMAT_NAMES: Record<string, string> = {
  guid: "uuid",
  url: "uri",
  datetime: "date-time",
  json_string: "json-string",
};

const RANGES: Record<string, [number | bigint, number | bigint]> = {
  safeint: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  int64: [-(2n ** 63n), 2n ** 63n - 1n],
  uint64: [0, 2n ** 64n - 1n],
};

/** Keeps the tightest of the bounds that `keyword` is given. */
function tighten(json: JsonNode, keyword: string, bound: unknown): void {
  if (typeof bound !== "bigint" && !Number.isFinite(bound)) return;
  const [known, given] = [json[keyword], bound] as [number | undefined, number];
  if (known === undefined || (/^min|Min/.test(keyword) ? given > known : given < known)) {
    json[keyword] = bound;
  }
}

/** One keyword takes one value, so several go into `allOf`. */
function demandAll(json: JsonNode, keyword: string, values: unknown[]): void {
  if (values.length === 1) json[keyword] = values[0];
  if (values.length > 1) json.allOf = values.map((value) => ({ [keyword]: value }));
}

/** `unit` is "Length", "Items" or "Properties". */
export function sizeKeywords(node: ZodNode, unit: string, json: JsonNode): JsonNode {
  for (const { check, minimum, maximum, length, size } of checksOf(node)) {
    // The checks after `.trim()` and its like are about another value than the model's.
    if (check === "overwrite") json[MARK] ??= "lenient";
    tighten(json, `min${unit}`, minimum ?? length ?? size);
    tighten(json, `max${unit}`, maximum ?? length ?? size);
  }
  return json;
}

export function stringKeywords(node: ZodNode): JsonNode {
  const json = sizeKeywords(node, "Length", { type: "string" });
  const patterns = new Set<string>();
  for (const { check, format, pattern, local, precision } of checksOf(node)) {
    if (check !== "string_format" || format === undefined) continue;
    if (pattern && isPortable(pattern)) patterns.add(pattern.source);
    if (format === "base64" || format === "base64url") json.contentEncoding = format;
    // JSON Schema's times have seconds and a zone, and a provider would enforce them.
    const differs = format === "time" || local || precision === -1;
    if (format === "regex" || differs) delete json.format;
    else json.format = FORMAT_NAMES[format] ?? format;
  }
  demandAll(json, "pattern", [...patterns]);
  return json;
}

export function numberKeywords(node: ZodNode, json: JsonNode): JsonNode {
  const divisors = new Set<unknown>();
  for (const { check, format = "", value, inclusive } of checksOf(node)) {
    if (check === "greater_than") tighten(json, inclusive ? "minimum" : "exclusiveMinimum", value);
    if (check === "less_than") tighten(json, inclusive ? "maximum" : "exclusiveMaximum", value);
    if (check === "multiple_of" && (value as number) > 0) divisors.add(value);
    if (check === "overwrite") json[MARK] ??= "lenient";
    const range = RANGES[format];
    if (range) {
      json.type = "integer";
      tighten(json, "minimum", range[0]);
      tighten(json, "maximum", range[1]);
    }
  }
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = json as Record<string, number>;
  if (minimum !== undefined && exclusiveMinimum !== undefined) {
    delete json[exclusiveMinimum >= minimum ? "minimum" : "exclusiveMinimum"];
  }
  if (maximum !== undefined && exclusiveMaximum !== undefined) {
    delete json[exclusiveMaximum <= maximum ? "maximum" : "exclusiveMaximum"];
  }
  demandAll(json, "multipleOf", [...divisors]);
  return json;
}
