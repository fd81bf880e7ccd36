import { EngineError } from "../engine/index.js";

/** The schema cannot be used. */
export class SchemaError extends Error {
  override readonly name = "SchemaError";
  /** The place in the JSON Schema, as a JSON Pointer. */
  readonly path: string;
  /** The message without the line and column. */
  readonly problem: string;
  /** From 1, if the schema was given as text. A column counts code points. */
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(
    problem: string,
    path = "",
    options?: ErrorOptions & { line?: number; column?: number },
  ) {
    const { line, column } = options ?? {};
    super(line === undefined ? problem : `schema:${line}:${column}: ${problem}`, options);
    this.path = path;
    this.problem = problem;
    this.line = line;
    this.column = column;
  }
}

/** The engine's message reads "schema:LINE:COLUMN: PROBLEM", if the problem has a place. */
function schemaError({ message, pointer }: EngineError, isGenerated: boolean): SchemaError {
  const [prefix = "", line, column] = /^schema:(\d+):(\d+): /.exec(message) ?? [];
  const place = prefix && !isGenerated ? { line: Number(line), column: Number(column) } : {};
  return new SchemaError(message.slice(prefix.length), pointer, place);
}

/** What a user is to see of an error that a call into the engine threw. `isGenerated` is the schema's. */
export function publicError(error: unknown, isGenerated = false): unknown {
  if (!(error instanceof EngineError)) return error;
  if (error.kind === "schema") return schemaError(error, isGenerated);
  const isUsage = error.kind === "argument" || error.kind === "config";
  return isUsage ? new TypeError(error.message) : error;
}
