"""`analyze`, `compare` and `study` with right answers."""

import collections
import itertools
import json
import random

import pytest

from tests.support.loopback import Answer, Provider, environment

KINDS = ("right", "wrong", "missed", "invented")
TEXT = {"type": ["string", "null"]}
INVOICE = {
    "type": "object",
    "properties": {
        "vendor": {"type": "object", "properties": {"name": TEXT}},
        "zip": TEXT,
        "total": {"anyOf": [{"type": "number"}, {"type": "null"}]},
        "paid": {"type": "boolean"},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
}
ANY = {"type": "object", "properties": {"v": {}}}


@pytest.fixture(autouse=True)
def invoice(holdform):
    holdform.save("schema.json", INVOICE)


def report(holdform, *args):
    done = holdform.analyze("--json", *args)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def inline(holdform, records, *args):
    holdform.save_log(records)
    return report(holdform, "--field", "expected=gold", *args)


def counts(group):
    return tuple(group["accuracy"][kind] for kind in (*KINDS, "perfect"))


def record(got, gold=None, **fields):
    return {"response": json.dumps(got), "gold": gold, **fields}


def score(holdform, got, gold, mark=None):
    holdform.save("schema.json", ANY if mark is None else {"properties": {"v": mark}})
    return counts(inline(holdform, [record({"v": got}, {"v": gold})])["total"])[:4]


@pytest.mark.parametrize(
    ("got", "gold", "wanted"),
    [
        (" STRASSE\u00a0 5\n", "Straße 5", (1, 0, 0, 0)),
        ("E\u0301", "é", (1, 0, 0, 0)),
        ("Acme Inc.", "Acme Inc", (0, 1, 0, 0)),
        ("x²", "x2", (0, 1, 0, 0)),
        (1.0, 1, (1, 0, 0, 0)),
        ("1", 1, (0, 1, 0, 0)),
        (True, 1, (0, 1, 0, 0)),
        (2**64, 2**64 + 1, (0, 1, 0, 0)),
        (None, None, (0, 0, 0, 0)),
        (None, False, (0, 0, 1, 0)),
        ({"a": 1, "b": [2, 3]}, None, (0, 0, 0, 3)),
        ({"a": 1, "b": 2}, {"a": 1}, (1, 0, 0, 0)),
        (["c", "b", "x", "y"], ["a", "b", "c"], (2, 1, 0, 1)),
        (["a", "a"], ["a"], (1, 0, 0, 1)),
        ([{"a": 1, "b": 2}], [{"a": 3, "b": 4}, {"a": 1, "b": 5}], (1, 1, 2, 0)),
        ([{"b": 2}, {"a": 1}], [{"a": 3}, {"b": 4}], (0, 2, 0, 0)),
        ("a", ["a", "b"], (0, 0, 2, 0)),
        ("a", [], (0, 0, 0, 1)),
    ],
)
def test_each_scalar_has_one_score(holdform, got, gold, wanted):
    assert score(holdform, got, gold) == wanted


@pytest.mark.parametrize(
    ("mark", "gold", "right", "wrong"),
    [
        ({"tolerance": 0.01}, 1, 1.01, 1.011),
        ({"relative_tolerance": 0.1}, -200, -180, -179),
        ("date", "2024-03-04", "March 4th, 2024", "04/03/2024"),
        ("date", "2024-03-04 00:00:00", "4 März 2024", "2024-04-03"),
        ({"date": "day_first"}, "04/03/2024", "2024-03-04", "2024-04-03"),
        ({"date": "month_first"}, "04/03/2024", "2024-04-03", "2024-03-04"),
        ({"fuzzy": 0.9}, "abcdefghij", "ABCDE FGHI", "abcdefgh"),
        ("exact", "Ab", "Ab", "ab"),
        ("ordered", [1, 2], [1, 2], [2, 1]),
        ({"tolerance": 1}, [1, 2], [3, 2], [4, 2]),
    ],
)
def test_x_compare_says_what_is_equal(holdform, mark, gold, right, wrong):
    assert score(holdform, right, gold, {"x-compare": mark})[1:] == (0, 0, 0)
    assert score(holdform, wrong, gold, {"x-compare": mark})[1] > 0


def test_the_nearest_rule_counts_and_a_tuple_keeps_its_order(holdform):
    item = {"x-compare": "ignore", "properties": {"n": {"anyOf": [{"x-compare": "default"}]}}}
    got, gold = [{"n": 1, "note": "a"}, {"n": 2, "note": "b"}], [{"n": 2, "note": "a"}]
    assert score(holdform, got, gold, {"items": item}) == (1, 0, 0, 1)
    pairs = {"items": {"prefixItems": [{}, {}]}}
    assert score(holdform, [[1, 2], [2, 1]], [[2, 1], [3, 1]], pairs) == (2, 2, 0, 0)


@pytest.mark.parametrize("mark", ["fuzy", 3, {"tolerance": -1}, {"fuzzy": 85}, {"near": 1}])
def test_a_bad_x_compare_is_refused(holdform, mark):
    holdform.save("schema.json", {"properties": {"v": {"x-compare": mark}}})
    done = holdform.check("{}")
    assert done.returncode == 2
    assert "x-compare" in done.stderr


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "llamacpp"])
@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize("closed", [False, True])
def test_x_compare_is_never_sent(holdform, provider, mode, closed):
    fields = {"n": {"type": "number", "x-compare": {"tolerance": 1}}, "m": {"$ref": "#/$defs/m"}}
    schema = {"type": "object", "properties": fields, "x-compare": "exact"}
    schema["$defs"] = {"m": {"type": "string", "x-compare": "date"}}
    if closed:
        schema |= {"required": ["n", "m"], "additionalProperties": False}
    holdform.save("schema.json", schema)
    asking = ["--model", f"{provider}/m", "--mode", mode, "--dry-run", "Hi"]
    done = holdform.run("extract", "--schema", "schema.json", *asking, env=environment())
    assert "number" in done.stdout.lower(), done.stderr
    assert "x-compare" not in done.stdout


