/** An address in the module's memory; 0 is NULL. */
export type Pointer = number;

/** The functions of include/holdform/holdform.h, and the few that only the module has. */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  free(pointer: Pointer): void;
  /** A `holdform_arbiter` whose context is a number from `Engine.addReviewer`. */
  javascript_arbiter(): Pointer;

  holdform_version(): Pointer;
  holdform_free(object: Pointer): void;
  holdform_text_data(text: Pointer): Pointer;
  holdform_text_size(text: Pointer): number;
  holdform_schema_new(json: Pointer, size: number, options: Pointer, error: Pointer): Pointer;
  holdform_schema_json(schema: Pointer, error: Pointer): Pointer;
  holdform_lint(json: Pointer, size: number, options: Pointer, error: Pointer): Pointer;
  holdform_compile(schema: Pointer, options: Pointer, error: Pointer): Pointer;
  holdform_source_new(text: Pointer, size: number, error: Pointer): Pointer;
  holdform_check(
    schema: Pointer,
    response: Pointer,
    size: number,
    options: Pointer,
    source: Pointer,
    arbiter: Pointer,
    context: number,
    error: Pointer,
  ): Pointer;
  holdform_verdict_outcome(verdict: Pointer): number;
  holdform_verdict_finding_count(verdict: Pointer): number;
  holdform_verdict_has_short_numbers(verdict: Pointer): number;
  holdform_verdict_value(verdict: Pointer, error: Pointer): Pointer;
  holdform_verdict_found_text(verdict: Pointer, error: Pointer): Pointer;
  holdform_verdict_json(verdict: Pointer, error: Pointer): Pointer;
  holdform_relay(step: Pointer, size: number, arbiter: Pointer, error: Pointer): Pointer;
}
