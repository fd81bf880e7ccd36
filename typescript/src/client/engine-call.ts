// The engine's objects for asking a model. A call and a batch are freed when they end. A session has
// no end, so only those of the clients that were used last are kept, and any other is made again.
import { callingEngine, type Engine, type Pointer, type Reviewer } from "../engine/index.js";
import { publicError } from "../schema/errors.js";
import { parseExact, stringifyExact } from "../schema/numbers.js";
import { exportsOf } from "./exports.js";
import type { Job } from "./job.js";
import type { CallEvent, Step, WrittenError } from "./protocol.js";

function run<T>(engine: Engine, work: () => T): T {
  try {
    return engine.run(work);
  } catch (error) {
    throw publicError(error);
  }
}

function free(engine: Engine, object: Pointer): void {
  if (!engine.isBroken) engine.run(() => engine.exports.holdform_free(object));
}

const mostSessions = 128;
/** The one that was used last comes last. */
const sessions = new WeakMap<Engine, Map<Session, Pointer>>();

export class Session {
  /** Throws TypeError for options that no call could have. */
  constructor(options: string) {
    const engine = callingEngine();
    run(engine, () => this.pointerIn(engine, options));
  }

  /** Within `engine.run`. */
  pointerIn(engine: Engine, options?: string): Pointer {
    const exports = exportsOf(engine);
    const kept = sessions.get(engine) ?? new Map<Session, Pointer>();
    const pointer =
      kept.get(this) ??
      engine.made(exports.holdform_session_new(engine.options(options), engine.error));
    kept.delete(this);
    sessions.set(engine, kept.set(this, pointer));
    for (const [oldest, its] of kept) {
      if (kept.size <= mostSessions) break;
      kept.delete(oldest);
      exports.holdform_free(its);
    }
    return pointer;
  }
}

export interface PromptFields {
  id?: string | undefined;
  items?: boolean;
  dry_run?: boolean;
}

function randomSeed(): number {
  const [high = 0, low = 0] = crypto.getRandomValues(new Uint32Array(2));
  return (high >>> 11) * 2 ** 32 + low;
}

export class EngineCall {
  readonly engine: Engine;
  readonly pointer: Pointer;
  readonly #context: number;
  #reviewer: Reviewer | undefined;

  /** `messages` is JSON. Throws TypeError for a prompt that cannot be sent. */
  constructor(job: Job, messages: string, source: string | undefined, fields: PromptFields) {
    const engine = callingEngine();
    const { schema, environment } = job;
    const { labels, name } = job.options;
    const options = job.engineOptions(source !== undefined);
    const rest = stringifyExact({ ...fields, labels, name, environment, seed: randomSeed() });
    const prompt = `{"messages":${messages},${rest.slice(1)}`;
    this.engine = engine;
    this.#context = engine.addReviewer({
      review: (json, isShort) => (this.#reviewer as Reviewer).review(json, isShort),
    });
    try {
      this.pointer = run(engine, () =>
        engine.made(
          exportsOf(engine).holdform_call_new(
            job.session.pointerIn(engine),
            engine.schema(schema),
            engine.options(options),
            engine.options(prompt),
            source === undefined ? 0 : engine.source(source),
            schema.envelope ? engine.schema({ ...schema, text: schema.envelope }) : 0,
            schema.judge ? engine.arbiter : 0,
            this.#context,
            engine.error,
          ),
        ),
      );
    } catch (error) {
      engine.removeReviewer(this.#context);
      throw error;
    }
  }

  advance(event: CallEvent, bytes: Uint8Array | string = "", reviewer?: Reviewer): Step {
    const { engine } = this;
    const times = { now: Math.floor(performance.now()), unix_time: Math.floor(Date.now() / 1000) };
    this.#reviewer = reviewer;
    const step = run(engine, () => {
      const { pointer, size } = engine.text(bytes);
      const written = engine.options({ ...event, ...times });
      const text = exportsOf(engine).holdform_call_advance(
        this.pointer,
        written,
        pointer,
        size,
        engine.error,
      );
      engine.takeThrown();
      return engine.take(text);
    });
    return parseExact(step) as Step;
  }

  free(): void {
    this.engine.removeReviewer(this.#context);
    free(this.engine, this.pointer);
  }
}

export class EngineBatch {
  /** The error that every prompt that is left would end with. */
  halt: WrittenError | undefined;
  readonly #concurrency: number;
  /** It is made again if an instance of the engine has been replaced. */
  #made: { engine: Engine; pointer: Pointer } | undefined;

  constructor(concurrency: number) {
    this.#concurrency = concurrency;
  }

  count({ engine, pointer: call }: EngineCall): void {
    if (this.#made?.engine !== engine) this.free();
    const exports = exportsOf(engine);
    const halt = run(engine, () => {
      this.#made ??= {
        engine,
        pointer: engine.made(exports.holdform_batch_new(this.#concurrency, engine.error)),
      };
      return engine.take(exports.holdform_batch_count(this.#made.pointer, call, engine.error));
    });
    if (halt) this.halt ??= JSON.parse(halt);
  }

  free(): void {
    if (this.#made) free(this.#made.engine, this.#made.pointer);
    this.#made = undefined;
  }
}

export function dataUrl(name: string, bytes: Uint8Array): string {
  const engine = callingEngine();
  return run(engine, () => {
    const { pointer, size } = engine.text(bytes);
    const named = engine.text(name).pointer;
    return engine.take(exportsOf(engine).holdform_data_url(named, pointer, size, engine.error));
  });
}
