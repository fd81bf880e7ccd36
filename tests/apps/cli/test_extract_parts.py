"""`extract --chunk`, against a loopback provider."""

import json
import re
import subprocess
import time

import pytest
from extracting import arguments, extract, read_lines

from tests.support.loopback import INPUT_TOKENS, Answer, Provider, Raw, environment

ROWS = list(range(1000, 1040))
LEDGER = "".join(f"Größe #{row}\n" for row in ROWS)
SINGLE = ("--source", "ledger.txt", "--chunk", "100")
BATCH = ("--source", "{file}", "--chunk", "100", "--input", "in.jsonl", "--output", "out.jsonl")


@pytest.fixture(autouse=True)
def ledger(holdform):
    rows = {"type": "array", "minItems": len(ROWS), "items": {"type": "integer"}}
    holdform.save("schema.json", {"properties": {"rows": rows}, "required": ["rows"]})
    holdform.save("ledger.txt", LEDGER.encode())
    holdform.save_log([{"file": "ledger.txt"}], "in.jsonl")


def rows_in(request):
    return [int(row) for row in re.findall(r"#(\d+)", request.prompt)]


def reader(request, delay=0):
    return Answer(json.dumps({"rows": rows_in(request)}), delay=delay)


def ask(holdform, *options, reply=reader, **settings):
    with Provider(reply) as provider:
        return extract(holdform, provider, *options, **settings), provider


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "gemini/m", "ollama/m"])
def test_parts_are_asked_within_the_limit_and_merged(holdform, model):
    options = (*SINGLE, "-j", "3", "--json", "--journal", "log.jsonl")
    done, provider = ask(holdform, *options, reply=lambda each: reader(each, 0.2), model=model)
    result, calls = json.loads(done.stdout), len(provider.requests)
    assert (result["value"], provider.most_in_flight) == ({"rows": ROWS}, 3)
    assert (result["parts"], result["usage"]["input_tokens"]) == (calls, calls * INPUT_TOKENS)
    assert [int(LEDGER[each["start"] : each["end"]]) for each in result["evidence"]] == ROWS
    assert len({line["run_id"] for line in read_lines(holdform.folder / "log.jsonl")}) == calls
    assert json.loads(holdform.analyze("--json").stdout)["total"]["outcomes"]["valid"] == calls


def test_a_failed_part_gives_no_value_and_is_named(holdform):
    def reply(request):
        rows = rows_in(request)
        return Answer(json.dumps({"rows": [*rows, 555]})) if 1020 in rows else reader(request)

    done, _ = ask(holdform, *SINGLE, "--json", reply=reply)
    result = json.loads(done.stdout)
    part = result["failed_part"]
    assert (done.returncode, result["cause"], "value" in result) == (1, "ungrounded", False)
    assert "#1020" in LEDGER[part["start"] : part["end"]]
    assert f"part {part['number']} of {part['of']}" in done.stderr
    assert result["evidence"]
    assert all(LEDGER[each["start"] : each["end"]] == each["text"] for each in result["evidence"])


def test_each_part_has_its_own_opinion(holdform):
    def reply(request):
        skips = request.body["model"] == "other"
        rows = [row for row in rows_in(request) if not (skips and row == 1020)]
        return Answer(json.dumps({"rows": rows}))

    options = (*SINGLE, "--second-opinion", "openai/other", "--json")
    assert json.loads(ask(holdform, *options, reply=reply)[0].stdout)["cause"] == "disputed"
    result = json.loads(ask(holdform, *options, "--doubts", "warn", reply=reply)[0].stdout)
    assert (result["value"], result["findings"][0]["path"]) == ({"rows": ROWS}, "/rows/20")


def kill_after_three_parts(holdform, program, *options):
    def reply(request):
        return reader(request, delay=60 if len(provider.requests) > 3 else 0)

    with Provider(reply) as provider:
        command = [program, *arguments(provider, *options, "-j", "1")]
        settings = {"cwd": holdform.folder, "env": environment(), "stdin": subprocess.DEVNULL}
        with subprocess.Popen(command, **settings) as process:
            while len(provider.requests) < 4 and process.poll() is None:
                time.sleep(0.005)
            process.kill()
    return [request.prompt for request in provider.requests[:3]]


