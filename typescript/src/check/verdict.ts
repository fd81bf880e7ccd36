export type Outcome = Verdict["outcome"];

/** docs/check/categories.md explains each. */
export type Category =
  | "refusal"
  | "repetition"
  | "truncated"
  | "empty_response"
  | "no_json"
  | "no_tool_call"
  | "markdown_wrap"
  | "prose_wrap"
  | "reasoning_wrap"
  | "multiple_values"
  | "parse_error"
  | "lost_backslash"
  | "duplicate_key"
  | "stringified_json"
  | "extra_wrapper"
  | "schema_mirroring"
  | "missing_field"
  | "extra_field"
  | "type_mismatch"
  | "union_mismatch"
  | "enum_violation"
  | "length_bound"
  | "item_count"
  | "duplicate_item"
  | "range_bound"
  | "regex_pattern"
  | "string_format"
  | "other_constraint"
  | "rule_violation"
  | "ungrounded"
  | "disputed"
  | "not_found"
  | "limit_exceeded";

/** One thing that was wrong with a response. */
export interface Finding {
  category: Category;
  /** A JSON Pointer into the value. */
  path: string;
  message: string;
  /** Whether it was mended without a retry. */
  recovered: boolean;
  /** Whether parsing and then validating would never have reported it. */
  hidden: boolean;
  /** `response.slice(...span)` is the offending text. For a whole reply, slice the text in it. */
  span: [start: number, end: number];
  keyword?: string;
  limit?: unknown;
  actual?: unknown;
  /** Why a string misses its pattern. */
  causes?: ("too_long" | "too_short" | "bad_character" | "other")[];
  /** The index of the first character that the pattern does not allow. */
  position?: number;
  /** Where the model wrote it, if a compiled schema moved it. */
  writtenPath?: string;
  /** Present on a doubt that leaves the value standing, under `doubts: "warn"`. */
  warning?: true;
}

/** Where one string or number stands in the source. */
export interface Evidence {
  /** A JSON Pointer into the value, as the model wrote it. */
  path: string;
  start: number;
  end: number;
  /** `source.slice(start, end)`. */
  text: string;
  match: "exact" | "normalized" | "fuzzy";
  /** From 1, if form feeds divide the source into pages. */
  page?: number;
}

interface Reasons {
  /** The category that best describes the response. It is null if the response is valid. */
  primary: Category | null;
  findings: Finding[];
  /** Empty without a source. */
  evidence: Evidence[];
}

export interface Accepted<T = unknown> extends Reasons {
  ok: true;
  outcome: "valid" | "recovered";
  value: T;
  cause: null;
  feedback: null;
}

export interface Rejected extends Reasons {
  ok: false;
  outcome: "invalid" | "truncated" | "refused" | "not_found";
  value?: undefined;
  /** The category that explains why there is no value. */
  cause: Category;
  /** The message for a retry. */
  feedback: string;
  /** What the model wrote, as plain JSON, if there was a source or a dispute. */
  rejected?: unknown;
}

/** A value, or every reason why there is none. */
export type Verdict<T = unknown> = Accepted<T> | Rejected;
