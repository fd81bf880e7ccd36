// Makes a copy of a Zod schema that has guards around its nodes, and no `.catch()`. Zod still runs
// it, so refinements and transforms run once and in their own order. The user's schema is untouched.
import type { Fault } from "../faults.js";
import { branchGuards } from "../guards/branches.js";
import { coercedBy } from "../guards/built-ins.js";
import {
  asMap,
  asSet,
  distinctKeys,
  exactKeys,
  Item,
  outOfItem,
  setMember,
} from "../guards/collections.js";
import {
  aroundConversion,
  aroundPreprocess,
  aroundTransform,
  asBigint,
  COERCIONS,
  type Coerced,
  isAskedFor,
} from "../guards/conversions.js";
import { asDate, asLocalDate } from "../guards/dates.js";
import { FAILED, type Guard, Refusal } from "../guards/guard.js";
import { keyGuard, ownKeysGuard } from "../guards/keys.js";
import { droppedKeys } from "../guards/outlined.js";
import { andThen } from "../library.js";
import type { Key } from "../numbers.js";
import { isObject, type Members, Outline } from "../outline.js";
import { zodJsonSchema } from "./json-schema.js";
import {
  type CheckDef,
  checksOf,
  type Def,
  isPreprocess,
  isRequired,
  type Payload,
  type Run,
  tupleOf,
  type ZodNode,
} from "./node.js";

const PROTO = "__proto__";

/** A node that runs `run`, and is like `model` in all that a parent asks of it. */
function standIn(model: ZodNode, run: Run): ZodNode {
  // Zod must see through it to find recursion, where it remembers results to stay out of exponential time.
  const internals = { def: { type: "holdform", innerType: model }, traits: model._zod.traits, run };
  for (const name of ["optin", "optout", "values", "propValues", "pattern"] as const) {
    Object.defineProperty(internals, name, { get: () => model._zod[name] });
  }
  return { _zod: internals } as ZodNode;
}

/** A node of the same kind, with the same checks, that has other children. */
export function rebuilt(node: ZodNode, children: Partial<Def>): ZodNode {
  // A default's value is a getter, which must go on making a new one each time.
  const def = Object.defineProperties({} as Def, {
    ...Object.getOwnPropertyDescriptors(node._zod.def),
    ...Object.getOwnPropertyDescriptors(children),
  });
  const copy = new node._zod.constr(def);
  copy._zod.run = copy._zod.run.__originalRun ?? copy._zod.run;
  return copy;
}

/** Changes what a rebuilt node does before its checks. */
function withParse(copy: ZodNode, parse: Run): ZodNode {
  if (copy._zod.run === copy._zod.parse) copy._zod.run = parse;
  // Zod's own wrappers of `parse` remove themselves by assigning to it.
  Object.defineProperty(copy._zod, "parse", { get: () => parse, set() {} });
  return copy;
}

function addFaults(payload: Payload, faults: readonly Fault[], input: unknown): Payload {
  for (const fault of faults) {
    const { message, path } = fault;
    payload.issues.push({ code: "custom", message, path: [...path], input, fault });
  }
  return payload;
}

function addIssuesAt(payload: Payload, key: Key, { issues }: Payload): void {
  for (const issue of issues) payload.issues.push({ ...issue, path: [key, ...(issue.path ?? [])] });
}

function guard(node: ZodNode, rule: Guard | undefined): ZodNode {
  if (!rule) return node;
  const { read, review } = rule;
  const inner = node._zod;
  return standIn(node, (payload, context) => {
    const input = payload.value;
    if (read) {
      const value = read(input, context.written);
      if (value instanceof Refusal) return addFaults(payload, [value.fault], input);
      payload.value = value;
    }
    const result = inner.run(payload, context);
    if (!review) return result;
    return andThen(result, (done) => {
      const faults = review(input, done.issues.length > 0 ? FAILED : done.value);
      return faults ? addFaults(done, faults, input) : done;
    });
  });
}

/** Zod skips the key `__proto__`, and so would drop its value. */
function keepingProto(copy: ZodNode, member: ZodNode, isNeeded: boolean, key?: ZodNode): ZodNode {
  const { parse } = copy._zod;
  return withParse(copy, (payload, context) => {
    const input = payload.value;
    const result = parse(payload, context);
    if (!isObject(input) || !(isNeeded || Object.hasOwn(input, PROTO))) return result;
    const value = Object.hasOwn(input, PROTO) ? (input as Members)[PROTO] : undefined;
    return andThen(result, (done) =>
      andThen(member._zod.run({ value, issues: [] }, context), (kept) => {
        const name = key?._zod.run({ value: PROTO, issues: [] }, context) as Payload | undefined;
        if (name) addIssuesAt(done, PROTO, name);
        addIssuesAt(done, PROTO, kept);
        setMember(done.value as object, (name?.value as string) ?? PROTO, kept.value);
        return done;
      }),
    );
  });
}

