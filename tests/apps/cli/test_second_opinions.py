import json

import pytest


def check(holdform, answer, *opinions, options=("--json",)):
    for number, opinion in enumerate(opinions):
        holdform.save(f"other{number}", opinion.encode())
        options += ("--second-opinion", f"other{number}")
    return holdform.check(answer, *options)


def test_a_disputed_value_is_withheld_and_the_other_answer_is_not_shown(holdform):
    done = check(holdform, '{"name": "Ada"}', '{"name": "Grace"}')
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["outcome"], verdict["cause"]) == (1, "invalid", "disputed")
    assert "/name" in verdict["feedback"]
    assert "Grace" not in done.stdout


def test_one_opinion_that_agrees_is_enough_and_each_is_recovered(holdform):
    done = check(holdform, '{"name": "Ada"}', '{"name": "Bob"}', "```json\n{'name': 'ADA'}\n```")
    assert (json.loads(done.stdout)["outcome"], done.stderr) == ("valid", "")


def test_a_warning_keeps_the_value(holdform):
    done = check(holdform, '{"name": "Ada"}', '{"name": "Bob"}', options=("--doubts", "warn"))
    assert (done.returncode, json.loads(done.stdout)) == (0, {"name": "Ada"})
    assert "warning[disputed]" in done.stderr


def test_an_opinion_without_a_value_neither_agrees_nor_disputes(holdform):
    broken = '{"name": "Ada", "level": "none"}'
    done = check(holdform, '{"name": "Ada"}', broken, '{"name": "Bob"}')
    assert done.returncode == 1
    assert "other0: this second opinion has no value" in done.stderr
    assert "compared with none" not in done.stderr
    done = check(holdform, '{"name": "Bob"}', broken, '{"name": "Ad')
    assert done.returncode == 0
    assert "compared with none" in done.stderr


@pytest.mark.parametrize("options", [["absent"], ["-"], ["schema.json", "--prefix"]])
def test_an_opinion_that_cannot_be_used_is_an_error(holdform, options):
    done = holdform.check('{"name": "Ada"}', "--second-opinion", *options)
    assert (done.returncode, done.stdout) == (2, "")


def test_an_opinion_that_finds_no_such_fact_does_not_share_it(holdform):
    holdform.save("mail.txt", b"Lunch with Ada?")
    options = ("--source", "mail.txt", "--json")
    done = check(holdform, '{"name": "Ada"}', '{"name": null}', options=options)
    assert (json.loads(done.stdout)["cause"], done.stderr) == ("disputed", "")


@pytest.mark.parametrize(("text", "advises"), [("Acme Ltd", False), ("茶" * 20, True)])
def test_a_value_that_was_copied_is_not_taken_for_free_text(holdform, text, advises):
    holdform.save("schema.json", {"type": "string"})
    holdform.save("mail.txt", b"Acme Ltd, or Bob")
    done = check(holdform, json.dumps(text), '"Bob"', options=("--source", "mail.txt", "--json"))
    assert ("x-grounded" in json.loads(done.stdout)["findings"][0]["message"]) == advises
