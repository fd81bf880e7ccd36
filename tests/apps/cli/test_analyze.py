import csv
import json
import os
import pty
import select
import signal
import subprocess
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

GOOD = '{"name": "Ann"}'
TEAMS = st.text(min_size=1, max_size=2)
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


@given(st.lists(st.tuples(TEAMS, st.sampled_from(list(OUTCOMES))), min_size=1))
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
    assert "15 more records" in warnings[-1]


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


def test_many_long_names_fit_the_page_with_the_surely_worst_first(holdform):
    bad = json.dumps({"name": "\x1b[2J" * 99, "key\x07" * 50: 1})
    records = [
        {"model": f"{'m' * n * 3}-v{n}", "attempt": 1, "response": bad if i < n else GOOD}
        for n in range(40)
        for i in range(40)
    ]
    holdform.save_log([*records, {"model": "tried-once", "response": bad}])
    short, whole = holdform.analyze().stdout, holdform.analyze("--all").stdout
    assert short.index("-v39") < short.index("-v30")
    assert "tried-once" not in short
    assert "tried-once" in whole
    assert all(len(line) <= 80 and line.isprintable() for line in whole.split("\n"))


def test_no_output_depends_on_the_threads(holdform):
    texts = [*OUTCOMES, None]
    holdform.save_log(
        {
            "id": n,
            "model": n % 3,
            "question_id": n // 7,
            "attempt": 1 + n % 2,
            "response": texts[n % 5] if n % 5 < 4 or n % 9000 == 4 else f'{{"name": "n{n:06}"}}',
        }
        for n in range(120_000)
    )

    def outputs(threads):
        done = holdform.analyze("--json", "--verdicts", "out.jsonl", "-j", threads)
        assert report(done)["skipped"] == 14
        return done.stdout, done.stderr, (holdform.folder / "out.jsonl").read_bytes()

    assert outputs("1") == outputs("5")


def test_a_broken_schema_ends_a_threaded_run(holdform):
    holdform.save("schemas/good.json", {})
    holdform.save("schemas/bad.json", {"type": 5})
    names = ["good"] * 2000 + ["bad"] + ["good"] * 20_000
    holdform.save_log({"schema": name, "response": GOOD + " " * 999} for name in names)
    done = holdform.analyze("-j", "4", schema="schemas")
    assert (done.returncode, done.stdout) == (2, "")
    assert "bad.json" in done.stderr


def test_a_chain_is_a_run_and_step_or_else_a_model_task_and_question(holdform):
    runs = [("r", "a", 1), ("r", "a", 2), ("r", "b", 1), ("s", "a", 2)]
    questions = [("m", "t", "q", 1), ("m", "t", "q", "2"), ("m", "u", "q", 2), ("n", "t", "q", 2)]
    for fields, rows in (("run_id step", runs), ("model task question_id", questions)):
        names = [*fields.split(), "attempt"]
        holdform.save_log(dict(zip(names, row, strict=True), response=GOOD) for row in rows)
        assert report(holdform.analyze("--json"))["retries"]["chains"] == 3


@pytest.mark.parametrize("taxonomy", ["holdform", "paper"])
@pytest.mark.parametrize("form", ["--all", "--json", "--csv"])
def test_redaction_reaches_every_output(holdform, form, taxonomy):
    responses = ['{"name": "secret text", "level": "secret", "secret": 1}', "secret"]
    holdform.save_log([{"secret": 1}, *({"response": r} for r in responses * 9)])
    files = {"--verdicts": "out.jsonl", "--html": "out.html", "--suggest": "out.json"}

    def everything(*more):
        done = holdform.analyze(form, "--taxonomy", taxonomy, *sum(files.items(), ()), *more)
        assert done.returncode == 0, done.stderr
        written = [(holdform.folder / name).read_text() for name in files.values()]
        return done.stdout + done.stderr + "".join(written)

    assert "secret" in everything()
    assert "secret" not in everything("--redact")
    assert holdform.analyze("--redact", "--by", "Response").returncode == 2


