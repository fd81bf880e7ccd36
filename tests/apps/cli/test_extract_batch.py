"""Many prompts, against a loopback provider."""

import gzip
import json
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest
from extracting import GOOD, TOO_LONG, arguments, extract, read_lines

from tests.support.loopback import Answer, HangUp, Provider, Raw, environment, in_turn

FILES = ("--input", "in.jsonl", "--output", "out.jsonl")
JOURNAL = ("--journal", "log.jsonl")
TOO_MUCH = Raw(400, {"error": {"message": "Too long.", "code": "context_length_exceeded"}})
NO_QUOTA = Raw(429, {"error": {"message": "Pay first.", "type": "insufficient_quota"}})


class Batch:
    """Prompt N reads "pN". Its reply is a good answer, unless `replies` holds another."""

    def __init__(self, holdform, program):
        self.holdform, self.program = holdform, program
        self.output = holdform.folder / "out.jsonl"
        self.journal = holdform.folder / "log.jsonl"
        self.replies = {}
        self.usual = Answer(GOOD)
        self.provider = Provider(self.reply)
        self.write_prompts(5)

    def reply(self, request):
        reply = self.replies.get(request.prompt, self.usual)
        return reply(request) if callable(reply) else reply

    def write_prompts(self, count):
        self.holdform.save_log([{"id": n, "prompt": f"p{n}"} for n in range(count)], "in.jsonl")

    def run(self, *options, files=FILES, **settings):
        self.provider.requests.clear()
        return extract(self.holdform, self.provider, *files, *options, **settings)

    def start(self, *options, after_requests, **settings):
        command = [self.program, *arguments(self.provider, *FILES, *options)]
        self.provider.requests.clear()
        settings = {"stderr": subprocess.PIPE, "env": environment()} | settings
        process = subprocess.Popen(command, cwd=self.holdform.folder, text=True, **settings)
        while len(self.provider.requests) < after_requests and process.poll() is None:
            time.sleep(0.002)
        return process

    def asked(self):
        return sorted(request.prompt for request in self.provider.requests)

    def ids(self):
        return sorted(line["id"] for line in read_lines(self.output))

    def refuses(self, cause, *options, **settings):
        """Before any call, and with the output as it was."""
        before = self.output.exists() and self.output.read_bytes()
        done = self.run(*options, **settings)
        assert (self.output.exists() and self.output.read_bytes()) == before
        assert (done.returncode, self.asked()) == (2, [])
        return cause in done.stderr


@pytest.fixture
def batch(holdform, program):
    batch = Batch(holdform, program)
    with batch.provider:
        yield batch


def limit(kind, soft, hard):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (soft, hard))}


def test_calls_overlap_on_as_many_connections_as_asked_for(batch):
    batch.write_prompts(200)
    batch.usual = Answer(GOOD, delay=0.2)
    done = batch.run("-j", "100", **limit(resource.RLIMIT_NOFILE, 32, 400))
    assert (done.returncode, done.stdout, batch.ids()) == (0, "", list(range(200)))
    assert 50 < batch.provider.most_in_flight <= batch.provider.connections <= 100
    assert "200 prompts: 200 valid" in done.stderr


def test_only_errors_are_asked_again_and_the_worst_status_counts(batch):
    batch.replies = {"p1": TOO_MUCH, "p2": Answer(TOO_LONG)}
    assert batch.run().returncode == 3
    kept = [line for line in batch.output.read_text().splitlines() if '"error"' not in line]
    batch.output.chmod(0o600)
    batch.replies = {}
    done = batch.run("--json")
    assert (done.returncode, batch.asked(), batch.ids()) == (1, ["p1"], [0, 1, 2, 3, 4])
    assert batch.output.read_text().splitlines()[:4] == kept
    assert batch.output.stat().st_mode & 0o777 == 0o600
    summary = json.loads(done.stdout)
    assert (summary["resumed"], summary["outcomes"]["valid"], summary["answers"]) == (4, 4, 1)


