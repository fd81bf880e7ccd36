"""The batch APIs of OpenAI, Anthropic and Gemini on this machine.

with BatchApi(lambda request: Answer('{"total": 12}')) as api:
    run("holdform", "extract", "--batch-api", "--base-url", api.url, ...)
    api.paid["the prompt"]

A job's requests are paid for when it is made. It ends after `polls_to_end` looks at it.
"""

import contextlib
import json
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal
from urllib.parse import parse_qs, urlsplit

from tests.support.loopback import Answer, HangUp, Json, Raw, Request, on_the_wire

Maker = Literal["openai", "anthropic", "gemini"]
# A request that was not run, or one of which the results say nothing.
Unrun = Literal["expired", "canceled", "missing"]
Outcome = Answer | Raw | Unrun

MOST_REQUESTS = {"openai": 50_000, "anthropic": 100_000, "gemini": 10**9}
MOST_BYTES = {"openai": 200_000_000, "anthropic": 256_000_000, "gemini": 20_000_000}
GRPC_CODES = {400: 3, 404: 5, 429: 8, 500: 13}


@dataclass
class Call:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: bytes

    @property
    def kind(self) -> str:
        """One of upload, create, cancel, list, status, results and direct."""
        if self.method == "POST":
            if self.path.endswith(("/batches", ":batchGenerateContent")):
                return "create"
            if self.path.endswith("cancel"):
                return "cancel"
            return "upload" if self.path.endswith("/files") else "direct"
        if self.path.endswith(("/content", "/results", ":download")):
            return "results"
        return "list" if self.path.endswith("/batches") else "status"


@dataclass
class Cut:
    """Sends the start of a body. If `silently`, its length is given as if that were all."""

    body: bytes
    length: int
    silently: bool = False


@dataclass
class Job:
    maker: Maker
    id: str
    size: int
    # What the call that made it said, without the requests.
    details: Json
    # Each result as JSON text, and whether it is an answer.
    results: list[tuple[str, bool]] = field(default_factory=list)
    created: float = field(default_factory=time.time)
    polls: int = 0
    # "running" until it is "completed", "expired", "cancelled" or "failed".
    state: str = "running"
    ends_as: str = "completed"
    errors: list[Json] = field(default_factory=list)

    @property
    def has_ended(self) -> bool:
        return self.state != "running"

    def count(self, answered: bool) -> int:
        shown = self.results if self.has_ended else self.results[: self.size // 2]
        return sum(good == answered for _, good in shown)

    def lines(self, *wanted: bool) -> bytes:
        return "".join(text + "\n" for text, good in self.results if good in wanted).encode()

    def date(self, later: float = 0) -> str:
        return datetime.fromtimestamp(self.created + later, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def error(status: int, message: str, kind: str = "invalid_request_error") -> Raw:
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message}})


def openai_result(name: str, outcome: Raw | str) -> Json:
    line = {"id": "batch_req_1", "custom_id": name, "response": None, "error": None}
    if isinstance(outcome, str):
        code = "batch_expired" if outcome == "expired" else "batch_cancelled"
        return line | {"error": {"code": code, "message": "This request was not executed."}}
    response = {"status_code": outcome.status, "request_id": "req_1", "body": outcome.body}
    return line | {"response": response}


def anthropic_result(name: str, outcome: Raw | str) -> Json:
    if isinstance(outcome, str):
        return {"custom_id": name, "result": {"type": outcome}}
    kind, key = ("succeeded", "message") if outcome.status == 200 else ("errored", "error")
    return {"custom_id": name, "result": {"type": kind, key: outcome.body}}


def gemini_result(name: str, outcome: Raw | str) -> Json:
    line = {"metadata": {"key": name}}
    if isinstance(outcome, str):
        return line | {"error": {"code": 4 if outcome == "expired" else 1, "message": outcome}}
    if outcome.status == 200:
        return line | {"response": outcome.body}
    message = outcome.body["error"]["message"]
    return line | {"error": {"code": GRPC_CODES[outcome.status], "message": message}}


