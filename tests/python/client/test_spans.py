"""The spans of the clients, through the real SDK, and what `analyze` makes of them."""

import asyncio
import json

import httpx
import pydantic
import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import SpanLimits, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

import holdform
from holdform import testing
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    Person,
    aged,
    busy,
    error,
    httpx_client,
    piece_from_claude,
    run_script,
)
from tests.support.loopback import KEY, Answer

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


class Traced:
    def __init__(self, monkeypatch, **options):
        self.exporter, provider = InMemorySpanExporter(), TracerProvider(**options)
        provider.add_span_processor(SimpleSpanProcessor(self.exporter))
        monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
        self.span = provider.get_tracer("test").start_as_current_span

    def named(self, start=""):
        return [each for each in self.exporter.get_finished_spans() if each.name.startswith(start)]

    def under(self, parent):
        wanted = parent.get_span_context().span_id
        return [each for each in self.named() if each.parent and each.parent.span_id == wanted]

    def text(self, indent=None):
        return "".join(each.to_json(indent) + "\n" for each in self.named())


@pytest.fixture
def traced(monkeypatch):
    monkeypatch.delenv(CAPTURE, raising=False)
    return Traced(monkeypatch)


@pytest.fixture
def with_content(traced, monkeypatch):
    monkeypatch.setenv(CAPTURE, "SPAN_ONLY")
    return traced


def test_an_extraction_has_a_span_and_so_has_each_answer(serve, traced):
    client, provider = serve(busy(), Answer(BAD), Answer(GOOD), temperature=0.0, max_tokens=50)
    with traced.span("app") as app:
        client.extract(Person, "private words")
    [extraction] = traced.under(app)
    first, second = traced.under(extraction)
    assert (extraction.name, first.name) == ("invoke_workflow extract Person", "chat m")
    assert extraction.attributes["holdform.outcome"] == "valid"
    assert first.kind == trace.SpanKind.CLIENT
    assert dict(first.attributes) | {"holdform.run_id": "", "holdform.attempt.summary": ""} == {
        "holdform.attempt.summary": "",
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "m",
        "gen_ai.request.max_tokens": 50,
        "gen_ai.request.temperature": 0.0,
        "gen_ai.output.type": "json",
        "gen_ai.response.model": "m",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 11,
        "gen_ai.usage.output_tokens": 7,
        "server.address": "127.0.0.1",
        "server.port": httpx.URL(provider.url).port,
        "holdform.request_id": "chatcmpl-1",
        "holdform.run_id": "",
        "holdform.attempt.number": 1,
        "holdform.attempt.mode": "native",
        "holdform.attempt.outcome": "invalid",
        "holdform.attempt.cause": holdform.check(BAD, Person).cause,
    }
    assert [event.attributes["error.type"] for event in first.events] == ["429"]
    assert extraction.start_time <= first.start_time < first.end_time <= second.start_time
    assert all(each.status.is_ok for each in traced.named())
    assert "private" not in traced.text()


def test_every_name_is_one_of_the_conventions(with_content):
    reply = testing.Answer(ADA, usage=holdform.Usage(9, 5, 2, 3, 4))
    list(testing.ScriptedClient([reply], system="Be exact.").stream(Person, "?"))
    used = {name for span in with_content.named() for name in span.attributes if "gen_ai" in name}
    known = {name for name in vars(gen_ai_attributes).values() if isinstance(name, str)}
    assert used - known == {"gen_ai.usage.cache_write.input_tokens"}
    assert with_content.named("chat")[0].attributes["gen_ai.usage.reasoning.output_tokens"] == 4


def test_many_prompts_and_their_opinions_have_the_right_parents(serve, traced):
    client, _ = serve(lambda request: aged(request, 0.01), second_opinion="openai/other")
    with traced.span("app") as app:
        client.extract_many(Person, map(str, range(12)), concurrency=5)
    extractions = traced.under(app)
    assert sorted(each.attributes["holdform.index"] for each in extractions) == list(range(12))
    for extraction in extractions:
        calls = traced.under(extraction)
        assert sorted(each.name for each in calls) == ["chat m", "chat other"]
        assert len({each.attributes["holdform.run_id"].split("/")[0] for each in calls}) == 1
    assert len(traced.named()) == 1 + 3 * 12


def test_tasks_keep_their_own_parents(traced):
    async def reply(request):
        await asyncio.sleep(0)
        return ADA

    async def one(client):
        with traced.span("task"):
            await client.extract(Person, "?")

    async def several(client):
        await asyncio.gather(*(one(client) for _ in range(5)))

    asyncio.run(several(testing.AsyncScriptedClient(reply)))
    assert [len(traced.under(task)) for task in traced.named("task")] == [1] * 5