@pytest.mark.parametrize(("kept_bytes", "calls"), [(-1, 0), (-2, 1), (0, 5), (3, 5), (30, 5)])
def test_a_torn_last_line_is_dropped(batch, kept_bytes, calls):
    batch.run()
    batch.output.write_bytes(batch.output.read_bytes()[:kept_bytes])
    assert batch.run().returncode == 0
    assert (len(batch.asked()), batch.ids()) == (calls, [0, 1, 2, 3, 4])
    assert batch.output.read_bytes().endswith(b"\n")


@pytest.mark.parametrize("kept_bytes", [-9, 0])
def test_an_answer_in_the_journal_is_not_paid_for_again(batch, kept_bytes):
    batch.run(*JOURNAL)
    whole = batch.output.read_bytes()
    batch.output.write_bytes(whole[:kept_bytes])
    assert batch.run(*JOURNAL).returncode == 0
    assert (batch.asked(), batch.output.read_bytes()) == ([], whole)


def test_a_new_output_gets_new_answers_whatever_the_journal_holds(batch):
    batch.run(*JOURNAL)
    batch.output.unlink()
    batch.run(*JOURNAL)
    assert len(batch.asked()) == 5
    batch.holdform.save("empty.jsonl", b"")
    batch.run(*JOURNAL, files=("--input", "in.jsonl", "--output", "empty.jsonl"))
    assert len(batch.asked()) == 5


@pytest.mark.parametrize("journal", [(), JOURNAL])
def test_a_full_disk_stops_the_batch_and_loses_no_answer(batch, journal):
    batch.write_prompts(100)
    done = batch.run(*journal, **limit(resource.RLIMIT_FSIZE, 3000, 3000))
    paid = len(batch.asked())
    assert (done.returncode, "cannot write" in done.stderr, paid < 100) == (2, True, True)
    with batch.output.open("a") as output:
        output.write(done.stdout)
    assert batch.run(*journal).returncode == 0
    assert (paid + len(batch.asked()), batch.ids()) == (100, list(range(100)))


def test_kills_leave_each_id_once(batch):
    batch.write_prompts(300)
    batch.usual = Answer(GOOD, delay=0.01)
    for calls in (1, 9, 23, 40, 57):
        with batch.start(*JOURNAL, after_requests=calls) as process:
            process.kill()
    assert batch.run(*JOURNAL, "-j", "50").returncode == 0
    assert batch.ids() == list(range(300))
    assert sorted(line["id"] for line in read_lines(batch.journal)) == list(range(300))


def kill_after(batch, answers, *options):
    """One prompt gets these answers, and is killed while it waits for the next."""
    batch.write_prompts(1)
    batch.usual = in_turn(*answers, Answer(GOOD, delay=50))
    with batch.start(*JOURNAL, *options, after_requests=len(answers) + 1) as process:
        process.kill()
    return batch.provider.requests[-1].body


@pytest.mark.parametrize(
    ("answers", "options", "chain"),
    [
        ([Answer(TOO_LONG)], (), [1, 2, 3]),
        ([Answer(""), Answer('{"na', "length")], (), [1, 2, 3]),
        ([Answer('{"na', "length")], ("--max-tokens", "9"), [1, 2, 3]),
        ([Answer("Hm."), Answer(TOO_LONG)], ("--think-first",), [None, 1, 2, 3]),
        ([Answer(TOO_LONG)] * 3, ("--fallback", "openai/n"), [1, 2, 3, 4, 5, 6]),
        ([Answer(TOO_LONG)] * 4, ("--fallback", "openai/n"), [1, 2, 3, 4, 5, 6]),
    ],
)
def test_a_prompt_killed_between_attempts_goes_on_from_the_journal(batch, answers, options, chain):
    unanswered = kill_after(batch, answers, *options)
    batch.usual = Answer(TOO_LONG)
    assert batch.run(*JOURNAL, *options).returncode == 1
    assert batch.provider.requests[0].body == unanswered
    lines, (result,) = read_lines(batch.journal), read_lines(batch.output)
    assert [line.get("attempt") for line in lines] == chain
    assert len({line["run_id"] for line in lines}) == 1
    assert result["attempts"] == chain[-1]
    assert result["usage"]["input_tokens"] == sum(line["usage"]["input_tokens"] for line in lines)


