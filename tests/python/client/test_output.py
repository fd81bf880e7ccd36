import io
import json
import os
import random
import re
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import pydantic
import pytest

import holdform
from tests.python.client.common import (
    BAD,
    GOOD,
    Person,
    aged,
    error,
    lines_of,
    run_script,
    wait_for,
)
from tests.support.loopback import Answer, Provider, Raw, chat

PROMPTS = [str(age) for age in range(5)]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "people.jsonl"


def ages(results):
    return [result.age for result in results]


def command(*arguments):
    environment = os.environ | {"PYTHONPATH": str(Path(holdform.__file__).parents[1])}
    words = [sys.executable, "-m", "holdform", *map(str, arguments)]
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=60)


def test_a_rerun_asks_only_for_what_is_missing_or_an_error(serve, output):
    def reply(request):
        return {"1": error(400), "2": Answer(BAD)}.get(request.prompt) or aged(request)

    client, provider = serve(reply, max_attempts=1)
    client.extract_many(Person, PROMPTS[:4], output=output)
    output.write_bytes(output.read_bytes() + b'{"id":4,"outcome":"val')
    provider.reply, told = aged, {}
    provider.requests.clear()

    results = client.extract_many(Person, iter(PROMPTS), output=output, on_result=told.__setitem__)
    assert sorted(request.prompt for request in provider.requests) == ["1", "4"]
    invalid = results.pop(2)
    assert isinstance(invalid, holdform.Invalid)
    assert invalid.findings[0].path == "/age"
    assert ages(results) == [0, 1, 3, 4]
    assert sorted(line["id"] for line in lines_of(output)) == sorted(told) == [0, 1, 2, 3, 4]
    assert (told[0].usage, len(told[1].attempts)) == (holdform.Usage(), 1)


BOM = b"\xef\xbb\xbf"
SAVED = {
    "mark": lambda text: BOM + text,
    "joined": lambda text: b"".join(BOM + line for line in text.splitlines(True)),
    "windows": lambda text: BOM + text.replace(b"\n", b"\r\n"),
    "ids with a point": lambda text: re.sub(rb'(?<="id":\d)', b".0", text),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n \n"),
    "last line end": lambda text: text.rstrip(b"\n") + b"\r\n\r\n",
    "no last line end": lambda text: text.rstrip(b"\n"),
}


@pytest.mark.parametrize("torn", [b"", b'{"id":3,"outcome":"val'])
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_that_an_editor_saved_resumes_like_a_clean_one(serve, output, save, torn):
    client, provider = serve(lambda r: error(400) if r.prompt == "1" else aged(r), concurrency=1)
    client.extract_many(Person, PROMPTS[:3], output=output)
    output.write_bytes(save(output.read_bytes() + torn))
    provider.reply = aged
    provider.requests.clear()
    for _ in range(2):
        assert ages(client.extract_many(Person, PROMPTS, output=output)) == [0, 1, 2, 3, 4]
        assert [request.prompt for request in provider.requests] == ["1", "3", "4"]


@pytest.mark.parametrize(
    ("save", "reason"),
    [
        (lambda text: text.decode().encode("utf-16"), "UTF-16"),
        (
            lambda text: text.replace(b'"age":1', b'"age" 1'),
            "line 2 is not a result.* at byte .*mend the line",
        ),
        (lambda text: text.replace(b"}\n", b"\n", 1), "line 1 is not a result"),
    ],
)
def test_a_file_that_an_editor_spoiled_is_left_alone(serve, output, save, reason):
    client, provider = serve(aged, concurrency=1)
    client.extract_many(Person, PROMPTS[:2], output=output)
    output.write_bytes(saved := save(output.read_bytes()))
    with pytest.raises(ValueError, match=reason):
        client.extract_many(Person, PROMPTS, output=output)
    assert (output.read_bytes(), len(provider.requests)) == (saved, 2)


class Exact(pydantic.BaseModel):
    name: Annotated[str, pydantic.AfterValidator(lambda name: name + "!")] = pydantic.Field(
        alias="Full Name"
    )
    cents: Annotated[int, pydantic.BeforeValidator(lambda euros: euros * 100)]
    rate: Decimal
    big: int
    formula: str
    note: str = "none"


@pytest.mark.parametrize("shape", [Exact, Exact.model_json_schema()])
def test_a_stored_value_is_rebuilt_exactly(serve, output, shape):
    text = """```json
    {'Full Name': "Ada", "cents": 3, "rate": 0.12345678901234567890123450, "note": null,
     "big": 123456789012345678901234567890, "formula": "\\\\frac \\u000crac\\n"}```"""
    client, provider = serve(Answer(text))
    first = client.extract_many(shape, ["a"], output=output)
    assert not isinstance(first[0], Exception), first
    again = client.extract_many(shape, ["a"], output=output)
    assert (again, repr(again), len(provider.requests)) == (first, repr(first), 1)


