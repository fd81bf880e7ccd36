// One instance of the module, and the rules for calling it.
//
//   const json = engine.run(() => {
//     const schema = engine.schema({ text });
//     return engine.take(engine.exports.holdform_schema_json(schema, engine.error));
//   });
//
// A trap or an overflow of JavaScript's stack stops the engine at any instruction, so that nothing
// in its memory can be trusted. The instance is then broken for good, and instances.ts makes
// another. Schemas and sources are named by their texts, so the new one can make them again.
import { EngineError } from "./errors.js";
import type { Exports, Pointer } from "./exports.js";
import { Heap, type Placed } from "./heap.js";
import { Kept } from "./kept.js";
import { engineModule } from "./module.js";

export interface SchemaText {
  /** A JSON Schema as JSON text. */
  readonly text: string;
  readonly formats?: boolean | undefined;
  readonly draft?: string | undefined;
  /** Other schemas by their URIs, as the JSON text of an object. */
  readonly documents?: string | undefined;
}

export interface EngineObjection {
  readonly category: string;
  readonly path: string;
  readonly message: string;
  readonly aboutKey?: boolean;
  readonly isCustom?: boolean | undefined;
}

/** See `holdform_arbiter`. What `review` throws ends the engine's call, and then leaves `run`. */
export interface Reviewer {
  /** With `hasShortNumbers`, JSON.parse reads every number of `json` without loss. */
  review(json: string, hasShortNumbers: boolean): readonly EngineObjection[];
}

/** The longest response or source. */
export const MOST_TEXT_BYTES = 64 << 20;

const NOT_ASCII = /[^\0-\x7f]/;

export class Engine {
  readonly exports: Exports;
  readonly heap: Heap;
  /** The `error` argument of any function. */
  readonly error: Pointer;
  /** The `arbiter` argument. Its `context` comes from `addReviewer`. */
  readonly arbiter: Pointer;
  readonly #noObjections: Pointer;
  readonly #schemas = new Kept(512, 4 << 20);
  readonly #sources = new Kept(32, 4 << 20);
  readonly #reviewers: (Reviewer | undefined)[] = [];
  readonly #unusedContexts: number[] = [];
  /** What a reviewer threw, on its way around the engine's frames. */
  #thrown: { error: unknown } | undefined;
  #broken: EngineError | undefined;
  /** A text whose bytes need no decoding when a reviewer is shown all of them. */
  #known: Placed | undefined;
  #knownText = "";

