import { EngineError } from "../engine/index.js";

/** The schema cannot be used. */
export class SchemaError extends Error {
  override readonly name = "SchemaError";
  /** The place in the JSON Schema, as a JSON Pointer. */
  readonly path: string;

  constructor(message: string, path = "", options?: ErrorOptions) {
    super(message, options);
    this.path = path;
  }
}

/** What a user is to see of an error that a call into the engine threw. */
export function publicError(error: unknown): unknown {
  if (!(error instanceof EngineError)) return error;
  if (error.kind === "schema") return new SchemaError(error.message, error.pointer);
  const isUsage = error.kind === "argument" || error.kind === "config";
  return isUsage ? new TypeError(error.message) : error;
}