/** Zod gives the faults of a set's items no index. */
function indexed(item: ZodNode): ZodNode {
  const opened = guard(item, outOfItem)._zod;
  return standIn(item, (payload, context) => {
    const input = payload.value;
    return andThen(opened.run(payload, context), (done) => {
      if (!(input instanceof Item)) return done;
      const placed: Payload = { value: done.value, issues: [] };
      addIssuesAt(placed, input.index, done);
      return placed;
    });
  });
}

/** A preprocess such as `text.trim()` trips over a value of another type than the schema states. */
function forgiving(preprocess: ZodNode, outline: () => Outline): ZodNode {
  return standIn(preprocess, (payload, context) => {
    const input = payload.value;
    const blameInput = (error: unknown) => {
      const hasRightType = outline().forms.some((form) => form.takesTypeOf(input));
      if (hasRightType || !(error instanceof TypeError)) throw error;
      const fault: Fault = { category: "type_mismatch", path: [], message: "has the wrong type" };
      return addFaults(payload, [fault], input);
    };
    try {
      const result = preprocess._zod.run(payload, context);
      return result instanceof Promise ? result.catch(blameInput) : result;
    } catch (error) {
      return blameInput(error);
    }
  });
}

function lazyOutline(node: ZodNode): () => Outline {
  let outline: Outline | undefined;
  return () => (outline ??= Outline.of(zodJsonSchema(node)));
}

function conversionOf(convert: unknown, from: ZodNode | undefined): Coerced | undefined {
  if (!from) return coercedBy(convert, "unknown", false);
  const { type, innerType } = from._zod.def;
  if (innerType) return conversionOf(convert, innerType);
  const isOfForm = ({ check }: CheckDef) => check === "string_format" || check === "custom";
  const hasForm = type === "template_literal" || type === "enum" || checksOf(from).some(isOfForm);
  return coercedBy(convert, type, hasForm);
}

/** The guard for a conversion to `to`, whose input has passed `from`, if that is known. */
function coercion(to: Coerced, from?: ZodNode): Guard | undefined {
  if (from && isAskedFor(from._zod.def.type, to)) return undefined;
  const isLocal = to === "date" && from && checksOf(from).some((check) => check.local);
  return isLocal ? asLocalDate : COERCIONS[to];
}

class Guarding {
  readonly #copies = new Map<ZodNode, ZodNode>();
  /** One side of an intersection cannot tell which keys the other knows. */
  readonly #guardsKeys: boolean;
  #forSides: Guarding | undefined;

  constructor(guardsKeys: boolean) {
    this.#guardsKeys = guardsKeys;
  }