  constructor() {
    const instance = new WebAssembly.Instance(engineModule(), {
      env: { emscripten_notify_memory_growth: () => this.heap?.refresh() },
      holdform: { review: this.#review.bind(this) },
    });
    this.exports = instance.exports as unknown as Exports;
    this.exports._initialize();
    this.heap = new Heap(this.exports);
    this.error = this.heap.place("\0\0\0").pointer;
    this.#noObjections = this.heap.place("[]").pointer;
    this.arbiter = this.exports.javascript_arbiter();
  }

  get isBroken(): boolean {
    return this.#broken !== undefined;
  }

  /**
   * Every call into the module is made within `work`, which should do little else. Pointers from
   * `text`, `options`, `schema` and `source` last until `work` ends, or until a reviewer is called.
   */
  run<T>(work: () => T): T {
    if (this.#broken) throw this.#broken;
    const mark = this.heap.mark();
    const known = this.#known;
    const knownText = this.#knownText;
    try {
      if (this.#schemas.isOverfull) this.#schemas.trim(this.exports.holdform_free);
      if (this.#sources.isOverfull) this.#sources.trim(this.exports.holdform_free);
      const result = work();
      this.heap.release(mark);
      return result;
    } catch (error) {
      // Until more is known, since there may be no stack left to find out.
      const wasBroken = this.#broken;
      this.#broken = OUT_OF_STACK;
      const thrown = this.#thrown;
      this.#thrown = undefined;
      this.#broken = wasBroken ?? breakage(error);
      if (!this.#broken) this.heap.release(mark);
      throw thrown ? thrown.error : (this.#broken ?? error);
    } finally {
      this.#known = known;
      this.#knownText = knownText;
    }
  }

  text(text: string | Uint8Array, limit?: number): Placed {
    return this.heap.place(text, limit);
  }

  /** As `text`, for one that a reviewer may be shown. */
  response(text: string | Uint8Array, limit: number): Placed {
    const placed = this.heap.place(text, limit);
    if (typeof text === "string") {
      // A reviewer is shown the value without the white space around it, which is ASCII in JSON.
      const fromValue = text.trimStart();
      const trimmed = fromValue.trimEnd();
      const lead = text.length - fromValue.length;
      const size = placed.size - (text.length - trimmed.length);
      const isAscii =
        size === placed.size ||
        !NOT_ASCII.test(text.slice(0, lead) + fromValue.slice(trimmed.length));
      this.#known = isAscii ? { pointer: placed.pointer + lead, size } : undefined;
      this.#knownText = trimmed;
    }
    return placed;
  }

  /** The `options` argument, from an object or its JSON text. */
  options(options: object | string | undefined): Pointer {
    if (options === undefined) return 0;
    return this.heap.place(typeof options === "string" ? options : JSON.stringify(options)).pointer;
  }

  /** `object`, unless it is NULL: then throws the error that the call has set. */
  made(object: Pointer): Pointer {
    if (object !== 0) return object;
    throw new EngineError(JSON.parse(this.take(this.heap.takePointer(this.error))));
  }

  /** Reads and frees the `holdform_text` that a call returned. */
  take(text: Pointer): string {
    const { exports } = this;
    const data = exports.holdform_text_data(this.made(text));
    const result = this.heap.read(data, exports.holdform_text_size(text));
    exports.holdform_free(text);
    return result;
  }

  /** Not to be freed. */
  schema(schema: SchemaText): Pointer {
    const options = schemaOptions(schema);
    const key = options === undefined ? schema.text : `\0${options}\0${schema.text}`;
    const kept = this.#schemas.find(key);
    if (kept !== 0) return kept;
    const { pointer, size } = this.text(schema.text);
    const made = this.exports.holdform_schema_new(pointer, size, this.options(options), this.error);
    return this.#schemas.add(key, this.made(made));
  }

  /** Not to be freed. A lone surrogate counts as one code point. */
  source(text: string): Pointer {
    const kept = this.#sources.find(text);
    if (kept !== 0) return kept;
    const { pointer, size } = this.heap.placeWellFormed(text, MOST_TEXT_BYTES);
    const made = this.exports.holdform_source_new(pointer, size, this.error);
    return this.#sources.add(text, this.made(made));
  }

  /** Gives the `context` for `arbiter`, which stands until `removeReviewer`. */
  addReviewer(reviewer: Reviewer): number {
    const context = this.#unusedContexts.pop() ?? this.#reviewers.length;
    this.#reviewers[context] = reviewer;
    return context;
  }

  removeReviewer(context: number): void {
    this.#reviewers[context] = undefined;
    this.#unusedContexts.push(context);
  }

  /** What a reviewer threw, for a function of the engine that goes on in spite of it. */
  takeThrown(): { error: unknown } | undefined {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    return thrown;
  }

  #review(context: number, pointer: Pointer, size: number, isShort: number): Pointer {
    let answer = 0;
    try {
      const isKnown = pointer === this.#known?.pointer && size === this.#known.size;
      const json = isKnown ? this.#knownText : this.heap.read(pointer, size);
      const objections = (this.#reviewers[context] as Reviewer).review(json, isShort !== 0);
      answer = objections.length === 0 ? this.#noObjections : this.#placeObjections(objections);
    } catch (error) {
      this.#thrown = { error };
    }
    // A call within the reviewer broke the instance, so the frames below must not go on.
    if (this.#broken) throw this.#broken;
    return answer;
  }

  #placeObjections(objections: readonly EngineObjection[]): Pointer {
    const list = objections.map(({ category, path, message, aboutKey, isCustom }) => {
      return { category, path, message, about_key: aboutKey, is_custom: isCustom };
    });
    return this.options(list);
  }
}

/** The options of `holdform_schema_new` as JSON; nothing for the defaults. */
export function schemaOptions(schema: SchemaText, more?: object): string | undefined {
  const { formats = true, draft = "2020-12", documents } = schema;
  if (formats && draft === "2020-12" && documents === undefined && !more) return undefined;
  const options = JSON.stringify({ formats, draft, ...more });
  return documents === undefined ? options : `${options.slice(0, -1)},"documents":${documents}}`;
}

const OUT_OF_STACK = new EngineError({ kind: "stack", message: "the call stack is exhausted" });

/** Why the instance cannot be used after `error`, if it cannot. */
function breakage(error: unknown): EngineError | undefined {
  if (error instanceof EngineError) return error.kind === "memory" ? error : undefined;
  // Firefox has an error of its own for this.
  if (error instanceof RangeError || (error as Error | null)?.name === "InternalError") {
    return OUT_OF_STACK;
  }
  return new EngineError({ kind: "trap", message: `holdform's engine stopped: ${error}` }, error);
}
