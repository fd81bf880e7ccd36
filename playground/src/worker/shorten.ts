import type { Listed } from "../reports.js";

const MOST_ITEMS = 100;
const LONGEST_PHRASE = 300;

export function listed<From, To>(all: readonly From[], convert: (item: From) => To): Listed<To> {
  return { items: all.slice(0, MOST_ITEMS).map(convert), total: all.length };
}

export function phrase(text: string): string {
  return text.length > LONGEST_PHRASE ? `${text.slice(0, LONGEST_PHRASE)}…` : text;
}
