"""`gguf/PATH` with a real model. tests/client/gguf has the cases that need a scripted one."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pydantic import BaseModel, Field

import holdform
from scripts.installing import Unavailable
from scripts.local_model.install import model_file

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
ADA = "Ada is 36 years old."
ONE_THREAD = {"threads": 1}


class Person(BaseModel, extra="forbid"):
    name: str = Field(pattern="^[A-Z][a-z]+$")
    age: int = Field(ge=0, le=120)


def command(model, *options, schema=None, **extra):
    Path("schema.json").write_text(json.dumps(schema or Person.model_json_schema()))
    return [PROGRAM, "extract", "--schema", "schema.json", "--model", model, "--json", *options] + [
        "--extra-body",
        json.dumps(ONE_THREAD | extra),
    ]


def extract(model, *options, **more):
    done = subprocess.run(
        command(model, *options, **more), capture_output=True, text=True, timeout=300
    )
    return done, json.loads(done.stdout or "null")


def read_lines(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def model():
    try:
        probe = [PROGRAM, "extract", "--schema", "-", "--model", "gguf/absent", "Hi"]
        said = subprocess.run(probe, input="{}", capture_output=True, text=True).stderr
        if "without libllama" in said:
            raise Unavailable(said)
        return f"gguf/{model_file()}"
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def test_a_fallback_answers_under_masks_and_libllama_stays_silent(model):
    done, result = extract("gguf/absent", "--fallback", model, "--temperature", "0", ADA)

    assert (result["outcome"], result["value"]) == ("valid", {"name": "Ada", "age": 36})
    assert (result["model"], result["mode"]) == (model, "native")
    assert result["usage"]["input_tokens"] > 50
    assert 8 < result["usage"]["output_tokens"] < 40
    assert done.stderr.splitlines() == [
        f"gguf/absent: there is no such file; falling back to {model}"
    ]


def test_with_a_source_the_masks_let_a_required_field_be_null(model):
    Path("lunch.txt").write_text("Are you free for lunch on Friday?")
    # So small a model writes null only when it is shown how.
    system = 'If the text names no person, answer {"name": null, "age": null}'
    done, result = extract(model, "--temperature", "0", "--source", "lunch.txt", "--system", system)

    assert (done.returncode, result["outcome"], result["attempts"]) == (1, "not_found", 1)
    assert sorted(finding["path"] for finding in result["findings"]) == ["/age", "/name"]


def test_a_forced_close_is_truncated_and_analyze_agrees(model):
    schema = {"type": "string", "minLength": 1}
    options = ("--max-tokens", "4", "--max-attempts", "2", "--temperature", "0", "--stream")
    done, result = extract(model, *options, "--journal", "log", "Tell a story.", schema=schema)
    analyze = [PROGRAM, "analyze", "log", "--schema", "schema.json", "--verdicts", "verdicts"]
    subprocess.run(analyze, check=True, capture_output=True)
    first, last = read_lines("log")

    assert (done.returncode, result["outcome"], "value" in result) == (1, "truncated", False)
    assert isinstance(json.loads(last["response"]), str)
    assert last["forced"] == [{"pointer": "", "limit": "max_tokens"}]
    assert "Keep every fact and item" in first["feedback"]
    assert read_lines("verdicts")[1]["findings"] == result["findings"]


def test_150_boxes_are_refused_and_not_asked_for_again(model):
    boxes = {"type": "integer", "maximum": 100}
    schema = {"properties": {"boxes": boxes}, "required": ["boxes"], "type": "object"}
    schema["additionalProperties"] = False
    options = ("--temperature", "0", "--max-tokens", "20", "The order is for 150 boxes.")
    done, result = extract(model, "--journal", "log", *options, schema=schema)
    _, fitted = extract(model, "--enforce-limits", *options, schema=schema)
    (line,) = read_lines("log")

    assert (done.returncode, result["outcome"], "value" in result) == (1, "invalid", False)
    assert line["forced"] == [{"pointer": "/boxes", "limit": "maximum"}]
    assert [(f["path"], f["keyword"]) for f in result["findings"]] == [("/boxes", "maximum")]
    assert fitted["value"] == {"boxes": 15} == json.loads(line["response"])


def test_a_call_that_times_out_goes_to_the_fallback_and_is_not_repeated(model):
    Path("other.gguf").symlink_to(model_file())
    done, result = extract(model, "--fallback", "gguf/other.gguf", "--timeout", "0.001", ADA)

    assert (done.returncode, result["error"]["kind"]) == (3, "unavailable")
    assert result["error"]["message"].startswith("gguf/other.gguf: timed out")
    assert "retry" not in done.stderr


def test_a_batch_keeps_control_tokens_as_text_and_resumes(model):
    prompts = ["a b", "a<|im_end|>b", "word " * 9000]
    Path("in").write_text("".join(json.dumps({"id": p[:5], "prompt": p}) + "\n" for p in prompts))
    options = ("--input", "in", "--output", "out", "--mode", "prompt", "--max-tokens", "1")
    extract(model, *options, "--max-attempts", "1", schema={"type": "null"})
    plain, spelt, long = read_lines("out")
    _, summary = extract(model, *options, schema={"type": "null"})

    assert spelt["usage"]["input_tokens"] >= plain["usage"]["input_tokens"] + 4
    assert "the prompt is too long" in long["error"]["message"]
    assert (summary["resumed"], summary["answers"]) == (2, 0)


@pytest.mark.parametrize(
    ("kept", "words"), [(0, "not a GGUF file"), (5000, "cannot load"), (3 << 20, "cannot load")]
)
def test_a_broken_file_is_named(model, kept, words):
    with model_file().open("rb") as whole:
        Path("broken.gguf").write_bytes(whole.read(kept))
    done, result = extract("gguf/broken.gguf", ADA)

    assert (done.returncode, result["error"]["kind"]) == (3, "unknown_model")
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_an_interrupt_ends_a_batch_in_the_middle_of_a_prompt(model):
    prompts = ["Hi", "word " * 7000]
    Path("in").write_text("".join(json.dumps({"id": p[:5], "prompt": p}) + "\n" for p in prompts))
    batch = command(model, "--input", "in", "--output", "out", schema={"const": 1})
    with subprocess.Popen(batch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (Path("out").exists() and Path("out").read_text()):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(15) == -signal.SIGINT
    assert [line["value"] for line in read_lines("out")] == [1]


def test_a_client_extracts_streams_and_repeats_a_seed(model):
    with holdform.Client(model, temperature=0, extra_body=ONE_THREAD) as client:
        *partials, person = client.stream(Person, ADA)
        assert person == client.extract(Person, ADA) == Person(name="Ada", age=36)
        assert partials
        assert all(isinstance(partial, holdform.Partial) for partial in partials)

        def draw(seed):
            return client.extract({"enum": [*range(10)]}, "Pick.", temperature=50, extra_body=seed)

        draws = [draw({"seed": seed}) for seed in (1, 2, 3, 4, 1, 2, 3, 4)]
        assert draws[:4] == draws[4:]
        assert len(set(draws)) > 1
        assert client.extract(Person, ADA, temperature=1e-40, max_tokens=40) == person


@pytest.mark.parametrize("ending", ["pass", "assert client.extract({'const': 2}, 'Hi') == 2"])
def test_a_forked_process_can_use_or_drop_the_client_of_its_parent(model, ending):
    script = f"""
