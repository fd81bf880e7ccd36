// Turns whatever a user gives as a schema into a JSON Schema and a judge, once for each schema.
import { EngineError, schemaJson } from "../engine/index.js";
import { envelopeOf } from "./envelope.js";
import { publicError, SchemaError } from "./errors.js";
import { type Judge, judgeOf } from "./judge.js";
import type { LibrarySchema } from "./library.js";
import { parseExact, stringifyExact } from "./numbers.js";
import { MARK, type Members } from "./outline.js";
import { isUnchanged, type Snapshot, snapshotOf } from "./snapshot.js";
import { type Converter, standardSchema } from "./standard.js";
import type { SchemaLike, SchemaOptions, StandardSchema } from "./types.js";
import { valibotSchema } from "./valibot/index.js";
import { wrappedSchema } from "./valibot/json-schema.js";
import { zodSchema } from "./zod/index.js";
import type { ZodNode } from "./zod/node.js";

export interface Prepared {
  /** The JSON Schema, as JSON text. */
  readonly text: string;
  /** Whether holdform wrote `text`, so that its lines mean nothing to the user. */
  readonly isGenerated?: boolean;
  readonly formats: boolean;
  readonly draft: string;
  /** Undefined for a JSON Schema, which the engine judges by itself. */
  readonly judge: Judge | undefined;
  /** A JSON Schema that passes all that `judge` accepts, if one is known. */
  readonly envelope: string | undefined;
}

const DEFAULT_DRAFT = "2020-12";
const ofLibraries = new WeakMap<object, Prepared>();
const ofObjects = new WeakMap<object, { snapshot: Snapshot; prepared: Prepared }>();

function ofText(text: string, formats: boolean, draft: string, isGenerated = true): Prepared {
  return { text, isGenerated, formats, draft, judge: undefined, envelope: undefined };
}

function adapt(schema: StandardSchema): LibrarySchema {
  if ("_zod" in schema) return zodSchema(schema as ZodNode);
  const { vendor, jsonSchema } = schema["~standard"] as {
    vendor: string;
    jsonSchema?: { input: Converter };
  };
  if (!jsonSchema) {
    const remedy =
      vendor === "valibot"
        ? "wrap it in toStandardJsonSchema of @valibot/to-json-schema"
        : "it must implement Standard JSON Schema";
    throw new SchemaError(`this schema of ${vendor} gives no JSON Schema; ${remedy}`);
  }
  const convert: Converter = (options) => jsonSchema.input(options);
  const wrapped = vendor === "valibot" ? wrappedSchema(convert) : undefined;
  return wrapped ? valibotSchema(wrapped, convert) : standardSchema(schema, convert);
}

/**
 * Leaves out the keywords that the engine cannot load, such as a pattern in a newer syntax. The
 * library still enforces them. It knows nothing of `x-rules`, so those must load.
 */
export function whatLoads(schema: string): string {
  for (let text = schema; ; ) {
    try {
      schemaJson({ text });
      return text;
    } catch (error) {
      const pointer = error instanceof EngineError ? error.pointer : "";
      const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
      const last = keys.pop() as string;
      const root = parseExact(text);
      const holder = keys.slice(1).reduce((node, key) => (node as Members)?.[key], root) as Members;
      const isKeyword = holder && !Array.isArray(holder) && Object.hasOwn(holder, last);
      if (!isKeyword || pointer.includes("/x-")) throw publicError(error, true);
      delete holder[last];
      text = stringifyExact(root);
    }
  }
}

function ofLibrary(schema: StandardSchema): Prepared {
  let adapted: LibrarySchema;
  try {
    adapted = adapt(schema);
  } catch (cause) {
    if (cause instanceof SchemaError) throw cause;
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new SchemaError(`the schema has no JSON Schema: ${reason}`, "", { cause });
  }
  const { jsonSchema, marksLeniency } = adapted;
  return {
    ...ofText(
      whatLoads(stringifyExact(jsonSchema, (key, member) => (key === MARK ? undefined : member))),
      true,
      DEFAULT_DRAFT,
    ),
    judge: judgeOf(adapted),
    envelope: marksLeniency ? stringifyExact(envelopeOf(jsonSchema)) : undefined,
  };
}

function isOfLibrary(schema: object): schema is StandardSchema {
  if ("_zod" in schema) return true;
  if ("_def" in schema && "safeParse" in schema) {
    throw new SchemaError('Zod 3 gives no JSON Schema; upgrade to Zod 4, or import from "zod/v4"');
  }
  if (Symbol.for("vercel.ai.schema") in schema) {
    throw new SchemaError("this is the AI SDK's wrapper; pass the schema that it wraps");
  }
  // What `z.toJSONSchema` returns is a JSON Schema, with the Zod schema hidden in it.
  return "~standard" in schema && (schema as StandardSchema)["~standard"].vendor !== "zod";
}

/** Gives the same object for the same schema object, until that is changed. Throws SchemaError. */
export function prepare(schema: SchemaLike, options?: SchemaOptions): Prepared {
  const known = ofLibraries.get(schema as object);
  if (known) return known;
  const formats = options?.formats ?? true;
  const draft = options?.draft === undefined ? DEFAULT_DRAFT : String(options.draft);
  const kept = ofObjects.get(schema as object);
  if (kept?.prepared.formats === formats && kept.prepared.draft === draft) {
    if (isUnchanged(schema as object, kept.snapshot)) return kept.prepared;
  }

  if (typeof schema === "string" || typeof schema === "boolean") {
    return ofText(String(schema), formats, draft, false);
  }
  if (schema === null || (typeof schema !== "object" && typeof schema !== "function")) {
    throw new SchemaError(`a schema is a Standard Schema or a JSON Schema, not ${String(schema)}`);
  }
  if (isOfLibrary(schema)) {
    const prepared = ofLibrary(schema);
    ofLibraries.set(schema, prepared);
    return prepared;
  }
  const snapshot = snapshotOf(schema);
  const prepared = ofText(stringifyExact(schema), formats, draft);
  ofObjects.set(schema, { snapshot, prepared });
  return prepared;
}
