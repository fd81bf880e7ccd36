// The module's memory, its strings, and what it survives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkResponse } from "../../typescript/dist/engine/index.js";
import { callingEngine, checkingEngine } from "../../typescript/dist/engine/instances.js";

const LIST = { text: '{"type": "array", "items": {"$ref": "#"}}' };
const ANY = { text: '{"type": ["array", "string", "integer"]}' };

const causeOf = (...given) => JSON.parse(checkResponse(...given).report).cause;
const assertUsable = () => assert.equal(checkResponse(LIST, "[[],]").outcome, "recovered");

test("any string arrives as its UTF-8, with lone surrogates in three bytes", () => {
  const forms = [
    ["a", [0x61]],
    ["\0", [0]],
    ["é", [0xc3, 0xa9]],
    ["\ufffd", [0xef, 0xbf, 0xbd]],
    ["😀", [0xf0, 0x9f, 0x98, 0x80]],
    ["\ud83d-", [0xed, 0xa0, 0xbd, 0x2d]],
    ["\ude00", [0xed, 0xb8, 0x80]],
  ];
  let seed = 18;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return forms[seed % forms.length];
  };
  const engine = checkingEngine();
  for (const length of [...Array(200).keys(), 200_000]) {
    const parts = Array.from({ length }, pick);
    const bytes = engine.run(() => {
      const { pointer, size } = engine.text(parts.map(([text]) => text).join(""));
      return Buffer.from(engine.exports.memory.buffer.slice(pointer, pointer + size + 1));
    });
    assert.ok(bytes.equals(Buffer.from([...parts.flatMap(([, form]) => form), 0])), `${length}`);
  }
});

test("input past a limit gives a verdict", () => {
  for (const text of ["[".repeat(1e6), `"${"a".repeat(2e8)}"`, `"${"é".repeat(4e7)}"`]) {
    assert.equal(causeOf(ANY, text), "limit_exceeded");
    assertUsable();
  }
  assert.equal(causeOf(ANY, new Uint8Array(1e8)), "limit_exceeded");
});

test("what a reviewer throws comes out as it is, and costs no instance", () => {
  const engine = checkingEngine();
  for (const thrown of [new RangeError("mine"), undefined, "text"]) {
    const review = () => {
      throw thrown;
    };
    assert.throws(
      () => checkResponse(LIST, "[]", undefined, { review }),
      (error) => error === thrown,
    );
  }
  assert.equal(checkingEngine(), engine);
  assertUsable();
});

test("a reviewer may check, even enough to drop the schema that is in use", () => {
  const review = (json) => {
    for (let most = 0; most < 1200; most++) checkResponse({ text: `{"maximum": ${most}}` }, "1");
    checkResponse(ANY, `"${"x".repeat(3e6)}"`);
    return json === "[7]" ? [] : [{ category: "type_mismatch", path: "/0", message: "no" }];
  };
  const schema = { text: '{"type": "array", "items": {"type": "integer"}}' };
  const { report } = checkResponse(schema, 'So: ["7"]', { source: "It is 7." }, { review });
  assert.deepEqual(JSON.parse(report).value, [7]);
  assert.equal(JSON.parse(report).evidence[0].start, 6);
});

test("with any amount of stack left, the verdict is right or says that a limit was hit", () => {
  const deep = `${"[".repeat(200)}${"]".repeat(200)}`;
  const calls = callingEngine();
  const seen = new Set();
  const descend = (depth) => {
    try {
      descend(depth + 1);
    } catch {}
    if (depth % 40 !== 0 || seen.has("valid")) return;
    const { outcome, report } = checkResponse(LIST, deep);
    seen.add(report ? JSON.parse(report).cause : outcome);
  };
  descend(0);
  assert.deepEqual([...seen], ["limit_exceeded", "valid"]);
  assert.equal(callingEngine(), calls);
  assertUsable();
});

test("a trap within a reviewer's own call ends the outer call too", () => {
  const engine = checkingEngine();
  const review = () => {
    assert.throws(() => engine.run(() => engine.exports.holdform_text_size(2 ** 31)), {
      kind: "trap",
    });
    return [];
  };
  assert.throws(() => checkResponse(LIST, "[]", undefined, { review }), { kind: "trap" });
  assert.notEqual(checkingEngine(), engine);
  assertUsable();
});

test("running out of memory gives a verdict", () => {
  const engine = checkingEngine();
  const review = () => {
    for (let size = 1 << 30; size > 8; size >>= 1) while (engine.exports.malloc(size) !== 0);
    return [{ category: "rule_violation", path: "", message: "no" }];
  };
  assert.equal(causeOf(LIST, "[]", undefined, { review }), "limit_exceeded");
  assertUsable();
});

test("memory stays flat over new schemas, sources and errors, in a loop that never yields", () => {
  const engine = checkingEngine();
  const loop = (from) => {
    for (let number = from; number < from + 4000; number++) {
      const schema = { text: `{"type": "integer", "maximum": ${number}}` };
      checkResponse(schema, `${number}`, { source: `${"word ".repeat(100)}${number}` });
      if (number % 10 === 0) assert.throws(() => checkResponse({ text: `[${number}` }, "1"));
    }
    return engine.exports.memory.buffer.byteLength;
  };
  assert.equal(loop(0), loop(4000));
  assert.equal(checkingEngine(), engine);
});
