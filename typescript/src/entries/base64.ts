// Unless it is given a target, esbuild decodes an inlined file with Uint8Array.fromBase64, which
// Node has only from 25 on. This stands in for it while the engine is decoded, and no longer.
const isMissing = !("fromBase64" in Uint8Array);

function fromBase64(text: string): Uint8Array {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

if (isMissing) Object.assign(Uint8Array, { fromBase64 });

export function removeStandIn(): void {
  if (isMissing) Reflect.deleteProperty(Uint8Array, "fromBase64");
}
