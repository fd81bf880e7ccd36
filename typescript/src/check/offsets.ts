// The engine counts UTF-8 bytes in a response and code points in a source. JavaScript's strings are
// sliced by UTF-16 units.

const NOT_ASCII = /[^\0-\x7f]/;
const SURROGATE = /[\ud800-\udfff]/;

/** `size` says how much a code point counts among the `offsets`. */
function converter(
  text: string,
  offsets: number[],
  size: (codePoint: number) => number,
): (offset: number) => number {
  const units = new Map<number, number>();
  let counted = 0;
  let index = 0;
  for (const offset of offsets.sort((a, b) => a - b)) {
    while (counted < offset && index < text.length) {
      const codePoint = text.codePointAt(index) as number;
      counted += size(codePoint);
      index += codePoint > 0xffff ? 2 : 1;
    }
    units.set(offset, index);
  }
  return (offset) => units.get(offset) as number;
}

function utf8Size(codePoint: number): number {
  if (codePoint < 0x800) return codePoint < 0x80 ? 1 : 2;
  return codePoint < 0x10000 ? 3 : 4;
}

/** Gives the index in `text` of each of these byte offsets. */
export function fromBytes(text: string, offsets: number[]): (offset: number) => number {
  return NOT_ASCII.test(text) ? converter(text, offsets, utf8Size) : (offset) => offset;
}

export function fromCodePoints(text: string, offsets: number[]): (offset: number) => number {
  return SURROGATE.test(text) ? converter(text, offsets, () => 1) : (offset) => offset;
}
