// Makes the one reply that the SDK gets from all the replies to a step.
//
// The SDK sends that reply back in its next step, without the retries, and providers sign their
// reasoning together with all that came before it. So a step with tool calls is the reply in which
// they were first made, with its ids, reasoning and signatures, and only the inputs are mended.
// Any other step is its last reply.
import { checkResponse } from "../engine/index.js";
import type { Call, Ending, Question } from "./relay.js";
import {
  isOwnCall,
  isText,
  type Metadata,
  mergeMetadata,
  type Part,
  type Reply,
  textOf,
  totalUsage,
} from "./sdk.js";

/** `replies` has a gap for each request that failed. A part that is unchanged stays the same object. */
export function handOver(
  question: Question,
  replies: readonly (Reply | undefined)[],
  { calls, value }: Ending,
): Reply {
  const answered = replies.filter((reply) => reply !== undefined);
  const base = (calls[0] ? replies[calls[0].reply] : answered.at(-1)) as Reply;
  const mended = new Map<Part, Part>();
  for (const call of calls) {
    const part = replies[call.reply]?.content.filter(isOwnCall)[call.index] as Part;
    mended.set(part, mendedCall(part, call));
  }
  const content = answered.flatMap((reply) =>
    (reply === base ? reply.content : lastingParts(reply)).flatMap((part) =>
      isOwnCall(part) ? (mended.get(part) ?? []) : part,
    ),
  );
  const reply = { ...base, content, usage: totalUsage(answered.map(({ usage }) => usage)) };
  if (value === undefined) {
    const mayPassForOutput = question.output && isFaultyJson(textOf(base), question.output.schema);
    return mayPassForOutput ? withoutText(reply) : reply;
  }
  if (question.tool_choice !== "auto") return withCall(withoutText(reply), question, value);
  return value === textOf(base) ? reply : withOutput(reply, value);
}

/**
 * A call that never held gets an input that is no JSON. The SDK then treats it as it treats any
 * invalid call: it runs nothing, and shows the model this text as the tool's error.
 */
function mendedCall(part: Part, call: Call): Part {
  const input = call.input ?? `holdform rejected the input of this call. ${call.feedback}`;
  const isSame = input === part.input && call.tool === part.toolName;
  return isSame ? part : { ...part, toolName: call.tool, input };
}

/** What the provider did for a reply that was replaced has still happened. */
function lastingParts(reply: Reply): Part[] {
  const ranTools = reply.content.some((part) => part.providerExecuted);
  return reply.content.filter((part) =>
    ranTools ? !isText(part) : isOwnCall(part) || part.type === "source",
  );
}

/** Text beside calls is not the output, but the SDK parses it as that if no further step follows. */
function isFaultyJson(text: string, schema: object): boolean {
  if (!/^\s*([{[]|(".*"|[-\d][\d.eE+-]*|true|false|null)\s*$)/s.test(text)) return false;
  return checkResponse({ text: JSON.stringify(schema) }, text).outcome !== "valid";
}

function withoutText(reply: Reply): Reply {
  const content = reply.content.filter((part) => !isText(part));
  return { ...reply, content, structuredOutputText: undefined };
}

function withCall(reply: Reply, question: Question, input: string): Reply {
  const toolCallId = `call_${question.run_id}`;
  const call = { type: "tool-call", toolCallId, toolName: question.tools[0]?.name ?? "", input };
  const finishReason = { ...reply.finishReason, unified: "tool-calls" };
  return { ...reply, content: [...reply.content, call], finishReason };
}

/** The value takes the place of the last text, with the signatures of all. */
function withOutput(reply: Reply, value: string): Reply {
  const texts = reply.content.filter(isText);
  const providerMetadata = texts.reduce<Metadata | undefined>(
    (merged, part) => mergeMetadata(merged, part.providerMetadata),
    undefined,
  );
  const output = { type: "text", text: value, ...(providerMetadata && { providerMetadata }) };
  const content = reply.content.flatMap((part) => {
    return part === texts.at(-1) ? output : isText(part) ? [] : part;
  });
  return { ...reply, content, structuredOutputText: undefined };
}
