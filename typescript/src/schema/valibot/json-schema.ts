// `toStandardJsonSchema` hides the schema that it wraps, and guards need its nodes. The converter
// takes named definitions and calls a hook for each node, so it can be made to show its root, and
// to convert any other node.
import { isJson, isPortable, NATIVES, unwritable } from "../natives.js";
import { type JsonNode, MARK } from "../outline.js";
import type { Converter } from "../standard.js";
import type { ValibotNode } from "./node.js";

interface Hook {
  valibotSchema: ValibotNode;
  valibotAction: ValibotNode;
  jsonSchema: JsonNode;
  definitions: Record<string, JsonNode>;
  referenceMap: Map<ValibotNode, string>;
}

const TARGET = "draft-2020-12";
const ROOT = "Root";
const PROBE = { kind: "schema", type: "any" };
const UNWRITABLE = ["symbol", "function", "promise", "blob", "file"];

/** Undefined if this version of the converter does not show it. */
export function wrappedSchema(convert: Converter): ValibotNode | undefined {
  let root: ValibotNode | undefined;
  const overrideSchema = ({ valibotSchema, referenceMap }: Hook) => {
    if (valibotSchema !== PROBE) return;
    // After the definitions, the converter first asks whether its root has a name.
    referenceMap.get = (schema) => {
      root ??= schema;
      return ROOT;
    };
  };
  convert({ target: TARGET, libraryOptions: { definitions: { PROBE }, overrideSchema } });
  return root;
}

function ofSchema({ valibotSchema: { type, literal }, jsonSchema }: Hook): JsonNode | undefined {
  if (UNWRITABLE.includes(type)) throw unwritable(type);
  if (type === "bigint" || type === "date") return NATIVES[type];
  if (typeof literal === "bigint") return { type: "integer", const: literal };
  if (["undefined", "void", "nan"].includes(type)) return { not: {} };
  if ("default" in jsonSchema && !isJson(jsonSchema.default))
    return { ...jsonSchema, default: undefined };
  // `v.tuple` would drop further items.
  if (type === "tuple") return { ...jsonSchema, items: false };
  return type === "loose_object" ? { ...jsonSchema, additionalProperties: {} } : undefined;
}

function ofAction({ valibotAction: action, jsonSchema }: Hook): JsonNode | undefined {
  const { kind, type, requirement } = action;
  if (kind === "transformation") return { [MARK]: "lenient", ...jsonSchema };
  if (action.metadata) {
    // Older converters keep only the title, the description and the examples.
    const own = Object.entries(action.metadata).filter(([keyword]) => keyword.startsWith("x-"));
    return { ...jsonSchema, ...Object.fromEntries(own) };
  }
  if (!(requirement instanceof RegExp)) return undefined;
  const json = { ...jsonSchema };
  if (!isPortable(requirement) && json.pattern === requirement.source) delete json.pattern;
  // JSON Schema's times have seconds and a zone, which these forbid.
  if (type === "iso_date_time" || type === "iso_date_time_second" || type === "iso_time") {
    delete json.format;
    json.pattern = requirement.source;
  }
  return json;
}

export function valibotJsonSchema(convert: Converter, node: ValibotNode): JsonNode {
  let converted: Record<string, JsonNode> = {};
  const overrideSchema = (hook: Hook) => {
    if (hook.valibotSchema !== PROBE) return ofSchema(hook);
    converted = { ...hook.definitions };
    // The wrapped schema comes next, and is not wanted.
    hook.referenceMap.get = () => ROOT;
    return undefined;
  };
  const definitions = { [ROOT]: node, PROBE };
  const libraryOptions = {
    definitions,
    overrideSchema,
    overrideAction: ofAction,
    errorMode: "ignore",
  };
  const { $schema } = convert({ target: TARGET, libraryOptions });

  const { [ROOT]: root, ...others } = converted;
  let isRecursive = false;
  JSON.stringify(converted, (key, value) => {
    isRecursive ||= key === "$ref" && value === `#/$defs/${ROOT}`;
    return typeof value === "bigint" ? null : value;
  });
  const $defs = isRecursive ? converted : others;
  return { $schema, ...root, ...(Object.keys($defs).length > 0 && { $defs }) };
}
