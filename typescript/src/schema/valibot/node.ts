// What holdform reads of Valibot 1, which it never imports.
import type { Fault } from "../faults.js";
import type { Written } from "../guards/guard.js";

export interface PathItem {
  key: unknown;
  value?: unknown;
  origin?: "key" | "value";
}

export interface ValibotIssue {
  kind: string;
  type: string;
  message: string;
  input?: unknown;
  expected?: string | null;
  path?: PathItem[];
  /** Those of all branches, for a union. */
  issues?: ValibotIssue[];
  /** Which branch of the nearest union raised it. */
  branch?: number;
  /** Set by a guard. */
  fault?: Fault;
}

export interface Dataset {
  value: unknown;
  typed?: boolean;
  issues?: ValibotIssue[];
}

export interface Config {
  written?: Written;
}

export type Run = (dataset: Dataset, config: Config) => Dataset | Promise<Dataset>;

/** A schema or an action. Each `type` has only some of the children. */
export interface ValibotNode {
  kind: string;
  type: string;
  async: boolean;
  /** The function that makes such a node. */
  reference(argument: unknown): ValibotNode;
  "~run": Run;
  pipe?: ValibotNode[];
  fallback?: unknown;
  entries?: Record<string, ValibotNode>;
  rest?: ValibotNode;
  item?: ValibotNode;
  items?: ValibotNode[];
  /** The key's name, for a variant. */
  key?: ValibotNode | string;
  value?: ValibotNode;
  /** The choices, for a picklist. */
  options?: ValibotNode[];
  wrapped?: ValibotNode;
  getter?(input: unknown): ValibotNode | Promise<ValibotNode>;
  literal?: unknown;
  enum?: unknown;
  class?: unknown;
  operation?: unknown;
  requirement?: unknown;
  metadata?: object;
}