def scalars(value):
    if isinstance(value, dict | list):
        return sum(map(scalars, value.values() if isinstance(value, dict) else value))
    return int(value is not None)


def possible(got, gold):
    """The counts of every way to pair the lists that leaves only surplus items over."""
    if got is None or gold is None:
        return {(0, 0, scalars(gold), scalars(got))}
    if isinstance(gold, dict):
        return summed(possible(got.get(key), gold[key]) for key in gold)
    if isinstance(gold, list):
        size = max(len(got), len(gold))
        got, gold = (items + [None] * (size - len(items)) for items in (got, gold))
        ways = (summed(map(possible, order, gold)) for order in itertools.permutations(got))
        found = set().union(*ways)
        return {one for one in found if one[0] == max(found)[0]}
    plain = [
        "".join(one.split()).casefold() if isinstance(one, str) else one for one in (got, gold)
    ]
    return {(1, 0, 0, 0) if plain[0] == plain[1] else (0, 1, 0, 0)}


def summed(parts):
    sums = {(0, 0, 0, 0)}
    for part in parts:
        sums = {tuple(map(sum, zip(a, b, strict=True))) for a in sums for b in part}
    return sums


def random_answer(chance, depth=0):
    def scalar():
        return chance.choice([None, 2, 2.0, 3, "a b", "AB", "a.b", "c"])

    value = {key: scalar() for key in "xyz" if chance.random() < 0.8}
    value["words"] = [scalar() or 5 for _ in range(chance.randrange(4))]
    if depth < 2:
        value["rows"] = [
            random_answer(chance, depth + 1) for _ in range(chance.randrange(4 - depth))
        ]
    return value