@pytest.mark.parametrize(("prompt", "options"), [("new", ()), ("p0", ("--max-attempts", "1"))])
def test_attempts_that_no_longer_fit_are_followed_by_a_new_chain(batch, prompt, options):
    kill_after(batch, [Answer(TOO_LONG)])
    batch.holdform.save_log([{"id": 0, "prompt": prompt}], "in.jsonl")
    batch.usual = Answer(GOOD)
    assert batch.run(*JOURNAL, *options).returncode == 0
    first, second = read_lines(batch.journal)
    assert (second["attempt"], second["run_id"] == first["run_id"]) == (1, False)


def test_earlier_answers_that_the_provider_refuses_are_left_out(batch):
    kill_after(batch, [Answer(TOO_LONG)])
    batch.usual = in_turn(TOO_MUCH, Answer(GOOD))
    assert batch.run(*JOURNAL).returncode == 0
    assert [len(request.turns) for request in batch.provider.requests] == [3, 1]
    assert read_lines(batch.output)[0]["attempts"] == 2


def test_a_dead_server_stops_the_batch(batch):
    batch.write_prompts(200)
    batch.usual = HangUp()
    done = batch.run("--max-transport-retries", "0", "-j", "1")
    assert (done.returncode, batch.ids()) == (3, list(range(50)))
    assert "50 prompts in a row" in done.stderr
    batch.usual = Answer(GOOD)
    assert (batch.run().returncode, batch.ids()) == (0, list(range(200)))


def test_prompts_that_always_fail_do_not_block_the_rest(batch):
    batch.write_prompts(120)
    batch.replies = {f"p{n}": TOO_MUCH for n in range(0, 120, 2)}
    batch.run("-j", "1")
    assert batch.ids() == list(range(120))
    batch.write_prompts(121)
    assert (batch.run("-j", "1").returncode, batch.ids()) == (3, list(range(121)))


def test_an_output_written_by_hand_needs_only_ids_and_outcomes(batch):
    lines = [{"id": 0, "outcome": "valid", "value": {}}, {"id": "1", "outcome": "error"}]
    batch.holdform.save_log(lines, "out.jsonl")
    assert (batch.run().returncode, batch.asked()) == (0, ["p1", "p2", "p3", "p4"])
    assert batch.ids() == [0, 1, 2, 3, 4]


def test_an_interrupt_keeps_what_arrives_soon_and_waits_for_nothing_else(batch):
    batch.replies = {"p0": Answer(GOOD, delay=0.5), "p1": Answer(GOOD, delay=50)}
    with batch.start("-j", "2", after_requests=2) as process:
        process.send_signal(signal.SIGINT)
        assert "resume" in process.communicate(timeout=20)[1]
    assert (process.returncode, batch.ids(), batch.asked()) == (-signal.SIGINT, [0], ["p0", "p1"])


def test_a_spent_quota_stops_the_batch_and_keeps_the_answers_in_flight(batch):
    batch.replies = {"p0": Answer(GOOD, delay=0.5), "p1": NO_QUOTA}
    done = batch.run("-j", "2")
    assert (done.returncode, batch.asked()) == (3, ["p0", "p1"])
    assert done.stderr.count("Pay first.") == 1
    batch.replies = {}
    assert (batch.run().returncode, batch.asked()) == (0, ["p1", "p2", "p3", "p4"])


def test_a_second_process_is_turned_away_even_after_errors_were_replaced(batch):
    batch.usual = TOO_MUCH
    batch.run()
    batch.usual = Answer(GOOD, delay=50)
    with batch.start("-j", "1", after_requests=1) as process:
        try:
            assert batch.refuses("another process")
        finally:
            process.kill()