def test_the_class_of_a_union_is_that_of_the_tool(serve, output):
    class Pet(Person):
        pass

    client, provider = serve(Raw(200, chat(Answer(GOOD), "Pet")[0]), mode="tool")
    for _ in range(2):
        assert type(client.extract_many(Person | Pet, ["a"], output=output)[0]) is Pet
    assert len(provider.requests) == 1


def test_a_stored_value_that_the_class_now_refuses_is_not_returned(serve, output):
    class Young(Person):
        @pydantic.model_validator(mode="after")
        def is_young(self, info):
            assert self.age < info.context
            return self

    client, _ = serve(aged)
    client.extract_many(Young, ["1", "7"], contexts=[9, 9], output=output)
    young, old = client.extract_many(Young, ["1", "7"], contexts=[9, 5], output=output)
    assert young.age == 1
    assert isinstance(old, holdform.Invalid)
    assert "id 1" in str(old)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"prompts": PROMPTS[::-1]}, "another prompt"),
        ({"prompts": PROMPTS[1:]}, "another prompt"),
        ({"prompts": [*PROMPTS[:4], "9"]}, "another prompt"),
        ({"source": "Ada"}, "another prompt"),
        ({"system": "Be brief."}, "another prompt"),
        ({"shape": Exact}, "another schema"),
        ({"temperature": 1}, "without temperature=;"),
        ({"max_tokens": 9}, "without max_tokens=;"),
        ({"accept": "enum-case"}, 'without accept="enum-case";'),
    ],
)
def test_another_question_is_refused_before_any_call(serve, output, change, reason):
    client, provider = serve(aged)
    arguments = {"shape": Person, "prompts": PROMPTS, "output": output}
    client.extract_many(**arguments)
    before = output.read_bytes()
    with pytest.raises(ValueError, match=reason) as kept:
        client.extract_many(**arguments | change)
    assert (output.read_bytes(), len(provider.requests)) == (before, 5)
    # The traceback is still alive, and must not hold the lock.
    assert ages(client.extract_many(Person, PROMPTS[:2], output=output)) == [0, 1], kept
    assert (output.read_bytes(), len(provider.requests)) == (before, 5)


def test_an_input_that_reuses_its_prompt_or_has_a_gap_is_paired_right(serve, output):
    def prompts():
        message = {"role": "user"}
        for age in PROMPTS[:2]:
            message["content"] = age
            yield [message]
        yield None
        yield iter(["3"])

    client, provider = serve(aged)
    for _ in range(2):
        results = client.extract_many(Person, prompts(), output=output)
        assert isinstance(results.pop(2), TypeError)
        assert (ages(results), len(provider.requests)) == ([0, 1, 3], 3)


def test_a_source_that_changes_during_the_batch_is_not_sent(serve, output, tmp_path):
    paths = [tmp_path / f"{n}.txt" for n in range(2)]
    for path in paths:
        path.write_text("Ada is 36.")
    client, provider = serve(Answer(GOOD), concurrency=1)
    results = client.extract_many(
        Person, source=iter(paths), output=output, on_result=lambda *_: paths[1].write_text("Bo")
    )
    assert "changed" in str(results[1])
    assert len(provider.requests) == 1


@pytest.mark.parametrize("options", [{}, {"chunk": 60}, {"second_opinion": "openai/other"}])
def test_stored_results_have_their_evidence_and_their_page(serve, output, options):
    client, _ = serve(Answer(GOOD), doubts="warn", **options)
    runs = [{}, {}]
    for told in runs:
        source = ["Ada is 36. She lives by the sea. " * 4]
        client.extract_many(Person, source=source, output=output, on_result=told.__setitem__)
    assert runs[0][0].attempts
    assert not runs[1][0].attempts
    assert runs[1][0].evidence == runs[0][0].evidence != ()
    assert holdform.review(runs[1]).to_html() == holdform.review(runs[0]).to_html()


def test_a_file_that_is_in_use_or_foreign_is_left_alone(serve, output, tmp_path):
    client, provider = serve(aged)
    refusals = []

    def intrude(*_):
        with holdform.Client("openai/m", base_url=provider.url) as other:
            refusals.append(
                pytest.raises(ValueError, other.extract_many, Person, [], output=output)
            )

    client.extract_many(Person, ["1"], output=output, on_result=intrude)
    assert refusals[0].match("another process")
    output.write_text("my notes\n")
    with pytest.raises(ValueError, match="not a result"):
        client.extract_many(Person, ["1"], output=output)
    with pytest.raises(ValueError, match="journal"):
        client.extract_many(Person, ["1"], output=tmp_path / "j", journal=tmp_path / "j")
    with pytest.raises(FileNotFoundError):
        client.extract_many(Person, ["1"], output=tmp_path / "no" / "folder")
    assert (output.read_text(), len(provider.requests)) == ("my notes\n", 1)


