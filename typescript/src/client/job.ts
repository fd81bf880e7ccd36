import { type Prepared, prepare } from "../schema/prepare.js";
import type { SchemaLike } from "../schema/types.js";
import type { Session } from "./engine-call.js";
import { type Journal, openJournal } from "./journal.js";
import type { CallOptions } from "./options.js";
import type { Prompt } from "./prompt.js";
import { engineOptions, withOptions } from "./settings.js";
import { Slots } from "./waiting.js";

/** What one call asks about. None of it has been checked. */
export interface Input {
  prompt?: Prompt | undefined;
  source?: string | undefined;
  /** Its place in a batch. */
  index?: number | undefined;
}

/** What the prompts of one call of a client have in common. */
export class Job {
  readonly options: CallOptions;
  /** `streamItems` puts that of the list here. */
  schema: Prepared;
  readonly concurrency: number;
  readonly slots: Slots;
  /** The client's and the call's. Either ends the call. */
  readonly signals: readonly AbortSignal[];
  readonly #chunkOfCall: number | undefined;
  #journal: Journal | undefined;

  /** Throws TypeError or SchemaError. */
  constructor(
    readonly model: string,
    readonly session: Session,
    readonly environment: Record<string, string>,
    schema: SchemaLike,
    ofClient: CallOptions,
    ofCall: CallOptions,
  ) {
    this.options = withOptions(ofClient, ofCall);
    this.schema = prepare(schema, this.options);
    this.concurrency = this.options.concurrency ?? 4;
    this.slots = new Slots(this.concurrency);
    this.signals = [ofClient.signal, ofCall.signal].filter((signal) => signal !== undefined);
    this.#chunkOfCall = ofCall.chunk;
  }

  /** The client's `chunk` is only for the prompts that have a source. */
  engineOptions(hasSource: boolean): string {
    const chunk = hasSource ? this.options.chunk : this.#chunkOfCall;
    return engineOptions(this.model, { ...this.options, chunk });
  }

  /** A journal that cannot be written is an error now, before anything is paid for. */
  async withJournal<T>(work: () => Promise<T>): Promise<T> {
    const { journal } = this.options;
    this.#journal = journal === undefined ? undefined : openJournal(journal);
    try {
      return await work();
    } finally {
      this.#journal?.close();
    }
  }

  /** Resolves to the words of any fault, as that must not cost the value. */
  async record(line: string): Promise<string | undefined> {
    try {
      await this.#journal?.write(line);
      return undefined;
    } catch (error) {
      return `cannot write the journal: ${String(error)}`;
    }
  }
}
