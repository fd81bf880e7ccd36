"""`check` with a source and second opinions, for JSON Schemas and for classes."""

import dataclasses
import datetime
import enum
import json
import pickle
import random
import uuid
from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field, field_validator

import holdform
from holdform import Evidence, Free, Grounded

TEXT = "Invoice from Acme Ltd\nAmount due: 1,250.00 USD"
RIGHT = '{"vendor": "Acme Ltd", "total": 1250}'
WRONG = '{"vendor": "ABC Inc.", "total": 1250}'


class Invoice(BaseModel):
    vendor: str
    total: float


@pytest.fixture(params=[Invoice, Invoice.model_json_schema()], ids=["class", "dict"])
def shape(request):
    return request.param


def faults(verdict):
    return [(each.category, each.path) for each in verdict.findings if not each.recovered]


def test_each_value_has_its_place(shape):
    verdict = holdform.check(RIGHT, shape, source=TEXT)
    assert verdict.outcome == "valid"
    assert verdict.evidence == [
        Evidence("/vendor", 13, 21, "Acme Ltd", "exact"),
        Evidence("/total", 34, 42, "1,250.00", "normalized"),
    ]
    assert holdform.check(json.loads(RIGHT), shape, source=TEXT).evidence == verdict.evidence
    assert holdform.check(RIGHT, shape).evidence == []


def test_an_invention_gives_no_value_unless_doubts_only_warn(shape):
    verdict = holdform.check(WRONG, shape, source=TEXT)
    assert (verdict.outcome, verdict.value) == ("invalid", None)
    assert faults(verdict) == [("ungrounded", "/vendor")]
    assert [each.path for each in verdict.evidence] == ["/total"]

    verdict = holdform.check(WRONG, shape, source=TEXT, doubts="warn")
    assert (verdict.outcome, dict(verdict.value)["vendor"]) == ("valid", "ABC Inc.")
    assert [(each.category, each.warning) for each in verdict.findings] == [("ungrounded", True)]


def test_offsets_slice_the_string_whatever_it_holds():
    chance = random.Random(15)
    odd = [
        "😀",
        "\ud83d",
        "\ude00",
        "\ud7ff",
        "é",
        "e\u0301",
        "\r\n",
        "\ufeff",
        "ß",
        "한",
        " ",
        "ﬁ",
    ]
    for _ in range(200):
        before, between = ("".join(chance.choices(odd, k=chance.randrange(9))) for _ in range(2))
        text = f"{before} Acme Ltd {between} 1250 {before}"
        found = holdform.check(RIGHT, Invoice, source=text).evidence
        assert [text[each.start : each.end] for each in found] == ["Acme Ltd", "1250"], ascii(text)


def test_a_page_is_given_where_form_feeds_divide_the_source():
    found = holdform.check(RIGHT, Invoice, source="Acme Ltd\f\f1250").evidence
    assert [each.page for each in found] == [1, 3]


