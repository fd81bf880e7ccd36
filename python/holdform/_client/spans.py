"""The OpenTelemetry spans of one prompt, by the semantic conventions for GenAI.

The extraction has one span, and under it each answer has one. As the conventions ask, that lasts
through any retries of its request, each of which is an event. No span is left current while the
caller's code runs, since a stream pauses in it; each is given its parent instead.

This module is imported only once a tracer is set up. src/analytics/logs/own_span.cpp reads the
spans back.
"""

from __future__ import annotations

import functools
import json
import os
import sys
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from opentelemetry import context, trace

import holdform
from holdform import _core
from holdform._client.results import Results
from holdform._client.settings import Settings
from holdform._client.span_summary import summary_without_content
from holdform._client.transfer import Transfer
from holdform._extraction import ProviderError
from holdform._usage import Usage

_WELL_KNOWN_PROVIDERS = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "openai-responses": "openai",
    "vertex": "gcp.vertex_ai",
    "xai": "x_ai",
}
# The conventions have renamed "cache_creation" to "cache_write", and both have readers.
_TOKEN_COUNTS = {
    "gen_ai.usage.input_tokens": "input_tokens",
    "gen_ai.usage.output_tokens": "output_tokens",
    "gen_ai.usage.cache_read.input_tokens": "cached_tokens",
    "gen_ai.usage.cache_write.input_tokens": "cache_write_tokens",
    "gen_ai.usage.cache_creation.input_tokens": "cache_write_tokens",
    "gen_ai.usage.reasoning.output_tokens": "reasoning_tokens",
}


@functools.lru_cache(maxsize=1)
def _tracer_of(provider: trace.TracerProvider) -> trace.Tracer:
    return provider.get_tracer("holdform", holdform.__version__)


def _captures_content() -> bool:
    wanted = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "")
    return wanted.strip().lower() in ("span_only", "span_and_event")


def _present(attributes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value not in (None, "")}


def _mark_failed(span: trace.Span, error_type: str, description: str | None = None) -> None:
    span.set_attribute("error.type", error_type)
    span.set_status(trace.StatusCode.ERROR, description)


def _error_type(reply: Transfer) -> str:
    """Never the words of a fault, which may quote a header."""
    if reply.status >= 300:
        return str(reply.status)
    if reply.fault:
        return "timeout" if reply.fault.startswith("timed out") else "connection"
    return "no_answer"


@dataclass
class _Asking:
    """The open span of an exchange, and how its last request ended."""

    span: trace.Span
    model: str
    ended: int | None = None
    error_type: str = "cancelled"
    """It counts only if no answer comes of the request."""


