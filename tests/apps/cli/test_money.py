"""Tokens and cost, lost to each cause and saved by each piece of advice."""

import csv
import io
import json
import pickle
import random
from decimal import Decimal

import pytest

from holdform import analyze

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
GOOD, FENCED, CUT, LACKING = '{"n": 1}', '```json\n{"n": 1}\n```', '{"n": ', "{}"


def call(response, model="a", **figures):
    return {"response": response, "model": model, **figures}


LOG = [
    call(GOOD, input_tokens=100, output_tokens=10, cost=0.1),
    call(FENCED, input_tokens=200, output_tokens=20, cost=0.2),
    call(CUT, input_tokens=400, output_tokens=40, cost=0.4),
    call(LACKING, "openai/b", input_tokens=800, output_tokens=80),
    call(CUT, "c"),
]


def run(holdform, records, *options):
    holdform.save("schema.json", SCHEMA)
    holdform.save_log(records)
    return holdform.analyze(*options)


def report(holdform, records, *options):
    return json.loads(run(holdform, records, "--json", *options).stdout, parse_float=Decimal)


def spend(input_tokens, output_tokens, cost):
    cost = cost and Decimal(cost)
    return {"input_tokens": input_tokens, "output_tokens": output_tokens, "cost": cost}


def test_the_logs_own_figures_are_summed_by_cause_and_by_advice(holdform):
    found = report(holdform, LOG)
    cut, lacking = spend(400, 40, "0.4"), spend(800, 80, "0")
    assert found["total"]["money"] == {
        "spent": spend(1500, 150, "0.7"),
        "lost": spend(1200, 120, "0.4"),
        "lost_by_cause": {"truncated": cut, "missing_field": lacking},
        "saved_by_advice": {
            "truncation": cut,
            "adopt_recovery": spend(200, 20, "0.2"),
            "missing_fields": lacking,
        },
        "without_tokens": 1,
        "without_cost": 2,
    }
    groups = {group["key"]["model"]: group.get("money") for group in found["groups"]}
    assert (groups["openai/b"]["lost"], groups["c"]) == (spend(800, 80, None), None)


def test_the_terminal_and_csv_show_them_and_what_is_left_out(holdform):
    text = " ".join(run(holdform, LOG).stdout.split())
    assert "Lost 1,200 120 0.400" in text
    assert "440 tokens costing 0.400" in text
    assert "1 attempt from the tokens, 2 attempts from the cost" in text
    rows = csv.DictReader(io.StringIO(run(holdform, LOG, "--csv").stdout))
    assert [row["lost_cost"] for row in rows] == ["0.4", "", ""]


def test_a_log_without_figures_says_nothing_of_money(holdform):
    zeros = call(CUT, input_tokens=0, output_tokens=0)
    assert "money" not in report(holdform, [call(CUT), zeros], "--price", "1,2")["total"]


def test_a_price_replaces_the_logs_cost_for_its_model(holdform):
    holdform.save("prices.json", {"a": [9, 9], "*": {"input": 1, "output": 10}})
    found = report(holdform, LOG, "--prices", "prices.json", "--price", "a=0.15,0.6")
    assert found["total"]["money"]["spent"]["cost"] == Decimal("0.000147") + Decimal("0.0016")
    found = report(holdform, LOG, "--price", "b=1,10")
    assert found["total"]["money"]["spent"]["cost"] == Decimal("0.7016")


@pytest.mark.parametrize("price", ["1", "a=", "1,2,3", "0,15,0,6", "-1,2", "$1,$2", "1e30,1"])
def test_a_bad_price_is_refused(holdform, price):
    result = run(holdform, LOG, f"--price={price}")
    assert (result.returncode, "two numbers" in result.stderr) == (2, True)


def test_a_reply_with_several_choices_is_paid_once(holdform):
    choices = [{"message": {"role": "assistant", "content": text}} for text in (GOOD, LACKING)]
    usage = {"prompt_tokens": 100, "completion_tokens": 30}
    reply = {"object": "chat.completion", "choices": choices, "usage": usage}
    money = report(holdform, [reply], "--price", "1,1")["total"]["money"]
    assert (money["spent"], money["lost"]) == (spend(100, 30, "0.00013"), spend(50, 15, "0.000065"))


def test_sums_are_exact_however_the_log_is_split(holdform):
    chance = random.Random(7)
    costs = [Decimal(chance.randrange(10**9)) / 10**9 for _ in range(3000)]
    records = [call(chance.choice([GOOD, CUT]), cost=float(cost)) for cost in costs]
    assert report(holdform, records)["total"]["money"]["spent"]["cost"] == sum(costs)
    first, second = (analyze(part, SCHEMA) for part in (records[:1000], records[1000:]))
    merged = pickle.loads(pickle.dumps(first)).merge(second)
    assert merged.to_dict()["total"] == analyze(records, SCHEMA).to_dict()["total"]


@pytest.mark.parametrize("prices", [{"b": (1, 10)}, {"b": {"input": Decimal(1), "output": 10}}])
def test_python_takes_prices(prices):
    assert analyze(LOG, SCHEMA, prices=prices).to_dict()["total"]["money"]["lost"]["cost"] == 0.4016


def test_compare_shows_the_loss_before_and_after(holdform):
    run(holdform, LOG)
    holdform.save("new.json", {"type": "object"})
    options = ("--schema", "schema.json", "--against", "new.json", "--price", "1000,0")
    text = " ".join(holdform.run("compare", "log.jsonl", *options).stdout.split())
    assert "Lost before 1,200 120 1.20 Lost after 400 40 0.400" in text
