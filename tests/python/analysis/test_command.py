import json
import subprocess
import sys

import pytest

import holdform
from tests.support.loopback import Answer, Provider, environment, in_turn

ITEM = "app.models:Item"


@pytest.mark.parametrize("schema", [ITEM, "app/models.py:Item"])
def test_check_gives_the_class_the_last_word(command, schema):
    refused = command("check", "--schema", schema, "--json", text='{"name": "a", "size": 3}')
    assert refused.returncode == 1
    assert "the size must be even" in json.loads(refused.stdout)["feedback"]
    assert "models imported" in refused.stderr
    lax = command("check", "--schema", schema, "--json", text='{"name": "a", "size": "2"}')
    assert json.loads(lax.stdout)["outcome"] == "valid"


def test_extract_sends_back_what_a_validator_says(command, folder):
    answers = in_turn(Answer('{"name": "a", "size": 3}'), Answer('{"name": "a", "size": 4}'))
    with Provider(answers) as provider:
        asking = ["--model", "openai/m", "--base-url", provider.url, "--journal", "j.jsonl", "hi"]
        done = command("extract", "--schema", ITEM, *asking, env=environment())
    assert json.loads(done.stdout) == {"name": "a", "size": 4}
    assert "the size must be even" in json.dumps(provider.requests[1].body)
    assert json.loads((folder / "j.jsonl").read_text().splitlines()[0])["schema"] == "Item"


def test_a_batch_has_the_class_judge_every_prompt(command, save, folder):
    save([{"id": size, "prompt": str(size)} for size in range(6)], "in.jsonl")
    with Provider(lambda request: Answer(f'{{"name": "a", "size": {request.prompt}}}')) as provider:
        asking = ["--model", "openai/m", "--base-url", provider.url, "--max-attempts", "1"]
        files = ["--input", "in.jsonl", "--output", "out.jsonl"]
        command("extract", "--schema", ITEM, *asking, *files, env=environment())
    results = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    assert {result["id"] for result in results if result["outcome"] == "valid"} == {0, 2, 4}


def test_analyze_predicts_the_class_and_suggests_a_schema(command, save, make_records, folder):
    save(make_records(25_000))
    done = command("analyze", "log.jsonl", "--schema", ITEM, "--json", "--suggest", "new.json")
    assert json.loads(done.stdout)["total"]["cause"]["rule_violation"] > 0
    assert json.loads((folder / "new.json").read_text())["properties"]["name"]["maxLength"] > 5


def test_lint_and_compile_take_a_class(command):
    linted = command("lint", ITEM, "--for", "openai-strict", "--json")
    assert (linted.returncode, json.loads(linted.stdout)["accepted"]) == (1, False)
    compiled = command("compile", ITEM, "--for", "openai-strict")
    assert json.loads(compiled.stdout)["required"] == ["name", "size"]


def test_no_output_overwrites_the_module_of_the_class(command, save, make_records, folder):
    source = (folder / "app/models.py").read_text()
    done = command("analyze", save(make_records(5)), "--schema", ITEM, "--suggest", "app/models.py")
    assert done.returncode == 2
    assert (folder / "app/models.py").read_text() == source


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ("app.absent:Item", "No module named 'app.absent'"),
        ("app.models:Absent", "has no attribute 'Absent'"),
        ("absent.py:Item", "No such file"),
        (ITEM, "unlucky"),
    ],
)
def test_a_class_that_cannot_be_used_is_bad_input(command, schema, words):
    done = command("check", "--schema", schema, text='{"name": "a", "size": 13}')
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_a_file_wins_over_a_class_of_its_name(command, folder):
    (folder / ITEM).write_text('{"type": "array"}')
    assert command("check", "--schema", ITEM, text="[]").returncode == 0


def test_the_command_and_the_package_have_one_version(command):
    assert command("--version").stdout.split()[-1] == holdform.__version__


def test_importing_the_package_loads_no_large_library():
    code = "import holdform, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "holdform._core" in loaded
    assert not {"pydantic", "httpx", "asyncio", "dask", "distributed"} & set(loaded.split())
