// Compiled, and never run.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import {
  type Category,
  check,
  checkAsync,
  compile,
  type Infer,
  lint,
  type Verdict,
} from "holdform";
import * as v from "valibot";
import * as z from "zod";
import * as mini from "zod/mini";

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function same<A, B>(proof: Same<A, B>): void;
declare function valueIn<T>(verdict: Verdict<T>): T;

const Sized = z.object({ size: z.string().transform((text) => text.length) });
const verdict = check("", Sized);
same<typeof verdict, Verdict<{ size: number }>>(true);
same<Infer<typeof Sized>, { size: number }>(true);

// @ts-expect-error There may be no value.
verdict.value.size;
if (verdict.ok) {
  same<typeof verdict.value, { size: number }>(true);
} else {
  same<[typeof verdict.feedback, typeof verdict.cause], [string, Category]>(true);
}
if (verdict.outcome === "recovered") same<typeof verdict.value.size, number>(true);

const fromMini = valueIn(check("", mini.array(mini.date())));
same<typeof fromMini, Date[]>(true);
const fromValibot = valueIn(check("", toStandardJsonSchema(v.pipe(v.string(), v.toNumber()))));
same<typeof fromValibot, number>(true);
const fromArkType = valueIn(check("", type({ id: "string.integer.parse" })));
same<typeof fromArkType, { id: number }>(true);
const fromJsonSchema = valueIn(check("", { type: "object" } as const));
same<typeof fromJsonSchema, unknown>(true);
const awaited = valueIn(await checkAsync("", Sized));
same<typeof awaited, { size: number }>(true);

interface Reply {
  choices: { finish_reason: string | null }[];
}
declare const reply: Reply;
check(reply, Sized, { finishReason: reply.choices[0]?.finish_reason, accept: ["enum-case"] });
lint(Sized).dialects.llamacpp.problems;

// @ts-expect-error The option is `finishReason`.
check("", Sized, { finish_reason: "length" });
// @ts-expect-error There is no such dialect.
compile(Sized, "openai");
