// What providers make of a schema.
import { compileSchema, lintSchema, schemaJson } from "../engine/index.js";
import { publicError } from "../schema/errors.js";
import { parseExact } from "../schema/numbers.js";
import { type Prepared, prepare } from "../schema/prepare.js";
import type { SchemaLike, SchemaOptions } from "../schema/types.js";
import { type CompileOptions, type Dialect, refuseUnknown } from "./options.js";

export interface Problem {
  level: "rejected" | "unenforced" | "advice";
  rule: string;
  /** A JSON Pointer into the JSON Schema. */
  path: string;
  message: string;
  fix: string;
}

export interface LintReport {
  accepted: boolean;
  problems: Problem[];
}

export interface Overview extends LintReport {
  dialects: Record<Dialect, LintReport>;
}

function parsed<T>(schema: Prepared, call: (schema: Prepared) => string): T {
  try {
    return parseExact(call(schema)) as T;
  } catch (error) {
    throw publicError(error, schema.isGenerated);
  }
}

/** Design advice, and how the schema fits each provider. */
export function lint(schema: SchemaLike, dialect?: undefined, options?: SchemaOptions): Overview;
/** What that provider would reject, or leave unenforced. */
export function lint(schema: SchemaLike, dialect?: Dialect, options?: SchemaOptions): LintReport;
export function lint(
  schema: SchemaLike,
  dialect?: Dialect,
  options: SchemaOptions = {},
): LintReport {
  refuseUnknown(options, "lint");
  return parsed(prepare(schema, options), (prepared) => lintSchema(prepared, dialect));
}

/** The schema as that provider accepts it. `check` with the same `dialect` is the inverse. */
export function compile(
  schema: SchemaLike,
  dialect: Dialect,
  options: CompileOptions = {},
): Record<string, unknown> {
  refuseUnknown(options, "compile");
  return parsed(prepare(schema, options), (prepared) => compileSchema(prepared, dialect, options));
}

/** The JSON Schema of what a model must write, as a new object. */
export function jsonSchema(schema: SchemaLike): Record<string, unknown> {
  return parsed(prepare(schema), schemaJson);
}
