/** The kinds of holdform.h, and "stack" and "trap", after which an instance is not used again. */
export type EngineErrorKind =
  "schema" | "argument" | "config" | "arbiter" | "memory" | "internal" | "stack" | "trap";

/** What the engine reports. The public functions turn it into their own errors. */
export class EngineError extends Error {
  override readonly name = "EngineError";
  readonly kind: EngineErrorKind;
  /** For "schema": the place in it, as a JSON Pointer. */
  readonly pointer: string;

  constructor(
    fields: { kind: EngineErrorKind; message: string; pointer?: string },
    cause?: unknown,
  ) {
    super(fields.message, cause === undefined ? undefined : { cause });
    this.kind = fields.kind;
    this.pointer = fields.pointer ?? "";
  }
}