def test_one_prompt_resumes_from_its_journal_until_it_is_merged(holdform, program):
    options = (*SINGLE, "--journal", "log.jsonl", "--json")
    paid = kill_after_three_parts(holdform, program, *options)
    done, provider = ask(holdform, *options)
    result = json.loads(done.stdout)
    assert (result["value"], len(provider.requests)) == ({"rows": ROWS}, result["parts"] - 3)
    assert not set(paid) & {request.prompt for request in provider.requests}
    assert len(ask(holdform, *options)[1].requests) == result["parts"]


@pytest.mark.parametrize("journal", [(), ("--journal", "log.jsonl")])
def test_a_batch_resumes_with_a_journal_or_without(holdform, program, journal):
    kill_after_three_parts(holdform, program, *BATCH, *journal)
    _, provider = ask(holdform, *BATCH, *journal)
    [result] = read_lines(holdform.folder / "out.jsonl")
    assert (result["value"], len(provider.requests)) == ({"rows": ROWS}, result["parts"] - 3)
    assert not (holdform.folder / "out.jsonl.parts").exists()


@pytest.mark.parametrize("form", [(*SINGLE, "--json"), BATCH], ids=["single", "batch"])
@pytest.mark.parametrize("change", ["source", "system", "size"])
def test_nothing_is_resumed_after_a_change(holdform, program, form, change):
    options = [*form, "--journal", "log.jsonl"]
    kill_after_three_parts(holdform, program, *options)
    if change == "source":
        holdform.save("ledger.txt", LEDGER.replace("1039", "1099").encode())
    elif change == "size":
        options[options.index("100")] = "101"
    else:
        options += ["--system", "Be careful."]
    done, provider = ask(holdform, *options)
    result = json.loads(done.stdout or (holdform.folder / "out.jsonl").read_text())
    assert (result["outcome"], len(provider.requests)) == ("valid", result["parts"])


@pytest.mark.parametrize(
    ("model", "error"),
    [
        ("openai/m", {"message": "Too long.", "code": "context_length_exceeded"}),
        ("anthropic/m", {"type": "invalid_request_error", "message": "prompt is too long: 9 > 8"}),
        ("gemini/m", {"code": 400, "message": "The input token count (9) exceeds the maximum"}),
        ("llamacpp/m", {"code": 400, "message": "the request exceeds the available context size"}),
        ("ollama/m", "the input length exceeds the context length"),
    ],
)
def test_a_prompt_that_is_too_long_names_the_option(holdform, model, error):
    refuses = {"reply": lambda _: Raw(400, {"error": error}), "model": model}
    done, _ = ask(holdform, "--source", "ledger.txt", **refuses)
    assert (done.returncode, "with --chunk" in done.stderr) == (3, True)
    done, _ = ask(holdform, *SINGLE, **refuses)
    assert "part 1 of" in done.stderr
    assert "a smaller --chunk" in done.stderr


def test_a_dry_run_shows_the_first_part_and_counts_the_calls(holdform):
    done, provider = ask(holdform, *SINGLE, "--dry-run")
    assert ("#1000" in done.stdout, "#1039" in done.stdout, provider.requests) == (True, False, [])
    assert re.search(r"at least (\d+) calls, for \1 parts", done.stderr)


@pytest.mark.parametrize("options", [("--chunk", "100", "Hi"), (*SINGLE[:3], "0")])
def test_it_needs_a_source_and_a_size(holdform, options):
    done, provider = ask(holdform, *options)
    assert (done.returncode, "--chunk" in done.stderr, provider.requests) == (2, True, [])


def test_no_file_of_a_batch_holds_more_of_the_source_than_the_values(holdform, program):
    kill_after_three_parts(holdform, program, *BATCH)
    kept = (holdform.folder / "out.jsonl.parts").read_text()
    ask(holdform, *BATCH, "--journal", "log.jsonl")
    for text in (
        kept,
        *((holdform.folder / name).read_text() for name in ("log.jsonl", "out.jsonl")),
    ):
        assert ("1000" in text, "Grö" in text, "#" in text) == (True, False, False)