def test_a_stream_leaves_the_callers_span_current(serve, traced):
    client, _ = serve(Answer(GOOD, pace=0.01))
    with traced.span("app") as app:
        assert {trace.get_current_span() for _ in client.stream(Person, "?")} == {app}
        left = client.stream(Person, "?")
        next(left)
        left.close()
    whole, cut = traced.under(app)
    assert whole.status.is_ok
    assert [each.attributes["error.type"] for each in (cut, *traced.under(cut))] == [
        "cancelled"
    ] * 2


def test_an_instrumented_http_client_sees_the_calls_span(serve, traced):
    seen = []

    def note(_):
        seen.append(trace.get_current_span().get_span_context().span_id)
        return asyncio.sleep(0) if serve.is_async else None

    http = httpx_client(serve, event_hooks={"request": [note]})
    client, _ = serve(Answer(GOOD), http_client=http)
    client.extract(Person, "?")
    client.loop.run_until_complete(http.aclose()) if serve.is_async else http.close()
    assert seen == [traced.named("chat")[0].context.span_id]


def test_failures_are_marked_without_their_words(serve, traced):
    class Broken(Person):
        @pydantic.model_validator(mode="after")
        def fail(self):
            raise KeyError("private")

    replies = error(404, "private", code="model_not_found"), error(401, "private"), Answer(BAD)
    client, _ = serve(*replies, Answer(GOOD), max_attempts=1)
    for shape, options in ((Person, {"fallback": "openai/other"}), (Person, {}), (Broken, {})):
        with pytest.raises((holdform.ExtractionError, KeyError)):
            client.extract(shape, "?", **options)
    types = [each.attributes.get("error.type") for each in traced.named()]
    assert types == ["404", "401", "bad_key", None, "invalid", None, "KeyError"]
    assert [each.status.is_ok for each in traced.named()] == [kind is None for kind in types]
    assert "private" not in traced.text()


def test_content_is_what_was_said_but_never_a_key(serve, with_content):
    client, provider = serve(Answer(BAD), Answer(GOOD), error(401, KEY), system=f"Use {KEY}.")
    first, _ = client.extract_detailed(Person, [f"Is {KEY} it?", b"%PDF-1.4 bytes"]).attempts
    with pytest.raises(holdform.ProviderError):
        client.extract(Person, "?", base_url=provider.url.replace("//", "//me:pass-7f3a9c1e@"))
    attributes = with_content.named("chat")[1].attributes
    asked = json.loads(attributes["gen_ai.input.messages"])
    assert [(each["role"], each["parts"][0]["content"]) for each in asked[-3:]] == [
        ("user", "Is [redacted] it?"),
        ("assistant", BAD),
        ("user", first.feedback),
    ]
    assert json.loads(attributes["gen_ai.output.messages"])[0]["parts"][0]["content"] == GOOD
    assert "7f3a9c1e" not in with_content.text()
    assert "JVBER" not in with_content.text()


def test_tracing_can_be_turned_off(traced, monkeypatch):
    monkeypatch.setenv("OTEL_PYTHON_DISABLED_INSTRUMENTATIONS", "redis, holdform")
    testing.ScriptedClient([ADA]).extract(Person, "?")
    assert traced.named() == []


def test_the_api_alone_makes_no_spans_and_a_later_tracer_does():
    run_script("""
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        from holdform.testing import ScriptedClient
        client = ScriptedClient([ADA, ADA])
        client.extract(Person, "?")
        assert "holdform._client.spans" not in sys.modules
        trace.set_tracer_provider(TracerProvider())
        client.extract(Person, "?")
        assert "holdform._client.spans" in sys.modules
    """)


def ask_in_many_ways(journal):
    cut, refusal = testing.CutOff('{"name": "A'), testing.Refusal("No.")
    for replies, options in [
        ([BAD, f"```json\n{GOOD}\n```"], {}),
        ([testing.Failure(), cut, "", ADA], {"mode": "tool"}),
        ([refusal], {}),
        (["Let me think.", ADA], {"think_first": True}),
        (['{"name": 1, "age": [', ADA], {"stream": True}),
        ([Person(name="Eve", age=36), ADA], {"source": "Ada is 36."}),
        ([ADA, ADA], {"second_opinion": "openai/other", "labels": {"team": "a"}}),
    ]:
        source = options.pop("source", None)
        client = testing.ScriptedClient(replies, journal=journal, **options)
        client.extract_many(Person, ["?"], source=source)
        assert client.replies_left == 0