def openai_status(job: Job) -> Json:
    def file_id(answered: bool) -> str | None:
        return f"file-{job.id}-{answered}" if job.has_ended and job.count(answered) else None

    return job.details | {
        "id": job.id,
        "object": "batch",
        "status": job.state if job.has_ended else "in_progress",
        "created_at": int(job.created),
        "errors": {"object": "list", "data": job.errors} if job.errors else None,
        "output_file_id": file_id(True),
        "error_file_id": file_id(False),
        "request_counts": {
            "total": job.size,
            "completed": job.count(True),
            "failed": job.count(False),
        },
    }


def anthropic_status(job: Job, results_host: str) -> Json:
    good, bad = job.count(True), job.count(False)
    left = job.size - good - bad
    counts = {"succeeded": good, "errored": bad, "canceled": 0}
    counts |= {"processing": 0, "expired": left} if job.has_ended else {"processing": left}
    results = f"{results_host}/v1/messages/batches/{job.id}/results"
    return {
        "id": job.id,
        "type": "message_batch",
        "processing_status": "ended" if job.has_ended else "in_progress",
        "request_counts": {"expired": 0} | counts,
        "created_at": job.date(),
        "expires_at": job.date(86_400),
        "ended_at": job.date(1) if job.has_ended else None,
        "archived_at": None,
        "cancel_initiated_at": job.date(1) if job.state == "cancelled" else None,
        "results_url": results if job.has_ended else None,
    }


def gemini_status(job: Job, in_file: bool, with_results: bool = True) -> bytes:
    counts = {
        "requestCount": job.size,
        "successfulRequestCount": job.count(True),
        "failedRequestCount": job.count(False),
    }
    batch = job.details | {
        "name": job.id,
        "createTime": job.date(),
        "batchStats": {name: str(count) for name, count in counts.items() if count},
        "state": "BATCH_STATE_" + job.state.replace("completed", "succeeded").upper(),
    }
    status: Json = {"name": job.id, "metadata": batch}
    if job.has_ended:
        status["done"] = True
    if job.errors:
        status["error"] = job.errors[0]
    if job.state == "completed" and with_results:
        inline = {"inlinedResponses": {"inlinedResponses": "RESULTS"}}
        file = {"responsesFile": "files/" + job.id.removeprefix("batches/")}
        batch["output"] = status["response"] = file if in_file else inline
    results = ",\n".join(text for text, _ in job.results) if "response" in status else ""
    return json.dumps(status, indent=2).replace('"RESULTS"', f"[\n{results}\n]").encode()


def form_fields(call: Call) -> dict[str, bytes]:
    boundary = call.headers["content-type"].partition("boundary=")[2].encode()
    fields = {}
    for part in (b"\r\n" + call.body).split(b"\r\n--" + boundary)[1:-1]:
        head, _, content = part.partition(b"\r\n\r\n")
        fields[re.findall(rb' name="(\w+)"', head)[0].decode()] = content
    return fields


Sent = Raw | HangUp | Cut


