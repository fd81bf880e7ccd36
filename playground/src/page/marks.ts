import type { Span } from "../reports.js";
import { element } from "./dom.js";

export interface Mark {
  span: Span;
  kind: "fault" | "mended" | "found" | "current";
}

const STRONGEST_FIRST: Mark["kind"][] = ["current", "fault", "found", "mended"];

/** The part of `text` that lies in `shown`, as nodes. Where marks overlap, the strongest shows. */
export function markedText(text: string, shown: Span, marks: Mark[]): (Node | string)[] {
  const inner = marks.flatMap((mark) => mark.span).filter((at) => at > shown[0] && at < shown[1]);
  const cuts = [...new Set([...inner, shown[1]])].sort((a, b) => a - b);
  const ranked = marks.toSorted(
    (a, b) => STRONGEST_FIRST.indexOf(a.kind) - STRONGEST_FIRST.indexOf(b.kind),
  );
  const pieces: { kind: Mark["kind"] | undefined; text: string }[] = [];
  let start = shown[0];
  for (const end of cuts) {
    const kind = ranked.find(({ span }) => span[0] <= start && end <= span[1])?.kind;
    const last = pieces.at(-1);
    if (last && last.kind === kind) last.text += text.slice(start, end);
    else pieces.push({ kind, text: text.slice(start, end) });
    start = end;
  }
  return pieces.map(({ kind, text }) => (kind ? element("mark", kind, text) : text));
}