def as_otlp(spans):
    def value(given):
        if isinstance(given, tuple):
            return {"arrayValue": {"values": [value(each) for each in given]}}
        kind = {str: "stringValue", int: "intValue", bool: "boolValue"}[type(given)]
        return {kind: str(given) if kind == "intValue" else given}

    listed = [
        {
            "name": span.name,
            "spanId": f"{span.context.span_id:016x}",
            "parentSpanId": f"{span.parent.span_id:016x}" if span.parent else "",
            "attributes": [{"key": k, "value": value(v)} for k, v in span.attributes.items()],
        }
        for span in spans
    ]
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": listed}]}]})


@pytest.mark.parametrize("form", ["lines", "console", "otlp"])
def test_analyze_reads_spans_as_it_reads_the_journal(with_content, tmp_path, form):
    ask_in_many_ways(log := tmp_path / "calls.jsonl")
    options = {"schema": Person, "by": ["model", "team"]}
    expected = holdform.analyze(log, **options).to_dict()
    text = with_content.text(4 if form == "console" else None)
    log.write_text(as_otlp(with_content.named()) if form == "otlp" else text)
    found = holdform.analyze(log, **options).to_dict()
    assert found["records"] == 13
    assert without_places(found) == without_places(expected)


def without_places(report):
    if isinstance(report, dict):
        return {key: without_places(value) for key, value in report.items() if key != "examples"}
    return [without_places(each) for each in report] if isinstance(report, list) else report


def test_analyze_counts_the_outcomes_of_spans_without_content(traced, tmp_path):
    ask_in_many_ways(journal := tmp_path / "calls.jsonl")
    (log := tmp_path / "spans.jsonl").write_text(traced.text())
    found, expected = (holdform.analyze(each, schema=Person).to_dict() for each in (log, journal))
    assert found["records"] == 13
    for part in ("total", "groups", "fields", "retries"):
        assert without_places(found[part]) == without_places(expected[part])
    assert not found.get("advice")
    assert not any(word in traced.text() for word in ("Ada", "Eve", "No.", "think"))


def test_a_key_that_the_model_wrote_is_content(traced):
    client = testing.ScriptedClient([{"Ada": "x", "5550123": "x"}, {}], mode="json")
    client.extract(dict[str, int], "?")
    summary = json.loads(traced.named("chat")[0].attributes["holdform.attempt.summary"])
    assert sorted(each["path"] for each in summary["findings"]) == ["/*", "/0"]


def test_analyze_says_why_it_cannot_judge_a_span(traced, monkeypatch, tmp_path):
    testing.ScriptedClient([BAD, ADA]).extract(Person, "?")
    monkeypatch.setenv(CAPTURE, "SPAN_ONLY")
    limited = Traced(monkeypatch, span_limits=SpanLimits(max_attribute_length=60))
    testing.ScriptedClient([ADA]).extract(Person, "?")
    whole = Traced(monkeypatch)
    testing.ScriptedClient([ADA]).extract(Person, "?")
    (log := tmp_path / "spans.jsonl").write_text(traced.text() + limited.text() + whole.text())
    with pytest.warns(holdform.LogWarning) as told:
        report = holdform.analyze(log, schema=Person, strict=True).to_dict()
    assert (report["records"], report["skipped"]) == (1, 3)
    words = " ".join(str(each.message) for each in told)
    assert CAPTURE in words
    assert "cut an attribute" in words
    with pytest.warns(holdform.LogWarning, match=CAPTURE):
        holdform.compare(log, Person, Person)


def input_tokens_of(traced):
    return [each.attributes.get("gen_ai.usage.input_tokens") for each in traced.named("chat")]


@pytest.mark.parametrize("stream", [False, True])
def test_the_rest_of_a_paused_answer_is_no_retry(serve, traced, stream):
    start = piece_from_claude(GOOD[:9], "pause_turn", 100, streamed=stream)
    rest = piece_from_claude(GOOD[9:], "end_turn", 110, streamed=stream)
    client, _ = serve(start, busy(), rest, model="anthropic/m", mode="prompt", stream=stream)
    client.extract(Person, "?")
    events = [(each.name, dict(each.attributes)) for each in traced.named("chat")[0].events]
    assert events == [("holdform.continue", {}), ("holdform.retry", {"error.type": "429"})]
    assert input_tokens_of(traced) == [210]


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"max_transport_retries": 1}, [22, 11]),
        ({"max_transport_retries": 0, "fallback": "anthropic/other"}, [11, 11, 11]),
    ],
)
def test_the_spans_count_the_tokens_of_a_stream_that_was_cut(serve, traced, options, counts):
    replies = Answer(GOOD, mishap="drop"), Answer(BAD), Answer(GOOD)
    client, _ = serve(*replies, model="anthropic/m", mode="prompt", stream=True, **options)
    usage = client.extract_detailed(Person, "?").usage
    assert (input_tokens_of(traced), usage.input_tokens) == (counts, sum(counts))
