import type { Engine, Exports, Pointer } from "../engine/index.js";

/** The functions of holdform.h that ask a model. */
interface ClientExports extends Exports {
  holdform_session_new(options: Pointer, error: Pointer): Pointer;
  holdform_call_new(
    session: Pointer,
    schema: Pointer,
    options: Pointer,
    prompt: Pointer,
    source: Pointer,
    envelope: Pointer,
    arbiter: Pointer,
    context: number,
    error: Pointer,
  ): Pointer;
  holdform_call_advance(
    call: Pointer,
    event: Pointer,
    bytes: Pointer,
    size: number,
    error: Pointer,
  ): Pointer;
  holdform_batch_new(concurrency: number, error: Pointer): Pointer;
  holdform_batch_count(batch: Pointer, call: Pointer, error: Pointer): Pointer;
  holdform_data_url(name: Pointer, bytes: Pointer, size: number, error: Pointer): Pointer;
}

export const exportsOf = (engine: Engine) => engine.exports as ClientExports;