def test_a_full_disk_stops_the_sending_and_keeps_the_value(serve):
    client, provider = serve(aged, concurrency=1)
    first, *others = client.extract_many(Person, PROMPTS, output="/dev/full")
    assert first.age == 0
    assert all(isinstance(each, OSError) for each in others)
    assert len(provider.requests) == 1


def test_prompts_that_always_fail_do_not_block_a_rerun(serve, output):
    client, _ = serve(lambda r: aged(r) if r.prompt == "55" else error(500), concurrency=1)
    prompts = [str(age) for age in range(56)]
    runs = [
        client.extract_many(Person, prompts, output=output, max_transport_retries=0)
        for _ in range(2)
    ]
    assert [type(results[55]) for results in runs] == [holdform.ProviderError, Person]


def test_a_forked_child_does_not_keep_the_lock(output):
    script = """
        done, tell = os.pipe()
        started, tell_started = os.pipe()
        def fork(*_):
            if os.fork() == 0:
                os.close(tell)
                os.write(tell_started, b".")
                os.read(done, 1)
                os._exit(0)
            os.read(started, 1)
        client = holdform.Client("openai/m", base_url=sys.argv[1])
        for hook in (fork, None):
            client.extract_many(Person, ["1"], output=sys.argv[2], on_result=hook)
    """
    with Provider(aged) as provider:
        run_script(script, provider.url, output)


def test_kills_lose_no_line_and_pay_for_none_twice(output):
    script = (
        "import sys, holdform; from tests.python.client.common import Person\n"
        "client = holdform.Client('openai/m', base_url=sys.argv[1])\n"
        "people = client.extract_many(Person, map(str, range(200)), output=sys.argv[2])\n"
        "assert [person.age for person in people] == list(range(200))"
    )
    paths = [str(Path(holdform.__file__).parents[1]), str(Path(__file__).parents[3])]
    chance, written = random.Random(1), set()
    for is_last in (False, False, False, True):
        with Provider(lambda request: aged(request, delay=0.01)) as provider:
            process = subprocess.Popen(
                [sys.executable, "-c", script, provider.url, output],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            )
            if not is_last:
                enough = chance.randrange(10, 40)
                wait_for(lambda: len(provider.requests) >= enough)  # noqa: B023
                process.kill()
            assert process.wait() == (0 if is_last else -signal.SIGKILL)
        assert not written & {int(request.prompt) for request in provider.requests}
        ids = [json.loads(line)["id"] for line in output.read_text().split("\n")[:-1]]
        assert written < set(ids)
        written = set(ids)
    assert sorted(ids) == list(range(200))


def test_the_command_and_python_resume_one_another(serve, output, tmp_path):
    (tmp_path / "age.json").write_text('{"type": "integer"}')
    schema, prompts = tmp_path / "person.json", tmp_path / "prompts.jsonl"
    schema.write_text('{"type": "object", "properties": {"age": {"$ref": "age.json"}}}')
    prompts.write_text("".join(f'{{"id": {n}, "prompt": "{n}"}}\n' for n in range(4)))
    client, provider = serve(aged, mode="prompt")
    client.extract_many(schema, PROMPTS[:2], output=output)
    asking = ["--model", "openai/m", "--base-url", provider.url, "--mode", "prompt"]
    ended = command("extract", "--schema", schema, "--input", prompts, "--output", output, *asking)
    assert ended.returncode == 0, ended.stderr
    results = client.extract_many(schema, PROMPTS, output=output)
    assert ([each["age"] for each in results], len(provider.requests)) == ([0, 1, 2, 3, 4], 5)
    ended = command("analyze", output, "--schema", schema, "--json")
    assert ended.returncode == 0, ended.stderr


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize("screen", [Terminal, Notebook])
def test_the_bar_is_drawn_while_a_call_is_under_way(serve, monkeypatch, screen):
    def reply(request):
        if request.prompt == "1":
            wait_for(lambda: "[##########          ] 1/2 done" in shown.getvalue())
        return aged(request)

    client, _ = serve(reply, concurrency=1)
    monkeypatch.setattr(sys, "stderr", shown := screen())
    client.extract_many(Person, PROMPTS[:2], progress=True)
    assert shown.getvalue().split("\r")[-1].startswith(f"[{'#' * 20}] 2/2 done")
    assert shown.getvalue().count("\n") == 1


