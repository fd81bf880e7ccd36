"""What holds for every command."""

import json
import os
import re
import resource

import pytest

COMMANDS = ("check", "analyze", "compare", "lint", "compile", "extract", "study", "bench")
CHECK = ("check", "--schema", "schema.json", "answer.txt")
ANALYZE = ("analyze", "--schema", "schema.json", "log.jsonl")
STEERING = "\x1b\x07\x7f\x9b\u202e\u2066"


@pytest.fixture(autouse=True)
def _inputs(holdform):
    holdform.save("answer.txt", b'{"name": "Ann",}')
    holdform.save_log([{"response": "{}"}])


def test_the_version_is_printed(holdform):
    assert re.fullmatch(r"holdform \d+\.\d+\.\d+\n", holdform.run("--version").stdout)


@pytest.mark.parametrize("command", [(), *((name,) for name in COMMANDS)])
def test_help_has_an_example_and_fits_the_page(holdform, command):
    done = holdform.run(*command, "--help")
    assert done.returncode == 0
    assert f"Examples:\n  holdform {' '.join(command)}" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no command"),
        (("chek",), "chek"),
        (("check",), "--schema is required"),
        (("check", "--schema", "absent.json"), "absent.json: cannot read"),
        (("check", "--schema", "."), "directory"),
        (("check", "--schema", "-"), "both"),
        ((*CHECK, "--draft", "5"), "2019-09"),
        ((*CHECK, "--accept", "all"), "enum-case"),
        ((*CHECK, "--accept", "enum-case", "--strict"), "--strict"),
        ((*CHECK, "--ref-dir", "vendor"), "URI=DIR"),
        ((*CHECK, "--ref-dir", "urn:x=absent"), "absent: no such folder"),
        ((*ANALYZE, "absent.jsonl"), "absent.jsonl: cannot read"),
        ((*ANALYZE, "--field", "response"), "NAME=POINTER"),
        ((*ANALYZE, "--verdicts", "absent/out.jsonl"), "absent/out.jsonl: cannot write"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(holdform, arguments, message):
    done = holdform.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("command", [CHECK, ANALYZE])
def test_colour_needs_a_terminal_and_no_no_color(holdform, command):
    piped = holdform.run(*command)
    assert "\x1b" not in piped.stdout + piped.stderr
    assert "\x1b[" in holdform.on_terminal(*command)
    assert "\x1b" not in holdform.on_terminal(*command, NO_COLOR="1")


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_control_characters_are_never_printed_raw(holdform, options):
    holdform.save(STEERING, f'{{"name": "{STEERING}", "{STEERING}": 1}}'.encode())
    holdform.save("answer.txt", json.dumps({"name": STEERING[1:]}).encode())
    holdform.save_log([{"model": STEERING, "response": ""}, {"response": ""}, {STEERING: 1}])
    for command in (CHECK, (*CHECK[:-1], STEERING), ANALYZE, (*ANALYZE, f"absent{STEERING}")):
        done = holdform.run(*command, *options)
        assert "\\u202e" in done.stdout + done.stderr
        assert not set(STEERING) & set(done.stdout + done.stderr)


@pytest.mark.parametrize("command", [CHECK, ANALYZE, ("--help",)])
def test_a_closed_pipe_is_an_error(holdform, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = holdform.run(*command, stdout=writer)
    os.close(writer)
    assert done.returncode == 2
    assert "<stdout>: cannot write" in done.stderr


def test_a_file_that_cannot_grow_is_an_error_and_leaves_the_old_one(holdform):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    holdform.save("out.jsonl", b"old")
    before = set(holdform.folder.iterdir())
    done = holdform.run(*ANALYZE, "--verdicts", "out.jsonl", preexec_fn=limit_file_size)
    assert done.returncode == 2
    assert "out.jsonl: cannot write" in done.stderr
    assert (holdform.folder / "out.jsonl").read_bytes() == b"old"
    assert set(holdform.folder.iterdir()) == before
