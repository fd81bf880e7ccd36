// Makes elements. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

/**
 * Spells out control characters, and the two overrides that could show 1250 as 0521. The other
 * marks of direction are part of right-to-left text, and end with their line or element.
 */
export function visible(text) {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\u202d\u202e]/gu, (control) => {
      const code = control.charCodeAt(0);
      if (code < 0x20) return String.fromCharCode(0x2400 + code);
      return `\\u${code.toString(16).padStart(4, "0")}`;
    });
}

/** Text from a model or a document, which takes its own direction and leaves its neighbours'. */
export const quoted = (text, className) => element("bdi", className, visible(text));

export const grouped = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Calls `draw` with the index of each block that comes near the visible part of `scroller`. */
export function whenNear(scroller, blocks, draw) {
  const indexes = new Map(blocks.map((block, index) => [block, index]));
  const observer = new IntersectionObserver(
    (entries) => {
      for (const entry of entries) if (entry.isIntersecting) draw(indexes.get(entry.target));
    },
    { root: scroller, rootMargin: "600px 100000px" },
  );
  for (const block of blocks) observer.observe(block);
  return observer;
}

/**
 * Centres `node` in `scroller`, unless it is in view. scrollIntoView would also move the notebook
 * that holds this page.
 */
export function bringIntoView(scroller, node) {
  const frame = scroller.getBoundingClientRect();
  const box = node.getBoundingClientRect();
  const shift = (start, size, room) =>
    start >= 0 && start + size <= room ? 0 : start - Math.max(0, (room - size) / 2);
  scroller.scrollBy(
    shift(box.left - frame.left, box.width, scroller.clientWidth),
    shift(box.top - frame.top, box.height, scroller.clientHeight),
  );
}
