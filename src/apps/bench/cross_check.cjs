// Answers each line of standard input with one line. {name, schema} gets "ready" or the reason why
// not; {name, text} gets how many of the two validators find that JSON valid.
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");

const LATEST = "https://json-schema.org/draft/2020-12/schema";
// import() alone would not look in NODE_PATH.
const load = (name) => import(pathToFileURL(require.resolve(name)));

function compileAjv(schema) {
  const draft = schema.$schema ?? LATEST;
  const year = /(2019|2020)-/.exec(draft)?.[1];
  const Ajv = require(year ? `ajv/dist/${year}` : "ajv");
  const ajv = new Ajv({ strict: false, validateSchema: false, logger: false, ownProperties: true });
  return require("ajv-formats")(ajv).compile(schema);
}

async function compileHyperjump(schema, uri) {
  const { removeUriSchemePlugin } = await load("@hyperjump/browser");
  // Otherwise it fetches what a $ref names.
  for (const scheme of ["http", "https", "file"]) removeUriSchemePlugin(scheme);
  for (const part of ["draft-06", "draft-07", "draft-2019-09", "formats"]) {
    await load(`@hyperjump/json-schema/${part}`);
  }
  const hyperjump = await load("@hyperjump/json-schema/draft-2020-12");
  hyperjump.setShouldValidateFormat(true);
  hyperjump.registerSchema(schema, uri, LATEST);
  const validate = await hyperjump.validate(uri);
  return (value) => validate(value).valid;
}

const validators = new Map();

async function answer({ name, schema, text }) {
  if (schema === undefined) {
    return validators.get(name).filter((accepts) => accepts(JSON.parse(text))).length;
  }
  const uri = `urn:holdform:${validators.size}`;
  validators.set(name, [compileAjv(schema), await compileHyperjump(schema, uri)]);
  return "ready";
}

function explain(error) {
  const absent = ["MODULE_NOT_FOUND", "ERR_PACKAGE_PATH_NOT_EXPORTED"].includes(error.code);
  return absent ? "absent" : `${error}`.split("\n")[0];
}

(async () => {
  for await (const line of createInterface({ input: process.stdin })) {
    process.stdout.write(`${await answer(JSON.parse(line)).catch(explain)}\n`);
  }
})();
