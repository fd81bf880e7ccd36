// What holdform reads of Zod 4, which it never imports. Zod documents `_zod.def` for library
// authors, and it is the same in zod and zod/mini.

import type { Fault } from "../faults.js";
import type { Written } from "../guards/guard.js";
import type { Key } from "../numbers.js";
import type { JsonNode } from "../outline.js";
import type { StandardSchema } from "../types.js";

export interface ZodIssue {
  code: string;
  path?: Key[];
  input?: unknown;
  message?: string;
  expected?: string;
  format?: string;
  keys?: string[];
  values?: unknown[];
  note?: string;
  errors?: ZodIssue[][];
  issues?: ZodIssue[];
  /** The node or check that raised it, and the node that owns that check. Gone once it is worded. */
  inst?: ZodNode | undefined;
  schema?: ZodNode | undefined;
  /** The message, if the user wrote it. */
  custom?: string | undefined;
  /** Set by a guard. */
  fault?: Fault;
}

export interface Payload {
  value: unknown;
  issues: ZodIssue[];
}

export interface Context {
  async: boolean;
  reportInput: true;
  written: Written;
}

export type Run = (payload: Payload, context: Context) => Payload | Promise<Payload>;

/** A format such as `z.email()` is a schema and a check at once. */
export interface CheckDef {
  check?: string;
  format?: string;
  pattern?: RegExp;
  value?: unknown;
  inclusive?: boolean;
  minimum?: number;
  maximum?: number;
  length?: number;
  size?: number;
  local?: boolean;
  precision?: number | null;
}

/** Each `type` has only some of these. */
export interface Def extends CheckDef {
  type: string;
  coerce?: boolean;
  /** Gives the user's own message. */
  error?: unknown;
  checks?: { _zod: { def: CheckDef } }[];
  shape: Record<string, ZodNode>;
  catchall?: ZodNode;
  element: ZodNode;
  items: ZodNode[];
  rest?: ZodNode | null;
  keyType: ZodNode;
  valueType: ZodNode;
  mode?: string;
  partial?: boolean;
  options: ZodNode[];
  discriminator?: string;
  left: ZodNode;
  right: ZodNode;
  innerType: ZodNode;
  defaultValue: unknown;
  in: ZodNode;
  out: ZodNode;
  transform?: unknown;
}

export interface ZodNode extends StandardSchema {
  _zod: {
    def: Def;
    constr: new (def: Def) => ZodNode;
    traits: Set<string>;
    /** Parses, and then runs the checks. Under `zod/compile` it stands in for `__originalRun`. */
    run: Run & { __originalRun?: Run };
    parse: Run;
    optin?: string | undefined;
    optout?: string | undefined;
    values?: Set<unknown> | undefined;
    propValues?: unknown;
    pattern?: RegExp | undefined;
    /** What `z.lazy` stands for. */
    innerType: ZodNode;
    toJSONSchema?: () => JsonNode | undefined;
  };
  meta?: () => JsonNode | undefined;
}

export function checksOf({ _zod: { def } }: ZodNode): CheckDef[] {
  return [...(def.check ? [def] : []), ...(def.checks ?? []).map((check) => check._zod.def)];
}

export function isPreprocess({ _zod: { def } }: ZodNode): boolean {
  return def.type === "pipe" && def.in._zod.def.type === "transform";
}

/** A `.catch()` or a preprocess would take a missing field, though its type requires one. */
export function isRequired(node: ZodNode): boolean {
  const { def, optin } = node._zod;
  if (isPreprocess(node)) return isRequired(def.out);
  if (def.type === "pipe") return isRequired(def.in);
  const passesOn = ["catch", "nullable", "readonly"].includes(def.type);
  return passesOn ? isRequired(def.innerType) : optin === undefined;
}

/** A tuple of `nodes`, for the JSON Schema alone. */
export function tupleOf(nodes: ZodNode[]): ZodNode {
  return { _zod: { def: { type: "tuple", items: nodes } } } as ZodNode;
}