class BatchApi:
    """Also answers direct calls. `intercept` sees each call, with the means to serve it."""

    def __init__(self, reply: Callable[[Request], Outcome], polls_to_end: int = 2):
        self.reply = reply
        self.polls_to_end = polls_to_end
        self.intercept: Callable[[Call, Callable[[], Raw]], Sent] = lambda _, serve: serve()
        self.on_job: Callable[[Job], None] = lambda _: None
        self.jobs: list[Job] = []
        self.calls: list[Call] = []
        self.requests: list[Request] = []
        self.keeps_requests = True
        self.paid: Counter[str] = Counter()
        """How often each prompt got an answer."""
        self.most_queued = 10**9
        """Stands for the limit on queued tokens, in requests."""
        self.page_size = 1000
        self.gemini_results_in_file = False
        self._files: dict[str, bytes] = {}
        self._uploads = 0
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._make_handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.results_host = self.url

    def __enter__(self) -> "BatchApi":
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def count(self, kind: str) -> int:
        return sum(call.kind == kind for call in self.calls)

    def add_job(self, maker: Maker, details: Json, requests: list[tuple[str, str, Json]]) -> Job:
        """Each request is its name, the path of a direct call, and its body."""
        prefix = {"openai": "batch_", "anthropic": "msgbatch_", "gemini": "batches/"}[maker]
        job = Job(maker, f"{prefix}{len(self.jobs) + 1}", len(requests), details)
        if self._lacks_room(job):
            job.ends_as = "failed"
            message = "Enqueued token limit reached. Please try again later."
            job.errors = [{"code": "token_limit_exceeded", "message": message, "line": None}]
        self.on_job(job)
        write = {"openai": openai_result, "anthropic": anthropic_result, "gemini": gemini_result}
        runs = job.ends_as != "failed" and (maker != "gemini" or job.ends_as == "completed")
        for name, path, body in requests if runs else []:
            if (outcome := self._run(Request(path, {}, body))) != "missing":
                is_answer = isinstance(outcome, Raw) and outcome.status == 200
                job.results.append((json.dumps(write[maker](name, outcome)), is_answer))
        random.Random(len(self.jobs)).shuffle(job.results)
        self.jobs.append(job)
        return job

    def _lacks_room(self, job: Job) -> bool:
        queued = (j.size for j in self.jobs if not j.has_ended and j.ends_as != "failed")
        return sum(queued) + job.size > self.most_queued

    def _run(self, request: Request) -> Raw | str:
        if self.keeps_requests:
            self.requests.append(request)
        outcome = self.reply(request)
        if not isinstance(outcome, Answer):
            return outcome
        self.paid[request.prompt[:100]] += 1
        return on_the_wire(request, outcome)

    def _status(self, job: Job, with_results: bool = True) -> Any:
        if job.maker == "gemini":
            return gemini_status(job, self.gemini_results_in_file, with_results)
        if job.maker == "openai":
            return openai_status(job)
        return anthropic_status(job, self.results_host)

    def _upload(self, call: Call) -> Raw:
        fields = form_fields(call)
        if fields["purpose"] != b"batch" or len(fields["file"]) > MOST_BYTES["openai"]:
            return error(400, "The file is not fit for a batch.")
        self._uploads += 1
        name = f"file-{self._uploads}"
        self._files[name] = fields["file"]
        about = {"bytes": len(fields["file"]), "created_at": 1, "filename": "batch.jsonl"}
        return Raw(
            200, about | {"id": name, "object": "file", "purpose": "batch", "status": "processed"}
        )

    def _create(self, call: Call, maker: Maker) -> Raw:
        body = json.loads(call.body)
        if maker == "openai":
            details = body
            lines = map(json.loads, self._files.pop(body["input_file_id"]).splitlines())
            requests = [(line["custom_id"], line["url"], line["body"]) for line in lines]
            assert {path for _, path, _ in requests} == {body["endpoint"]}
        elif maker == "anthropic":
            details = {}
            requests = [(r["custom_id"], "/v1/messages", r["params"]) for r in body["requests"]]
        else:
            model = re.findall(r"(models/[^:]+):", call.path)[0]
            details = {"displayName": body["batch"]["displayName"], "model": model}
            inline = body["batch"]["inputConfig"]["requests"]["requests"]
            path = f"/v1beta/{model}:generateContent"
            requests = [(r["metadata"]["key"], path, r["request"]) for r in inline]
        names = {name for name, _, _ in requests if re.fullmatch(r"[\w-]{1,64}", name)}
        assert len(names) == len(requests) <= MOST_REQUESTS[maker]
        assert len(call.body) <= MOST_BYTES[maker]
        if maker != "openai" and self._lacks_room(Job(maker, "", len(requests), {})):
            return error(429, "Too many requests are queued.", "rate_limit_error")
        return Raw(200, self._status(self.add_job(maker, details, requests)))

    def _list(self, call: Call, maker: Maker) -> Raw:
        jobs = [job for job in reversed(self.jobs) if job.maker == maker]
        after = call.query.get("after") or call.query.get("after_id") or call.query.get("pageToken")
        jobs = jobs[[job.id for job in jobs].index(after) + 1 :] if after else jobs
        size = min(int(call.query.get("limit") or call.query.get("pageSize", "20")), self.page_size)
        page, has_more = jobs[:size], len(jobs) > size
        listed = [self._status(job, with_results=False) for job in page]
        if maker == "gemini":
            token = {"nextPageToken": page[-1].id} if has_more else {}
            return Raw(200, {"operations": list(map(json.loads, listed))} | token)
        ends = {"first_id": page[0].id, "last_id": page[-1].id} if page else {}
        return Raw(200, {"object": "list", "data": listed, "has_more": has_more} | ends)

    def _serve(self, call: Call) -> Raw:
        maker: Maker = "anthropic" if "/messages" in call.path else "openai"
        maker = "gemini" if "x-goog-api-key" in call.headers else maker
        if call.kind == "direct":
            answer = self._run(Request(call.path, call.headers, json.loads(call.body)))
            assert isinstance(answer, Raw)
            return answer
        if call.kind == "upload":
            return self._upload(call)
        if call.kind in ("create", "list"):
            return (self._create if call.kind == "create" else self._list)(call, maker)
        number = re.findall(r"(?:batch_|batches/|files/)(\d+)", call.path)
        if not number or int(number[0]) > len(self.jobs):
            return error(404, "No such batch.", "not_found_error")
        job = self.jobs[int(number[0]) - 1]
        if call.kind == "results":
            wanted = ["True" in call.path] if maker == "openai" else [True, False]
            return Raw(200, job.lines(*wanted), {"content-type": "application/binary"})
        if call.kind == "cancel":
            job.state = job.ends_as = "cancelled"
        job.polls += 1
        if job.polls >= self.polls_to_end:
            job.state = job.ends_as
        return Raw(200, self._status(job))

    def _take(self, call: Call) -> Sent:
        def serve() -> Raw:
            with self._lock:
                return self._serve(call)

        kept = call.body if self.keeps_requests else b""
        self.calls.append(Call(call.method, call.path, call.query, call.headers, kept))
        return self.intercept(call, serve)

    def _make_handler(self) -> type[BaseHTTPRequestHandler]:
        take = self._take

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def log_message(self, *_: object) -> None:
                pass

            def handle(self) -> None:
                with contextlib.suppress(ConnectionError):
                    super().handle()

            def do_GET(self) -> None:
                length = int(self.headers.get("content-length", 0))
                body = self.rfile.read(length)
                url = urlsplit(self.path)
                query = {name: values[0] for name, values in parse_qs(url.query).items()}
                headers = {name.lower(): value for name, value in self.headers.items()}
                call = Call(self.command, url.path, query, headers, body)
                self.send(take(call) if len(body) == length else HangUp())

            do_POST = do_GET

            def send(self, sent: Sent) -> None:
                self.close_connection = self.close_connection or not isinstance(sent, Raw)
                if isinstance(sent, HangUp):
                    return
                whole = Raw(200, sent.body) if isinstance(sent, Cut) else sent
                body = whole.body
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                part = body[: sent.length] if isinstance(sent, Cut) else body
                length = len(part if isinstance(sent, Cut) and sent.silently else body)
                self.send_response(whole.status)
                for name, value in {"content-type": "application/json", **whole.headers}.items():
                    self.send_header(name, value)
                self.send_header("content-length", str(length))
                self.end_headers()
                self.wfile.write(part)

        return Handler
