"""What `extract --chunk` asks of a part and makes of the answers, through each way of asking."""

import json
import random
import re

import pytest
from extracting import extract

from tests.support.loopback import Answer, Provider

ROWS = [(f"Item {'ABC'[n // 3 % 3]}", 1200 + n // 6) for n in range(60)]
PAGES = [ROWS[at : at + 20] for at in range(0, len(ROWS), 20)]
STATEMENT = "Account: Acme Ltd\n" + "\f".join(
    "Name  Amount\n" + "".join(f"{name}  {amount:,}.00\r\n" for name, amount in page)
    for page in PAGES
)
ROW = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "amount": {"type": "number", "minimum": 0}},
    "required": ["name", "amount"],
}
SCHEMA = {
    "type": "object",
    "properties": {
        "account": {"type": "string"},
        "rows": {"type": "array", "items": {"$ref": "#/$defs/Row"}, "minItems": 47},
    },
    "required": ["account", "rows"],
    "x-rules": [{"rule": "size(self.rows) > 53"}],
    "$defs": {"Row": ROW},
}


def read(request):
    account = re.search(r"Account: (.*)", request.prompt)
    rows = re.findall(r"(Item \w)  ([\d,]+)", request.prompt)
    return {
        "account": account and account[1],
        "rows": [{"name": name, "amount": int(amount.replace(",", ""))} for name, amount in rows],
    }


def ask(holdform, text, *options, reader=read, model="openai/m"):
    holdform.save("schema.json", SCHEMA)
    holdform.save("statement.txt", text.encode())
    with Provider(lambda request: Answer(json.dumps(reader(request)))) as provider:
        options = ("--source", "statement.txt", "--chunk", "300", "--json", *options)
        done = extract(holdform, provider, *options, model=model)
    return json.loads(done.stdout), provider.requests


@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "gemini/m"])
def test_repeated_rows_come_as_often_as_they_stand(holdform, model, mode):
    result, requests = ask(holdform, STATEMENT, "--mode", mode, model=model)
    rows = [{"name": name, "amount": amount} for name, amount in ROWS]
    assert result["value"] == {"account": "Acme Ltd", "rows": rows}
    names = [each for each in result["evidence"] if each["path"].endswith("name")]
    assert [each["start"] for each in names] == [m.start() for m in re.finditer("Item", STATEMENT)]
    assert [each["page"] for each in names] == [1] * 20 + [2] * 20 + [3] * 20
    assert len(requests) == result["parts"]
    assert not any(re.search(r"\b(47|53)\b", json.dumps(each.body)) for each in requests)


def test_limits_on_the_whole_are_judged_after_the_merge(holdform):
    result, requests = ask(holdform, STATEMENT[: STATEMENT.rindex("\f")])
    assert {each["category"] for each in result["findings"]} == {"item_count", "rule_violation"}
    assert ("value" in result, len(requests)) == (False, result["parts"])


def test_parts_that_disagree_give_a_value_only_on_request(holdform):
    text = STATEMENT + "Account: Bolt Inc\n"
    result, _ = ask(holdform, text)
    assert (result["cause"], result["findings"][0]["path"]) == ("disputed", "/account")
    result, _ = ask(holdform, text, "--doubts", "warn")
    assert (result["value"]["account"], len(result["findings"])) == ("Acme Ltd", 1)


def test_a_field_that_no_part_has_is_not_found(holdform):
    result, _ = ask(holdform, STATEMENT.replace("Account", "Note"))
    assert (result["outcome"], result["findings"][0]["path"]) == ("not_found", "/account")


@pytest.mark.parametrize("seed", range(20))
def test_a_page_number_is_not_taken_for_an_item(holdform, seed):
    chance = random.Random(seed)
    readings = [chance.randint(1, 1 + seed % 2) for _ in range(40)]
    text = "\f".join(
        f"Daily list, page {page}\n" + "".join(f"reading: {n}\n" for n in readings[at : at + 7])
        for page, at in enumerate(range(0, len(readings), 7), 1)
    )

    def reply(request):
        return Answer(json.dumps({"rows": [*map(int, re.findall(r"ing: (\d)", request.prompt))]}))

    holdform.save("schema.json", {"properties": {"rows": {"items": {"type": "integer"}}}})
    holdform.save("list.txt", text.encode())
    with Provider(reply) as provider:
        done = extract(holdform, provider, "--source", "list.txt", "--chunk", str(120 + 5 * seed))
    assert json.loads(done.stdout) == {"rows": readings}