class Spans:
    """For one thread at a time. Make it where the caller's span is current."""

    def __init__(self, task: _core.Task, results: Results, settings: Settings, index: int | None):
        self._task, self._results, self._settings, self._index = task, results, settings, index
        self._tracer = _tracer_of(trace.get_tracer_provider())
        self._context = context.get_current()
        self._with_content = _captures_content()
        self._extraction: trace.Span | None = None
        self._asking: dict[tuple[int, int], _Asking] = {}
        """By the numbers of the exchange's opinion and part."""
        self._counted: dict[tuple[int, int], Usage] = {}
        """The tokens in the spans of each exchange that have ended."""
        self._schema: _core.Schema | None = None
        self._answers = 0
        self._has_ended = False

    def begin(self) -> None:
        """Only once the work begins, as nothing would end the span of a stream never read."""
        if self._extraction is not None:
            return
        name = f"extract {self._task.schema_name()}".strip()
        attributes = {
            "gen_ai.operation.name": "invoke_workflow",
            "gen_ai.workflow.name": name,
            "holdform.index": self._index,
        }
        self._extraction = self._tracer.start_span(
            f"invoke_workflow {name}", self._context, attributes=_present(attributes)
        )
        self._context = trace.set_span_in_context(self._extraction, self._context)

    def send(self, turn: int, transfer: Transfer) -> None:
        key, model, origin, max_tokens, temperature = self._task.asking(turn)
        asking = self._asking.get(key)
        if asking is None or asking.model != model:
            if asking is not None:
                self._fail_call(key, asking)
            span = self._start_call(key, model, origin, max_tokens, temperature)
        else:
            span = asking.span
            if asking.error_type == "no_answer" and self._task.continues_answer(turn):
                span.add_event("holdform.continue", timestamp=asking.ended)
            else:
                span.add_event("holdform.retry", {"error.type": asking.error_type}, asking.ended)
        self._asking[key] = _Asking(span, model)
        self._schema = self._task.schema(turn)
        if self._with_content and span.is_recording():
            instructions, messages = self._task.span_content(turn)
            span.set_attribute("gen_ai.input.messages", messages)
            if instructions != "[]":
                span.set_attribute("gen_ai.system_instructions", instructions)
        # The spans of an instrumented HTTP client then lie under this one.
        transfer.within = functools.partial(
            trace.use_span, span, record_exception=False, set_status_on_exception=False
        )

    def receive(self, turn: int, reply: Transfer) -> None:
        if (asking := self._asking.get(self._task.asking(turn)[0])) is not None:
            asking.ended, asking.error_type = time.time_ns(), _error_type(reply)

    def end_answered(self) -> None:
        while self._answers < self._task.answers():
            self._answers += 1
            self._end_call(self._answers - 1)

    def end(self) -> None:
        while self._asking:
            self._fail_call(*self._asking.popitem())
        span = self._extraction
        if span is None or self._has_ended:
            return
        self._has_ended = True
        if span.is_recording():
            self._describe_ending(span)
        span.end()

    def _start_call(
        self,
        key: tuple[int, int],
        model: str,
        origin: str,
        max_tokens: int | None = None,
        temperature: float | None = None,
    ) -> trace.Span:
        provider, _, name = model.partition("/")
        attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": _WELL_KNOWN_PROVIDERS.get(provider, provider),
            "gen_ai.request.model": name,
            "gen_ai.request.max_tokens": max_tokens,
            "gen_ai.request.temperature": temperature,
            "gen_ai.request.stream": self._settings.streams or None,
            "holdform.opinion": key[0] or None,
            "holdform.part": key[1] or None,
            **_server_at(origin),
        }
        kind = trace.SpanKind.CLIENT if origin else trace.SpanKind.INTERNAL
        return self._tracer.start_span(f"chat {name}", self._context, kind, _present(attributes))

    def _end_call(self, answer: int) -> None:
        line = json.loads(self._task.journal_line(answer))
        key = line.get("opinion", 0), line.get("part", {}).get("number", 0)
        # An answer may arrive after its call was stopped.
        asking = self._asking.pop(key, None) or _Asking(
            self._start_call(key, line["model"], ""), ""
        )
        if asking.span.is_recording():
            asking.span.set_attributes(_present(self._answer_attributes(answer, line)))
        self._count_and_end(key, asking)

    def _fail_call(self, key: tuple[int, int], asking: _Asking) -> None:
        _mark_failed(asking.span, asking.error_type)
        self._count_and_end(key, asking)

    def _count_and_end(self, key: tuple[int, int], asking: _Asking) -> None:
        """A request that brought no answer, such as a stream that was cut, is paid for too."""
        total = Usage(*self._task.tokens_by(*key))
        usage, self._counted[key] = total - self._counted.get(key, Usage()), total
        counts = {name: getattr(usage, count) or None for name, count in _TOKEN_COUNTS.items()}
        asking.span.set_attributes(_present(counts))
        asking.span.end(asking.ended)

    def _answer_attributes(self, answer: int, line: dict[str, Any]) -> dict[str, Any]:
        request_id, served_model = self._task.answered_by(answer)
        reason, report = line.get("finish_reason"), json.loads(self._task.answer(answer)[3] or "{}")
        attributes = {
            "gen_ai.output.type": "json" if "response" in line else "text",
            "gen_ai.response.model": served_model,
            "gen_ai.response.finish_reasons": reason and [reason],
            "holdform.request_id": request_id,
            "holdform.run_id": line["run_id"],
            "holdform.attempt.number": line["attempt"] if "response" in line else None,
            "holdform.attempt.mode": line["mode"] if "response" in line else None,
            "holdform.attempt.outcome": line["outcome"] if "response" in line else "reasoning",
            "holdform.attempt.cause": report.get("cause"),
        }
        if not self._with_content:
            if report:
                summary = summary_without_content(line, report, self._schema)
                attributes["holdform.attempt.summary"] = json.dumps(summary)
            return attributes
        text = line.pop("response" if "response" in line else "reasoning")
        part = {"type": "text", "content": text}
        if line.get("tool_call"):
            part = {"type": "tool_call", "name": line.get("schema", ""), "arguments": text}
        message = {"role": "assistant", "parts": [part], "finish_reason": reason or "stop"}
        attributes["gen_ai.output.messages"] = json.dumps([message])
        attributes["holdform.attempt.journal"] = json.dumps(line)
        return attributes

    def _describe_ending(self, span: trace.Span) -> None:
        if not self._task.has_result():
            raised = sys.exc_info()[1]
            _mark_failed(
                span, type(raised).__name__ if isinstance(raised, Exception) else "cancelled"
            )
            return
        failure = self._results.failure()
        outcome = "error" if isinstance(failure, ProviderError) else self._task.result()[0]
        span.set_attribute("holdform.outcome", outcome)
        if failure is not None:
            error_type = failure.kind if isinstance(failure, ProviderError) else outcome
            # The message may quote the answer, and a provider's may quote the prompt.
            _mark_failed(span, error_type, str(failure) if self._with_content else None)


def _server_at(origin: str) -> dict[str, Any]:
    try:
        address = urlsplit(origin)
        port = address.port or {"http": 80, "https": 443}.get(address.scheme)
    except ValueError:  # The transfer says what is wrong with it.
        return {}
    return {"server.address": address.hostname, "server.port": port}
