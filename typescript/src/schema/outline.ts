// What a library's JSON Schema says about the structure of a value: its types, keys and items.
// The guards read it to tell what a library would drop or convert. It validates nothing.
import type { Key } from "./numbers.js";

/** What holdform notes in a library's JSON Schema for itself. No provider sees it. */
export const MARK = "x-holdform-mark";
/** The type that the JSON becomes, or "lenient" where the library takes more than is stated. */
export type Mark = "bigint" | "date" | "set" | "map" | "lenient";

export interface JsonNode {
  [keyword: string]: unknown;
  [MARK]?: Mark;
  $ref?: string;
  $defs?: Record<string, JsonNode>;
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  properties?: Record<string, JsonNode>;
  required?: string[];
  additionalProperties?: JsonNode | boolean;
  prefixItems?: JsonNode[];
  items?: JsonNode | boolean;
  allOf?: JsonNode[];
  anyOf?: JsonNode[];
  oneOf?: JsonNode[];
}

export type Members = Record<string, unknown>;

export function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return typeof value === "bigint" ? "number" : typeof value;
}

/** One way to meet a schema: subschemas that all apply, with every union decided. */
export class Form {
  readonly fields: ReadonlySet<string>;
  readonly required: ReadonlySet<string>;
  readonly #nodes: readonly JsonNode[];
  readonly #outlines: Outlines;

  constructor(nodes: readonly JsonNode[], outlines: Outlines) {
    this.#nodes = nodes;
    this.#outlines = outlines;
    this.fields = new Set(nodes.flatMap((node) => Object.keys(node.properties ?? {})));
    this.required = new Set(nodes.flatMap((node) => node.required ?? []));
  }

  stated<K extends keyof JsonNode>(keyword: K): JsonNode[K] | undefined {
    return this.#nodes.find((node) => node[keyword] !== undefined)?.[keyword];
  }

  /** Whether it has fields, and neither asks for other keys nor forbids them. */
  get ignoresOtherKeys(): boolean {
    return !!this.stated("properties") && this.stated("additionalProperties") === undefined;
  }

  takesTypeOf(value: unknown): boolean {
    const given = typeOf(value);
    const fits = (type: string) => type === given || (type === "integer" && given === "number");
    return this.#nodes.every(
      ({ type }) => type === undefined || (Array.isArray(type) ? type.some(fits) : fits(type)),
    );
  }

  /** Whether `value` has the right type, and is one of the choices if there are any. */
  takes(value: unknown): boolean {
    if (!this.takesTypeOf(value)) return false;
    if (typeof value === "object" && value !== null) return true;
    return this.#nodes.every((node) =>
      "const" in node ? node.const === value : (node.enum?.includes(value) ?? true),
    );
  }

  member(key: string): Outline {
    return this.#outlines.of(
      this.#nodes.map(({ properties = {}, additionalProperties }) =>
        Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
      ),
    );
  }

  item(index: number): Outline {
    return this.#outlines.of(this.#nodes.map((node) => node.prefixItems?.[index] ?? node.items));
  }
}

export class Outline {
  readonly forms: readonly Form[];

  constructor(forms: readonly Form[]) {
    this.forms = forms;
  }

  static of(root: JsonNode): Outline {
    return new Outlines(root).of([root]);
  }

  /** The form that `value` is most likely meant for, judged by one level of it. */
  formFor(value: unknown): Form | undefined {
    const forms = this.forms.filter((form) => form.takes(value));
    if (forms.length < 2 || !isObject(value)) {
      return forms.find((form) => !form.stated(MARK)) ?? forms[0];
    }
    const keys = Object.keys(value);
    const merit = (form: Form) => {
      const known = keys.filter((key) => form.fields.has(key));
      const fitting = known.filter((key) => form.member(key).takes(value[key]));
      const missing = [...form.required].filter((key) => !Object.hasOwn(value, key));
      return fitting.length - (known.length - fitting.length + missing.length) * keys.length;
    };
    const merits = forms.map(merit);
    return forms[merits.indexOf(Math.max(...merits))];
  }

  takes(value: unknown): boolean {
    return this.forms.some((form) => form.takes(value));
  }

  /** The outline of the place in `value` that `path` leads to. */
  at(value: unknown, [key, ...rest]: readonly Key[]): Outline | undefined {
    if (key === undefined) return this;
    const form = this.formFor(value);
    const inner = Array.isArray(value) ? form?.item(Number(key)) : form?.member(String(key));
    return inner?.at((value as Members)[key], rest);
  }
}

/** Makes each outline of one schema once, so that a recursive schema has finitely many. */
class Outlines {
  readonly #root: JsonNode;
  readonly #ids = new Map<JsonNode, number>();
  readonly #made = new Map<string, Outline>();

  constructor(root: JsonNode) {
    this.#root = root;
  }

  of(candidates: readonly unknown[]): Outline {
    const nodes = [...new Set(candidates.filter(isObject) as JsonNode[])];
    for (const node of nodes) if (!this.#ids.has(node)) this.#ids.set(node, this.#ids.size);
    const key = nodes.map((node) => this.#ids.get(node)).join();
    let outline = this.#made.get(key);
    if (!outline) {
      outline = new Outline(this.#expand([], nodes).map((all) => new Form(all, this)));
      this.#made.set(key, outline);
    }
    return outline;
  }

  #expand(done: JsonNode[], [node, ...rest]: readonly JsonNode[]): JsonNode[][] {
    if (node === undefined) return [done];
    if (!isObject(node) || done.includes(node)) return this.#expand(done, rest);
    if (isObject(node.not) && Object.keys(node.not).length === 0) return [];
    const target = node.$ref === undefined ? [] : [this.#resolve(node.$ref)];
    const pending = [...target, ...(node.allOf ?? []), ...rest];
    const options = node.anyOf ?? node.oneOf;
    if (!options) return this.#expand([...done, node], pending);
    return options.flatMap((option) => this.#expand([...done, node], [option, ...pending]));
  }

  #resolve(reference: string): JsonNode {
    let node: unknown = reference.startsWith("#") ? this.#root : undefined;
    for (const token of reference.split("/").slice(1)) {
      node = (node as Members | undefined)?.[token.replaceAll("~1", "/").replaceAll("~0", "~")];
    }
    return isObject(node) ? node : {};
  }
}
