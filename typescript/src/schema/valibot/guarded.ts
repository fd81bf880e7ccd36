// Makes a copy of a Valibot schema that has guards around its nodes, and no fallbacks. The copy is
// also what the JSON Schema is made from, so a set in it looks like an array, and a map like a record.
import type { Fault } from "../faults.js";
import { branchGuards } from "../guards/branches.js";
import { coercedBy } from "../guards/built-ins.js";
import {
  asMap,
  asSet,
  atMost,
  distinctKeys,
  noArray,
  outOfItem,
  setMember,
} from "../guards/collections.js";
import {
  aroundPreprocess,
  aroundTransform,
  asBigint,
  COERCIONS,
  type Coerced,
  isAskedFor,
} from "../guards/conversions.js";
import { asDate, asLocalDate, realDay } from "../guards/dates.js";
import { FAILED, type Guard, Refusal } from "../guards/guard.js";
import { keyGuard, ownKeysGuard } from "../guards/keys.js";
import { droppedKeys } from "../guards/outlined.js";
import { andThen } from "../library.js";
import { isObject, type Outline } from "../outline.js";
import type { Config, Dataset, Run, ValibotIssue, ValibotNode } from "./node.js";

const OPTIONAL = ["optional", "exact_optional", "nullish"];
/** Valibot leaves these out of a record, and so would drop their values. */
const SKIPPED_KEYS = ["__proto__", "prototype", "constructor"];
const CONVERSIONS: Record<string, Coerced> = {
  to_number: "number",
  to_boolean: "boolean",
  to_bigint: "bigint",
  to_string: "string",
  to_date: "date",
};

function withRun(node: ValibotNode, run: Run): ValibotNode {
  return { ...node, "~run": run };
}

function addIssues(dataset: Dataset, issues: readonly ValibotIssue[]): Dataset {
  if (issues.length === 0) return dataset;
  return { value: dataset.value, typed: false, issues: [...(dataset.issues ?? []), ...issues] };
}

function addFaults(dataset: Dataset, faults: readonly Fault[], input: unknown): Dataset {
  const issues = faults.map((fault) => ({
    kind: "schema",
    type: "guard",
    message: "",
    input,
    fault,
  }));
  return addIssues(dataset, issues);
}

function guard(node: ValibotNode, rule: Guard | undefined): ValibotNode {
  if (!rule) return node;
  const { read, review } = rule;
  return withRun(node, (dataset, config) => {
    const input = dataset.value;
    if (read) {
      const value = read(input, config.written);
      if (value instanceof Refusal) return addFaults(dataset, [value.fault], input);
      dataset.value = value;
    }
    return andThen(node["~run"](dataset, config), (done) =>
      addFaults(done, review?.(input, done.issues ? FAILED : done.value) ?? [], input),
    );
  });
}

/** A node of the same kind with other children. A fallback's own run would call the old node. */
function rebuilt(node: ValibotNode, children: Partial<ValibotNode>): ValibotNode {
  const isWrapped = "fallback" in node || Object.keys(children).length > 0;
  if (!isWrapped) return node;
  const plain = node.reference(
    node.options ?? node.wrapped ?? node.literal ?? node.enum ?? node.class,
  );
  const copy = { ...node, ...children, fallback: undefined };
  return withRun(copy, plain["~run"].bind(copy));
}

/** Runs the steps as `v.pipe` does: none that needs a sound value runs after a fault. */
function runPipe(
  steps: ValibotNode[],
  from: number,
  input: Dataset,
  config: Config,
): ReturnType<Run> {
  const step = steps[from];
  if (!step) return input;
  if (step.kind === "metadata") return runPipe(steps, from + 1, input, config);
  if (input.issues && step.kind !== "validation") return { ...input, typed: false };
  return andThen(step["~run"](input, config), (output) => runPipe(steps, from + 1, output, config));
}

function keepingSkippedKeys(
  node: ValibotNode,
  member?: ValibotNode,
  key?: ValibotNode,
): ValibotNode {
  const keep = (done: Dataset, name: string, value: unknown, config: Config) =>
    andThen(key?.["~run"]({ value: name }, config) ?? { value: name }, (asKey: Dataset) =>
      andThen(member?.["~run"]({ value }, config) ?? { value }, (kept: Dataset) => {
        setMember(done.value as object, asKey.value as string, kept.value);
        const issues = [...(asKey.issues ?? []), ...(kept.issues ?? [])];
        return addIssues(
          done,
          issues.map((each) => ({ ...each, path: [{ key: name }, ...(each.path ?? [])] })),
        );
      }),
    );
  return withRun(node, (dataset, config) => {
    const input = dataset.value;
    let result = node["~run"](dataset, config);
    if (!isObject(input)) return result;
    for (const name of SKIPPED_KEYS) {
      if (!Object.hasOwn(input, name) || Object.hasOwn(node.entries ?? {}, name)) continue;
      result = andThen(result, (done) => keep(done, name, input[name], config));
    }
    return result;
  });
}

/** A union pools the issues of its branches. */
function numbered(option: ValibotNode, branch: number): ValibotNode {
  return withRun(option, (dataset, config) =>
    andThen(option["~run"](dataset, config), (done) => {
      for (const issue of done.issues ?? []) issue.branch = branch;
      return done;
    }),
  );
}

