import csv
import gzip
import io
import json

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

GOOD = '{"name": "Ann"}'
ANSWERS = [
    (GOOD, "stop", "valid"),
    (f"```json\n{GOOD}\n```", "stop", "recovered"),
    ('{"name": "Too long"}', "stop", "invalid"),
    ("Let me", "length", "truncated"),
]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def table(records, separator=",", spell=str):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(spell, records[0]))
    for record in records:
        writer.writerow(v if isinstance(v, str) else json.dumps(v) for v in record.values())
    return text.getvalue().encode()


def analyze(holdform, content, *args):
    holdform.save("log.jsonl", content)
    done = holdform.analyze("--json", "--verdicts", "out.jsonl", *args)
    assert done.returncode == 0, done.stderr
    verdicts = map(json.loads, (holdform.folder / "out.jsonl").read_bytes().splitlines())
    return json.loads(done.stdout), [(v.get("id"), v["outcome"]) for v in verdicts]


AWKWARD_TEXT = st.text('{}[]",;\t\r\n\\a한').map(lambda text: text + ".")
CONTAINERS = [
    lambda records: json.dumps(records, indent=1).encode(),
    lambda records: json.dumps({"data": records}).encode(),
    lambda records: "".join(json.dumps(record, indent=2) for record in records).encode(),
    lambda records: gzip.compress(jsonl(records)[:9]) + gzip.compress(jsonl(records)[9:]),
    lambda records: gzip.compress(table(records, "\t")),
    lambda records: b"\xef\xbb\xbfsep=;\r\nOutput\r\n;;\r\n" + table(records, ";", str.title),
    lambda records: jsonl(records).decode().encode("utf-16"),
    lambda records: gzip.compress(("\ufeff" + table(records).decode()).encode("utf-16-be")),
    lambda records: b"".join(b"INFO:app:calling\nINFO:app:got " + jsonl([r]) for r in records),
    lambda records: "".join(f"12:00:01 {json.dumps(r, indent=2)}\n" for r in records).encode(),
    *(
        lambda records, orient=orient: pandas.DataFrame(records).to_json(orient=orient).encode()
        for orient in ("columns", "index", "split", "table")
    ),
]


@given(
    st.lists(st.sampled_from([GOOD, "42", "True"]) | AWKWARD_TEXT, min_size=1),
    st.sampled_from(CONTAINERS),
)
def test_every_container_gives_the_same_report(holdform, responses, container):
    records = [
        {"id": f"r{n}", "attempt": n % 2 + 1, "cached": n > 2, "response": response}
        for n, response in enumerate(responses)
    ]
    found, verdicts = analyze(holdform, container(records), "--by", "attempt,cached")
    plain, plain_verdicts = analyze(holdform, jsonl(records), "--by", "attempt,cached")
    assert (found["groups"], found["skipped"], verdicts) == (plain["groups"], 0, plain_verdicts)


def test_a_count_is_the_same_however_it_is_spelt(holdform):
    records = [{"attempt": count, "response": GOOD} for count in (2, "2", 2.0, "2.0E+00")]
    found, _ = analyze(holdform, jsonl(records), "--by", "attempt")
    assert [group["key"] for group in found["groups"]] == [{"attempt": 2}]


def test_an_empty_cell_is_an_empty_response_unless_the_row_is_a_caption(holdform):
    found, verdicts = analyze(holdform, b"id,model,response\na,m,\nTotal,,\n")
    assert (verdicts, found["skips"]) == ([("a", "invalid")], {"not_recorded": 1})
    assert found["total"]["cause"] == {"empty_response": 1}


