/** The part of https://standardschema.dev that holdform reads. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

export type StandardResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | { readonly issues: readonly StandardIssue[] };

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** A JSON Schema as an object, or as JSON text. */
export type JsonSchema = object | boolean | string;

/** A Zod 4 schema, any other Standard Schema that can give a JSON Schema, or a JSON Schema. */
export type SchemaLike = StandardSchema | JsonSchema;

/** The type of the value that a schema gives. It is `unknown` for a JSON Schema. */
export type Infer<S> = S extends { readonly "~standard": { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly output: infer Output }
    ? Output
    : unknown
  : unknown;

/** The type that a schema reads, before its transforms and defaults. */
export type InferInput<S> = S extends { readonly "~standard": { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly input: infer Input }
    ? Input
    : unknown
  : unknown;

/** How a JSON Schema is read. */
export interface SchemaOptions {
  /** With `false`, `format` is only an annotation. */
  formats?: boolean | undefined;
  /** The draft of a schema without `$schema`. The default is 2020-12. */
  draft?: "4" | "6" | "7" | "2019-09" | "2020-12" | 4 | 6 | 7 | undefined;
}
