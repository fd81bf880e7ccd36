// Responses in several shapes, each with its Zod schema.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "./peers.js";

const testData =
  process.env.HOLDFORM_TEST_DATA ?? join(import.meta.dirname, "../../../shared/data");

const Line = z.strictObject({
  description: z.string().min(1).max(120),
  quantity: z.int().min(1),
  unit_price: z.number().min(0),
});
export const Ticket = z.strictObject({
  order_id: z.string().regex(/^ORD-\d{6}$/),
  category: z.enum(["billing", "shipping", "returns", "other"]),
  summary: z.string().min(20).max(400),
  confidence: z.number().min(0).max(1),
  needs_human: z.boolean(),
  items: z.array(Line).min(1).max(10),
});
const Label = z.object({ label: z.enum(["spam", "ham"]), score: z.number().min(0).max(1) });
const Essay = z.object({ reasoning: z.string().max(20_000), answer: z.string() });
const Branch = z.object({
  name: z.string(),
  get children() {
    return z.array(Branch);
  },
});
const Series = z.object({ values: z.array(z.number().min(-1000).max(1000)) });
const Contacts = z.object({
  people: z.array(
    z.object({
      name: z.string(),
      email: z.email(),
      born: z.iso.date(),
      nickname: z.string().nullable(),
      tags: z.array(z.string()).default([]),
    }),
  ),
});
const Events = z.object({
  events: z.array(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("click"), x: z.int(), y: z.int() }),
      z.object({ kind: z.literal("key"), key: z.string() }),
    ]),
  ),
});
const Stay = z
  .object({ guest: z.string().trim(), from: z.int(), to: z.int() })
  .refine((stay) => stay.from < stay.to, "a stay ends after it starts")
  .transform((stay) => ({ ...stay, nights: stay.to - stay.from }));

export const ticket = {
  order_id: "ORD-730214",
  category: "shipping",
  summary:
    'The parcel has been marked "out for delivery" for six days. The buyer leaves for Tromsø on ' +
    "Monday, and asks us either to find it by Saturday or to send the same goods again by express.",
  confidence: 0.93,
  needs_human: false,
  items: [
    { description: "Tent for two, green, with pegs", quantity: 1, unit_price: 189 },
    { description: "Gas cartridge, 230 grams", quantity: 4, unit_price: 6.45 },
    { description: "Folding stool in aluminium", quantity: 2, unit_price: 24.9 },
  ],
};

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth) => ({ name: `level ${depth}`, children: depth ? [nested(depth - 1)] : [] });
const step = 'Take the next row, compare it with the "total" so far, and keep the larger one.\n';
const korean = "주문하신 상품은 내일 오전에 도착할 예정이며, 부재 시에는 경비실에 맡겨 드립니다. ";
const person = (index) => ({
  name: `Person ${index}`,
  email: `person${index}@example.com`,
  born: `${1950 + index}-03-14`,
  nickname: index % 2 ? null : "Pip",
  tags: ["staff"],
});
const event = (index) =>
  index % 2 ? { kind: "click", x: index, y: 3 * index } : { kind: "key", key: "Enter" };

const own = [
  ["Ticket", Ticket, ticket, 2],
  ["Small", Label, { label: "spam", score: 0.98 }],
  ["Refined and transformed", Stay, { guest: "Ada Okafor", from: 3, to: 7 }],
  ["Long strings", Essay, { reasoning: step.repeat(100), answer: "42" }],
  ["Korean", Essay, { reasoning: korean.repeat(60), answer: "내일 오전" }],
  ["Deep", z.object({ root: Branch }), { root: nested(40) }],
  ["Numbers", Series, { values: times(1000, (n) => Math.round(Math.sin(n) * 999_000) / 1000) }],
  ["Formats", Contacts, { people: times(40, person) }],
  ["Union", Events, { events: times(100, event) }],
].map(([name, schema, value, indent]) => ({
  name,
  schema,
  text: JSON.stringify(value, null, indent),
}));

function reference(file) {
  const path = join(testData, "speed", file);
  if (!existsSync(path)) return [];
  return [{ name: "Reference ticket", schema: Ticket, text: readFileSync(path, "utf8") }];
}

const withSlips = (text) => `\`\`\`json\n${text.replace(/\s*}$/, ",}")}\n\`\`\``;

export const valid = [...reference("valid.json"), ...own];
/** Each has a fence and a trailing comma. The reference has prose and more slips. */
export const broken = [
  ...reference("broken.txt"),
  ...own.map((shape) => ({ ...shape, text: withSlips(shape.text) })),
];