def test_counts_are_those_of_a_best_pairing(holdform):
    chance = random.Random(1)
    pairs = [(random_answer(chance), random_answer(chance)) for _ in range(300)]
    holdform.save("schema.json", ANY)
    found = inline(holdform, [record(*pair, id=at) for at, pair in enumerate(pairs)], "--by", "id")
    assert len(found["groups"]) == len(pairs)
    for group in found["groups"]:
        assert counts(group)[:4] in possible(*pairs[group["key"]["id"]])
    for kind in KINDS:
        assert sum(row[kind] for row in found["field_accuracy"]) == found["total"]["accuracy"][kind]


@pytest.mark.parametrize("chain", ["run_id", "question_id", "id"])
def test_the_last_attempt_counts_in_any_order_and_on_any_threads(holdform, chain):
    chance = random.Random(2)
    records, wanted = [], collections.Counter()
    for run in range(3000):
        for attempt in range(1, chance.randint(2, 4)):
            got = chance.choice([{"total": 1}, {"total": 2}, {}, {"total": "x"}])
            fields = {chain: run, "attempt": attempt, "pad": "." * 500, "last": False}
            records.append(record(got, {"total": 1}, **fields))
        records[-1]["last"] = True
        wanted[{1: "right", 2: "wrong"}.get(got.get("total"), "missed")] += 1
    chance.shuffle(records)
    found = inline(holdform, records, "-j", "3")
    assert counts(found["total"]) == (*(wanted[kind] for kind in KINDS), wanted["right"])
    assert found == inline(holdform, records, "-j", "1")
    examples = found["field_accuracy"][0]["examples"]
    assert examples
    assert all(records[example["line"] - 1]["last"] for example in examples)


def test_repeated_samples_of_a_question_all_count_and_are_one_cluster(holdform):
    def sample(question, got, attempt):
        return record({"total": got}, {"total": 1}, question_id=question, attempt=attempt)

    lines = [(question, question % 2, 1) for question in range(30) for _ in range(20)]
    lines += [(1, "x", 1), (1, 1, 2)]
    total = inline(holdform, [sample(*line) for line in lines])["total"]
    assert counts(total) == (301, 300, 0, 0, 301)
    assert total["accuracy_rate"]["high"] - total["accuracy_rate"]["low"] > 0.25


GOLD = {"vendor": {"name": "Acme"}, "zip": "0150", "total": 1250.5, "paid": True, "tags": ["a"]}
FILES = {
    "rows.jsonl": json.dumps({"id": "2", "expected": GOLD}),
    "flat.jsonl": json.dumps({"id": 2.0, "labeller": "me", **GOLD}),
    "list.json": json.dumps([{"id": 2, "expected": GOLD}], indent=1),
    "by_id.json": json.dumps({"2": GOLD}, indent=1),
    "output.jsonl": json.dumps({"id": 2, "outcome": "valid", "value": GOLD, "findings": []}),
    "cell.csv": 'id,expected\n2,"{}"\n'.format(json.dumps(GOLD).replace('"', '""')),
    "flat.csv": "\ufeffID,vendor.name,Zip,total,paid,tags,note\r\n"
    '2,Acme,0150,"1,250.50",TRUE,"[""a""]",x\r\n,,,,,,\r\n',
    "semicolons.csv": 'id;vendor.name;zip;total;paid;tags\n2;Acme;0150;1250,5;yes;"[""a""]"\n',
}


@pytest.mark.parametrize("name", FILES)
def test_right_answers_come_in_many_forms(holdform, name):
    holdform.save(name, FILES[name].encode())
    holdform.save_log([record(GOLD, id=2)])
    assert counts(report(holdform, "--expected", name)["total"]) == (5, 0, 0, 0, 1)


