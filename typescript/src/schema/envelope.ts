// A library takes more than its JSON Schema says: it coerces, trims, and has its own idea of each
// format. A stream may be given up on only for breaking the envelope, which keeps just the keywords
// that are sure to fail the library too.
import { isObject, type JsonNode, MARK, type Members } from "./outline.js";

const KEPT = new Set([
  ...["$ref", "type", "enum", "const", "required", "maxLength", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
]);

export function envelopeOf(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const node: JsonNode = schema;
  const envelope: Members = {};
  for (const [keyword, value] of Object.entries(node)) {
    if (keyword !== "$defs" && node[MARK] !== undefined) continue;
    if (KEPT.has(keyword)) {
      envelope[keyword] = value;
    } else if (keyword === "properties" || keyword === "$defs") {
      const members = Object.entries(value as object);
      envelope[keyword] = Object.fromEntries(members.map(([key, each]) => [key, envelopeOf(each)]));
    } else if (["anyOf", "oneOf", "prefixItems"].includes(keyword)) {
      // Branches that have lost keywords may overlap.
      envelope[keyword === "oneOf" ? "anyOf" : keyword] = (value as unknown[]).map(envelopeOf);
    } else if (
      keyword === "items" ||
      (keyword === "additionalProperties" && !node.patternProperties)
    ) {
      envelope[keyword] = envelopeOf(value);
    }
  }
  return envelope;
}