def test_a_source_is_a_text_a_file_or_one_that_is_indexed(tmp_path):
    path = tmp_path / "mail.txt"
    path.write_bytes(TEXT.replace("\n", "\r\n").encode())
    source = holdform.Source(path)
    assert source.text == TEXT.replace("\n", "\r\n")
    expected = holdform.check(RIGHT, Invoice, source=source.text)
    for same in (
        path,
        path.read_bytes(),
        source,
        holdform.Source(source),
        pickle.loads(pickle.dumps(source)),
    ):
        assert holdform.Schema(Invoice).check(RIGHT, source=same) == expected
    assert not holdform.check(RIGHT, Invoice, source=str(path))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"source": ""}, ValueError, "empty"),
        ({"source": " \n"}, ValueError, "empty"),
        ({"source": float("nan")}, TypeError, "missing"),
        ({"source": ["a", "b"]}, TypeError, "not list"),
        ({"doubts": "ignore"}, ValueError, "reject or warn"),
        ({"second_opinion": 3}, TypeError, "a response is"),
    ],
)
def test_bad_options_are_errors(options, error, words):
    with pytest.raises(error, match=words):
        holdform.check(RIGHT, Invoice, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.txt"):
        holdform.Source(tmp_path / "gone.txt")


def test_a_pickled_verdict_keeps_its_evidence(shape):
    verdict = holdform.check(WRONG, shape, source=TEXT, doubts="warn")
    copy = pickle.loads(pickle.dumps(verdict))
    assert (copy, copy.evidence, copy.findings) == (verdict, verdict.evidence, verdict.findings)
    assert copy.evidence


class Line(BaseModel):
    name: str
    note: Free[str] = Field(alias="Note")


class Remark(BaseModel):
    words: str
    quote: Grounded[str]


class Order(BaseModel):
    lines: list[Line]
    tags: list[Free[str]]
    summary: Free[str] | None
    score: Free[Decimal | None]
    remark: Free[Remark] | None
    copied: Remark


def test_marks_hold_at_any_depth_and_the_inner_one_wins():
    remark = {"words": "made", "quote": "up"}
    value = {"lines": [{"name": "pen", "Note": "blue"}], "tags": ["office"], "summary": "pens"}
    value |= {"score": 7, "remark": remark, "copied": remark}
    assert [path for _, path in faults(holdform.check(value, Order, source="Lunch?"))] == [
        "/lines/0/name",
        "/remark/quote",
        "/copied/words",
        "/copied/quote",
    ]
    assert holdform.check(value, Order, source="pen, made up").value.summary == "pens"


@dataclasses.dataclass
class Note:
    name: str
    gist: Free[str]


class NoteDict(TypedDict):
    name: str
    gist: NotRequired[Free[str]]


@pytest.mark.parametrize("kind", [Note, NoteDict])
def test_marks_work_in_dataclasses_and_typed_dicts(kind):
    value = {"name": "Ada", "gist": "lunch"}
    assert holdform.check(value, kind, source="From Ada").value == kind(**value)
    assert faults(holdform.check(value, kind, source="From Bob")) == [("ungrounded", "/name")]
    assert holdform.check([value], Free[list[kind]], source="From Bob").ok


def test_a_marked_type_pickles():
    schema = pickle.loads(pickle.dumps(holdform.Schema(list[Free[str]])))
    assert schema.json_schema["items"] == {"type": "string", "x-grounded": False}


def test_evidence_is_about_what_the_model_wrote():
    class Shouting(BaseModel):
        vendor: str

        @field_validator("vendor")
        @classmethod
        def code(cls, vendor):
            return f"V-{len(vendor)}"

    verdict = holdform.check('{"vendor": "Acme Ltd"}', Shouting, source=TEXT)
    assert (verdict.value.vendor, verdict.evidence[0].text) == ("V-8", "Acme Ltd")
    assert not holdform.check('{"vendor": "ABC Inc."}', Shouting, source="V-8")


class Currency(enum.Enum):
    EURO = "EUR"


class Payment(BaseModel):
    amount: Decimal
    count: int
    due: datetime.date
    sent: datetime.datetime
    id: uuid.UUID
    currency: Currency
    kind: Literal["credit", "debit"]
    is_paid: bool | None


PAYMENT_TEXT = """3 items for €1,250.50, due 14 March 2024. Sent on 1 March 2024 at 10:30.
Reference 123E4567-E89B-12D3-A456-426614174000"""
PAYMENT = {
    "amount": 1250.5,
    "count": 3,
    "due": "2024-03-14",
    "sent": "2024-03-01T10:30:00",
    "id": "123e4567-e89b-12d3-a456-426614174000",
    "currency": "EUR",
    "kind": "debit",
    "is_paid": False,
}


@pytest.mark.parametrize("change", [{}, {"amount": "1250.50"}, {"count": "3"}, {"is_paid": "no"}])
def test_the_types_of_a_class_are_found_as_documents_spell_them(change):
    verdict = holdform.check(PAYMENT | change, Payment, source=PAYMENT_TEXT)
    assert verdict.value == Payment(**PAYMENT), verdict.findings
    assert [each.path for each in verdict.evidence] == ["/amount", "/count", "/due", "/sent", "/id"]


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("amount", "1250.05"),
        ("due", "2023-03-14"),
        ("sent", "2024-03-01T11:30:00"),
        ("id", "123e4567-e89b-12d3-a456-426614174001"),
    ],
)
def test_a_near_miss_of_any_type_is_ungrounded(name, wrong):
    verdict = holdform.check(PAYMENT | {name: wrong}, Payment, source=PAYMENT_TEXT)
    assert faults(verdict) == [("ungrounded", f"/{name}")]