def test_ids_that_do_not_join_are_reported(holdform):
    holdform.save("gold.csv", b"id,total,zip\n1,5,\n3,6,\n1,5,\n")
    holdform.save_log([record({"total": 5, "zip": "9"}, id=1), record({"total": 5}, id=2)])
    found = report(holdform, "--expected", "gold.csv")
    assert counts(found["total"]) == (1, 0, 0, 1, 0)
    ids = {kind: sample["ids"] for kind, sample in found["unmatched"].items()}
    assert ids == {"records": ["2"], "answers": ["3"], "duplicates": ["1"]}
    assert "1 record had no right answer" in holdform.analyze("--expected", "gold.csv").stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,total\n1,5\n1,6\n", 'line 3: duplicate id "1"'),
        ('id,total\n1,"1,250"\n', 'line 2: the column "total" must hold a plain number'),
        ("id,sum\n1,5\n", "no column is a field"),
        ("id,total\n,5\n", 'needs an "id"'),
        ("id,total\n7,5\n", "no record has a right answer"),
    ],
)
def test_unusable_right_answers_are_refused(holdform, text, message):
    holdform.save("gold.csv", text.encode())
    holdform.save_log([record({"total": 5}, id=1)])
    done = holdform.analyze("--expected", "gold.csv")
    assert done.returncode == 2
    assert message in done.stderr


def test_examples_thresholds_and_redaction(holdform):
    holdform.save_log([record({"zip": "GOT", "total": 1}, {"zip": "WANT", "total": 1}, id="a")])
    scored = ["--field", "expected=gold"]
    (example,) = report(holdform, *scored)["field_accuracy"][0]["examples"]
    place = {"id": "a", "file": "log.jsonl", "line": 1, "path": "/zip"}
    assert example == place | {"kind": "wrong", "got": "GOT", "expected": "WANT"}
    assert 'expected "WANT"' in holdform.analyze(*scored).stdout
    assert ",right,wrong,missed,invented,perfect," in holdform.analyze(*scored, "--csv").stdout
    assert holdform.analyze(*scored, "--accuracy-below", "50%").returncode == 0
    assert holdform.analyze(*scored, "--accuracy-below", "51%").returncode == 1
    assert holdform.analyze(*scored, "--perfect-below", "0.1").returncode == 1
    assert holdform.analyze("--accuracy-below", "0.1").returncode == 2
    holdform.save_log([record({"zip": "GOT"}, {"zip": "WANT", "WANT": 1})])
    for form in ([], ["--json"]):
        shown = holdform.analyze(*scored, "--redact", *form, "--html", "page.html").stdout
        shown += (holdform.folder / "page.html").read_text()
        assert "/zip" in shown
        assert "GOT" not in shown
        assert "WANT" not in shown


def test_compare_scores_before_and_after(holdform):
    holdform.save("tight.json", {"properties": {"total": {"maximum": 1}}})
    holdform.save_log([record({"total": 2}, {"total": 2})])
    options = ["--schema", "tight.json", "--against", "schema.json", "--field", "expected=gold"]
    found = json.loads(holdform.run("compare", "log.jsonl", *options, "--json").stdout)
    assert (counts(found["before"]), counts(found["after"])) == ((0, 0, 1, 0, 0), (1, 0, 0, 0, 1))


@pytest.mark.parametrize("policy", ["reject", "warn"])
def test_doubts_are_weighed(holdform, policy):
    got = {"zip": "0150", "total": 99, "tags": ["tea", "milk"]}
    gold = {"zip": "0150", "total": 12, "tags": ["tea", "milk"]}
    lines = [record(got, gold, text="Tea for 12, sent to 0150")]
    total = inline(holdform, lines, "--field", "source=text", "--doubts", policy)["total"]
    rejects = policy == "reject"
    assert total["doubts"] == {
        "wrong": 1,
        "caught": 1,
        "right": 3,
        "cost": 1,
        "withheld": 3 * rejects,
    }
    assert counts(total) == ((0, 0, 4, 0, 0) if rejects else (3, 1, 0, 0, 0))


