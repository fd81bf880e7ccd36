// The schemas of `streamItems`: one for the list, and one for an item as it closes.
// src/client/exchange/item_stream.hpp has the rule for what may be handed out.
import type { Judge, Ruling } from "../schema/judge.js";
import { parseExact, stringifyExact } from "../schema/numbers.js";
import { type Prepared, prepare } from "../schema/prepare.js";
import type { SchemaLike } from "../schema/types.js";

export interface ListSchema {
  list: Prepared;
  /** For a list of one item. */
  judgeOfOne: Judge | undefined;
  /** A schema that sees the whole list may sort, drop or change its items. */
  mustWait: boolean;
}

/** The item's own references start from its root, which moves. */
function listText(item: string): string {
  const schema = parseExact(item);
  if (typeof schema !== "object") return `{"type":"array","items":${item}}`;
  const { $schema, $id, ...items } = schema as Record<string, unknown>;
  const list = stringifyExact({ $schema, $id, type: "array", items });
  return list.replace(/"\$ref":"#(?=[/"])/g, '"$ref":"#/items');
}

function joined(rulings: Ruling[]): Ruling {
  return {
    objections: rulings.flatMap(({ objections }, index) =>
      objections.map((objection) => ({ ...objection, path: `/${index}${objection.path}` })),
    ),
    value: rulings.map(({ value }) => value),
  };
}

function listJudge(judge: Judge): Judge {
  return (json, mayWait) => {
    const items = parseExact(json);
    if (!Array.isArray(items)) {
      const message = "must be an array";
      return { objections: [{ category: "type_mismatch", path: "", message, aboutKey: false }] };
    }
    const rulings = items.map((item) => judge(stringifyExact(item), mayWait));
    return rulings.some((ruling) => ruling instanceof Promise)
      ? Promise.all(rulings).then(joined)
      : joined(rulings as Ruling[]);
  };
}

interface ZodArray {
  _zod?: {
    def: { type: string; element: SchemaLike; checks?: { _zod: { def: { check: string } } }[] };
  };
}

/** The items' schema, if this is an array of Zod's that asks nothing of the whole but its length. */
function elementOf(schema: SchemaLike): SchemaLike | undefined {
  const definition = (schema as ZodArray)._zod?.def;
  if (definition?.type !== "array") return undefined;
  const isPlain = (definition.checks ?? []).every(({ _zod }) => /length/.test(_zod.def.check));
  return isPlain ? definition.element : undefined;
}

/** A schema of an array describes the list, and any other describes an item. */
export function listOf(schema: SchemaLike, given: Prepared): ListSchema {
  if (Object(JSON.parse(given.text)).type !== "array") {
    const judge = given.judge && listJudge(given.judge);
    const envelope = given.envelope && listText(given.envelope);
    const list = { ...given, text: listText(given.text), judge, envelope };
    return { list, judgeOfOne: judge, mustWait: false };
  }
  const element = given.judge && elementOf(schema);
  const judge = element ? prepare(element).judge : undefined;
  return {
    list: given,
    judgeOfOne: judge && listJudge(judge),
    mustWait: given.judge !== undefined && judge === undefined,
  };
}