def test_a_changed_model_schema_or_prompt_is_caught(batch):
    batch.run()
    assert batch.refuses("another model, openai/m", model="openai/other")
    schema = json.loads((batch.holdform.folder / "schema.json").read_text())
    batch.holdform.save("schema.json", schema | {"required": []})
    assert batch.refuses("another schema")
    batch.holdform.save("schema.json", json.dumps(schema, indent=4).encode())
    batch.holdform.save_log([{"id": 3, "prompt": "new"}], "in.jsonl")
    assert batch.refuses("another prompt than id 3")
    batch.write_prompts(6)
    assert (batch.run().returncode, batch.asked()) == (0, ["p5"])


@pytest.mark.parametrize(
    ("option", "value", "other"),
    [
        ("--system", "Be brief.", "Answer in French."),
        ("--mode", "prompt", "json"),
        ("--temperature", "0", "1"),
        ("--max-tokens", "50", "60"),
        ("--extra-body", '{"seed": 1}', '{"seed": 2}'),
        ("--flatten", "1", "2"),
        ("--draft", "7", "4"),
        ("--accept", "enum-case", "extra-fields"),
        ("--think-first", None, None),
        ("--strict", None, None),
        ("--no-formats", None, None),
    ],
)
def test_a_change_in_what_is_asked_or_accepted_is_caught(batch, option, value, other):
    given = (option, value) if value else (option,)
    batch.run()
    assert batch.refuses(f"asked without {option}", *given)
    batch.output.unlink()
    batch.run(*given)
    assert batch.refuses(f"asked with {option}")
    assert other is None or batch.refuses(option, option, other)
    assert (batch.run(*given).returncode, batch.asked()) == (0, [])


def test_other_options_and_other_spellings_do_not_block_a_resume(batch):
    batch.run("--temperature", "0", "--extra-body", '{"seed": 1, "top_p": 0.5}')
    batch.write_prompts(6)
    options = "-j 1 --timeout 9 --max-transport-retries 1 --max-attempts 5 --stream --mode auto"
    same = ("--temperature", "0.0", "--extra-body", '{"top_p":0.5,"seed":1}', "--header", "A: b")
    assert (batch.run(*options.split(), *same).returncode, batch.asked()) == (0, ["p5"])


def test_the_journal_gives_no_answer_that_was_asked_under_other_options(batch):
    batch.run(*JOURNAL)
    batch.output.write_bytes(b"")
    batch.run(*JOURNAL, "--system", "Answer in French.")
    assert len(batch.asked()) == 5


def with_zeros(data, begin, end):
    return data[:begin] + bytes(len(data[begin:end])) + data[end:]


@pytest.mark.parametrize("seed", range(12))
def test_zeros_anywhere_in_the_output_are_refilled_from_the_journal(batch, seed):
    batch.run(*JOURNAL)
    whole = batch.output.read_bytes()
    ends = [at + 1 for at, byte in enumerate(whole) if byte == ord("\n")]
    chance = random.Random(seed)
    places = [0, *ends, *(end - 1 for end in ends), *chance.sample(range(len(whole)), 10)]
    batch.output.write_bytes(with_zeros(whole, *sorted(chance.sample(places, 2))))
    done = batch.run(*JOURNAL)
    assert (done.returncode, batch.asked()) == (0, []), done.stderr
    assert sorted(batch.output.read_bytes().splitlines()) == sorted(whole.splitlines())


def test_without_a_journal_only_the_results_under_the_zeros_are_asked_for_again(batch):
    batch.run("-j", "1")
    whole = batch.output.read_bytes()
    size = len(whole) // 5
    batch.output.write_bytes(with_zeros(whole, size + 20, 3 * size))
    done = batch.run()
    assert (batch.asked(), batch.ids()) == (["p1", "p2"], [0, 1, 2, 3, 4])
    assert "power cut" in done.stderr