def test_a_table_and_json_give_the_same_groups(holdform):
    tags = [2, 2.0, "007", 1.1, "1.10", True, ""]
    rows = [{"id": "a", "tag": tag, "question_id": 7, "response": ""} for tag in tags]
    rows[1]["question_id"] = "7"
    table = "id,tag,question_id,response\n" + "".join(f"a,{tag},7,\n" for tag in tags)
    groups = analyze(holdform, jsonl(rows), "--by", "tag")[0]["groups"]
    assert groups == analyze(holdform, table.encode(), "--by", "tag")[0]["groups"]
    counts = {group["key"]["tag"]: group["attempts"] for group in groups}
    assert counts == {2: 2, "007": 1, 1.1: 1, "1.10": 1, True: 1, None: 1}
    assert {group["clusters"] for group in groups} == {1}


def test_a_line_past_the_size_limit_costs_only_itself(holdform):
    line = jsonl([{"response": GOOD}])
    filler = gzip.compress(b"x" * (1 << 20))
    log = (
        gzip.compress(line + b'{"response": "')
        + filler * 258
        + gzip.compress(b'"}\n' + line + b"?")
    )
    holdform.save("log.jsonl", log)
    done = holdform.analyze("--json")
    assert json.loads(done.stdout)["records"] == 2
    assert "log.jsonl:2: skipped: the line is over 256 MiB" in done.stderr
    assert "log.jsonl:4: skipped: not JSON" in done.stderr


def call(text):
    return {"id": "c", "type": "function", "function": {"name": "f", "arguments": text}}


def chat(text, reason, name="x"):
    message = {"role": "assistant", "content": text}
    return {"id": name, "model": "m", "choices": [{"message": message, "finish_reason": reason}]}


def gemini(text, reason):
    candidate = {"content": {"parts": [{"text": text}]}, "finishReason": reason.upper()}
    return {"candidates": [candidate], "modelVersion": "m"}


def attributes(text, reason):
    message = {"parts": [{"type": "text", "content": text}], "finish_reason": reason}
    return {"gen_ai.request.model": "m", "gen_ai.output.messages": json.dumps([message])}


def otlp(name, text, reason):
    pairs = [{"key": k, "value": {"stringValue": v}} for k, v in attributes(text, reason).items()]
    spans = [{"spanId": "parent"}, {"spanId": name, "attributes": pairs}]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def promptfoo(name, text, reason):
    response = {"output": text, "finishReason": reason}
    return {"id": name, "provider": {"id": "m"}, "response": response, "error": "assertion failed"}


LAYOUTS = {
    "reply in response": lambda i, t, r: {"id": i, "response": chat(t, r)},
    "gemini batch": lambda i, t, r: {"key": i, "response": gemini(t, r)},
    "openai batch": lambda i, t, r: {
        "id": "batch_req",
        "custom_id": i,
        "response": {"status_code": 200, "body": chat(t, r)},
    },
    "langfuse": lambda i, t, r: {
        "id": i,
        "type": "GENERATION",
        "provided_model_name": "m",
        "output": json.dumps({"role": "assistant", "content": t}),
        "metadata": {"finish_reason": r},
    },
    "langchain": lambda i, t, r: {
        "id": i,
        "run_type": "llm",
        "extra": {"metadata": {"ls_model_name": "m"}},
        "outputs": {"generations": [[{"text": t, "generation_info": {"finish_reason": r}}]]},
    },
    "wrap_openai": lambda i, t, r: {"id": i, "run_type": "llm", "outputs": chat(t, r)},
    "litellm": lambda i, t, r: {
        "request_id": i,
        "call_type": "acompletion",
        "spend": 0.1,
        "response": chat(t, r),
    },
    "span": lambda i, t, r: {"context": {"span_id": i}, "attributes": attributes(t, r)},
    "earlier span": lambda i, t, r: {
        "span_id": i,
        "attributes": {
            "gen_ai.response.model": "m",
            "gen_ai.completion.0.content": t,
            "gen_ai.response.finish_reasons": [r],
        },
    },
}
JSON_LAYOUTS = {
    "chat": lambda i, t, r: chat(t, r, i),
    "ollama": lambda i, t, r: {
        "id": i,
        "model": "m",
        "message": {"role": "assistant", "content": t},
        "done": True,
        "done_reason": r,
    },
    "otlp": otlp,
    "promptfoo": lambda i, t, r: {"results": {"results": [promptfoo(i, t, r)]}},
}


