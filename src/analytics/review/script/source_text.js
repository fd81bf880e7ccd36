const mostBlockLength = 6000;

/** The index of the first item for which `isPast` holds. It must hold for all later ones too. */
function firstWhere(items, isPast) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A block ends after a line if it can, else after a word, and never inside a character. */
function blockEnd(text, start, limit) {
  if (limit - start <= mostBlockLength) return limit;
  const part = text.slice(start, start + mostBlockLength);
  const length = part.lastIndexOf("\n") + 1 || part.lastIndexOf(" ") + 1;
  return start + (length || part.replace(/[\r\ud800-\udbff]$/, "").length);
}

/** A source, cut into blocks that can be drawn one at a time. Offsets count UTF-16 units. */
export class SourceText {
  /** Each has a `start` and an `end`, and the first of a page has its number as `page`. */
  blocks = [];
  /** The offsets, in code points, of the characters that take two units. */
  #astral = [];

  constructor(text) {
    this.text = text;
    for (const { index } of text.matchAll(/[\ud800-\udbff]/g)) {
      this.#astral.push(index - this.#astral.length);
    }
    const pages = text.split("\f");
    const isPaged = pages.length > 1;
    if (isPaged && pages.at(-1).trim() === "") pages.pop();
    this.pages = isPaged ? pages.length : 0;
    let start = 0;
    pages.forEach((content, index) => {
      const limit = start + content.length;
      let page = isPaged ? index + 1 : 0;
      do {
        const end = blockEnd(text, start, limit);
        this.blocks.push({ start, end, page });
        [start, page] = [end, 0];
      } while (start < limit);
      start += 1;
    });
  }

  /** Whether spaces line the text up in columns, which wrapping would break. */
  get hasColumns() {
    const lines = this.text.slice(0, 200_000).match(/^.*\S.*$/gm) ?? [];
    return (
      lines.filter((line) => /[^\s.!?] {2,}\S|\S\t|\|.*\|/.test(line)).length > lines.length / 12
    );
  }

  /** Where the evidence stands, or nothing if this text says something else there. */
  spanOf(evidence) {
    const [start, end] = [evidence.start, evidence.end].map(
      (offset) => offset + firstWhere(this.#astral, (astral) => astral >= offset),
    );
    return this.text.slice(start, end) === evidence.text ? { start, end } : undefined;
  }

  /** The indexes of the blocks that hold a part of `span`. */
  blocksOf(span) {
    const indexes = [];
    let index = firstWhere(this.blocks, (block) => block.end > span.start);
    while (this.blocks[index]?.start < span.end) indexes.push(index++);
    return indexes;
  }
}
