// The pieces from which the three panels of results are made.

import type { Listed } from "../reports.js";
import { button, element } from "./dom.js";

export type Tone = "good" | "bad" | "plain";

const LONGEST_SHOWN = 20_000;

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function sign(tone: Tone): HTMLElement | false {
  if (tone === "plain") return false;
  const made = element("span", "sign", tone === "good" ? "✓" : "!");
  made.ariaHidden = "true";
  return made;
}

export function tag(tone: Tone, text: string): HTMLElement {
  return element("span", `tag ${tone}`, sign(tone), text);
}

export function banner(tone: Tone, title: string, text: string): HTMLElement {
  return element("p", `banner ${tone}`, element("strong", "", sign(tone), title), " ", text);
}

export function note(text: string): HTMLElement {
  return element("small", "note", text);
}

export function code(text: string): HTMLElement {
  const made = element("code", "", element("bdi", "", text));
  made.translate = false;
  return made;
}

interface Row {
  subject: Node | string;
  tag: HTMLElement;
  detail: string;
  /** Makes the row a button. */
  reveal?: (() => void) | undefined;
}

export function row({ subject, tag, detail, reveal }: Row): HTMLElement {
  const line = element("span", "line", element("span", "", subject), " ", tag);
  const children = [line, " ", element("small", "", detail)];
  if (!reveal) return element("div", "row", ...children);
  const choose = () => {
    made.closest("section")?.querySelector("[aria-current]")?.removeAttribute("aria-current");
    made.ariaCurrent = "true";
    reveal();
  };
  const made = button("row", choose, ...children);
  return made;
}

export function list<Item>(
  { items, total }: Listed<Item>,
  rowOf: (item: Item) => HTMLElement,
): HTMLElement | false {
  if (total === 0) return false;
  const made = element("ul", "", ...items.map((item) => element("li", "", rowOf(item))));
  made.translate = false;
  const more = total - items.length;
  if (more > 0) made.append(element("li", "", note(`And ${more.toLocaleString("en")} more.`)));
  return made;
}

/** A titled block of text, with a button that copies all of it. */
export function output(name: string, title: string, text: string): HTMLElement {
  const block = element("pre", "", text.slice(0, LONGEST_SHOWN));
  block.translate = false;
  // The keyboard must be able to scroll it.
  block.tabIndex = 0;
  block.role = "group";
  block.ariaLabel = title;
  const heading = element("div", "heading", element("h3", "", title), copyButton(text));
  const isCut = text.length > LONGEST_SHOWN;
  const cut = isCut && note(`This is the start of ${count(text.length, "character")}.`);
  return element("div", name, heading, block, cut);
}

function copyButton(text: string): HTMLElement {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      made.textContent = "Copied";
    } catch {
      made.textContent = "The browser refused to copy";
    }
  };
  const made = button("", copy, "Copy");
  made.ariaLive = "polite";
  return made;
}