/** The guard for an action, which gets what has passed the steps `before` it. */
function actionGuard({ type, operation }: ValibotNode, before: ValibotNode[]): Guard | undefined {
  if (/^iso_(?:date|timestamp)/.test(type)) return realDay;
  const from = before.findLast(({ kind }) => kind === "schema")?.type ?? "unknown";
  const isConverted = before.some(
    (step) => step.type.endsWith("transform") || step.type in CONVERSIONS,
  );
  const hasForm = before.some(
    (step) => step.kind === "validation" && !/length|empty/.test(step.type),
  );
  const to =
    type === "transform"
      ? coercedBy(operation, isConverted ? "converted" : from, hasForm)
      : CONVERSIONS[type];
  if (to === "date" && before.some((step) => step.type.startsWith("iso_date_time")))
    return asLocalDate;
  if (to) return isAskedFor(from, to) ? undefined : COERCIONS[to];
  if (type !== "transform" && type !== "raw_transform") return undefined;
  return from === "unknown" || from === "any" ? aroundPreprocess : aroundTransform;
}

export class Guarding {
  readonly #copies = new WeakMap<ValibotNode, ValibotNode>();
  readonly #outlineOf: (node: ValibotNode) => Outline;
  /** One side of an intersection cannot tell which keys the other knows. */
  readonly #guardsKeys: boolean;
  #forSides: Guarding | undefined;

  constructor(outlineOf: (node: ValibotNode) => Outline, guardsKeys = true) {
    this.#outlineOf = outlineOf;
    this.#guardsKeys = guardsKeys;
  }

  of(node: ValibotNode): ValibotNode {
    let copy = this.#copies.get(node);
    if (!copy) {
      copy = node.pipe ? this.#pipe(node, node.pipe) : this.#copy(node);
      this.#copies.set(node, copy);
    }
    return copy;
  }

  #pipe(node: ValibotNode, steps: ValibotNode[]): ValibotNode {
    const pipe = steps.map((step, index) =>
      step.kind === "schema"
        ? this.of(step)
        : guard(step, actionGuard(step, steps.slice(0, index))),
    );
    const copy = { ...(pipe[0] as ValibotNode), async: node.async, pipe };
    return withRun(copy, (dataset, config) => runPipe(pipe, 0, dataset, config));
  }

  #copy(node: ValibotNode): ValibotNode {
    const { type, item, items, rest, wrapped, getter, options = [] } = node;
    if (node.entries) return this.#object(node, node.entries);
    if (item) return rebuilt(node, { item: this.of(item) });
    if (wrapped) {
      const copy = rebuilt(node, { wrapped: this.of(wrapped) });
      // The converter knows nothing of what `v.required` makes, and looks through this type.
      return type.startsWith("non_") ? { ...copy, type: "undefinedable" } : copy;
    }
    if (getter)
      return rebuilt(node, {
        getter: (input) => andThen(getter(input), (inner) => this.of(inner)),
      });
    if (items) {
      const copy = rebuilt(node, {
        items: items.map((each) => this.of(each)),
        ...(rest && { rest: this.of(rest) }),
      });
      return guard(copy, type === "tuple" ? atMost(items.length) : undefined);
    }
    switch (type) {
      case "set": {
        const value = guard(this.of(node.value as ValibotNode), outOfItem);
        return { ...guard(rebuilt(node, { value }), asSet), type: "array", item: value };
      }
      case "record":
      case "map":
        return this.#mapping(node);
      case "variant":
        return rebuilt(node, { options: options.map((option) => this.of(option)) });
      case "union": {
        const copies = options.map((option) => this.of(option));
        const outline = () =>
          this.#outlineOf({ kind: "schema", type: "tuple", items: copies } as ValibotNode);
        const guards = branchGuards(copies.length, outline);
        return rebuilt(node, {
          options: copies.map((copy, index) => numbered(guard(copy, guards[index]), index)),
        });
      }
      case "intersect":
        return this.#intersection(node, options);
      case "date":
        return guard(rebuilt(node, {}), asDate);
      default:
        return guard(
          rebuilt(node, {}),
          type === "bigint" || typeof node.literal === "bigint" ? asBigint : undefined,
        );
    }
  }

  #object(node: ValibotNode, fields: Record<string, ValibotNode>): ValibotNode {
    const entries = Object.fromEntries(
      Object.entries(fields).map(([key, field]) => [key, this.of(field)]),
    );
    const rest = node.rest && this.of(node.rest);
    let copy = rebuilt(node, { entries, ...(rest && { rest }) });
    if (rest || node.type === "loose_object") copy = keepingSkippedKeys(copy, rest);
    const names = new Set(Object.keys(fields));
    const needs = (name: string) => !OPTIONAL.includes(fields[name]?.type ?? "");
    const keys = this.#guardsKeys && node.type === "object" ? keyGuard(names, needs) : undefined;
    return guard(guard(copy, ownKeysGuard(names)), { ...noArray, ...keys });
  }

  #mapping(node: ValibotNode): ValibotNode {
    const value = this.of(node.value as ValibotNode);
    const key = this.of(node.key as ValibotNode);
    if (node.type === "record") {
      const whole = keepingSkippedKeys(rebuilt(node, { key, value }), value, key);
      return guard(whole, { ...noArray, ...(key.pipe && distinctKeys) });
    }
    const conversion =
      key.type === "number" || key.type === "bigint" ? COERCIONS[key.type] : undefined;
    const copy = guard(rebuilt(node, { key: guard(key, conversion), value }), asMap);
    const written = conversion ? ({ kind: "schema", type: "string" } as ValibotNode) : key;
    return { ...copy, type: "record", key: written };
  }

  #intersection(node: ValibotNode, sides: ValibotNode[]): ValibotNode {
    this.#forSides ??= this.#guardsKeys ? new Guarding(this.#outlineOf, false) : this;
    const forSides = this.#forSides;
    const copy = rebuilt(node, { options: sides.map((side) => forSides.of(side)) });
    if (!this.#guardsKeys) return copy;
    let outline: Outline | undefined;
    return guard(copy, {
      review(input) {
        outline ??= forSides.#outlineOf(copy);
        return droppedKeys(outline, input);
      },
    });
  }
}
