// Only compiled. Were a type lost and so `any`, the expected errors would be missing.
import { Client, check } from "holdform";
import { holdformMiddleware } from "holdform/ai-sdk";
import { z } from "zod";

const Invoice = z.object({ total: z.string().transform(Number) });

export async function totals(): Promise<number[]> {
  const verdict = check("{}", Invoice);
  const invoice = await new Client("openai/m").extract(Invoice, "prompt");
  // @ts-expect-error: there is a value only if the verdict is ok
  verdict.value.total;
  // @ts-expect-error: the schema has no such field
  invoice.vendor;
  // @ts-expect-error: its options are an object
  holdformMiddleware(3);
  return verdict.ok ? [verdict.value.total, invoice.total] : [];
}
