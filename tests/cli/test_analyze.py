import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

GOOD = '{"name": "Ann"}'
OUTCOMES = {
    GOOD: "valid",
    f"```json\n{GOOD}\n```": "recovered",
    '```json\n{"name": "Too long"}\n```': "invalid",
    '{"name": "A': "truncated",
}


def report(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_report_has_outcomes_rates_categories_and_fences(holdform):
    holdform.save_log({"model": "m", "response": response} for response in OUTCOMES)
    found = report(holdform.analyze("--json"))
    total = found["total"]
    assert (found["records"], found["skipped"]) == (4, 0)
    assert found["groups"] == [total | {"key": {"model": "m", "schema": None}}]
    assert total["failure_rate"] == pytest.approx(
        {"value": 0.75, "low": 0.3006, "high": 0.9544, "method": "wilson"}, abs=1e-4
    )
    assert total["residual_rate"]["value"] == 0.5
    assert total["primary"] == {"markdown_wrap": 2, "truncated": 1}
    assert total["cause"] == {"length_bound": 1, "truncated": 1}
    assert total["hidden"] == {"length_bound": 1}
    assert total["fenced"] == {"total": 2, "pure_formatting": 1, "compound": 1}


@given(st.lists(st.tuples(st.text(max_size=2), st.sampled_from(list(OUTCOMES))), min_size=1))
def test_groups_and_verdicts_account_for_every_record(holdform, attempts):
    holdform.save_log({"id": n, "team": t, "response": r} for n, (t, r) in enumerate(attempts))
    found = report(holdform.analyze("--json", "--verdicts", "out.jsonl", "--by", "team"))
    counted = {(g["key"]["team"], o): n for g in found["groups"] for o, n in g["outcomes"].items()}
    assert Counter(counted) == Counter((team, OUTCOMES[response]) for team, response in attempts)
    verdicts = map(json.loads, (holdform.folder / "out.jsonl").read_bytes().splitlines())
    assert [(v["id"], v["outcome"]) for v in verdicts] == [
        (n, OUTCOMES[response]) for n, (_, response) in enumerate(attempts)
    ]


def test_fields_are_mapped_across_files_and_standard_input(holdform):
    record = {"llm": {"input": {"name": "Ann"}}, "engine": "m"}
    holdform.save_log([record])
    fields = ("--field", "response=/llm/input", "--field", "model=engine")
    found = report(holdform.analyze("--json", *fields, "-", text=json.dumps(record)))
    assert [(g["key"]["model"], g["outcomes"]["valid"]) for g in found["groups"]] == [("m", 2)]


def test_a_filtered_answer_counts_and_a_failed_call_does_not(holdform):
    holdform.save_log([{"response": None, "finish_reason": "content_filter"}, {"response": None}])
    found = report(holdform.analyze("--json"))
    assert (found["total"]["outcomes"]["refused"], found["skipped"]) == (1, 1)


def test_unreadable_lines_are_named_up_to_a_cap_and_stop_nothing(holdform):
    holdform.save(
        "log.jsonl", b"\n" + b"\xff oops\n" * 25 + json.dumps({"response": GOOD}).encode()
    )
    done = holdform.analyze("--json")
    assert (report(done)["records"], report(done)["skipped"]) == (1, 25)
    warnings = done.stderr.splitlines()
    assert len(warnings) == 11
    assert "log.jsonl:2: " in warnings[0]
    assert "15 more lines" in warnings[-1]


def test_a_record_names_its_schema_but_only_inside_the_folder(holdform):
    holdform.save("schemas/list.json", {"type": "array"})
    holdform.save("schemas/object.json", {"type": "object"})
    names = ["list", "object", "unknown", "../schema", str(holdform.folder / "schema"), None]
    holdform.save_log({"schema": name, "response": "{}"} for name in names)
    done = holdform.analyze("--json", schema="schemas")
    valid = {g["key"]["schema"]: g["outcomes"]["valid"] for g in report(done)["groups"]}
    assert (valid, report(done)["skipped"]) == ({"list": 0, "object": 1}, 4)
    assert "log.jsonl:3: skipped: unknown schema" in done.stderr


def test_a_log_without_records_fails_and_keeps_the_old_verdicts(holdform):
    holdform.save_log([{"text": GOOD}])
    holdform.save("out.jsonl", b"old")
    done = holdform.analyze("--verdicts", "out.jsonl")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--field response=" in done.stderr
    assert (holdform.folder / "out.jsonl").read_bytes() == b"old"


@pytest.mark.parametrize("output", ["./log.jsonl", "link", "schema.json", "part.json", "piped"])
def test_the_verdicts_never_replace_an_input(holdform, output):
    holdform.save("schema.json", {"$ref": "part.json"})
    holdform.save("part.json", {})
    holdform.save_log([{"response": GOOD}])
    holdform.save_log([{"response": GOOD}], "piped")
    (holdform.folder / "link").symlink_to("log.jsonl")
    before = {path: path.read_bytes() for path in holdform.folder.iterdir()}
    with (holdform.folder / "piped").open() as piped:
        done = holdform.analyze("--verdicts", output, "-", stdin=piped)
    assert done.returncode == 2
    assert "also an input" in done.stderr
    assert {path: path.read_bytes() for path in holdform.folder.iterdir()} == before


def test_a_misspelt_grouping_is_pointed_out(holdform):
    holdform.save_log([{"model": "m", "response": GOOD}])
    assert holdform.analyze("--by", "model").stderr == ""
    assert '"modle"' in holdform.analyze("--by", "model,modle").stderr


def test_the_table_is_cut_unless_all_is_asked_for(holdform):
    holdform.save_log({"model": f"model-{n:02}", "response": GOOD} for n in range(30))
    assert "model-29" not in holdform.analyze().stdout
    assert "model-29" in holdform.analyze("--all").stdout


def test_the_demo_log_shows_every_outcome(holdform, root):
    log, schema = root / "examples/tickets/synthetic.jsonl", root / "examples/tickets/schema.json"
    found = report(holdform.run("analyze", log, "--schema", schema, "--json"))
    assert found["skipped"] == 0
    assert all(found["total"]["outcomes"].values())
