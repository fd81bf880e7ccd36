import type { Place, Span } from "../reports.js";

/** Converts between lines and offsets in one text. */
export class Places {
  readonly #text: string;
  readonly #lineStarts = [0];

  constructor(text: string) {
    this.#text = text;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      this.#lineStarts.push(at + 1);
    }
  }

  of(span: Span): Place {
    return { span, line: this.#lineStarts.findLastIndex((start) => start <= span[0]) + 1 };
  }

  /** The string, word or character at a position. Both count from 1, and a column is a code point. */
  token(line: number, column: number): Place {
    let start = this.#lineStarts[line - 1] ?? this.#text.length;
    for (let passed = 1; passed < column; passed++) {
      start += (this.#text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
    }
    const token = /^(?:"(?:[^"\\\n]|\\.)*"|[\w.+-]+|.)/u.exec(this.#text.slice(start, start + 200));
    // At the end of a line or of the text there is nothing to mark, so mark what comes before.
    const span: Span = token ? [start, start + token[0].length] : [Math.max(0, start - 1), start];
    return { span, line };
  }
}
