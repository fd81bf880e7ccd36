// Bytes as text, in the forms that HTTP and the engine take.

export const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** One character for each byte, as `btoa` and the headers of `fetch` want it. */
export function binaryString(bytes: Uint8Array): string {
  const mostArguments = 8192;
  let text = "";
  for (let start = 0; start < bytes.length; start += mostArguments) {
    text += String.fromCharCode(...bytes.subarray(start, start + mostArguments));
  }
  return text;
}

export const base64 = (bytes: Uint8Array): string => btoa(binaryString(bytes));

/** Undefined for anything that is not binary data. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