  of(node: ZodNode): ZodNode {
    const known = this.#copies.get(node);
    if (known) return known;
    // A schema that contains itself meets this while its copy is being made.
    this.#copies.set(
      node,
      standIn(node, (payload, context) => copy._zod.run(payload, context)),
    );
    const copy = this.#copy(node);
    this.#copies.set(node, copy);
    return copy;
  }

  /** `from` is the first half of the pipe whose second half is `node`. */
  #copy(node: ZodNode, from?: ZodNode): ZodNode {
    const { def } = node._zod;
    if (def.coerce) return guard(node, coercion(def.type as Coerced, from));
    switch (def.type) {
      case "bigint":
        return guard(node, asBigint);
      case "literal":
        return [...(node._zod.values ?? [])].some((value) => typeof value === "bigint")
          ? guard(node, asBigint)
          : node;
      case "date":
        return guard(node, asDate);
      case "transform": {
        const to = conversionOf(def.transform, from);
        if (to) return guard(node, coercion(to, from));
        const isUnchecked = !from || ["any", "unknown"].includes(from._zod.def.type);
        return guard(node, isUnchecked ? aroundPreprocess : aroundTransform);
      }
      case "array":
        return rebuilt(node, { element: this.of(def.element) });
      case "set":
        return guard(rebuilt(node, { valueType: indexed(this.of(def.valueType)) }), asSet);
      case "tuple":
        return rebuilt(node, {
          items: def.items.map((item) => this.of(item)),
          rest: def.rest ? this.of(def.rest) : null,
        });
      case "object":
        return this.#object(node);
      case "record":
        return this.#record(node);
      case "map": {
        const { type } = def.keyType._zod.def;
        const isNumeric = type === "number" || type === "bigint";
        const keyType = guard(this.of(def.keyType), isNumeric ? COERCIONS[type] : undefined);
        return guard(rebuilt(node, { keyType, valueType: this.of(def.valueType) }), asMap);
      }
      case "union": {
        const guards =
          def.discriminator === undefined
            ? branchGuards(def.options.length, lazyOutline(tupleOf(def.options)))
            : [];
        const options = def.options.map((option, index) => guard(this.of(option), guards[index]));
        return rebuilt(node, { options });
      }
      case "intersection":
        return this.#intersection(node);
      case "catch": {
        const innerType = this.of(def.innerType);
        const run: Run = (payload, context) => innerType._zod.run(payload, context);
        return standIn(innerType, withParse(rebuilt(node, { innerType }), run)._zod.run);
      }
      case "prefault": {
        // What stands in for a missing value is the user's own, and needs no guard.
        const copy = rebuilt(node, { innerType: this.of(def.innerType) });
        return standIn(copy, (payload, context) =>
          (payload.value === undefined ? node : copy)._zod.run(payload, context),
        );
      }
      case "lazy":
        return rebuilt(node, {
          getter: () => this.of(node._zod.innerType),
          _cachedInner: undefined,
        } as object);
      case "pipe":
        return this.#pipe(node);
      default:
        return def.innerType ? rebuilt(node, { innerType: this.of(def.innerType) }) : node;
    }
  }

  #object(node: ZodNode): ZodNode {
    const { def } = node._zod;
    const entries = Object.entries(def.shape);
    const shape = Object.fromEntries(entries.map(([key, field]) => [key, this.of(field)]));
    const catchall = def.catchall && this.of(def.catchall);
    let copy = rebuilt(node, { shape, ...(catchall && { catchall }) });

    if (Object.hasOwn(shape, PROTO)) {
      copy = keepingProto(copy, shape[PROTO] as ZodNode, isRequired(def.shape[PROTO] as ZodNode));
    } else if (catchall && catchall._zod.def.type !== "never") {
      copy = keepingProto(copy, catchall, false);
    }
    const fields = new Set(Object.keys(shape));
    const needs = (field: string) => isRequired(def.shape[field] as ZodNode);
    const keys = this.#guardsKeys && !catchall ? keyGuard(fields, needs) : undefined;
    return guard(guard(copy, ownKeysGuard(fields)), keys);
  }

  #record(node: ZodNode): ZodNode {
    const { def } = node._zod;
    const keyType = this.of(def.keyType);
    const valueType = this.of(def.valueType);
    const copy = rebuilt(node, { keyType, valueType });
    if (def.keyType._zod.values) return copy;
    const whole = keepingProto(copy, valueType, false, keyType);
    const isPlain = def.keyType._zod.def.type === "string" && checksOf(def.keyType).length === 0;
    return isPlain ? whole : guard(guard(whole, exactKeys), distinctKeys);
  }

  #intersection(node: ZodNode): ZodNode {
    this.#forSides ??= this.#guardsKeys ? new Guarding(false) : this;
    const { left, right } = node._zod.def;
    const copy = rebuilt(node, { left: this.#forSides.of(left), right: this.#forSides.of(right) });
    if (!this.#guardsKeys) return copy;
    const outline = lazyOutline(node);
    return guard(copy, { review: (input) => droppedKeys(outline(), input) });
  }

  #pipe(node: ZodNode): ZodNode {
    const { def } = node._zod;
    const converts = def.out._zod.def.coerce || def.out._zod.def.type === "transform";
    const out = converts && !isPreprocess(node) ? this.#copy(def.out, def.in) : this.of(def.out);
    const first = isPreprocess(node)
      ? forgiving(this.of(def.in), lazyOutline(def.out))
      : this.of(def.in);
    const copy = rebuilt(node, { in: first, out });
    // A codec has its function in the pipe itself.
    if (!def.transform) return copy;
    const to = conversionOf(def.transform, def.in);
    const rule = to && coercion(to, def.in);
    return guard(copy, rule ? aroundConversion(rule) : aroundTransform);
  }
}

export function guarded(schema: ZodNode): ZodNode {
  return new Guarding(true).of(schema);
}
