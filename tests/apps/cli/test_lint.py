import json
import subprocess
import sys


def lint(holdform, *args):
    done = holdform.run("lint", "schema.json", "--json", *args)
    return done.returncode, json.loads(done.stdout)


def test_a_rejection_has_its_place_and_fix_and_exits_1(holdform):
    status, answer = lint(holdform, "--for", "anthropic-strict")
    assert (status, answer["accepted"]) == (1, False)
    (problem,) = answer["problems"]
    assert list(problem) == ["level", "rule", "path", "message", "fix"]
    assert (problem["level"], problem["path"]) == ("rejected", "/properties/name/maxLength")


def test_what_is_only_unenforced_exits_0(holdform):
    status, answer = lint(holdform, "--for", "gemini-json-schema")
    assert (status, [problem["level"] for problem in answer["problems"]]) == (0, ["unenforced"])


def test_each_problem_is_shown_at_its_line_and_column(holdform):
    holdform.save("schema.json", '{"title": "é", "not": {}, "if": {},\n "\\u001b": 1}'.encode())
    shown = holdform.run("lint", "schema.json", "--for", "gemini-response-schema").stdout
    for place in ["1:16", "1:27", "2:2"]:
        assert f"schema.json:{place}: rejected[keyword]" in shown
    assert "\x1b" not in shown


def test_the_matrix_fits_80_columns_and_agrees_with_each_dialect(holdform):
    lines = holdform.run("lint", "schema.json").stdout.splitlines()
    assert max(map(len, lines)) <= 80
    dialects = lint(holdform)[1]["dialects"]
    assert len(dialects) == 7
    for name, fit in dialects.items():
        assert lint(holdform, "--for", name)[1] == fit
        word = "accepted" if fit["accepted"] else "rejected"
        assert [name, word] in [line.split()[:2] for line in lines]


def test_a_printed_table_can_be_changed_and_used(holdform):
    table = json.loads(holdform.run("lint", "--table", "openai-strict").stdout)
    holdform.save("mine.json", table)
    assert lint(holdform, "--for", "mine.json")[0] == 1
    table["rules"]["all_required"]["value"] = False
    holdform.save("mine.json", table)
    assert lint(holdform, "--for", "mine.json")[0] == 0


def test_unusable_input_exits_2_and_names_the_cause(holdform):
    holdform.save("broken.json", b"{")
    for args, cause in [
        (["schema.json", "--for", "openai"], "openai-strict"),
        (["schema.json", "--for", "broken.json"], "broken.json:1:2"),
        (["broken.json", "--for", "llamacpp"], "not JSON"),
        ([], "SCHEMA"),
    ]:
        done = holdform.run("lint", *args)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


def test_the_matrix_in_the_docs_is_that_of_the_tables(root):
    fresh = subprocess.check_output([sys.executable, root / "scripts/dialect_matrix.py"], text=True)
    assert fresh == (root / "docs/schemas/dialects.md").read_text(), (
        "run scripts/dialect_matrix.py --write"
    )
