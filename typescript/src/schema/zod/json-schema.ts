// The JSON Schema of what a Zod schema reads. Zod's own converter is out of reach for zod/mini,
// throws at dates, bigints, sets and maps, and offers the model each `.catch()` as a default.
import { isJson, isPortable, NATIVES, numericKeys, unwritable } from "../natives.js";
import { isObject, type JsonNode, MARK } from "../outline.js";
import { numberKeywords, sizeKeywords, stringKeywords } from "./keywords.js";
import { checksOf, isPreprocess, isRequired, type ZodNode } from "./node.js";

const ANNOTATION = /^(?:title|description|examples|deprecated|default|x-.*)$/;
const OBJECT_KEYWORDS = ["type", "properties", "required", "additionalProperties"];

function metadataOf(node: ZodNode): JsonNode {
  const shared = globalThis as { __zod_globalRegistry?: Pick<Map<ZodNode, JsonNode>, "get"> };
  return (node.meta ? node.meta() : shared.__zod_globalRegistry?.get(node)) ?? {};
}

function choices(values: Iterable<unknown> = []): JsonNode {
  const all = [...values].filter((value) => value !== undefined);
  if (all.length === 0) return { not: {} };
  const types = new Set(all.map((value) => (value === null ? "null" : typeof value)));
  const [type] = types;
  return { ...(types.size === 1 && { type: type === "bigint" ? "integer" : type }), enum: all };
}

function anyOf(options: JsonNode[]): JsonNode {
  const possible = options.filter((option) => JSON.stringify(option.not) !== "{}");
  if (possible.length < 2) return possible[0] ?? { not: {} };
  const areBare = possible.every((option) => Object.keys(option).join() === "type");
  if (!areBare) return { anyOf: possible };
  const types = [...new Set(possible.flatMap((option) => option.type ?? []))];
  return { type: types.length === 1 ? (types[0] as string) : types };
}

/** Zod allows a key that either side knows, and under `allOf` each side would forbid the other's. */
function intersection(left: JsonNode, right: JsonNode): JsonNode {
  const isPlain = (side: JsonNode) =>
    side.properties &&
    !isObject(side.additionalProperties) &&
    Object.keys(side).every((keyword) => OBJECT_KEYWORDS.includes(keyword));
  if (!isPlain(left) || !isPlain(right)) return { allOf: [left, right] };

  const fields = new Map(Object.entries(left.properties ?? {}));
  for (const [key, field] of Object.entries(right.properties ?? {})) {
    const known = fields.get(key);
    fields.set(key, known ? intersection(known, field) : field);
  }
  const required = [...new Set([...(left.required ?? []), ...(right.required ?? [])])];
  const isClosed = left.additionalProperties === false && right.additionalProperties === false;
  return {
    type: "object",
    properties: Object.fromEntries(fields),
    ...(required.length > 0 && { required }),
    ...(isClosed && { additionalProperties: false }),
  };
}

class Conversion {
  readonly definitions = new Map<string, JsonNode>();
  readonly #root: ZodNode;
  readonly #names = new Map<ZodNode, string>();
  readonly #open = new Set<ZodNode>();
  /** How many transforms have been met. */
  #transforms = 0;

  constructor(root: ZodNode) {
    this.#root = root;
  }

