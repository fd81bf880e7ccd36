import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

test("the value's type is inferred, and a verdict narrows", () => {
  const options = ["--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "--ignoreConfig"];
  const { status, stdout } = spawnSync(
    "../../../node_modules/.bin/tsc",
    ["--noEmit", ...options, "--module", "nodenext", "types.ts"],
    { cwd: import.meta.dirname, encoding: "utf8" },
  );
  assert.equal(status, 0, stdout);
});
