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


@pytest.mark.parametrize("closed", [(2,), (0, 2), (1, 2), (0, 1, 2)])
def test_a_closed_stream_sends_no_message_into_an_output(holdform, closed):
    holdform.save("log.jsonl", b'{"response": "{}"}\nnot a record\n')
    assert "skipped" in holdform.run(*ANALYZE, *EVERY_OUTPUT).stderr
    expected = contents(holdform.folder)
    done = holdform.run(*ANALYZE, *EVERY_OUTPUT, preexec_fn=lambda: [os.close(n) for n in closed])
    assert done.returncode == (2 if 1 in closed else 0)
    assert contents(holdform.folder) == expected


def test_an_output_to_standard_error_keeps_what_its_file_holds(holdform):
    with (holdform.folder / "out.jsonl").open("a") as file:
        done = holdform.run(*ANALYZE, "--verdicts", "/dev/stderr", stderr=file)
    assert done.returncode == 0
    assert contents(holdform.folder)["out.jsonl"].startswith(b'old{"outcome"')


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_output_keeps_its_permissions(holdform, mode):
    page = holdform.folder / "out.html"
    page.chmod(mode)
    assert holdform.run(*ANALYZE, "--html", page.name, umask=0o077).returncode == 0
    assert page.read_bytes() != b"old"
    assert page.stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_output_is_refused(holdform):
    (holdform.folder / "out.html").chmod(0o444)
    before = contents(holdform.folder)
    done = holdform.run(*ANALYZE, *EVERY_OUTPUT)
    assert done.returncode == 2
    assert "out.html: cannot write: Permission denied" in done.stderr
    assert contents(holdform.folder) == before


def test_an_output_follows_a_link_to_a_file_that_is_not_there_yet(holdform):
    (holdform.folder / "link").symlink_to("new.html")
    clash = holdform.run(*ANALYZE, "--html", "link", "--verdicts", "new.html")
    assert "two outputs" in clash.stderr
    assert holdform.run(*ANALYZE, "--html", "link").returncode == 0
    assert (holdform.folder / "link").is_symlink()
    assert contents(holdform.folder)["new.html"].startswith(b"<!doctype")


@pytest.mark.parametrize("target", ["link", "absent/../link"])
def test_an_output_whose_links_form_a_loop_is_refused(holdform, target):
    (holdform.folder / "link").symlink_to(target)
    done = holdform.run(*ANALYZE, "--html", "link")
    assert done.returncode == 2
    assert "link: cannot write" in done.stderr


def test_more_schemas_are_suggested_than_files_may_be_open(holdform):
    names = [f"s{number}" for number in range(100)]
    for name in names:
        holdform.save(f"schemas/{name}.json", {})
    holdform.save_log([{"response": "{}", "schema": name} for name in names])
    done = holdform.run(
        *("analyze", "log.jsonl", "--schema", "schemas", "--suggest", "advised"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
    )
    assert done.returncode == 0, done.stderr
    assert contents(holdform.folder / "advised") == contents(holdform.folder / "schemas")


@needs_linux
def test_a_run_goes_on_with_the_threads_that_it_can_get(holdform):
    def leave_room_for_few_stacks():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 28, 1 << 28))
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    done = holdform.run(*ANALYZE, "--json", "-j", "8", preexec_fn=leave_room_for_few_stacks)
    assert (done.returncode, done.stdout) == (0, holdform.run(*ANALYZE, "--json").stdout)


def test_an_archive_with_a_long_window_is_not_called_corrupt(holdform):
    line = b'{"response": "{}"}\n'
    header_for_one_gib = b"\x28\xb5\x2f\xfd\x00\xa0"
    last_raw_block = (len(line) << 3 | 1).to_bytes(3, "little") + line
    holdform.save("log.jsonl", header_for_one_gib + last_raw_block)
    done = holdform.run(*ANALYZE)
    assert done.returncode == 2
    assert "zstd -dc --long=31" in done.stderr
    assert "corrupt" not in done.stderr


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
    if command == "analyze":
        page = (holdform.folder / f"{text}.html").read_text()
        assert "\\u202e" in page
        assert not set(STEERING) & set(page)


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
