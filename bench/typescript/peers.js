// The other tools, in the versions that the tests pin.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../tests/typescript/", import.meta.url));

export const { z } = require("zod");
export const { jsonrepair } = require("jsonrepair");
export const versionOf = (name) => require("./package.json").devDependencies[name];