@pytest.mark.parametrize("name", LAYOUTS | JSON_LAYOUTS)
def test_each_layout_gives_the_text_the_id_the_model_and_the_finish_reason(holdform, name):
    layout = (LAYOUTS | JSON_LAYOUTS)[name]
    records = [layout(f"r{n}", text, reason) for n, (text, reason, _) in enumerate(ANSWERS)]
    for container in (jsonl, table) if name in LAYOUTS else (jsonl,):
        found, verdicts = analyze(holdform, container(records), "--by", "model")
        assert verdicts == [(f"r{n}", answer[2]) for n, answer in enumerate(ANSWERS)]
        assert (found["skipped"], [g["key"] for g in found["groups"]]) == (0, [{"model": "m"}])


def test_every_tool_call_is_judged_and_the_token_cap_stops_only_the_last(holdform):
    reply = chat(None, "length")
    reply["choices"][0]["message"]["tool_calls"] = [call(GOOD), call("{}"), call(GOOD)]
    found, verdicts = analyze(holdform, jsonl([reply]), "--by", "tool")
    assert [outcome for _, outcome in verdicts] == ["valid", "invalid", "truncated"]
    assert found["groups"][0]["key"] == {"tool": "f"}


@pytest.mark.parametrize("raw", [[], [call(GOOD)], [{"lc": 1, "type": "not_implemented"}]])
def test_a_call_that_langchain_stores_twice_counts_once(holdform, raw):
    message = {
        "content": [{"type": "tool_use", "name": "f", "input": {}}],
        "tool_calls": [{"name": "f", "args": json.loads(GOOD)}],
        "additional_kwargs": {"tool_calls": raw},
    }
    run = {"run_type": "llm", "outputs": {"generations": [[{"message": {"kwargs": message}}]]}}
    assert analyze(holdform, jsonl([run]))[1] == [(None, "valid")]


def test_tool_input_with_the_keys_of_a_reply_is_judged_whole(holdform):
    holdform.save("schema.json", {"type": "object", "required": ["choices"]})
    record = {"response": {"choices": [{"message": "Go on"}], "output": "x", "body": "y"}}
    assert analyze(holdform, jsonl([record]))[1] == [(None, "valid")]


def test_nan_is_a_gap_in_a_record_but_not_in_an_answer(holdform):
    nan = float("nan")
    records = [{"id": '"NaN', "cost": nan, "response": GOOD}, {"response": {"name": nan}}]
    found, verdicts = analyze(holdform, jsonl(records))
    assert (verdicts, found["skipped"]) == ([('"NaN', "valid")], 1)


def test_rows_of_units_and_totals_are_no_calls(holdform):
    found, verdicts = analyze(holdform, b"id,cost,wait,response\n,$,ms,\na,1,2,{}\nTotal,1,2,\n")
    assert (verdicts, found["skips"]) == ([("a", "invalid")], {"not_recorded": 2})


def test_characters_survive_the_edges_of_blocks(holdform):
    records = [{"id": "😀" * (n % 7) + "é" * 90, "response": GOOD} for n in range(8000)]
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    expected = [(record["id"], "valid") for record in records]
    assert analyze(holdform, text.encode("utf-16"))[1] == expected
    assert analyze(holdform, text.encode("gb18030"), "--encoding", "gb18030")[1] == expected


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Zoë€"), ("latin-1", "Zoë"), ("shift_jis", "表"), ("utf-16-le", "한")],
)
def test_a_named_encoding_is_read_unless_a_mark_says_otherwise(holdform, encoding, name):
    text = json.dumps({"id": name, "response": GOOD}, ensure_ascii=False)
    for written in (encoding, "utf-8-sig", "utf-16"):
        assert analyze(holdform, text.encode(written), "--encoding", encoding)[1] == [
            (name, "valid")
        ]


def test_an_unknown_encoding_is_refused(holdform):
    holdform.save_log([{"response": GOOD}])
    assert 'no encoding is named "klingon"' in holdform.analyze("--encoding", "klingon").stderr