def test_whole_lines_beside_zeros_in_the_journal_still_count(batch):
    batch.run(*JOURNAL, "-j", "1")
    journal = batch.journal.read_bytes()
    lines = journal.splitlines(keepends=True)
    begin = len(lines[0]) - 1
    batch.journal.write_bytes(with_zeros(journal, begin, begin + 1 + len(lines[1])))
    batch.output.write_bytes(b"")
    assert (batch.run(*JOURNAL).returncode, batch.asked()) == (0, ["p1"])


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 0, "outcome": "valid"}\n'.encode("utf-16-le"),
        b"\0\0\0\x18ftypmp42",
        b'{"id":0,"outcome":"valid"}\r{"id":1,"outcome":"valid"}\r',
        b"notes",
        b"a,b\n1,2\n",
        b'{"id": 1, "prompt": "x"}',
        b'{"id": 1, "response": "x", "outcome": "error"}\n',
        b'{\n  "a": 1\n}',
        b'{"name": "unfinished',
    ],
)
def test_a_foreign_output_is_left_alone(batch, text):
    batch.output.write_bytes(text)
    assert batch.refuses("not a result of holdform")


def test_no_output_may_be_an_input_or_the_journal(batch):
    (batch.holdform.folder / "link").symlink_to("in.jsonl")
    assert batch.refuses("also an input", files=("--input", "in.jsonl", "--output", "link"))
    assert batch.refuses("also an input", "--journal", "in.jsonl")
    assert batch.refuses("both the output and the journal", "--journal", "./out.jsonl")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "0", "prompt": "again"}', 'line 2: duplicate id "0"'),
        ('{"prompt": "x"}', "line 2: needs an id"),
        ('{"id": 1}', 'line 2: no field "prompt"'),
        ('{"id": 1, "prompt": " "}', "line 2: the prompt is empty"),
        ('{"id": 1, "prompt": "x', "line 2: not JSON"),
        ('{"id": 1, "messages": [{"role": "judge", "content": "x"}]}', "line 2: "),
    ],
)
def test_a_bad_record_is_named_before_any_call(batch, line, cause):
    batch.holdform.save("in.jsonl", f'{{"id": 0, "prompt": "x"}}\n{line}\n'.encode())
    assert batch.refuses(cause)


@pytest.mark.parametrize(
    "table",
    [
        b'id,city,note\na,Oslo,"{city}, 007"\n',
        b"\xef\xbb\xbfExport\r\n\r\nID;City;Note;;\r\na;Oslo;{city}, 007;;\r\n;;;;\r\n",
        gzip.compress(b'[{"id": "a", "city": "Oslo", "note": "{city}, 007"}]', mtime=0),
    ],
)
def test_a_template_is_filled_once_from_any_kind_of_input(batch, table):
    batch.holdform.save("in.jsonl", table)
    batch.holdform.save("template.txt", b"{city}: {{ note }}")
    assert batch.refuses('no field "town"', "--template", "{city} {town}")
    assert batch.refuses('no field "note[0]"', "--template", "{city} {note[0]}")
    assert batch.refuses("names a {field}", "--template", "misspelt.txt")
    assert batch.run("--template", "template.txt").returncode == 0
    assert (batch.asked(), batch.ids()) == (["Oslo: {city}, 007"], ["a"])


def test_piped_records_without_ids_are_numbered(batch):
    files = ("--input", "-", "--output", "out.jsonl")
    assert batch.refuses("<stdin>: ", files=files, text="text\na\n")
    assert batch.refuses("use in --template", files=files, text="text\na\n")
    assert batch.run(files=files, text="prompt\na\nb\n").returncode == 0
    assert (batch.asked(), batch.ids()) == (["a", "b"], [1, 2])


def test_each_record_can_name_its_own_attachment(batch):
    batch.holdform.save("in.jsonl", b"id\na\nb\n")
    batch.holdform.save("a.pdf", b"%PDF-1.7 a")
    options = ("--template", "Read it.", "--attach", "{id}.pdf")
    assert batch.refuses("b.pdf", *options)
    batch.holdform.save("b.pdf", b"%PDF-1.7 b")
    assert batch.run(*options, "-j", "1").returncode == 0
    files = [request.turns[-1]["content"][0]["file"] for request in batch.provider.requests]
    assert [file["filename"] for file in files] == ["a.pdf", "b.pdf"]


