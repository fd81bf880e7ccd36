import type { EvidenceRow, Judged } from "../reports.js";
import { fill, find } from "./dom.js";
import type { Editor } from "./editor.js";
import { code, list, note, row, tag } from "./parts.js";

const MATCHES = { exact: "Exact", normalized: "Spelled differently", fuzzy: "Near match" };

export function showNoEvidence(): void {
  fill(find("#evidence"), note("There is no value to look for."));
}

export function showEvidence({ evidence, ungrounded }: Judged, source: Editor): void {
  if (!evidence) {
    fill(find("#evidence"), note("Add a source to see where each string and number stands in it."));
  } else if (evidence.total + ungrounded.total === 0) {
    showNoEvidence();
  } else {
    source.mark(evidence.items.map(({ place }) => ({ span: place.span, kind: "found" })));
    fill(
      find("#evidence"),
      list(ungrounded, ungroundedRow),
      list(evidence, (found) => evidenceRow(found, source)),
      note("A value that is in the source may still be the wrong one for its field."),
    );
  }
}

function ungroundedRow(path: string): HTMLElement {
  return row({ subject: pathOf(path), tag: tag("bad", "Not in the source"), detail: "" });
}

function evidenceRow({ path, text, match, place }: EvidenceRow, source: Editor): HTMLElement {
  return row({
    subject: pathOf(path),
    tag: tag(match === "fuzzy" ? "plain" : "good", MATCHES[match]),
    detail: `Line ${place.line} has “${text}”`,
    reveal: () => source.reveal(place.span),
  });
}

function pathOf(path: string): Node | string {
  return path ? code(path) : "The value";
}
