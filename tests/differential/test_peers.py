"""Generated schemas and values, judged by holdform, Ajv and python-jsonschema."""

import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
from generator import Generator

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
SCHEMAS = int(os.environ.get("HOLDFORM_DIFFERENTIAL_SCHEMAS", 200))
VALUES = 20
VALIDATORS = {
    "7": jsonschema.Draft7Validator,
    "2019-09": jsonschema.Draft201909Validator,
    "2020-12": jsonschema.Draft202012Validator,
}


def ask_holdform(draft, cases, folder):
    (folder / "schemas").mkdir()
    with (folder / "log.jsonl").open("w") as log:
        for number, case in enumerate(cases):
            (folder / f"schemas/{number}.json").write_text(json.dumps(case["schema"]))
            for value in case["values"]:
                record = {"draft": draft, "schema": str(number), "response": json.dumps(value)}
                print(json.dumps(record), file=log)
    options = ["--strict", "--draft", draft, "--by", "draft", "--verdicts", "verdicts.jsonl"]
    command = [PROGRAM, "analyze", "log.jsonl", "--schema", "schemas", *options]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with (folder / "verdicts.jsonl").open() as verdicts:
        return [json.loads(line)["outcome"] == "valid" for line in verdicts]


def ask_ajv(draft, cases):
    answers = subprocess.check_output(
        ["node", HERE / "ajv.cjs"],
        input=json.dumps({"draft": draft, "cases": cases}).encode(),
        env={**os.environ, "NODE_PATH": str(ROOT / ".cache/node/node_modules")},
    )
    return [answer for case in json.loads(answers) for answer in case]


def ask_jsonschema(draft, schema, value):
    try:
        return VALIDATORS[draft](schema).is_valid(value)
    except TypeError:  # It takes the length of a boolean `items`.
        return None


def ajv_departs(text, value):
    """Ajv miscounts what `if`, `contains`, unions and nested unevaluated* have evaluated. And
    `contains` on an empty array can keep the result of the check before it."""
    return "unevaluated" in text or ('"contains"' in text and "[]" in json.dumps(value))


def jsonschema_departs(draft, text):
    """In 2019-09 it counts items that `contains` matches, which only 2020-12 does, and overlooks
    members that a schema in additionalProperties or unevaluatedProperties has evaluated."""
    return draft == "2019-09" and (
        ("unevaluatedItems" in text and '"contains"' in text)
        or ("unevaluatedProperties" in text and re.search(r'(al|ed)Properties": {', text))
    )


@pytest.mark.parametrize("draft", VALIDATORS)
def test_the_peers_agree_wherever_they_follow_the_specification(draft, tmp_path):
    make = Generator(draft, seed=1)
    cases = [
        {"schema": make.document(), "values": [make.value() for _ in range(VALUES)]}
        for _ in range(SCHEMAS)
    ]
    pairs = [(case["schema"], value) for case in cases for value in case["values"]]
    ours = ask_holdform(draft, cases, tmp_path)
    compared, disagreements = 0, []
    for (schema, value), valid, ajv in zip(pairs, ours, ask_ajv(draft, cases), strict=True):
        text = json.dumps(schema)
        peers = {
            "Ajv": None if ajv_departs(text, value) else ajv,
            "python-jsonschema": (
                None if jsonschema_departs(draft, text) else ask_jsonschema(draft, schema, value)
            ),
        }
        compared += any(answer is not None for answer in peers.values())
        disagreements += [
            f"{peer} says {answer} of {json.dumps(value)} under {text}"
            for peer, answer in peers.items()
            if answer is not None and answer != valid
        ]
    print(f"draft {draft}: {compared} of {len(pairs)} values compared")
    assert not disagreements, min(disagreements, key=len)
    assert 0.3 < sum(ours) / len(ours) < 0.7
    assert compared > len(pairs) / 2