@pytest.mark.parametrize(
    ("option", "rate", "status"),
    [
        ("--fail-above", "0.75", 0),
        ("--fail-above", "74.9%", 1),
        ("--fail-above", "0", 1),
        ("--residual-above", "50%", 0),
        ("--residual-above", ".49", 1),
        ("--fail-above", "5", 2),
        ("--fail-above", "nan", 2),
    ],
)
def test_a_threshold_sets_the_exit_status(holdform, option, rate, status):
    holdform.save_log({"response": response} for response in OUTCOMES)
    assert holdform.analyze(option, rate).returncode == status


@pytest.mark.parametrize("option", ["--fail-above", "--residual-above"])
@pytest.mark.parametrize("command", [["analyze"], ["compare", "--against", "schemas"]])
@pytest.mark.parametrize(
    "line", [b"not JSON", b'{"response": "{}", "schema": "absent"}', b'{"schema": "any"}']
)
def test_records_that_cannot_be_judged_count_against_a_threshold(holdform, command, option, line):
    holdform.save("schemas/any.json", {})
    holdform.save("log.jsonl", b'{"response": "{}", "schema": "any"}\n' * 97 + (line + b"\n") * 3)
    run = [*command, "log.jsonl", "--schema", "schemas"]
    done = holdform.run(*run, option, "2.9%")
    assert (done.returncode, "3 records that could not be judged" in done.stderr) == (1, True)
    assert (holdform.run(*run, option, "3%").returncode, holdform.run(*run).returncode) == (0, 0)


def test_csv_cells_stay_text(holdform):
    cells = {"=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", 'a,"b"': 'a,"b"', "\t=1": "\\t=1"}
    holdform.save_log({"model": model, "response": "{}"} for model in cells)
    rows = list(csv.DictReader(holdform.analyze("--csv").stdout.splitlines()))
    assert {row["model"] for row in rows} == set(cells.values())
    assert {(row["failure_rate"], row["cause_missing_field"]) for row in rows} == {
        ("1.000000", "1")
    }


def test_a_long_run_shows_progress_and_an_interrupt_keeps_the_old_output(holdform, program):
    holdform.save("out.jsonl", b"old")
    before = set(holdform.folder.iterdir())
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [program, "analyze", "-", "--schema", "schema.json", "--verdicts", "out.jsonl"],
        cwd=holdform.folder,
        stdin=subprocess.PIPE,
        stderr=terminal,
        env={},
    ) as running:
        for _ in range(200):
            running.stdin.write((json.dumps({"response": GOOD + " " * 999}) + "\n").encode() * 999)
            running.stdin.flush()
            if select.select([screen], [], [], 0.05)[0]:
                break
        running.send_signal(signal.SIGTERM)
        assert running.wait() == -signal.SIGTERM
    shown = b""
    while select.select([screen], [], [], 0.1)[0]:
        shown += os.read(screen, 1 << 16)
    os.close(terminal)
    os.close(screen)
    assert b" records" in shown
    assert b"interrupted" in shown
    assert set(holdform.folder.iterdir()) == before
    assert (holdform.folder / "out.jsonl").read_bytes() == b"old"


def test_two_outputs_may_not_share_a_file(holdform):
    holdform.save_log([{"response": GOOD}])
    done = holdform.analyze("--html", "out", "--verdicts", "./out")
    assert (done.returncode, (holdform.folder / "out").exists()) == (2, False)


def test_compare_counts_what_gained_and_lost_a_value(holdform):
    holdform.save("new.json", {"properties": {"name": {"minLength": 4}}})
    holdform.save_log({"model": n % 2, "response": r} for n, r in enumerate(OUTCOMES))
    command = ("compare", "log.jsonl", "--schema", "schema.json", "--against", "new.json")
    found = report(holdform.run(*command, "--json"))
    assert (found["records"], found["fixed"], found["broken"]) == (4, 1, 2)
    assert [(g["fixed"], g["broken"]) for g in found["groups"]] == [(1, 1), (0, 1)]
    assert found["before"] == report(holdform.analyze("--json"))["total"]
    assert found["after"] == report(holdform.analyze("--json", schema="new.json"))["total"]
    shown = holdform.run(*command).stdout
    assert "fixes 1 and breaks 2" in shown
    assert shown.index("Broken") < shown.index('»"Ann"«') < shown.index('»"Too long"«')


