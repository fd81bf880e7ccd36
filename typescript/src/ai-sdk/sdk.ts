// The parts of the AI SDK's interface for language models that the middleware reads, as versions 3
// and 4 of it share them. The package never imports the SDK, and all other fields pass through.

export type Metadata = Readonly<Record<string, object | undefined>>;

/** A part of a reply's content, or of its stream. */
export interface Part {
  type: string;
  id?: string;
  text?: string;
  delta?: string;
  toolCallId?: string;
  toolName?: string;
  input?: string;
  providerExecuted?: boolean;
  providerMetadata?: Metadata;
  [field: string]: unknown;
}

export interface Message {
  role: string;
  content: unknown;
}

export interface Params {
  prompt: Message[];
  maxOutputTokens?: number | undefined;
  responseFormat?: { type: string; schema?: object; name?: string } | undefined;
  tools?: { type: string; name: string; inputSchema?: object }[] | undefined;
  toolChoice?: { type: string; toolName?: string } | undefined;
  abortSignal?: AbortSignal | undefined;
}

export interface Usage {
  inputTokens: Record<string, number | undefined>;
  outputTokens: Record<string, number | undefined>;
}

export interface FinishReason {
  unified: string;
  raw: string | undefined;
}

/** What `doGenerate` gives. A stream is gathered into the same. */
export interface Reply {
  content: Part[];
  /** The part of the text that is the output, if it is not all of it. */
  structuredOutputText?: string | undefined;
  finishReason: FinishReason;
  usage: Usage;
  providerMetadata?: Metadata | undefined;
  response?: { id?: string; modelId?: string; headers?: Record<string, string> } | undefined;
}

export interface StreamResult {
  stream: ReadableStream<Part>;
  response?: { headers?: Record<string, string> } | undefined;
}

export interface Model {
  readonly provider: string;
  readonly modelId: string;
  doGenerate(params: Params): PromiseLike<Reply>;
  doStream(params: Params): PromiseLike<StreamResult>;
}

/** A call that the program runs, and not the provider. */
export function isOwnCall(part: Part): boolean {
  return part.type === "tool-call" && !part.providerExecuted;
}

export function isText(part: Part): boolean {
  return part.type === "text";
}

/** What the SDK would parse as the output. */
export function textOf(reply: Reply): string {
  const parts = reply.content.filter(isText);
  return reply.structuredOutputText ?? parts.map((part) => part.text).join("");
}

/** Where both have a provider's field, the later counts. */
export function mergeMetadata(earlier?: Metadata, later?: Metadata): Metadata | undefined {
  if (!earlier || !later) return earlier ?? later;
  const merged = Object.entries(later).map(([name, own]) => [name, { ...earlier[name], ...own }]);
  return { ...earlier, ...Object.fromEntries(merged) };
}

/** A count that no reply has stays unknown. The provider's raw counts are kept only for one reply. */
export function totalUsage(usages: readonly Usage[]): Usage {
  if (usages.length === 1 && usages[0]) return usages[0];
  const total: Usage = { inputTokens: {}, outputTokens: {} };
  for (const usage of usages) {
    for (const side of ["inputTokens", "outputTokens"] as const) {
      for (const [name, count] of Object.entries(usage[side])) {
        const before = total[side][name];
        total[side][name] = count === undefined ? before : (before ?? 0) + count;
      }
    }
  }
  return total;
}
