"""What goes wrong around the program: the disk, signals, file names and outsize input."""

import gzip
import json
import os
import resource
import signal
import subprocess
import sys

import pytest

OUTPUTS = {"--verdicts": "out.jsonl", "--html": "out.html", "--suggest": "out.json"}
EVERY_OUTPUT = [word for pair in OUTPUTS.items() for word in pair]
ANALYZE = ("analyze", "--schema", "schema.json", "log.jsonl")
COMPARE = ("compare", "--schema", "schema.json", "--against", "schema.json", "log.jsonl")
STEERING = "\x1b\x07\x08\r\x7f\x9b\u202e"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and RLIMIT_AS")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(autouse=True)
def _files(holdform):
    holdform.save_log([{"response": '{"name": "Annabel"}'}])
    for name in OUTPUTS.values():
        holdform.save(name, b"old")


@needs_linux
@pytest.mark.parametrize("full", OUTPUTS)
def test_a_full_disk_under_one_output_replaces_none(holdform, full):
    before = contents(holdform.folder)
    done = holdform.run(*ANALYZE, *(w for o in {**OUTPUTS, full: "/dev/full"}.items() for w in o))
    assert done.returncode == 2
    assert "/dev/full: cannot write: No space left" in done.stderr
    assert contents(holdform.folder) == before


@needs_linux
@pytest.mark.parametrize("command", [ANALYZE, COMPARE])
@pytest.mark.parametrize("form", [(), ("--json",), ("--csv",)])
def test_a_full_disk_under_standard_output_is_an_error(holdform, command, form):
    with open("/dev/full", "w") as full:
        done = holdform.run(*command, *form, stdout=full)
    assert done.returncode == 2
    assert "<stdout>: cannot write: No space left" in done.stderr


def test_an_archive_that_breaks_late_replaces_no_output(holdform):
    packed = gzip.compress(b'{"response": "{}", "pad": "%s"}\n' % (b"x" * 1000) * 3000)
    holdform.save("log.jsonl", packed[:-20])
    before = contents(holdform.folder)
    done = holdform.run(*ANALYZE, *EVERY_OUTPUT)
    assert (done.returncode, done.stdout) == (2, "")
    assert "cut short" in done.stderr
    assert contents(holdform.folder) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_folder_as_it_was(holdform, program, number):
    before = contents(holdform.folder)
    with subprocess.Popen(
        [program, *ANALYZE[:-1], "-", *EVERY_OUTPUT],
        cwd=holdform.folder,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as running:
        # More than a pipe holds, so the program is reading by the time that this returns.
        running.stdin.write(b'{"response": "{}"}\n' * 20_000)
        running.stdin.flush()
        assert len(os.listdir(holdform.folder)) == len(before) + len(OUTPUTS)
        running.send_signal(number)
        assert running.wait(60) == -number
        assert b"interrupted" in running.stderr.read()
    assert contents(holdform.folder) == before


@pytest.mark.parametrize("option", OUTPUTS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", ["log.jsonl", "schema.json"])
def test_no_output_replaces_an_input_under_another_name(holdform, option, link, name):
    link(holdform.folder / name, holdform.folder / "alias.json")
    before = contents(holdform.folder)
    done = holdform.run(*ANALYZE, option, "alias.json")
    assert done.returncode == 2
    assert "also an input" in done.stderr
    assert contents(holdform.folder) == before


@pytest.mark.parametrize("form", [(), ("--all",), ("--json",), ("--csv",)])
@pytest.mark.parametrize("command", ["analyze", "compare"])
def test_no_text_from_a_log_or_a_schema_steers_the_terminal(holdform, command, form):
    text = f"a{STEERING}z"
    field = {"enum": [text], "maxLength": 1, "pattern": f"^{text}$", "description": text}
    rules = [{"rule": "false", "message": text}]
    schema = {"properties": {text: field}, "additionalProperties": False, "x-rules": rules}
    holdform.save(f"old/{text}.json", schema)
    holdform.save(f"new/{text}.json", {})
    labels = dict.fromkeys(["id", "model", "task", "schema", "run_id", "step", "feedback"], text)
    responses = [json.dumps({text: text * 2, text * 2: 1}), f'{{"{text}": "{text}"}}', text]
    records = [{**labels, "attempt": n % 3 + 1, "response": responses[n % 3]} for n in range(60)]
    records += [{"error": text}, {"schema": text * 2, "response": ""}, {text: text}]
    records += [{**labels, "model": "other", "response": "{}"}]
    holdform.save_log(records, f"{text}.jsonl")
    own = {
        "analyze": ("--suggest", text, "--html", f"{text}.html"),
        "compare": ("--against", "new"),
    }
    options = ("--schema", "old", "--by", f"model,schema,{text}", *own[command], *form)
    with (holdform.folder / "shown").open("w+b") as file:
        done = holdform.run(command, f"{text}.jsonl", *options, stdout=file, stderr=file)
        file.seek(0)
        shown = file.read().decode()
    assert done.returncode == 0, shown
    assert "\\u202e" in shown
    assert not set(STEERING) & set(shown.replace("\r\n", "\n"))


@needs_linux
@pytest.mark.parametrize(
    ("schema", "start", "unit", "end"),
    [
        ({"items": {"required": list("abcdefgh")}}, "[", "{},", "{}]"),
        ({"items": {"type": "array"}}, "[", '"[]",', "[]]"),
        ({}, "[", '"\\frac",', "0]"),
        ({}, "", "{}\n", ""),
        ({"additionalProperties": {"items": {"const": 1}}}, f'{{"{"k" * 10**6}": [', "0,", "0]}"),
    ],
    ids=["violations", "decodings", "slips", "candidates", "paths"],
)
def test_millions_of_findings_are_refused_in_bounded_memory(holdform, schema, start, unit, end):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    holdform.save("schema.json", schema)
    done = holdform.check(start + unit * 2_000_000 + end, "--json", preexec_fn=limit_memory)
    assert done.returncode == 1, done.stderr
    assert '"limit_exceeded"' in done.stdout