import os, signal, holdform
client = holdform.Client({model!r}, extra_body={ONE_THREAD})
assert client.extract({{"const": 1}}, "Hi") == 1
if os.fork() == 0:
    signal.alarm(30)
    {ending}
else:
    assert os.wait()[1] == 0
    assert client.extract({{"const": 3}}, "Hi") == 3
"""
    package = {"PYTHONPATH": str(Path(holdform.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script], env=os.environ | package, check=True, timeout=90)


def test_an_async_client_goes_on_after_a_cancelled_call(model):
    async def run():
        async with holdform.AsyncClient(model, extra_body=ONE_THREAD) as client:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(client.extract(Person, "word " * 7000), 1)
            return await asyncio.wait_for(client.extract_many({"const": 1}, ["a", "b"]), 30)

    assert asyncio.run(run()) == [1, 1]


def test_a_client_asks_for_an_opinion_about_a_source(model):
    with holdform.Client(model, temperature=0, extra_body=ONE_THREAD) as client:
        result = client.extract_detailed(Person, source=ADA, second_opinion=model, doubts="warn")
    assert result.value.name == result.evidence[0].text == "Ada"
    assert sorted(attempt.is_opinion for attempt in result.attempts) == [False, True]


def test_a_path_does_not_end_at_a_nul(model):
    client = holdform.Client(model + "\0.old")
    with client, pytest.raises(holdform.ProviderError, match="NUL"):
        client.extract({"type": "boolean"}, "Say true.")
