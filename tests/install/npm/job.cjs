// What a user does first. It is handed the packages, so that `import` and `require` share it.
const assert = require("node:assert/strict");

module.exports = async ({ check, Client }, { holdformMiddleware }, { z }) => {
  const Invoice = z.object({
    vendor: z.string(),
    total: z.number().refine((total) => total > 0, "the total must be positive"),
  });
  const expected = { vendor: "Acme", total: 12.5 };
  assert.deepEqual(
    check("```json\n{'vendor': 'Acme', 'total': 12.5,}\n```", Invoice).value,
    expected,
  );

  const warnings = [];
  const client = new Client("openai/m", {
    baseUrl: process.argv[2],
    journal: "calls.jsonl",
    onWarning: (warning) => warnings.push(warning),
  });
  assert.deepEqual(await client.extract(Invoice, "Tea for 12.50"), expected);
  assert.match(JSON.stringify(warnings), /a retry changed the value/);
  assert.equal(typeof holdformMiddleware().wrapGenerate, "function");
  console.log("done");
};
