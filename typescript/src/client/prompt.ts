// From what a user passes as a prompt to the JSON of messages, which the engine reads.
import { base64, bytesOf } from "./bytes.js";
import { dataUrl } from "./engine-call.js";
import { fileSystem } from "./platform.js";

/** A text, or a PNG, JPEG, GIF, WebP or PDF file. In Node, a `file:` URL names a file. */
export type Part = string | Uint8Array | ArrayBuffer | Blob | URL;

/** A message or an item in the form of any provider's API. */
export type Message = object;

/** Texts and files that stand together, outside any message, make one turn of the user. */
export type Prompt = Part | readonly (Part | Message)[];

const mostFileBytes = 64 << 20;

export function isPart(item: unknown): item is Part {
  return typeof item === "string" || item instanceof Blob || item instanceof URL || !!bytesOf(item);
}

function requireSize(name: string, size: number): void {
  if (size > mostFileBytes) throw new RangeError(`${name} is over 64 MiB`);
}

async function contentOf(part: Part): Promise<object> {
  if (typeof part === "string") return { type: "text", text: part };
  let filename = "";
  let bytes = bytesOf(part);
  if (part instanceof URL) {
    if (part.protocol !== "file:") {
      throw new TypeError("a URL in a prompt must be a file: URL; put any other in a message");
    }
    const fs = fileSystem("put the file's bytes in the prompt");
    filename = decodeURIComponent(part.pathname.slice(part.pathname.lastIndexOf("/") + 1));
    requireSize(filename, fs.statSync(part).size);
    bytes = await fs.promises.readFile(part);
  } else if (!bytes) {
    const file = part as File;
    filename = file.name ?? "";
    requireSize(filename || "attachment", file.size);
    bytes = new Uint8Array(await file.arrayBuffer());
  }
  requireSize(filename || "attachment", bytes.length);
  return { type: "file", filename, file_data: dataUrl(filename || "attachment", bytes) };
}

/** The SDKs of AWS and Google keep files as bytes. A Buffer has been through `toJSON` by now. */
function withBase64(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const bytes = bytesOf(this[key]);
  return bytes ? base64(bytes) : value;
}

/** Messages are read at once, since the caller may go on to change them. */
export async function messagesJson(
  prompt: Prompt | undefined,
  system: string | undefined,
): Promise<string> {
  const items: readonly unknown[] = Array.isArray(prompt) ? prompt : [prompt];
  const messages: (string | Part[])[] = [];
  if (system) messages.push(JSON.stringify({ role: "system", content: system }));
  for (const item of items) {
    if (isPart(item)) {
      const turn = messages.at(-1);
      if (Array.isArray(turn)) turn.push(item);
      else messages.push([item]);
    } else if (typeof item === "object" && item !== null) {
      messages.push(JSON.stringify(item, withBase64));
    } else {
      const given = item === null ? "null" : typeof item;
      throw new TypeError(
        `a prompt is text, a file, or an array of those and of messages; not ${given}`,
      );
    }
  }
  const written = messages.map(async (message) =>
    typeof message === "string"
      ? message
      : JSON.stringify({ role: "user", content: await Promise.all(message.map(contentOf)) }),
  );
  return `[${(await Promise.all(written)).join(",")}]`;
}

const fileName =
  /^\S{1,1024}\.(pdf|txt|text|md|rst|html?|xml|json|[ct]sv|eml|log|rtf|docx?|xlsx?|png|jpe?g)$/i;

/** A model that is sent only a file's name finds nothing, and an empty answer may be valid. */
export function requireText(source: unknown): void {
  if (typeof source !== "string") {
    throw new TypeError("source takes the text of a document, as a string");
  }
  if (fileName.test(source)) {
    throw new TypeError(`the source ${source} looks like the name of a file; pass the file's text`);
  }
}
