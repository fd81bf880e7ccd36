// Shows a source with a mark on each value's span.
//
// All of the text is in the page, so that the browser can search it, but the style sheet lays out
// only the blocks in view, and marks are added to a block when it comes near.
import { bringIntoView, element, visible, whenNear } from "./dom.js";

export class SourceView {
  #scroller;
  #source;
  #nodes = [];
  #spans = new Map();
  #rowsOfBlock = [];
  #marksOfBlock = new Map();
  #rowsOfMark = new WeakMap();
  #observer;
  #current;

  /** `choose` is told the row whose mark was clicked. */
  constructor(scroller, choose) {
    this.#scroller = scroller;
    scroller.addEventListener("click", (event) => {
      // Where spans overlap, each click goes on to the next of them.
      const rows = this.#rowsOfMark.get(event.target);
      if (rows) choose(rows[(rows.indexOf(this.#current) + 1) % rows.length]);
    });
  }

  show(source, rows) {
    if (source === this.#source) {
      for (const index of this.#marksOfBlock.keys()) this.#fill(index);
    } else {
      this.#lay(source);
    }
    this.#current = undefined;
    this.#marksOfBlock.clear();
    this.#spans.clear();
    this.#rowsOfBlock = source.blocks.map(() => []);
    for (const row of rows) {
      const span = row.evidence && source.spanOf(row.evidence);
      if (!span) continue;
      this.#spans.set(row, span);
      for (const index of source.blocksOf(span)) this.#rowsOfBlock[index].push(row);
    }
    this.#observer?.disconnect();
    this.#observer = whenNear(this.#scroller, this.#nodes, (index) => this.#mark(index));
  }

  has(row) {
    return this.#spans.has(row);
  }

  /** Makes the span of `row`, if it has one, the only one that stands out. */
  highlight(row) {
    for (const mark of this.#marksOf(this.#current)) mark.classList.remove("current");
    this.#current = row;
    for (const mark of this.#marksOf(row)) mark.classList.add("current");
  }

  scrollTo(row) {
    const [mark] = this.#marksOf(row);
    if (!mark) return;
    // Blocks take their true size only once they are laid out, which would move the mark.
    const [index] = this.#source.blocksOf(this.#spans.get(row));
    for (const node of this.#nodes.slice(Math.max(0, index - 2), index + 3)) {
      node.classList.add("laid-out");
    }
    bringIntoView(this.#scroller, mark);
  }

  #lay(source) {
    this.#source = source;
    const sheet = element("div", "sheet");
    this.#nodes = source.blocks.map((block) => {
      if (block.page)
        sheet.append(element("div", "page", element("span", "", `Page ${block.page}`)));
      return sheet.appendChild(element("div", "block"));
    });
    this.#nodes.forEach((node, index) => {
      this.#fill(index);
      const lines = node.textContent.split("\n").length;
      node.style.containIntrinsicHeight = `auto ${lines}lh`;
    });
    this.#scroller.replaceChildren(sheet);
    this.#scroller.scrollTo(0, 0);
  }

  #text(start, end) {
    const { text } = this.#source;
    const splitsLineBreak = text[end - 1] === "\r" && text[end] === "\n";
    return visible(text.slice(start, splitsLineBreak ? end - 1 : end));
  }

  #fill(index) {
    const { start, end } = this.#source.blocks[index];
    this.#nodes[index].textContent = this.#text(start, end);
  }

  #marksOf(row) {
    if (!this.has(row)) return [];
    return this.#source
      .blocksOf(this.#spans.get(row))
      .flatMap((index) => this.#mark(index))
      .filter((mark) => this.#rowsOfMark.get(mark).includes(row));
  }

  /** Cuts a block wherever a span starts or ends, and returns the pieces that are marks. */
  #mark(index) {
    if (this.#marksOfBlock.has(index)) return this.#marksOfBlock.get(index);
    const block = this.#source.blocks[index];
    const spans = this.#rowsOfBlock[index]
      .map((row) => ({ row, ...this.#spans.get(row) }))
      .sort((left, right) => left.end - left.start - (right.end - right.start));
    const cuts = [...new Set([block, ...spans].flatMap(({ start, end }) => [start, end]))]
      .filter((cut) => cut >= block.start && cut <= block.end)
      .sort((left, right) => left - right);
    const pieces = cuts.slice(1).map((end, at) => {
      const text = this.#text(cuts[at], end);
      const rows = spans
        .filter((span) => span.start < end && span.end >= end)
        .map(({ row }) => row);
      if (rows.length === 0) return text;
      const mark = element("mark", "", text);
      mark.classList.toggle(
        "doubted",
        rows.some((row) => row.faults),
      );
      mark.classList.toggle("shared", rows.length > 1);
      mark.title = visible(
        rows
          .slice(0, 8)
          .map((row) => row.field)
          .join("\n"),
      );
      this.#rowsOfMark.set(mark, rows);
      return mark;
    });
    if (spans.length > 0) this.#nodes[index].replaceChildren(...pieces);
    const marks = pieces.filter((piece) => piece instanceof Element);
    this.#marksOfBlock.set(index, marks);
    return marks;
  }
}