@pytest.mark.parametrize(
    ("prefix", "time"),
    [
        ("2026-01-31 20:19:27,430 INFO app.llm: reply ", "2026-01-31T20:19:27.430"),
        ("[2026-01-31T20:19:27Z] [info] ", "2026-01-31T20:19:27Z"),
        ("2026/01/31 20:19:27 +0900 - app - ", "2026-01-31T20:19:27+09:00"),
        ("\x1b[32m2026-01-31 20:19:27.4\x1b[0m | INFO | {main} - ", "2026-01-31T20:19:27.4"),
        ("2026-01-31 20:19:27 INFO reply:\n", "2026-01-31T20:19:27"),
        ("01/02/2026 20:19:27 ", None),
        ("web-1  | ", None),
    ],
)
def test_the_prefix_of_a_line_gives_the_time(holdform, prefix, time):
    log = f"{prefix}{json.dumps({'response': GOOD})}\nTraceback (most recent call last):\n"
    found, _ = analyze(holdform, log.encode(), "--by", "time")
    assert (found["skipped"], [g["key"] for g in found["groups"]]) == (0, [{"time": time}])


def test_no_piece_of_a_torn_line_is_a_record(holdform):
    inner = {"id": "inner", "response": GOOD}
    whole = json.dumps({"id": "outer", "a": inner, "b": [inner, inner], "response": GOOD})
    pieces = [piece for at in range(2, len(whole)) for piece in (whole[:at], whole[at:])]
    log = "".join(f"10:00:00 INFO {piece}\n" for piece in [*pieces, whole])
    found, verdicts = analyze(holdform, log.encode())
    assert verdicts == [("outer", "valid")]
    assert found["skipped"] >= len(pieces) / 2


def test_named_values_in_a_line_are_one_record(holdform):
    line = f'INFO request={{"model": "m"}} response={json.dumps(chat(GOOD, "stop"))} (took 2s)'
    assert analyze(holdform, line.encode())[1] == [("x", "valid")]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_the_index_of_a_data_frame_gives_the_ids(holdform, orient):
    frame = pandas.DataFrame({"response": [GOOD, "{}"]}, index=["a", "b"])
    verdicts = analyze(holdform, frame.to_json(orient=orient).encode())[1]
    assert verdicts == [("a", "valid"), ("b", "invalid")]


def test_one_record_of_like_objects_is_no_data_frame(holdform):
    record = {"response": {"name": "Ann"}, "expected": {"name": "Bob"}}
    assert analyze(holdform, jsonl([record]))[1] == [(None, "valid")]


PACKED = gzip.compress(jsonl([{"response": GOOD}] * 50))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PACKED[:-5], "cut short"),
        (PACKED[:-8] + bytes(8), "corrupt"),
        (b"PAR1....", "Parquet"),
        (b"PK\3\4....", "xlsx"),
        ("id,response".encode("utf-16")[:-1], "UTF-16"),
        ("id,response".encode("utf-16-le"), "UTF-16"),
        (b"id,response\n1,caf\xe9", "not UTF-8; save the file as UTF-8, or name its encoding"),
        (b"id,response,response\n1,a,b", "two columns"),
        (b"id;Answer\n1;a", "columns found: id, Answer"),
        (jsonl([{"prompt": "Who is it? " * 9, "llm": {"said": GOOD}}]), "response=/llm/said"),
    ],
)
def test_an_unusable_log_fails_and_names_the_cause(holdform, content, cause):
    holdform.save("log.jsonl", content)
    done = holdform.analyze()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_json_about_a_programs_other_work_is_no_record(holdform):
    values = [{"port": 80, "pool": {"size": 4}}, {"response": GOOD}, {"ans": GOOD}]
    found, verdicts = analyze(holdform, b"".join(b"INFO:app:" + jsonl([v]) for v in values))
    assert (verdicts, found["skips"]) == ([(None, "valid")], {"unreadable": 1})