def test_a_log_gets_one_line_and_only_when_asked(serve, output, capsys):
    client, _ = serve(aged)
    client.extract_many(Person, PROMPTS[:2], output=output)
    assert capsys.readouterr().err == ""
    client.extract_many(Person, iter([*PROMPTS, None]), output=output, progress=True)
    line = capsys.readouterr().err
    assert line.startswith("6/6 done, 1 failed, 2 resumed, 0:")
    assert line.splitlines() == [line[:-1]]


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal.jsonl"


def test_a_prompt_goes_on_from_the_journal(serve, output, journal, caplog):
    replies = Answer(BAD), error(400), Answer('{"name": "Bo", "age": 36}')
    client, provider = serve(*replies, journal=journal, mode="prompt")
    assert isinstance(client.extract_many(Person, ["?"], output=output)[0], holdform.ProviderError)
    before, told = client.usage, {}
    client.extract_many(Person, ["?", None], output=output, on_result=told.__setitem__)
    assert provider.requests[2].turns == provider.requests[1].turns
    assert [attempt.number for attempt in told[0].attempts] == [2]
    assert told[0].usage == client.usage - before == holdform.Usage(11, 7)
    assert "a retry changed the value of prompt 0 at '/name'" in caplog.text
    assert isinstance(told[1], TypeError)
    assert lines_of(output)[0]["usage"]["input_tokens"] == 22
    assert len({line["run_id"] for line in lines_of(journal)}) == 1
    assert holdform.analyze(journal, schema=Person).to_dict()["records"] == 2


def test_the_attempts_of_an_earlier_run_count_against_the_limit(serve, output, journal):
    client, provider = serve(Answer(BAD), error(400), Answer(BAD), journal=journal, mode="prompt")
    for _ in range(2):
        [result] = client.extract_many(Person, ["?"], output=output)
    assert ("in 3 attempts" in str(result), len(provider.requests)) == (True, 4)


def test_the_parts_that_were_answered_are_not_paid_for_again(serve, output, journal):
    options = {"journal": journal, "mode": "prompt", "concurrency": 1, "chunk": 60}
    arguments = {"source": ["Ada is 36. She lives by the sea. " * 6], "output": output}
    client, provider = serve(Answer(GOOD), Answer(GOOD), error(400), Answer(GOOD), **options)
    assert isinstance(client.extract_many(Person, **arguments)[0], holdform.ProviderError)
    assert ages(client.extract_many(Person, **arguments)) == [36]
    assert len(provider.requests) == lines_of(output)[0]["parts"] + 1


@pytest.mark.parametrize("forget", [Path.unlink, lambda path: path.write_text("")])
def test_a_result_that_was_removed_is_not_taken_from_the_journal(serve, output, journal, forget):
    client, provider = serve(Answer(BAD), Answer(GOOD), journal=journal)
    client.extract_many(Person, ["?"], output=output)
    forget(output)
    assert ages(client.extract_many(Person, ["?"], output=output)) == [36]
    assert provider.requests[2].turns == provider.requests[0].turns


def test_the_journal_of_another_prompt_is_not_gone_on_from(serve, output, journal):
    client, provider = serve(Answer(BAD), error(400), Answer(GOOD), journal=journal, mode="prompt")
    for prompt in "ab":
        client.extract_many(Person, [prompt], output=output)
    assert len(provider.requests[2].turns) == len(provider.requests[0].turns)


class Known(Person):
    @pydantic.model_validator(mode="after")
    def is_known(self, info):
        assert info.context[self.name]
        return self


def test_an_answer_that_a_validator_raised_on_is_asked_for_again(serve, output, journal):
    replies = Answer('{"name": "Bo", "age": 1}'), Answer(GOOD)
    client, _ = serve(*replies, journal=journal, context={"Ada": True})
    runs = [client.extract_many(Known, ["?"], output=output) for _ in range(2)]
    assert [type(result) for [result] in runs] == [KeyError, Known]


@pytest.mark.parametrize(("is_known", "kind"), [(True, Known), (False, holdform.Invalid)])
def test_a_last_answer_in_the_journal_is_judged_again(serve, output, journal, is_known, kind):
    client, provider = serve(Answer(GOOD), journal=journal, max_attempts=1)
    client.extract_many(Known, ["?"], output=output, context={"Ada": True})
    # As if the prompt had been stopped while its answer waited for an opinion.
    journal.write_text(journal.read_text().replace(',"ended":true', ""))
    output.write_text("")
    told = {}
    options = {"context": {"Ada": is_known}, "on_result": told.__setitem__}
    [result] = client.extract_many(Known, ["?"], output=output, **options)
    assert (type(result), len(provider.requests), told[0].usage.cost) == (kind, 1, 0)
