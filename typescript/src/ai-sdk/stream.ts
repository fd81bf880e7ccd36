// A step as a stream. What must be judged is held until the step has ended, and so is all that
// follows it, since the order of a reply's parts matters to its provider. All before it passes.
import { type Model, mergeMetadata, type Part, type Reply, type StreamResult } from "./sdk.js";
import type { Step } from "./step.js";

/**
 * Resolves only once there is content to pass on. Until then a failed request is thrown, and so
 * meets the SDK's own retries.
 */
export async function streamStep(step: Step, model: Model): Promise<StreamResult> {
  const streaming = new Streaming(step, model);
  const events = streaming.events();
  const opening: Part[] = [];
  while (!streaming.hasContent) {
    const { done, value } = await events.next();
    if (done) break;
    opening.push(value);
  }
  const stream = new ReadableStream<Part>({
    start(controller) {
      for (const event of opening) controller.enqueue(event);
    },
    async pull(controller) {
      const { done, value } = await events.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    async cancel(reason) {
      step.cancel(reason);
      await events.return();
    },
  });
  return { ...streaming.first, stream };
}

const withoutContent = new Set(["stream-start", "response-metadata", "ping", "raw"]);

class Streaming {
  /** Its headers and request stand for those of the step. */
  first: StreamResult | undefined;
  hasContent = false;
  readonly #step: Step;
  readonly #model: Model;

  constructor(step: Step, model: Model) {
    this.#step = step;
    this.#model = model;
  }

  async *events(): AsyncGenerator<Part, void> {
    try {
      for await (const event of this.#attempts()) {
        this.hasContent ||= !withoutContent.has(event.type);
        yield event;
      }
    } catch (error) {
      if (!this.hasContent || this.#step.signal.aborted) throw error;
      yield* this.#failure(error);
    } finally {
      this.#step.close();
    }
  }

  async *#attempts(): AsyncGenerator<Part, void> {
    const step = this.#step;
    while (!step.isOver) {
      const result = await step.send((params) => this.#model.doStream(params));
      if (!result) continue;
      const gatherer = new Gatherer(step.isFirst && !step.judgesText);
      const isFirst = !this.first;
      this.first ??= result;
      for await (const event of read(result.stream, step.signal)) {
        if (event.type === "stream-start" ? isFirst : gatherer.take(event)) yield event;
      }
      const reply = gatherer.reply();
      // After an error a piece may be missing, so nothing that was held can be trusted.
      if (gatherer.hasError) return yield finish({ ...reply, usage: step.usageWith(reply) });
      await step.take(reply);
    }
    const { reply, error } = step.result();
    if (reply.response) yield { ...reply.response, type: "response-metadata" };
    if (error) yield { type: "error", error };
    else yield* reply.content.flatMap(eventsOf);
    yield finish(reply);
  }

  *#failure(error: unknown): Generator<Part> {
    yield { type: "error", error };
    const finishReason = { unified: "error", raw: undefined };
    yield finish({ content: [], finishReason, usage: this.#step.usageWith() });
  }
}

async function* read(stream: ReadableStream<Part>, signal: AbortSignal): AsyncGenerator<Part> {
  const reader = stream.getReader();
  // The stream may have failed already, and that error has been thrown.
  const cancel = () => void reader.cancel(signal.reason).catch(() => {});
  signal.addEventListener("abort", cancel);
  try {
    for (;;) {
      signal.throwIfAborted();
      const { done, value } = await reader.read();
      signal.throwIfAborted();
      if (done) return;
      yield value;
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
}

function finish({ finishReason, usage, providerMetadata }: Reply): Part {
  return { type: "finish", finishReason, usage, ...(providerMetadata && { providerMetadata }) };
}

/** The events of each part that are still held: none once it has passed. */
const heldEvents = new WeakMap<Part, Part[]>();

/** A part that was changed is streamed anew, in one piece. */
function eventsOf(part: Part, index: number): Part[] {
  const held = heldEvents.get(part);
  if (held) return held;
  const { providerMetadata, toolName, toolCallId } = part;
  const metadata = providerMetadata && { providerMetadata };
  if (part.type === "text") {
    const id = `holdform-${index}`;
    return [
      { type: "text-start", id, ...metadata },
      { type: "text-delta", id, delta: part.text ?? "" },
      { type: "text-end", id, ...metadata },
    ];
  }
  const id = toolCallId ?? "";
  return [
    { type: "tool-input-start", id, toolName: toolName ?? "", ...metadata },
    { type: "tool-input-delta", id, delta: part.input ?? "" },
    { type: "tool-input-end", id },
    part,
  ];
}

/** Puts the events of one stream together as a reply. */
class Gatherer {
  hasError = false;
  #passes: boolean;
  readonly #reply: Reply = {
    content: [],
    finishReason: { unified: "interrupted", raw: undefined },
    usage: { inputTokens: {}, outputTokens: {} },
  };
  /** By kind and id. A call stays open until its "tool-call" event. */
  readonly #open = new Map<string, Part>();
  readonly #passing = new Set<Part>();

  constructor(passes: boolean) {
    this.#passes = passes;
  }

  /** Whether the event passes now. */
  take(event: Part): boolean {
    const { type, ...fields } = event;
    if (type === "ping" || type === "raw") return true;
    if (type === "error") {
      this.hasError = true;
      return true;
    }
    if (type === "finish") {
      Object.assign(this.#reply, fields);
      return false;
    }
    if (type === "response-metadata") {
      this.#reply.response = { ...this.#reply.response, ...fields };
      return this.#passes;
    }
    const part = this.#partOf(event);
    if (this.#passing.has(part)) return true;
    heldEvents.get(part)?.push(event);
    return false;
  }

  reply(): Reply {
    const reply = this.#reply;
    if (!["stop", "tool-calls"].includes(reply.finishReason.unified)) return reply;
    // The SDK would run no call that its provider only began.
    const begun = new Set([...this.#open.values()].filter(({ type }) => type === "tool-call"));
    return { ...reply, content: reply.content.filter((part) => !begun.has(part)) };
  }

  #partOf(event: Part): Part {
    if (event.type === "tool-call") {
      const key = `tool-input ${event.toolCallId}`;
      const part = this.#open.get(key) ?? this.#add({ ...event });
      this.#open.delete(key);
      return Object.assign(part, event);
    }
    const [, kind, phase] =
      /^(text|reasoning|tool-input)-(start|delta|end)$/.exec(event.type) ?? [];
    if (!kind) return this.#add({ ...event });
    const key = `${kind} ${event.id}`;
    const part = (phase !== "start" && this.#open.get(key)) || this.#add(begin(kind, event));
    this.#open.set(key, part);
    part[kind === "tool-input" ? "input" : "text"] += event.delta ?? "";
    const metadata = mergeMetadata(part.providerMetadata, event.providerMetadata);
    if (metadata) part.providerMetadata = metadata;
    return part;
  }

  #add(part: Part): Part {
    if (part.type === "tool-call" && !part.providerExecuted) this.#passes = false;
    if (this.#passes) this.#passing.add(part);
    heldEvents.set(part, []);
    this.#reply.content.push(part);
    return part;
  }
}

function begin(kind: string, { id = "", toolName = "", providerExecuted = false }: Part): Part {
  if (kind !== "tool-input") return { type: kind, text: "" };
  const call = { type: "tool-call", toolCallId: id, toolName, input: "" };
  return providerExecuted ? { ...call, providerExecuted } : call;
}
