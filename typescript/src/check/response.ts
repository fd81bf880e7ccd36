import { stringifyExact } from "../schema/numbers.js";
import type { ResponseLike } from "./options.js";
import { mayBeRounded } from "./rounded.js";
import { withoutCollections } from "./stringify.js";

export interface Given {
  content: string | Uint8Array;
  /** Whether `content` is the JSON of a reply or of a tool's input. */
  isParsed: boolean;
  /** The numbers in it that whoever parsed it may have rounded. */
  rounded?: ReadonlySet<string>;
}

/** Stands for a value that is too deep to be written, and gets the same verdict. */
const TOO_DEEP = "[".repeat(1 << 16);

/** Each of these would be written as `{}`, which many a schema takes. */
function mistakeIn(response: object): string | undefined {
  if ("~standard" in response) return "the response comes first, and then the schema";
  if (typeof (response as PromiseLike<unknown>).then === "function") {
    return "the response is a promise; await it first";
  }
  if (Symbol.asyncIterator in response) return "the response is a stream; gather its text first";
  const kind = Object.prototype.toString.call(response).slice(8, -1);
  return kind === "Object" || kind === "Array" ? undefined : refusal(`a ${kind}`);
}

function refusal(given: string): string {
  return `a response is text, a tool's input or an SDK's whole reply, not ${given}`;
}

export function contentOf(response: ResponseLike): Given {
  if (typeof response === "string") return { content: response, isParsed: false };
  if (ArrayBuffer.isView(response)) {
    const content = new Uint8Array(response.buffer, response.byteOffset, response.byteLength);
    return { content, isParsed: false };
  }
  const mistake = Object(response) === response ? mistakeIn(response) : refusal(String(response));
  if (mistake) throw new TypeError(mistake);
  const rounded = new Set<string>();
  try {
    const content = stringifyExact(response, (_, member) => {
      if (mayBeRounded(member)) rounded.add(String(member));
      return withoutCollections(member);
    });
    return { content, isParsed: true, rounded };
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return { content: TOO_DEEP, isParsed: false };
  }
}
