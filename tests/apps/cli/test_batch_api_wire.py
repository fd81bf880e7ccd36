"""What `extract --batch-api` sends and reads, against the providers' SDKs and recorded replies."""

import json
import os
import re
from pathlib import Path

import anthropic
import openai
import pydantic
import pytest
from anthropic.types.messages import MessageBatch
from anthropic.types.messages import batch_create_params as anthropic_params
from google import genai
from openai.types import batch_create_params as openai_params
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

from tests.apps.cli.batching import Batch, echo, twice_for_thirds, wrong_at_first
from tests.support.batch_api import BatchApi, error, form_fields
from tests.support.loopback import KEY, HangUp, Raw


def shapes(api):
    """Of each call that sends something: its path, and the fields of its form or JSON."""
    return {
        (call.path, *sorted(form_fields(call) if call.kind == "upload" else json.loads(call.body)))
        if call.kind in ("upload", "create")
        else (call.method, re.sub(r"\d+", "N", call.path))
        for call in api.calls
    }


def assert_same_calls(holdform, api, model):
    """holdform makes only calls that the SDK has just made."""
    of_sdk = shapes(api)
    api.calls.clear()
    api.paid.clear()
    api.intercept = lambda call, serve: (serve() and HangUp()) if call.kind == "create" else serve()
    batch = Batch(holdform, api, model)
    batch.assert_done(batch.run())
    assert api.count("list") > 0
    assert shapes(api) <= of_sdk


def test_the_sdk_of_openai_works_with_the_loopback_server(holdform):
    def reply(request):
        return error(400, "Bad.") if request.prompt == "bad" else echo(request)

    line = {"method": "POST", "url": "/v1/chat/completions"}
    lines = [
        line | {"custom_id": text, "body": {"messages": [{"role": "user", "content": text}]}}
        for text in ("p0", "bad")
    ]
    with BatchApi(reply, polls_to_end=1) as api:
        client = openai.OpenAI(api_key=KEY, base_url=api.url + "/v1")
        content = "\n".join(map(json.dumps, lines)).encode()
        jobs = []
        for _ in range(3):
            file = client.files.create(file=("in.jsonl", content), purpose="batch")
            openai.types.FileObject.model_validate(file.to_dict())
            settings = {"endpoint": line["url"], "completion_window": "24h", "metadata": {"a": "b"}}
            jobs.append(client.batches.create(input_file_id=file.id, **settings))
        assert [job.id for job in client.batches.list(limit=2)] == [job.id for job in jobs[::-1]]
        ended = openai.types.Batch.model_validate(client.batches.retrieve(jobs[0].id).to_dict())
        assert (jobs[0].status, ended.status) == ("in_progress", "completed")
        files = (ended.output_file_id, ended.error_file_id)
        results = [json.loads(client.files.content(name).text) for name in files]
        assert [result["response"]["status_code"] for result in results] == [200, 400]
        assert client.batches.cancel(jobs[1].id).status == "cancelled"
        assert_same_calls(holdform, api, "openai/m")


def test_the_sdk_of_anthropic_works_with_the_loopback_server(holdform):
    outcomes = {"late": "expired", "bad": error(400, "Bad.")}
    requests = [
        {"custom_id": text, "params": {"messages": [{"role": "user", "content": text}]}}
        for text in ("p0", "late", "bad")
    ]
    with BatchApi(lambda request: outcomes.get(request.prompt) or echo(request), 1) as api:
        batches = anthropic.Anthropic(api_key=KEY, base_url=api.url).messages.batches
        jobs = [batches.create(requests=requests) for _ in range(3)]
        assert [job.id for job in batches.list(limit=2)] == [job.id for job in jobs[::-1]]
        ended = MessageBatch.model_validate(batches.retrieve(jobs[0].id).to_dict())
        assert (jobs[0].processing_status, ended.processing_status) == ("in_progress", "ended")
        results = {line.custom_id: line.result for line in batches.results(ended.id)}
        assert results["p0"].message.content[0].text == '{"name": "p0"}'
        assert (results["late"].type, results["bad"].error.error.message) == ("expired", "Bad.")
        assert batches.cancel(jobs[1].id).cancel_initiated_at
        assert_same_calls(holdform, api, "anthropic/m")


def test_the_sdk_of_gemini_works_with_the_loopback_server(holdform):
    source = [{"contents": [{"role": "user", "parts": [{"text": "p0"}]}], "metadata": {"key": "a"}}]
    with BatchApi(echo, polls_to_end=1) as api:
        address = {"base_url": api.url, "api_version": "v1beta"}
        client = genai.Client(api_key=KEY, vertexai=False, http_options=address)
        create = client.batches.create
        jobs = [create(model="m", src=source, config={"display_name": name}) for name in "abc"]
        by_sdk = json.loads(api.calls[0].body)["batch"]
        listed = client.batches.list(config={"page_size": 2})
        assert [job.display_name for job in listed] == ["c", "b", "a"]
        ended = client.batches.get(name=jobs[0].name)
        assert ended.state == genai.types.JobState.JOB_STATE_SUCCEEDED
        (result,) = ended.dest.inlined_responses
        assert (result.metadata, result.response.text) == ({"key": "a"}, '{"name": "p0"}')
        api.gemini_results_in_file = True
        file = client.batches.get(name=jobs[0].name).dest.file_name
        assert b"p0" in client.files.download(file=file)
        assert_same_calls(holdform, api, "gemini/m")
    ours = json.loads(api.calls[0].body)["batch"]
    requests = [job["inputConfig"]["requests"]["requests"][0] for job in (ours, by_sdk)]
    assert (ours.keys(), requests[0].keys()) == (by_sdk.keys(), requests[1].keys())
    for turn in requests[0]["request"]["contents"]:
        genai.types.Content.model_validate(turn)
    genai.types.GenerationConfig.model_validate(requests[0]["request"]["generationConfig"])


