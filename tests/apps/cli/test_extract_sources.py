"""`extract` and `study` with a source, against a loopback provider."""

import json
import os

import pytest
from extracting import arguments, extract, read_lines

from tests.support.loopback import Answer, Provider, environment

NOTE = "Größe M. Signed by Ada."
ADA = '{"name": "Ada"}'
BATCH = ("--input", "in.jsonl", "--output", "out.jsonl")


@pytest.fixture(autouse=True)
def note(holdform):
    holdform.save("note.txt", NOTE.encode())


def signer(request):
    return Answer(json.dumps({"name": request.prompt.split("Signed by ")[1].split(".")[0]}))


def ask(holdform, *options, reply=signer, **settings):
    with Provider(reply) as provider:
        return extract(holdform, provider, *options, **settings), provider.requests


def test_the_source_follows_the_prompt_and_the_result_has_evidence(holdform):
    done, [request] = ask(holdform, "--source", "note.txt", "--json", "Who signed?")
    assert request.prompt.index("Who signed?") < request.prompt.index(NOTE)
    [found] = json.loads(done.stdout)["evidence"]
    assert (found["path"], NOTE[found["start"] : found["end"]]) == ("/name", "Ada")


def test_evidence_is_shown_beside_the_value(holdform):
    with Provider(signer) as provider:
        command = arguments(provider, "--source", "note.txt")
        done = holdform.run(*command, env=environment())
    assert "Signed by [Ada]" in done.stderr
    assert json.loads(done.stdout) == {"name": "Ada"}


@pytest.mark.parametrize("prompt", [(), ("Who?",)])
def test_a_pipe_that_stays_open_is_not_waited_for(holdform, prompt):
    reading, writing = os.pipe()
    with open(reading) as silent, open(writing, "w"):
        done, _ = ask(holdform, "--source", "note.txt", *prompt, stdin=silent)
    assert json.loads(done.stdout) == {"name": "Ada"}


def test_standard_input_is_the_prompt_or_the_source(holdform):
    _, [request] = ask(holdform, "--source", "note.txt", text="Who signed?")
    assert request.prompt.startswith("Who signed?")
    _, [request] = ask(holdform, "--source", "-", "Who?", text=NOTE)
    assert request.prompt.count(NOTE) == 1
    done, requests = ask(holdform, "--source", "-", "-", text=NOTE)
    assert (done.returncode, requests) == (2, [])


def test_not_found_names_the_field_and_is_not_asked_again(holdform):
    done, requests = ask(holdform, "--source", "note.txt", reply=lambda _: Answer('{"name": null}'))
    assert (done.returncode, done.stdout, len(requests)) == (1, "", 1)
    assert "not_found" in done.stderr
    assert "/name" in done.stderr


def test_a_doubt_is_asked_again_or_only_shown(holdform):
    invents = {"reply": lambda _: Answer('{"name": "Bob"}')}
    done, requests = ask(holdform, "--source", "note.txt", **invents)
    assert (done.returncode, done.stdout, len(requests)) == (1, "", 3)
    done, requests = ask(holdform, "--source", "note.txt", "--doubts", "warn", **invents)
    assert (done.returncode, json.loads(done.stdout), len(requests)) == (0, {"name": "Bob"}, 1)
    assert "ungrounded" in done.stderr


@pytest.mark.parametrize("content", [None, b"", b" \n", b"\xff\xfeA", b"Zo\xeb"])
def test_an_unusable_source_is_an_error_before_any_call(holdform, content):
    if content is not None:
        holdform.save("bad.txt", content)
    holdform.save_log([{"file": "note.txt"}, {"file": "bad.txt"}], "in.jsonl")
    for options in [("--source", "bad.txt"), ("--source", "{file}", *BATCH)]:
        done, requests = ask(holdform, *options, "--journal", "j.jsonl")
        assert (done.returncode, requests, "bad.txt" in done.stderr) == (2, [], True)
    assert not {"j.jsonl", "out.jsonl"} & set(os.listdir(holdform.folder))


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("in.jsonl", ("--field", "source=body")),
        ("in.jsonl", ("--field", "source=/body", "--template", "Who signed?")),
        ("in.csv", ("--field", "source=Body")),
        ("in.csv", ("--source", "docs/{id}.txt")),
    ],
)
def test_each_record_has_its_own_source(holdform, table, options):
    bodies = {name: f"Signed by {name}." for name in ("Ada", "Bob", "Cy")}
    holdform.save_log([{"id": name, "body": body} for name, body in bodies.items()], "in.jsonl")
    holdform.save("in.csv", "\n".join(["id,body", *map(",".join, bodies.items())]).encode())
    for name, body in bodies.items():
        holdform.save(f"docs/{name}.txt", body.encode())
    done, _ = ask(holdform, "--input", table, "--output", "out.jsonl", *options)
    assert done.returncode == 0, done.stderr
    lines = read_lines(holdform.folder / "out.jsonl")
    assert {line["id"]: line["evidence"][0]["text"] for line in lines} == {n: n for n in bodies}


