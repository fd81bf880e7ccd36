// Times Ajv with JSON.parse. See bench/timing.py for the protocol.
const { createInterface } = require("node:readline");
const Ajv = require("ajv/dist/2020");

const validators = new Map();

createInterface({ input: process.stdin }).on("line", (line) => {
  const { schema, text, count } = JSON.parse(line);
  if (!validators.has(schema)) {
    validators.set(schema, new Ajv({ allErrors: true }).compile(JSON.parse(schema)));
  }
  const validate = validators.get(schema);
  const start = process.cpuUsage();
  for (let round = 0; round < count; round++) validate(JSON.parse(text));
  const { user, system } = process.cpuUsage(start);
  console.log(JSON.stringify([(user + system) / 1e6, validate.errors?.length ?? 0]));
});