def assert_fits(kind, value):
    """Pydantic drops the fields that a type lacks, so they show as a difference."""

    def whole(part):
        if isinstance(part, dict):
            return {key: whole(inner) for key, inner in part.items()}
        is_list = hasattr(part, "__iter__") and not isinstance(part, str)
        return list(map(whole, part)) if is_list else part

    adapter = pydantic.TypeAdapter(kind)
    assert whole(adapter.validate_python(value)) == value


@pytest.mark.parametrize(
    ("model", "body_type"),
    [
        ("openai/m", CompletionCreateParamsNonStreaming),
        ("openai-responses/m", ResponseCreateParamsNonStreaming),
        ("anthropic/m", None),
    ],
)
def test_requests_fit_the_types_of_the_sdks(holdform, model, body_type):
    with BatchApi(echo if "responses" in model else wrong_at_first) as api:
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run(), (lambda _: 1) if "responses" in model else twice_for_thirds)
    params = openai_params if body_type else anthropic_params
    creates = [json.loads(call.body) for call in api.calls if call.kind == "create"]
    assert creates
    for body in creates:
        assert_fits(params.BatchCreateParams, body)
    for request in api.requests if body_type else []:
        assert_fits(body_type, request.body)


@pytest.fixture
def recorded(root):
    data = Path(os.environ.get("HOLDFORM_TEST_DATA", root / "../shared/data")) / "providers"
    if not data.exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")
    return lambda number: json.loads(next(data.glob(f"*wire/{number}-*batch*")).read_bytes())


def replay(holdform, model, recordings, count=2):
    """Gives the recorded replies in turn, with the names of our requests in place of theirs."""
    names, paths = [], []

    def reply(call, _):
        names.extend(re.findall(r'"(holdform-\w+-\d+)"', call.body.decode()))
        paths.append((call.method, call.path))
        response = recordings[len(paths) - 1]["response"]
        text = "\n".join(map(json.dumps, response.get("lines", [response])))
        key = "key" if model.startswith("gemini") else "custom_id"
        for number, name in enumerate(names):
            text = text.replace(f'"custom_id": "{number}"', f'"{key}": "{name}"')
        return Raw(200, text.encode())

    holdform.save("schema.json", {"type": "integer"})
    with BatchApi(echo) as api:
        api.intercept = reply
        batch = Batch(holdform, api, model, count)
        done = batch.run("--mode", "prompt", "--max-attempts", "1", "--journal", "journal.jsonl")
    assert len(paths) == len(recordings)
    answers = {
        line["id"]: (
            line["response"],
            line["usage"]["input_tokens"],
            line["usage"]["output_tokens"],
        )
        for line in batch.lines("journal.jsonl")
    }
    return done, paths, answers, batch.lines()


def test_the_recordings_of_openai_give_their_answers(holdform, recorded):
    recordings = list(map(recorded, (72, 73, 80, 74, 17)))
    done, paths, answers, lines = replay(holdform, "openai-responses/gpt-5-nano", recordings)
    assert [path for _, path in paths] == [recording["endpoint"] for recording in recordings]
    assert [method for method, _ in paths] == ["POST", "POST", "GET", "GET", "GET"]
    assert (done.returncode, lines[0]["value"]) == (1, 4)
    assert [answers[n][0] for n in (0, 1)] == ["4", "Jupiter"]
    assert [sum(answer[n] for answer in answers.values()) for n in (1, 2)] == [36, 224]


def test_the_recordings_of_anthropic_give_their_answers(holdform, recorded):
    recordings = list(map(recorded, (75, 76, 77, 26)))
    done, paths, answers, lines = replay(holdform, "anthropic/claude-haiku-4-5", recordings)
    made = recordings[0]["endpoint"]
    status = f"{made}/{recordings[0]['response']['id']}"
    assert paths[:3] == [("POST", made), ("GET", status), ("GET", status)]
    assert paths[3] == ("GET", recordings[2]["endpoint"] + "/results")
    assert (done.returncode, lines[0]["value"]) == (1, 4)
    assert answers == {0: ("4", 20, 5), 1: ("Jupiter", 19, 4)}


def test_the_recordings_of_gemini_give_their_answers(holdform, recorded):
    recordings = list(map(recorded, (78, 79, 37)))
    done, paths, answers, lines = replay(holdform, "gemini/gemini-2.5-flash", recordings)
    assert [path for _, path in paths] == [recording["endpoint"] for recording in recordings]
    assert (done.returncode, lines[0]["value"]) == (1, 4)
    assert answers == {0: ("4", 13, 44), 1: ("Jupiter", 13, 54)}
