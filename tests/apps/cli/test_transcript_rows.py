"""Transcripts in the rows of `extract --input`."""

from extracting import GOOD, extract, read_lines

from tests.support.loopback import Answer, Provider, in_turn

FILES = ("--input", "in.jsonl", "--output", "out.jsonl")


def row(result):
    messages = [
        {"role": "user", "content": "Who is it?"},
        {"type": "function_call", "call_id": "a", "name": "who", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "a", "output": result},
    ]
    return {"id": 1, "messages": messages}


def test_a_row_may_end_with_a_result_and_a_changed_result_makes_its_answer_stale(holdform):
    with Provider(in_turn(Answer(GOOD))) as provider:
        holdform.save_log([row("Ada")], "in.jsonl")
        assert extract(holdform, provider, *FILES, model="anthropic/m").returncode == 0
        assert read_lines(holdform.folder / "out.jsonl")[0]["outcome"] == "valid"
        result = {"type": "tool_result", "tool_use_id": "a", "content": "Ada"}
        assert provider.requests[0].turns[-1] == {"role": "user", "content": [result]}

        assert extract(holdform, provider, *FILES, model="anthropic/m").returncode == 0
        holdform.save_log([row("Bo")], "in.jsonl")
        assert extract(holdform, provider, *FILES, model="anthropic/m").returncode == 2
        assert len(provider.requests) == 1
