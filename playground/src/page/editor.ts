// A text box with marks. The box is a plain <textarea>, so that typing, undo and screen readers work
// as they do anywhere. It is see-through, and lies on a copy of its text that carries the marks.
//
// A browser takes seconds to lay out megabytes. So a long text is kept out of the box, which then
// shows an excerpt that cannot be edited.

import type { Span } from "../reports.js";
import { button, element, fill, find } from "./dom.js";
import { type Mark, markedText } from "./marks.js";

const LONGEST_EDITABLE = 50_000;
const EXCERPT_LENGTH = 10_000;
/** Chromium can take minutes to insert thousands of lines, but sets them as the value at once. */
const MANY_LINES = 100;

export class Editor {
  readonly #box: HTMLTextAreaElement;
  readonly #backdrop = element("div", "backdrop");
  readonly #frame = element("div", "frame");
  readonly #excerptNote = element("small", "excerpt-note");
  readonly #onEdit: () => void;
  #text = "";
  #shown: Span = [0, 0];
  #marks: Mark[] = [];

  constructor(name: string, onEdit: () => void) {
    this.#onEdit = onEdit;
    this.#box = find(`#${name}`);
    // Some browsers send the text to a server to check its spelling, or to translate it.
    this.#box.spellcheck = false;
    this.#frame.translate = false;
    this.#box.autocomplete = "off";
    this.#box.autocapitalize = "off";
    this.#box.setAttribute("autocorrect", "off");
    this.#backdrop.inert = true;
    this.#box.replaceWith(this.#frame, this.#excerptNote);
    this.#frame.append(element("div", "layers", this.#backdrop, this.#box));
    this.#box.addEventListener("beforeinput", (event) => this.#interceptLongText(event));
    this.#box.addEventListener("input", () => this.#edit(this.#box.value));

    const clear = button("", () => this.#clear(), "Clear");
    clear.ariaLabel = `Clear the ${name}`;
    find(`#${name}-editor .heading`).append(clear);
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    // A <textarea> does this too, and the offsets of marks must fit what it holds.
    this.#text = text.replace(/\r\n?/g, "\n");
    this.#marks = [];
    this.#box.readOnly = this.#text.length > LONGEST_EDITABLE;
    this.#showFrom(0);
    this.#paint(this.#marks);
  }

  mark(marks: Mark[]): void {
    this.#marks = marks;
    this.#paint(marks);
  }

  /** Highlights a part of the text, and scrolls to it. */
  reveal(span: Span): void {
    if (this.#box.readOnly) this.#showFrom(Math.max(0, span[0] - EXCERPT_LENGTH / 2));
    this.#paint([...this.#marks, { span, kind: "current" }]);
    const current = this.#backdrop.querySelector<HTMLElement>(".current");
    if (current) this.#frame.scrollTop = current.offsetTop - this.#frame.clientHeight / 2;
    this.#frame.scrollIntoView({ block: "nearest" });
  }

  #edit(text: string): void {
    this.text = text;
    this.#onEdit();
  }

  #clear(): void {
    this.#edit("");
    this.#box.focus();
  }

  #interceptLongText(event: InputEvent): void {
    const { data } = event;
    if (!data || this.#box.readOnly) return;
    const { value, selectionStart, selectionEnd } = this.#box;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionEnd)];
    const next = before + data + after;
    const fewLines = data.split("\n", MANY_LINES).length < MANY_LINES;
    if (next.length <= LONGEST_EDITABLE && fewLines) return;
    event.preventDefault();
    this.#edit(next);
    const caret = this.#box.readOnly ? 0 : this.#text.length - after.length;
    this.#box.setSelectionRange(caret, caret);
  }

  #showFrom(start: number): void {
    const { length } = this.#text;
    const end = this.#box.readOnly ? Math.min(length, start + EXCERPT_LENGTH) : length;
    this.#shown = [start, end];
    const excerpt = this.#text.slice(start, end);
    // Setting the value ends a composition, and loses what could be undone.
    if (this.#box.value !== excerpt) this.#box.value = excerpt;
    const [first, last, all] = [start + 1, end, length].map((n) => n.toLocaleString("en"));
    this.#excerptNote.textContent = this.#box.readOnly
      ? `This text is too long to edit here, but all of it is checked. The box shows characters ${first} to ${last} of ${all}.`
      : "";
  }

  #paint(marks: Mark[]): void {
    // The extra line break gives an empty last line its height.
    fill(this.#backdrop, ...markedText(this.#text, this.#shown, marks), "\n");
  }
}