  of(node: ZodNode): JsonNode {
    const { id, ...metadata } = metadataOf(node);
    if (this.#open.has(node) && node === this.#root) return { $ref: "#" };
    if (this.#open.has(node) || this.#names.has(node)) return this.#reference(node, id);

    this.#open.add(node);
    const json = { ...(node._zod.toJSONSchema?.() ?? this.#ofType(node)), ...metadata };
    this.#open.delete(node);
    const isStated = Object.keys(metadata).every((keyword) => ANNOTATION.test(keyword));
    if (node._zod.def.coerce || node._zod.toJSONSchema || !isStated) json[MARK] ??= "lenient";

    if (node === this.#root || (typeof id !== "string" && !this.#names.has(node))) return json;
    const reference = this.#reference(node, id);
    this.definitions.set(this.#names.get(node) as string, json);
    return reference;
  }

  #reference(node: ZodNode, id: unknown): JsonNode {
    let name = this.#names.get(node);
    if (name === undefined) {
      const isFree = typeof id === "string" && ![...this.#names.values()].includes(id);
      name = isFree ? id.replace(/[^\w.-]/g, "_") : `__schema${this.#names.size}`;
      if ([...this.#names.values()].includes(name)) name += this.#names.size;
      this.#names.set(node, name);
    }
    return { $ref: `#/$defs/${name}` };
  }

  #ofType(node: ZodNode): JsonNode {
    const { def, values, pattern } = node._zod;
    switch (def.type) {
      case "string":
        return stringKeywords(node);
      case "template_literal":
        return { type: "string", pattern: pattern?.source };
      case "number":
        return numberKeywords(node, { type: "number" });
      case "bigint":
        return numberKeywords(node, { ...NATIVES.bigint });
      case "date":
        return NATIVES.date;
      case "boolean":
      case "null":
        return { type: def.type };
      case "enum":
        return choices(values);
      case "literal": {
        const { enum: all, ...rest } = choices(values);
        return all?.length === 1 ? { ...rest, const: all[0] } : choices(values);
      }
      case "transform":
        this.#transforms++;
        return {};
      case "any":
      case "unknown":
      case "custom":
      case "success":
        return {};
      case "never":
      case "undefined":
      case "void":
      case "nan":
        return { not: {} };
      case "array":
        return { ...sizeKeywords(node, "Items", { type: "array" }), items: this.of(def.element) };
      case "set":
        return {
          ...sizeKeywords(node, "Items", { ...NATIVES.set }),
          items: this.of(def.valueType),
        };
      case "tuple":
        return this.#ofTuple(node);
      case "object":
        return this.#ofObject(node);
      case "record":
      case "map":
        return this.#ofMapping(node);
      case "union": {
        const options = def.options.map((option) => this.of(option));
        const isExclusive = def.discriminator !== undefined || def.inclusive === false;
        return isExclusive ? { oneOf: options } : anyOf(options);
      }
      case "intersection":
        return intersection(this.of(def.left), this.of(def.right));
      case "nullable":
        return anyOf([this.of(def.innerType), { type: "null" }]);
      case "optional":
      case "nonoptional":
      case "readonly":
      case "catch":
        return this.of(def.innerType);
      case "default":
      case "prefault": {
        const before = this.#transforms;
        const inner = this.of(def.innerType);
        const isInput = def.type === "prefault" || this.#transforms === before;
        const value = isInput ? def.defaultValue : undefined;
        return isJson(value) ? { ...inner, default: value } : inner;
      }
      case "lazy":
        return this.of(node._zod.innerType);
      case "pipe":
        this.#transforms++;
        return isPreprocess(node) ? { ...this.of(def.out), [MARK]: "lenient" } : this.of(def.in);
      default:
        throw unwritable(def.type);
    }
  }

  #ofTuple({ _zod: { def } }: ZodNode): JsonNode {
    const least = def.items.findLastIndex(isRequired) + 1;
    return {
      type: "array",
      ...(def.items.length > 0 && { prefixItems: def.items.map((item) => this.of(item)) }),
      items: def.rest ? this.of(def.rest) : false,
      ...(least > 0 && { minItems: least }),
      ...(!def.rest && { maxItems: def.items.length }),
    };
  }

  #ofObject({ _zod: { def } }: ZodNode): JsonNode {
    const fields = Object.entries(def.shape);
    const required = fields.filter(([, field]) => isRequired(field)).map(([key]) => key);
    const isClosed = def.catchall?._zod.def.type === "never";
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(([key, field]) => [key, this.of(field)])),
      ...(required.length > 0 && { required }),
      ...(def.catchall && { additionalProperties: isClosed ? false : this.of(def.catchall) }),
    };
  }

  #ofMapping(node: ZodNode): JsonNode {
    const { type, keyType, valueType, mode, partial } = node._zod.def;
    const value = this.of(valueType);
    if (mode === "loose") {
      const patterns = checksOf(keyType).flatMap(({ pattern }) => pattern ?? []);
      const entries = patterns.filter(isPortable).map(({ source }) => [source, value]);
      return { type: "object", patternProperties: Object.fromEntries(entries), [MARK]: "lenient" };
    }
    const names = keyType._zod.values && [...keyType._zod.values].map(String);
    let keys = names ? choices(names) : this.of(keyType);
    if (keys.type === "number" || keys.type === "integer")
      keys = numericKeys(keys.type === "integer");
    if (keys.type === "object" || keys.type === "array") throw unwritable(`${type} with such keys`);
    const needsAll = type === "record" && names && !partial && isRequired(valueType);
    return {
      ...(type === "map"
        ? sizeKeywords(node, "Properties", { ...NATIVES.map })
        : { type: "object" }),
      ...(keys.type === "string" && { propertyNames: keys }),
      additionalProperties: value,
      ...(needsAll && { required: names }),
    };
  }
}

export function zodJsonSchema(root: ZodNode): JsonNode {
  const conversion = new Conversion(root);
  const json = conversion.of(root);
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    ...json,
    ...(conversion.definitions.size > 0 && { $defs: Object.fromEntries(conversion.definitions) }),
  };
}