def extract(holdform, reply, prompts, *options):
    holdform.save_log(prompts, "in.jsonl")
    files = ["--input", "in.jsonl", "--output", "out.jsonl", "--journal", "journal.jsonl"]
    with Provider(reply) as provider:
        asking = ["--model", "openai/m", "--mode", "prompt", "--base-url", provider.url]
        holdform.run(
            "extract", "--schema", "schema.json", *asking, *files, *options, env=environment()
        )
    for name in ("out.jsonl", "journal.jsonl"):
        (holdform.folder / "log.jsonl").write_bytes((holdform.folder / name).read_bytes())
        yield report(holdform, "--expected", "gold.csv")


def test_an_output_scores_as_its_journal_does(holdform):
    answers = {
        "plain": Answer('{"total": 1}'),
        "fenced": Answer('```json\n{"total": 2}\n```'),
        "bad": Answer('{"total": "x"}'),
        "no": Answer("I cannot.", "refusal"),
    }
    holdform.save("gold.csv", b"id,total\nplain,1\nfenced,1\nbad,1\nno,1\n")
    prompts = [{"id": name, "prompt": f"<{name}>"} for name in answers]

    def reply(request):
        return next(one for name, one in answers.items() if f"<{name}>" in str(request.turns))

    output, journal = extract(holdform, reply, prompts)
    assert counts(output["total"]) == counts(journal["total"]) == (1, 1, 2, 0, 1)
    assert output["total"]["cause"] == {"type_mismatch": 1, "refusal": 1}
    outcomes = {name for name, count in output["total"]["outcomes"].items() if count == 1}
    assert outcomes == {"valid", "recovered", "invalid", "refused"}


@pytest.mark.parametrize("policy", ["reject", "warn"])
def test_a_second_opinion_is_no_answer_but_its_doubts_count(holdform, policy):
    holdform.save("gold.csv", b"id,total,zip\n1,1,a\n")

    def reply(request):
        return Answer(json.dumps({"zip": "a", "total": 2 if request.body["model"] == "m" else 1}))

    options = ["--second-opinion", "openai/other", "--doubts", policy, "--max-attempts", "1"]
    for found in extract(holdform, reply, [{"id": 1, "prompt": "Hi"}], *options):
        assert counts(found["total"]) == (
            (0, 0, 2, 0, 0) if policy == "reject" else (1, 1, 0, 0, 0)
        )
        assert (found["total"]["doubts"]["caught"], found["total"]["doubts"]["cost"]) == (1, 0)


def test_parts_count_once_they_are_merged(holdform):
    holdform.save("gold.csv", b'id,tags\n1,"[""tea"", ""milk""]"\n')
    text = "We sell tea.\n\n" + "Nothing more is said here.\n\n" * 100 + "We sell milk.\n"

    def reply(request):
        tags = [word for word in ("tea", "milk") if f"sell {word}" in str(request.turns)]
        return Answer(json.dumps({"tags": tags}))

    prompts = [{"id": 1, "prompt": "List the goods", "text": text}]
    output, journal = extract(holdform, reply, prompts, "--field", "source=text", "--chunk", "1000")
    assert journal["records"] > 1
    assert counts(output["total"]) == counts(journal["total"]) == (2, 0, 0, 0, 1)