def test_a_dry_run_shows_the_first_request_and_writes_nothing(batch):
    done = batch.run("--dry-run", *JOURNAL)
    assert json.loads(done.stdout)["body"]["messages"][-1]["content"] == "p0"
    assert (batch.asked(), batch.output.exists(), batch.journal.exists()) == ([], False, False)


def test_a_terminal_shows_rate_failures_and_tokens(batch):
    batch.replies = {"p0": TOO_MUCH, "p4": Answer(GOOD, delay=1)}
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb"):
        env = environment() | {"TERM": "xterm"}
        assert batch.start(after_requests=5, stderr=terminal, env=env).wait(20) == 3
        os.write(terminal, b"\0")
        text = b""
        while not text.endswith(b"\0"):
            text += shown.read(1 << 16)
    assert b"/s  1 failed  54 tokens" in text


def test_files_of_format_version_1_still_resume_and_analyze(batch, root):
    shutil.copytree(root / "tests/client/batch/format-1", batch.holdform.folder, dirs_exist_ok=True)
    # The output lacks "c", which is in the journal, and holds an error for "d".
    assert batch.run(*JOURNAL).returncode == 1
    assert (batch.asked(), batch.ids()) == (["Prompt d"], ["a", "b", "c", "d"])
    outcomes = json.loads(batch.holdform.analyze("--json").stdout)["total"]["outcomes"]
    assert outcomes == {
        "valid": 2,
        "recovered": 1,
        "invalid": 1,
        "truncated": 1,
        "refused": 1,
        "not_found": 0,
    }


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('id,name,more\n,Zoë,"{""n"": 1}"\n,,\n,Bo,\n'.encode("cp1252"), ("--encoding", "cp1252")),
        ('name,more\nZoë,"{""n"": 1}"\nBo,\n'.encode("utf-16"), ()),
        ('{"name": "Zoë", "more": {"n": 1}}\n{"name": "Bo", "more": null}'.encode(), ()),
        ('{"name": "Zoë", "more": {"n": 1}}\n{"name": "Bo", "more": NaN}'.encode(), ()),
        ('name,more\n,(kg)\nZoë,"{""n"": 1}"\nBo,\n'.encode(), ()),
        ('{"name": {"0": "Zoë", "1": "Bo"}, "more": {"0": {"n": 1}, "1": null}}'.encode(), ()),
    ],
)
def test_the_same_data_gives_the_same_prompts(batch, content, options):
    batch.holdform.save("in.jsonl", content)
    done = batch.run("--template", "{name}: {more.n}.", *options)
    assert (batch.asked(), batch.ids()) == (["Bo: .", "Zoë: 1."], [1, 2]), done.stderr


@pytest.mark.parametrize(
    ("rows", "asked", "line"),
    [
        ("a,x,1\nb,y,2\nTotal,,3", ["a", "b"], 4),
        ("a,x,1\nSubtotal:,,1\nb,y,2", ["a", "b"], 3),
        ('a,x,1\nTOTAL,1,"1.234,50 €"', ["a"], 3),
        ("a,1,1\ntotal,2,2\nb,3,3", ["a", "b", "total"], None),
        ("a,x,1\nTotal,an oil company,2", ["Total", "a"], None),
        ("a,x,1\nSum: 2 + 3,,5", ["Sum: 2 + 3", "a"], None),
        ("a,x,1\nTotal recall,,", ["Total recall", "a"], None),
    ],
)
def test_a_row_of_totals_is_left_out_with_a_warning(batch, rows, asked, line):
    batch.holdform.save("in.jsonl", f"prompt,note,price\n{rows}\n".encode())
    done = batch.run()
    assert batch.asked() == asked
    assert done.stderr.count("row of totals") == (1 if line else 0)
    assert not line or f"line {line}: left out" in done.stderr


def test_a_cell_may_hold_the_messages(batch):
    cell = json.dumps([{"role": "user", "content": "a"}]).replace('"', '""')
    batch.holdform.save("in.jsonl", f'id,messages\n1,"{cell}"\n'.encode())
    batch.run()
    assert batch.asked() == ["a"]
