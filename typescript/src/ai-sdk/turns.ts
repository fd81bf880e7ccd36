// Spells the turns of a retry as messages of the SDK.
import type { Received, Turn } from "./relay.js";
import { isOwnCall, type Message, type Part } from "./sdk.js";

export function messagesOf(turns: readonly Turn[], received: readonly Received[]): Message[] {
  let replayed: Part[] = [];
  return turns.map((turn) => {
    if ("text" in turn) return { role: turn.role, content: [{ type: "text", text: turn.text }] };
    if ("reply" in turn) {
      replayed = received[turn.reply]?.reply?.content ?? [];
      return { role: "assistant", content: replayed.flatMap(asPromptPart) };
    }
    const results = replayed.filter(isOwnCall).map(({ toolCallId, toolName }, index) => {
      const output = { type: "error-text", value: turn.results[index]?.text };
      return { type: "tool-result", toolCallId, toolName, output };
    });
    return { role: "tool", content: results };
  });
}

/** A provider finds its signatures and ids again among the `providerOptions`. */
function asPromptPart({ providerMetadata, ...part }: Part): object[] {
  const options = providerMetadata && { providerOptions: providerMetadata };
  const { type, toolCallId, toolName } = part;
  switch (type) {
    case "source":
    case "tool-approval-request":
      return [];
    case "text":
      return part.text ? [{ type, text: part.text, ...options }] : [];
    case "tool-call":
      return [{ ...part, input: inputObject(part.input ?? ""), ...options }];
    case "tool-result": {
      const output = { type: part.isError ? "error-json" : "json", value: part.result };
      return part.preliminary ? [] : [{ type, toolCallId, toolName, output, ...options }];
    }
    default:
      return [{ ...part, ...options }];
  }
}

/** APIs take only an object as the input of an earlier call, and the model should see its fault. */
function inputObject(input: string): object {
  if (input.trim() === "") return {};
  try {
    const value: unknown = JSON.parse(input);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // It is shown as text.
  }
  return { invalid_json: input };
}