def test_a_finished_study_can_be_scored(holdform):
    holdform.save_log([{"q": at, "gold": {"total": at}} for at in range(30)], "q.jsonl")
    plan = """version = 1
questions = "q.jsonl"
arms = { models = ["openai/bad", "openai/good"], modes = "prompt" }
steps = [{ name = "sum", prompt = "{q}", schema = "schema.json" }]"""
    holdform.save("plan.toml", plan.encode())

    def reply(request):
        number = int(request.prompt)
        return Answer(
            json.dumps({"total": number if request.body["model"] == "good" else number | 1})
        )

    with Provider(reply) as provider:
        command = ["study", "plan.toml", "--base-url", provider.url, "--json"]
        assert "accuracy" not in holdform.run(*command, env=environment()).stdout
        holdform.save("plan.toml", f'expected = "gold"\n{plan}'.encode())
        found = json.loads(holdform.run(*command, env=environment()).stdout)
        misnamed = holdform.run(*command, "--field", "expected=gould", env=environment())
    assert len(provider.requests) == 60
    assert [counts(arm) for arm in found["arms"]] == [(15, 15, 0, 0, 15), (30, 0, 0, 0, 30)]
    difference = found["pairs"][0]["accuracy"]
    assert 0 < difference["low"] < difference["value"] == 0.5
    assert 'no question has a right answer in "gould"' in misnamed.stderr


DECIMAL = {"anyOf": [{"type": "number"}, {"type": "string"}, {"type": "null"}]}


@pytest.mark.parametrize(
    ("got", "gold", "mark", "wanted"),
    [
        ("12.50", 12.5, DECIMAL, (1, 0, 0, 0)),
        (12.5, "12.50", DECIMAL, (1, 0, 0, 0)),
        ("12.5", "12.50", DECIMAL, (1, 0, 0, 0)),
        ("12.51", 12.5, DECIMAL, (0, 1, 0, 0)),
        ("true", True, DECIMAL, (0, 1, 0, 0)),
        ("12.51", 12.5, DECIMAL | {"x-compare": {"tolerance": 0.01}}, (1, 0, 0, 0)),
        ("12.5", "12.50", DECIMAL | {"x-compare": "exact"}, (0, 1, 0, 0)),
        (["3.0", "1", 2], [1, "2.00", 3], {"items": DECIMAL}, (3, 0, 0, 0)),
        ("1.10", "1.1", TEXT, (0, 1, 0, 0)),
    ],
)
def test_a_decimal_may_be_written_as_a_string(holdform, got, gold, mark, wanted):
    assert score(holdform, got, gold, mark) == wanted


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("s.json", '{"type": "object", "properties": {"total": {"type": "number"%s}}}'),
        ("s.yaml", 'type: object\nproperties: {total: {"type": "number"%s}}'),
    ],
)
@pytest.mark.parametrize("command", ["study", "extract"])
def test_adding_a_comparison_keeps_the_answers_that_were_paid_for(holdform, command, file, text):
    holdform.save_log([{"id": 1, "prompt": "Hi"}], "q.jsonl")
    plan = f"""version = 1
questions = "q.jsonl"
arms = {{ models = ["openai/m"], modes = "prompt" }}
steps = [{{ name = "sum", prompt = "{{prompt}}", schema = "{file}" }}]"""
    holdform.save("plan.toml", plan.encode())
    batch = ["--schema", file, "--model", "openai/m", "--input", "q.jsonl", "--output", "o.jsonl"]
    arguments = ["plan.toml"] if command == "study" else [*batch, "--mode", "prompt"]
    statuses = []
    with Provider(lambda _: Answer('{"total": 1}')) as provider:
        for added in ("", ', "x-compare": {"tolerance": 1}', ', "minimum": 0'):
            holdform.save(file, (text % added).encode())
            done = holdform.run(command, *arguments, "--base-url", provider.url, env=environment())
            statuses.append(done.returncode)
    assert (statuses, len(provider.requests)) == ([0, 0, 2], 1)


def test_a_model_that_only_the_request_names_is_grouped_and_selected(holdform):
    asked = [("a", 1), ("a", 1), ("b", 2)]
    records = [record({"total": n}, {"total": 1}, request={"model": name}) for name, n in asked]
    assert counts(inline(holdform, records, "--where", "model=a")["total"]) == (2, 0, 0, 0, 2)
    assert sorted(map(counts, inline(holdform, records)["groups"])) == [
        (0, 1, 0, 0, 0),
        (2, 0, 0, 0, 2),
    ]
