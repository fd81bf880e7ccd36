// Reads {draft, cases: [{schema, values}]}, and prints for each case what Ajv says of each value.
const { draft, cases } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const Ajv = require({ 7: "ajv", "2019-09": "ajv/dist/2019", "2020-12": "ajv/dist/2020" }[draft]);
const ajv = new Ajv({
  strict: false,
  validateSchema: false,
  logger: false,
  allErrors: true,
  // Draft 7 says so, though Ajv's default is to apply the keywords beside a $ref.
  ignoreKeywordsWithRef: draft === "7",
});

function judge({ schema, values }) {
  const validate = ajv.compile(schema);
  return values.map((value) => {
    try {
      return validate(value);
    } catch {
      return null; // Its generated code sometimes throws.
    }
  });
}

console.log(JSON.stringify(cases.map(judge)));