def test_a_suggested_folder_is_ready_for_compare_and_spares_the_originals(holdform):
    holdform.save("schemas/a.json", {"properties": {"name": {"maxLength": 2}}})
    holdform.save("schemas/b.json", {})
    holdform.save_log({"schema": name, "response": GOOD} for name in "ab" * 10)
    assert holdform.analyze("--suggest", "schemas", schema="schemas").returncode == 2
    assert holdform.analyze("--suggest", "new", schema="schemas").returncode == 0
    command = ("compare", "log.jsonl", "--schema", "schemas", "--against", "new", "--json")
    found = report(holdform.run(*command))
    assert (found["records"], found["fixed"], found["broken"]) == (20, 10, 0)


def test_the_synthetic_log_shows_every_outcome_that_needs_no_source(holdform, root):
    log, schema = root / "examples/tickets/synthetic.jsonl", root / "examples/tickets/schema.json"
    found = report(holdform.run("analyze", log, "--schema", schema, "--json"))
    assert found["skipped"] == 0
    # It has no sources, without which nothing is "not found".
    absent = [outcome for outcome, count in found["total"]["outcomes"].items() if count == 0]
    assert absent == ["not_found"]
    assert found["retries"]["messages_incomplete"] > 0


@pytest.mark.parametrize(("reason", "kind"), [("length", "truncation"), ("stop", "syntax")])
def test_only_a_model_that_was_cut_off_needs_a_higher_token_cap(holdform, reason, kind):
    holdform.save_log([{"response": '{"name": "A', "finish_reason": reason}])
    assert [item["kind"] for item in report(holdform.analyze("--json"))["advice"]] == [kind]


def test_an_echo_of_the_schema_blames_no_field(holdform):
    holdform.save_log([{"response": (holdform.folder / "schema.json").read_text()}])
    rows = report(holdform.analyze("--json"))["fields"]
    assert [row["category"] for row in rows] == ["schema_mirroring"]


def test_an_example_keeps_its_file_and_line_beside_a_long_id(holdform):
    holdform.save_log([{"id": "x" * 200, "response": "{}"}])
    assert "log.jsonl:1, id xxx" in holdform.analyze().stdout


def test_the_order_of_responses_that_end_alike_does_not_choose_the_examples(holdform):
    records = [{"response": json.dumps({"name": f"{n}" + "x" * 200})} for n in range(9)]
    chosen = []
    for log in (records, records[::-1]):
        holdform.save_log(log)
        examples = report(holdform.analyze("--json"))["fields"][0]["examples"]
        chosen.append([example["marked"] for example in examples])
    assert len(chosen[0]) == 3
    assert chosen[0] == chosen[1]


RECORD = b'{"response": "{}"}'


@pytest.mark.parametrize(
    ("log", "status"),
    [
        (b"response\n" + b"{}\n" * 300 + b'"open\n' + b"{}\n" * 3000, 1),
        (b"[" + (RECORD + b",") * 300 + b'{"a' + (RECORD + b",") * 3000 + b"]", 1),
        ((RECORD + b"\n") * 300 + bytes(4096) + b"\n", 1),
        ((RECORD + b"\n") * 300 + RECORD[:-3], 0),
        ((RECORD + b"\n") * 300 + b'{"note": "' + b"a" * 4096 + b'"}', 0),
    ],
    ids=["open cell", "open string", "zeros", "torn last line", "one long line"],
)
def test_a_threshold_counts_the_records_that_one_fault_hides(holdform, log, status):
    holdform.save("schema.json", {"type": "object"})
    holdform.save("log.jsonl", log)
    done = holdform.analyze("--fail-above", "1%")
    assert (done.returncode, "could not be judged" in done.stderr) == (status, status == 1)
