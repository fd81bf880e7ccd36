// What every runtime must be able to do. tests/typescript/test_runtimes.py judges the results.
import { Client, check, checkAsync, lint } from "holdform";
import { holdformMiddleware } from "holdform/ai-sdk";
import { z } from "zod";

const Invoice = z.object({
  vendor: z.string(),
  total: z.number().refine((total) => total > 0, "the total must be positive"),
});

export async function job(baseUrl) {
  const source = "🧾 Acme, 1,250.00";
  const recovered = check("Here: {'vendor': 'Acme', 'total': 1250,}", Invoice, { source });
  const tooDeep = check("[".repeat(100_000) + "]".repeat(100_000), {});
  const Known = Invoice.refine(async ({ vendor }) => vendor === "Acme", "an unknown vendor");
  const awaited = await checkAsync('{"vendor": "Nobody", "total": 1}', Known);

  const client = new Client("openai/m", { baseUrl, apiKey: "test" });
  const extracted = await client.extract(Invoice, "Tea for 12.50");
  const updates = [];
  for await (const update of client.stream(Invoice, "the total must be positive")) {
    updates.push(update);
  }

  return {
    recovered: recovered.value,
    evidence: recovered.evidence.map(({ start, end }) => source.slice(start, end)),
    tooDeep: tooDeep.cause,
    awaited: awaited.cause,
    linted: Boolean(lint(Invoice)),
    middleware: typeof holdformMiddleware().wrapGenerate,
    extracted,
    streamed: updates.at(-1).value,
  };
}