def test_a_field_is_no_source_by_its_name_alone(holdform):
    holdform.save_log([{"prompt": "Who?", "source": "web"}], "in.jsonl")
    done, [request] = ask(holdform, *BATCH, reply=lambda _: Answer(ADA))
    assert (done.returncode, request.prompt) == (0, "Who?")


def test_a_record_cannot_leave_the_folder_and_is_announced_without_one(holdform, tmp_path_factory):
    holdform.save("docs/a.txt", NOTE.encode())
    holdform.save_log([{"file": "a.txt"}, {"file": "../note.txt"}], "in.jsonl")
    done, requests = ask(holdform, *BATCH, "--source", "docs/{file}")
    assert (done.returncode, requests, "line 2" in done.stderr) == (2, [], True)

    elsewhere = tmp_path_factory.mktemp("elsewhere") / "b.txt"
    elsewhere.write_text(NOTE)
    holdform.save_log([{"file": "note.txt"}, {"file": str(elsewhere)}], "in.jsonl")
    done, _ = ask(holdform, *BATCH, "--source", "{file}")
    assert (done.returncode, f"id 2 has the source {elsewhere}" in done.stderr) == (0, True)


def test_a_source_is_never_written_to(holdform):
    holdform.save_log([{"file": "note.txt", "prompt": "Who?"}], "in.jsonl")
    for options in [
        ("--source", "note.txt", "--journal", "note.txt"),
        ("--source", "note.txt", "--input", "in.jsonl", "--output", "note.txt"),
        ("--source", "{file}", "--input", "in.jsonl", "--output", "./note.txt"),
        ("--source", "{file}", *BATCH, "--journal", "note.txt"),
    ]:
        done, _ = ask(holdform, *options)
        assert (done.returncode, "is also an input" in done.stderr) == (2, True)
    assert (holdform.folder / "note.txt").read_text() == NOTE


@pytest.mark.parametrize(
    "change", [("--doubts", "warn"), ("--chunk", "500"), ("--second-opinion", "openai/n"), ()]
)
def test_an_output_does_not_resume_under_another_source_or_check(holdform, change):
    holdform.save_log([{"file": "note.txt"}], "in.jsonl")
    options = (*BATCH, "--source", "{file}")
    assert [len(ask(holdform, *options)[1]) for _ in range(2)] == [1, 0]
    if not change:
        holdform.save("note.txt", b"Signed by Bob.")
    done, requests = ask(holdform, *options, *change)
    assert (done.returncode, requests) == (2, [])
    assert (change[0] if change else "another prompt") in done.stderr


@pytest.mark.parametrize(
    ("key", "options"), [('source = "body"', ()), ("", ("--field", "source=body"))]
)
def test_a_study_holds_its_answers_to_each_question(holdform, key, options):
    holdform.save_log([{"body": NOTE}, {"body": "Signed by Bob."}], "q.jsonl")
    plan = f"""version = 1
questions = "q.jsonl"
{key}
arms = {{ models = "openai/m" }}
steps = [{{ name = "read", prompt = "Who signed?", schema = "schema.json" }}]"""
    holdform.save("plan.toml", plan.encode())
    with Provider(lambda _: Answer(ADA)) as provider:
        command = ("study", "plan.toml", "--base-url", provider.url, *options)
        assert holdform.run(*command, env=environment()).returncode == 0
        holdform.save_log([{"body": NOTE}, {"body": "Signed by Cy."}], "q.jsonl")
        assert "have changed" in holdform.run(*command, env=environment()).stderr
    lines = read_lines(holdform.folder / "plan.journal.jsonl")
    outcomes = sorted((line["question_id"], line["outcome"]) for line in lines)
    assert outcomes == [("1", "valid"), *[("2", "invalid")] * 3]
