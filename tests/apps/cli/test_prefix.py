import json

import pytest


@pytest.mark.parametrize(
    ("text", "word"),
    [("", "alive"), ('Sure:\n```json\n{name: "An', "alive"), ('{"name": "Ann",}', "complete")],
)
def test_a_text_that_can_become_valid_passes(holdform, text, word):
    done = holdform.check(text, "--prefix")
    assert (done.returncode, done.stdout, done.stderr) == (0, word + "\n", "")
    assert json.loads(holdform.check(text, "--prefix", "--json").stdout) == {"progress": word}


def test_a_dead_text_gets_its_place_its_pointer_and_the_reason(holdform):
    text = '{\n  "name": "Adalbe'
    done = holdform.check(text, "--prefix")
    assert (done.returncode, done.stdout) == (1, "dead\n")
    assert done.stderr.startswith("<stdin>:2:17: error[length_bound] at /name: must have at most 5")
    report = json.loads(holdform.check(text, "--prefix", "--json").stdout)
    assert (report["progress"], report["line"], report["column"]) == ("dead", 2, 17)
    assert (report["fault"]["path"], report["fault"]["keyword"]) == ("/name", "maxLength")


def test_a_file_may_begin_with_a_byte_order_mark_and_end_inside_a_character(holdform):
    holdform.save("start.txt", '\ufeff{"name": "Zoë'.encode()[:-1])
    assert holdform.check("", "start.txt", "--prefix", "--strict").returncode == 0


MAP = {"type": "object", "additionalProperties": {"type": "integer"}}
DATED = {"type": "object", "properties": {"on": {"type": "string", "format": "date"}, "by": MAP}}


@pytest.mark.parametrize(
    ("text", "options", "statuses"),
    [
        ("{on:", ["--strict"], (0, 1)),
        ('{"on": "soon"', ["--no-formats"], (1, 0)),
        ('{"on": null,', ["--accept", "null-as-absent"], (1, 0)),
        ('{"on": null, "by": [{"key": "a", "value": 1}]', ["--for", "openai-strict"], (1, 0)),
        ('{"by": [], "on": "soon"', ["--for", "openai-strict"], (1, 1)),
    ],
)
def test_the_options_of_judging_count(holdform, text, options, statuses):
    holdform.save("schema.json", DATED)
    runs = (holdform.check(text, "--prefix", *given) for given in ([], options))
    assert tuple(done.returncode for done in runs) == statuses


def test_a_finish_reason_is_refused(holdform):
    done = holdform.check("{", "--prefix", "--finish-reason", "length")
    assert done.returncode == 2
    assert "has not finished" in done.stderr