class Item(BaseModel):
    name: str = Field(alias="Name")
    price: Decimal = Decimal(0)


class Bill(BaseModel):
    vendor: str
    total: Decimal
    item: Item
    items: list[Item] = Field(default_factory=list)
    currency: Currency = Currency.EURO
    count: int = 1
    note: str | None = "none"


def test_null_means_the_same_to_a_class_as_to_its_schema():
    chance, outcomes = random.Random(15), set()

    def with_nulls(value):
        if isinstance(value, list):
            return list(map(with_nulls, value))
        if not isinstance(value, dict):
            return value
        return {k: None if chance.random() < 0.2 else with_nulls(v) for k, v in value.items()}

    item = {"Name": "tea", "price": 2}
    whole = {"vendor": "Acme", "total": 12.5, "item": item, "items": [item], "currency": "EUR"}
    whole |= {"count": 2, "note": "tea"}
    for _ in range(300):
        # The second spelling of the total makes the class use its guards.
        text = json.dumps(with_nulls(whole)).replace("12.5", chance.choice(["12.5", '"1.25e1"']))
        by_class, by_schema = (
            holdform.check(text, each, source="Acme: 2 tea, 12.5 or 1.25e1")
            for each in (Bill, Bill.model_json_schema())
        )
        assert by_class.to_dict() == by_schema.to_dict(), text
        assert by_class.value == (Bill(**by_schema.value) if by_schema else None)
        outcomes.add(by_class.outcome)
    assert outcomes == {"valid", "not_found"}


def test_null_gives_the_default_unless_the_field_allows_it():
    value = {"vendor": "Acme", "total": 2, "item": {"Name": "tea", "price": None}}
    value |= {"count": None, "note": None}
    bill = holdform.check(value, Bill, source="Acme: 2 tea").value
    assert (bill.item.price, bill.count, bill.note) == (0, 1, None)


def test_a_value_that_no_opinion_shares_is_disputed(shape, caplog):
    assert faults(holdform.check(WRONG, shape, second_opinion=RIGHT)) == [("disputed", "/vendor")]
    assert holdform.check(WRONG, shape, second_opinion=[RIGHT, json.loads(WRONG)])
    assert holdform.check(WRONG, shape, second_opinion=RIGHT, doubts="warn").findings[0].warning
    assert caplog.text == ""
    assert holdform.check(RIGHT, shape, second_opinion=iter([WRONG]), source=TEXT)
    assert "second opinion 1 has no value (invalid)" in caplog.text
    assert "compared with none" in caplog.text
    caplog.clear()
    assert holdform.check(RIGHT, shape, second_opinion=[RIGHT, WRONG], source=TEXT)
    assert caplog.messages == ["second opinion 2 has no value (invalid), so it is left out"]


def test_an_opinion_that_finds_nothing_dissents(shape):
    nothing = json.dumps(dict.fromkeys(json.loads(RIGHT)))
    assert holdform.check(RIGHT, shape, second_opinion=nothing, source=TEXT).cause == "disputed"


def test_analyze_and_compare_hold_each_record_to_its_source(shape):
    records = [{"response": RIGHT, "mail": TEXT}, {"response": RIGHT, "mail": "Lunch at 12?"}]

    def outcomes(**options):
        seen = []
        report = holdform.analyze(records, shape, on_verdict=seen.append, **options)
        return [each["outcome"] for each in seen], report

    fields = {"source": "mail"}
    assert outcomes()[0] == ["valid", "valid"]
    rejected, warned = outcomes(fields=fields), outcomes(fields=fields, doubts="warn")
    assert (rejected[0], warned[0]) == (["valid", "invalid"], ["valid", "valid"])
    with pytest.raises(ValueError, match="differ in `doubts`"):
        rejected[1].merge(warned[1])
    free = Free[Invoice]
    assert holdform.compare(records, shape, free, fields=fields).rows("fixed")
    assert not holdform.compare(records, shape, free, fields=fields, doubts="warn").rows("broken")


def test_a_source_in_another_encoding_gets_advice_for_python():
    with pytest.raises(ValueError, match=r"not UTF-8 .*\.read_text"):
        holdform.Source("Zoë".encode("cp1252"))
