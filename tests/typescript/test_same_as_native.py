"""WebAssembly has 32-bit sizes, another C++ library and no JIT, and must give the same bytes."""

import ctypes
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("HOLDFORM_TEST_DATA", ROOT / "../shared/data"))
# How many jobs of each kind are drawn from the data.
SAMPLE = int(os.environ.get("HOLDFORM_SAMPLE", "150"))
DIALECTS = sorted(path.stem for path in (ROOT / "dialects").glob("*.json"))

IN_NODE = """
import { readFileSync } from "node:fs";
import * as engine from "./typescript/dist/engine/index.js";

function result({ schema, response, source, compile, lint }) {
  try {
    if (compile) return engine.compileSchema({ text: schema }, compile);
    if (response === undefined) return engine.lintSchema({ text: schema }, lint);
    return engine.checkResponse({ text: schema }, response, { source }, undefined, true).report;
  } catch (error) {
    return `${error.kind}: ${error.message}`;
  }
}
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(result)));
"""


class Native:
    def __init__(self):
        self.library = ctypes.CDLL(str(next((ROOT / "build").glob("libholdform_c.*"))))

    def call(self, name, *arguments):
        function, error = getattr(self.library, f"holdform_{name}"), ctypes.c_void_p()
        function.restype = ctypes.c_void_p
        made = function(*arguments, ctypes.byref(error))
        if made is None:
            raise ValueError("{kind}: {message}".format(**json.loads(self.read(error))))
        self.made.append(ctypes.c_void_p(made))
        return self.made[-1]

    def read(self, text):
        self.library.holdform_text_data.restype = ctypes.c_char_p
        return self.library.holdform_text_data(text).decode()

    def result(self, **job):
        self.made = []
        try:
            return self.read(self.text_of(**job))
        except ValueError as error:
            return str(error)
        finally:
            for made in self.made:
                self.library.holdform_free(made)

    def text_of(self, schema, response=None, source=None, compile=None, lint=None):
        options = json.dumps({"dialect": compile or lint}).encode()
        if response is None and compile is None:
            return self.call("lint", *sized(schema), options)
        loaded = self.call("schema_new", *sized(schema), None)
        if compile:
            return self.call("compile", loaded, options)
        indexed = None if source is None else self.call("source_new", *sized(source))
        verdict = self.call("check", loaded, *sized(response), None, indexed, None, None)
        return self.call("verdict_json", verdict)


def sized(text):
    content = text.encode(errors="surrogatepass")
    return content, ctypes.c_size_t(len(content))


def assert_same(jobs):
    assert jobs
    command = ["node", "--input-type=module", "--eval", IN_NODE]
    output = subprocess.check_output(command, cwd=ROOT, input=json.dumps(jobs).encode())
    native = Native()
    for job, result in zip(jobs, json.loads(output), strict=True):
        expected = native.result(**job)
        assert not expected.startswith(("internal", "memory")), str(job)[:500]
        if result != expected:
            at = max(0, len(os.path.commonprefix([result, expected])) - 100)
            pytest.fail(f"{str(job)[:500]}\n{result[at:][:400]}\n{expected[at:][:400]}")


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def responses():
    for log in sorted(DATA.glob("responses/*/log.jsonl")):
        for record in lines_of(log):
            schema = (log.parent / "schemas" / f"{record['schema']}.json").read_text()
            yield {"schema": schema, "response": record["response"] or ""}


def extractions():
    for name in ("documents", "trials"):
        for record in lines_of(DATA / f"extractions/{name}.jsonl"):
            for output in record["outputs"]:
                given = {"response": output["response"], "source": record["source"]}
                yield {"schema": json.dumps(record["schema"]), **given}


def suite():
    for path in sorted(DATA.glob("json-schema-test-suite/tests/draft2020-12/**/*.json")):
        for group in json.loads(path.read_bytes()):
            for case in group["tests"]:
                yield {"schema": json.dumps(group["schema"]), "response": json.dumps(case["data"])}


def schemas():
    for index, path in enumerate(sorted(DATA.glob("*-schemas/*.json"))):
        dialect = DIALECTS[index % len(DIALECTS)]
        for work in ({}, {"lint": dialect}, {"compile": dialect}):
            yield {"schema": path.read_text(), **work}


@pytest.mark.parametrize("kind", [responses, extractions, suite, schemas])
def test_real_data(kind):
    if not DATA.exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")
    jobs = list(kind())
    assert_same(random.Random(18).sample(jobs, min(SAMPLE, len(jobs))))


def test_counts_that_need_more_than_32_bits():
    bounds = {"Length": '"abc"', "Items": "[1, 2, 3]", "Properties": '{"a": 1, "b": 2}'}
    assert_same(
        [
            {"schema": json.dumps({side + bound: count}), "response": response}
            for side in ("min", "max")
            for bound, response in bounds.items()
            for count in (2**32, 2**32 + 1, 2**53)
        ]
    )


def test_values_and_schemas_at_the_limit_of_depth():
    tree = {"anyOf": [{"type": "integer"}, {"items": {"$ref": "#"}, "type": "array"}]}
    record = {"type": "object", "properties": {"a": {"$ref": "#"}}, "unevaluatedProperties": False}
    jobs = []
    for depth in (100, 254, 511, 512, 513, 5000):
        for leaf in ("1", '"1"', "null,"):
            listed = "[" * depth + leaf + "]" * depth
            keyed = '{"a":' * depth + leaf + "}" * depth
            for schema, text in ((tree, listed), (record, keyed), ({"uniqueItems": True}, listed)):
                jobs.append({"schema": json.dumps(schema), "response": text})
                jobs.append({**jobs[-1], "response": f"Here: {text}", "source": "It is 1."})
        nested = '{"type":"array","items":' * depth + "{}" + "}" * depth
        grouped = json.dumps({"pattern": "(?=a)" + "(" * depth + "a" + ")" * depth})
        ruled = json.dumps({"x-rules": ["(" * depth + "self == 1" + ")" * depth]})
        for schema in (nested, grouped, ruled, '{"not":' * depth + "{}" + "}" * depth):
            works = ({}, {"compile": "openai-strict"}, {"response": '"a"'})
            jobs.extend({"schema": schema, **work} for work in works)
    assert_same(jobs)


def test_patterns_that_backtrack():
    patterns = [r"^(?=a)(a+)+$", r"^(a*)*\1$", r"(?=.*\d)[a-z]", r"^(?!b)(?:a|ab)*$"]
    texts = ["a" * 40 + "!", "a" * 20_000, "a" * 20_000 + "!"]
    assert_same(
        [
            {"schema": json.dumps({"pattern": pattern}), "response": json.dumps(text)}
            for pattern in patterns
            for text in texts
        ]
    )
