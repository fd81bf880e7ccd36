"""Each of Pydantic's conversions gives what the model wrote, or no value."""

import collections
import dataclasses
import datetime
import enum
import ipaddress
import json
import math
import pickle
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    RootModel,
    WrapValidator,
    create_model,
    model_validator,
)
from typing_extensions import TypeAliasType, TypedDict

import holdform
from holdform import check

QUICK = settings(max_examples=300, derandomize=True, deadline=None, database=None)
DateTime, Date, Time = datetime.datetime, datetime.date, datetime.time
Duration = datetime.timedelta


class Level(enum.IntEnum):
    OFF = 0
    LOW = 1


class Lowering(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def lower_keys(cls, data):
        return {key.lower(): value for key, value in data.items()}


class OwnInit(BaseModel):
    def __init__(self, **fields):
        super().__init__(**fields)


def model(kind, field=..., **options):
    return create_model("Holder", x=(kind, field), **options)


def x_of(holder):
    return holder.x


def only(container):
    [item] = container
    return item


# How to put a type in a place, how to write a value there, its path, and how to get it back.
PLACES = {
    "alone": (lambda t: t, "%s", "", lambda v: v),
    "model": (model, '{"x": %s}', "/x", x_of),
    "optional": (lambda t: model(t | None, None), '{"x": %s}', "/x", x_of),
    "nested": (lambda t: model(model(t)), '{"x": {"x": %s}}', "/x/x", lambda v: v.x.x),
    "shared": (
        lambda t: tuple[(m := model(t)), m | None],
        '[{"x": %s}, null]',
        "/0/x",
        lambda v: v[0].x,
    ),
    "root": (lambda t: RootModel[t], "%s", "", lambda v: v.root),
    "dataclass": (lambda t: dataclasses.make_dataclass("D", [("x", t)]), '{"x": %s}', "/x", x_of),
    "pydantic dataclass": (
        lambda t: list[pydantic.dataclasses.dataclass(dataclasses.make_dataclass("D", [("x", t)]))],
        '[{"x": %s}]',
        "/0/x",
        lambda v: v[0].x,
    ),
    "typed dict": (lambda t: TypedDict("T", {"x": t}), '{"x": %s}', "/x", lambda v: v["x"]),
    "named tuple": (lambda t: NamedTuple("N", [("x", t)]), "[%s]", "/0", x_of),
    "list": (lambda t: list[t], "[%s]", "/0", only),
    "sequence": (lambda t: Sequence[t], "[%s]", "/0", only),
    "iterable": (lambda t: Iterable[t], "[%s]", "/0", only),
    "deque": (lambda t: collections.deque[t], "[%s]", "/0", only),
    "set": (lambda t: frozenset[t], "[%s]", "/0", only),
    "tuple": (lambda t: tuple[str, t], '["", %s]', "/1", lambda v: v[1]),
    "long tuple": (lambda t: tuple[t, ...], "[%s]", "/0", only),
    "dict": (lambda t: dict[str, t], '{"k": %s}', "/k", lambda v: v["k"]),
    "ordered": (lambda t: collections.OrderedDict[int, t], '{"1": %s}', "/1", lambda v: v[1]),
    "union": (lambda t: model(t) | list[str], '{"x": %s}', "/x", x_of),
    "type alias": (lambda t: TypeAliasType("A", list[t]), "[%s]", "/0", only),
    "alias": (lambda t: model(t, Field(alias="X")), '{"X": %s}', "/X", x_of),
    "second alias": (
        lambda t: model(t, Field(validation_alias=AliasChoices("a", "b"))),
        '{"b": %s}',
        "/b",
        x_of,
    ),
    "alias path": (
        lambda t: model(t, Field(validation_alias=AliasPath("a", 0))),
        '{"a": [%s]}',
        "/a/0",
        x_of,
    ),
    "model validator": (lambda t: model(t, __base__=Lowering), '{"x": %s}', "/x", x_of),
    "own init": (lambda t: model(t, __base__=OwnInit), '{"x": %s}', "/x", x_of),
    "before": (lambda t: list[Annotated[t, BeforeValidator(lambda v: v)]], "[%s]", "/0", only),
    "wrap": (lambda t: list[Annotated[t, WrapValidator(lambda v, h: h(v))]], "[%s]", "/0", only),
    "after": (lambda t: list[Annotated[t, AfterValidator(lambda v: v)]], "[%s]", "/0", only),
}

# The type, what the model wrote, and words of the feedback.
MADE_UP = [
    (DateTime, '"20240315"', "date-time"),
    (DateTime, "20240315", "YYYY-MM-DDThh:mm:ss"),
    (DateTime, "1700000000.5", "YYYY-MM-DDThh:mm:ss"),
    (DateTime, '"2024-03-15T10:00:00.123456789Z"', "six decimal places"),
    (Date, "0", "YYYY-MM-DD"),
    (Date, '"86400"', "date"),
    (Time, "1030", "hh:mm:ss"),
    (Duration, "30", "P2DT3H30M"),
    (Duration, "true", "P2DT3H30M"),
    (Duration, '"P1M"', "vary in length"),
    (Duration, '"P2Y3D"', "vary in length"),
    (Duration, '"10:30"', "duration"),
    (float, '"NaN"', "number"),
    (float, '"-inf"', "number"),
    (float, '"1_0.5"', "number"),
    (float, "true", "number"),
    (float, "1e999", "finite"),
    (float, '"1e999"', "finite"),
    (float, "1e-999", "5e-324"),
    (float, "9007199254740993", "more digits"),
    (float, "1" + "0" * 400, "finite"),
    (int, "false", "integer"),
    (int, '"2024_03"', "integer"),
    (int, "1.0000000000000000001", "integer"),
    (int, "1e-999", "integer"),
    (int, '"0-100"', "integer"),
    (bool, "1", "boolean"),
    (bool, '"f"', "boolean"),
    (bool, '"0"', "boolean"),
    (Decimal, '"1_0"', "number"),
    (Fraction, "1e-999", "finite"),
    (complex, '"nan"', "finite"),
    (Level, "true", "integer"),
    (Level, '"0-0"', "integer"),
    (Level, "0.99999999999999999999", "integer"),
    (Literal[1, 2], "true", "integer"),
    (Literal[True], "1", "boolean"),
    (ipaddress.IPv4Address, "192168", "192.0.2.1"),
    (pydantic.IPvAnyAddress, "true", "192.0.2.1"),
    (pydantic.ByteSize, '"1,5 GB"', "1.5 GB"),
    (pydantic.Base64Bytes, '"see: file!"', "base64"),
    (Any, "1e999", "finite"),
]

HONEST = [
    (DateTime, '"2024-03-15T10:00:00.123456000"', DateTime(2024, 3, 15, 10, 0, 0, 123456)),
    (DateTime, '"2024-03-15"', DateTime(2024, 3, 15)),
    (Date, '"2024-03-15T00:00:00"', Date(2024, 3, 15)),
    (Time, '"10:30"', Time(10, 30)),
    (Duration, '"P0Y0M2DT1M"', Duration(2, 60)),
    (Duration, '"10:30:00"', Duration(hours=10.5)),
    (int, '" 03 "', 3),
    (int, "3.0", 3),
    (int, "9007199254740993.0", 9007199254740993),
    (int, "9.007199254740993e15", 9007199254740993),
    (float, '"1.5"', 1.5),
    (float, "0.1234567890123456789", 0.12345678901234568),
    (float, "602214076000000000000000", 6.02214076e23),
    (float, "6.0221407599999999e23", 6.02214076e23),
    (float, "0e-999", 0.0),
    (bool, '"Yes"', True),
    (Decimal, "12.50", Decimal("12.50")),
    (Decimal, "0.000", Decimal("0.000")),
    (Decimal, "1e400", Decimal("1e400")),
    (Decimal, "9007199254740993.10", Decimal("9007199254740993.10")),
    (Fraction, "0.1234567890123456789", Fraction("0.1234567890123456789")),
    (Level, '"1"', Level.LOW),
    (int | float, "9007199254740993.0", 9007199254740993),
    (Date | int, '"86400"', 86400),
    (bool | Decimal, "1.0", Decimal("1.0")),
]


def brief(parameter):
    return str(getattr(parameter, "__name__", parameter))[:24]


@pytest.mark.parametrize("place", PLACES)
def test_no_value_is_made_up_in_any_place(place):
    put, frame, path, _ = PLACES[place]
    for kind, text, _ in MADE_UP:
        verdict = check(frame % text, put(kind))
        assert verdict.outcome == "invalid", (kind, text, verdict)
        assert [f.path for f in verdict.findings if not f.recovered] == [path], (kind, text)


@pytest.mark.parametrize(("kind", "text", "words"), MADE_UP, ids=brief)
def test_the_feedback_says_what_to_write(kind, text, words):
    for strict in (False, True):
        assert words in check(f"[{text}]", list[kind], strict=strict).feedback


@pytest.mark.parametrize("place", PLACES)
def test_an_honest_reading_stays_valid_in_any_place(place):
    put, frame, _, get = PLACES[place]
    for kind, text, value in HONEST:
        verdict = check(frame % text, put(kind))
        assert verdict.outcome == "valid", (kind, text, verdict.feedback)
        assert repr(get(verdict.value)) == repr(value)


def digits(most):
    return st.text("0019", min_size=1, max_size=most)


NUMBERS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "-"]),
    digits(22).map(int),
    st.just("") | st.just(".0") | digits(22).map(".{}".format),
    st.just("") | st.sampled_from(["e1", "E+15", "e-7", "e-330", "e310"]),
)


@QUICK
@given(NUMBERS, st.sampled_from(list(PLACES)))
def test_a_number_is_read_as_it_was_written_or_not_at_all(text, place):
    put, frame, _, get = PLACES[place]
    written = Decimal(text)
    as_int, as_float, as_decimal = (check(frame % text, put(t)) for t in (int, float, Decimal))

    if as_int.ok or (written == written.to_integral_value() and abs(written) < 10**18):
        assert get(as_int.value) == written
    if as_float.ok or 1e-300 < abs(written) < 2**53:
        number = get(as_float.value)
        assert math.isfinite(number)
        assert (number, bool(number)) == (float(text), bool(written))
        assert not text.lstrip("-").isdigit() or written in (number, Decimal(repr(number)))
    exact = get(as_decimal.value)
    assert (exact, exact.as_tuple().exponent) == (written, written.as_tuple().exponent)


@QUICK
@given(NUMBERS)
def test_a_whole_number_stays_exact_under_a_json_schema(text):
    verdict = check(text, {"type": "integer"})
    if verdict.ok:
        assert Decimal(text) in (verdict.value, Decimal(str(verdict.value)))


def test_each_decimal_keeps_its_own_digits():
    class Line(BaseModel):
        rate: float
        prices: list[Decimal]

    line = check('Here:\n```\n{"rate": 1.500, "prices": [1.5, 1.50],}\n```', Line).value
    assert repr((line.rate, line.prices)) == "(1.5, [Decimal('1.5'), Decimal('1.50')])"


@pytest.mark.parametrize("base", [BaseModel, Lowering, OwnInit])
def test_a_decimal_takes_the_digits_under_its_own_key(base):
    fields = {"count": (float, ...), "price": (Decimal | str, Field(alias="unit"))}
    shape = create_model("Line", __base__=base, rates=(list[Decimal], ...), **fields)
    line = check('{"count": 2.0, "unit": 2.00, "rates": [2.000]}', shape).value
    assert repr((line.price, line.rates)) == "(Decimal('2.00'), [Decimal('2.000')])"


def test_a_models_own_init_runs_as_it_does_without_guards():
    steps = []

    class Node(BaseModel):
        wait: Duration
        weight: float = 0
        children: list["Node"] = []
        _label: str = ""

        def __init__(self, minutes=1, **fields):
            super().__init__(wait=minutes * 60, **fields)
            steps.append(("init", self.weight))
            self._label = f"{minutes} min"

        @model_validator(mode="after")
        def note(self):
            steps.append(("after", self.weight))
            return self

    text = '{"minutes": 2, "weight": 1, "children": [{"weight": 2}]}'
    expected = Node.model_validate_json(text)
    expected_steps, steps[:] = steps[:], []
    node = check(text, Node).value
    assert (node, vars(node), steps) == (expected, vars(expected), expected_steps)

    verdict = check('{"children": [{"weight": true}]}', Node)
    assert [f.path for f in verdict.findings] == ["/children/0/weight"]
    assert Node(weight=True).weight == 1


def test_decimals_that_only_a_validator_could_tell_apart_must_be_quoted():
    shape = Annotated[list[Decimal], BeforeValidator(list)]
    assert "in quotes" in check("[1.00000000000000000001, 1.0]", shape).feedback


SCALARS = st.sampled_from([text for _, text, _ in MADE_UP + HONEST]) | NUMBERS
KINDS = st.sampled_from(list(dict.fromkeys(kind for kind, _, _ in MADE_UP + HONEST)))


@QUICK
@given(KINDS, KINDS, SCALARS, st.sampled_from(list(PLACES)))
def test_what_the_screen_lets_by_no_guard_would_change(one, other, text, place):
    put, frame, _, get = PLACES[place]
    schema = holdform.Schema(put(one if Any in (one, other) else one | other))
    verdict = schema.check(frame % text, strict=True)
    instance, objections = schema._judge.review((frame % text).encode(), None, True)
    assert verdict.ok == (not objections)
    assert not verdict.ok or repr(get(verdict.value)) == repr(get(instance))


def from_seconds(seconds):
    return DateTime.fromtimestamp(seconds, datetime.UTC)


@pytest.mark.parametrize(
    ("shape", "text", "expected"),
    [
        (model(Annotated[DateTime, BeforeValidator(from_seconds)]), "60", from_seconds(60)),
        (model(Annotated[Duration, BeforeValidator(lambda m: m * 60)]), "2", Duration(minutes=2)),
        (model(Annotated[float, BeforeValidator(lambda _: "nan")]), '"unknown"', math.nan),
        (model(list[Annotated[bool, BeforeValidator(lambda n: n - 1)]]), "[2]", [True]),
        (
            model(Annotated[Decimal, BeforeValidator(lambda n: round(n, 1))]),
            "1.240",
            Decimal("1.2"),
        ),
        (model(float, Field(allow_inf_nan=True)), '"NaN"', math.nan),
        (model(float, __config__=ConfigDict(allow_inf_nan=True)), '"-inf"', -math.inf),
        (model(Date, __config__={"val_temporal_unit": "seconds"}), "86400", Date(1970, 1, 2)),
        (
            model(Annotated[Duration, pydantic.WithJsonSchema({"type": "number"})]),
            "1",
            Duration(0, 1),
        ),
        (model(str, __config__=ConfigDict(coerce_numbers_to_str=True)), "1.10", "1.10"),
        (model(list[pydantic.OnErrorOmit[int]]), "[1, true]", [1]),
    ],
)
def test_a_conversion_that_the_class_asks_for_stays(shape, text, expected):
    assert repr(check(f'{{"x": {text}}}', shape).value.x) == repr(expected)


def test_a_validator_that_only_strips_asks_for_no_timestamp():
    assert not check('" 20240315"', Annotated[DateTime, BeforeValidator(str.strip)]).ok


def test_a_default_is_the_users_own_even_if_it_is_validated():
    class Job(BaseModel):
        model_config = ConfigDict(validate_default=True)
        wait: Duration = 30
        most: float = math.inf
        tries: int

    assert check('{"tries": " 30"}', Job).value == Job(tries=30)
    assert not check('{"tries": 1, "wait": 45}', Job).ok


def test_guards_leave_the_class_as_it_is():
    Code = TypeAliasType("Code", str)

    class Inner(BaseModel):
        model_config = ConfigDict(strict=True, str_to_upper=True)
        when: DateTime
        pair: tuple[Code, Code]
        _seen: list[int] = pydantic.PrivateAttr(default_factory=list)

        def model_post_init(self, context):
            self._seen.append(context)

    class Outer(BaseModel):
        inner: Inner
        made: Annotated[Inner, BeforeValidator(lambda v: Inner.model_validate_json(json.dumps(v)))]
        count: int

    inner = {"when": "2024-03-15T10:00:00", "pair": ["a", "b"]}
    text = json.dumps({"inner": inner, "made": inner, "count": " 3"})  # Needs the guards.
    value = check(text, Outer, context=7).value
    assert value == Outer.model_validate_json(text, context=7)
    assert (value.inner.pair, value.inner._seen) == (("A", "B"), [7])
    assert Outer.model_validate_json(text.replace('" 3"', "true")).count == 1


def test_json_inside_a_string_is_guarded_too():
    assert not check('"[true]"', pydantic.Json[list[int]]).ok
    assert repr(check('"[1.50]"', pydantic.Json[list[Decimal]]).value) == "[Decimal('1.50')]"


def test_an_iterable_is_validated_at_once():
    verdict = check('{"x": [1, "two"]}', model(Iterable[int]))
    assert [(f.category, f.path) for f in verdict.findings] == [("type_mismatch", "/x/1")]
    assert check('{"x": [1, 2]}', model(Iterable[int])).value.model_dump_json() == '{"x":[1,2]}'


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        (dict[int, str], '{"1": "a", "01": "b"}'),
        (dict[float, str], '{"1": "a", "1.0": "b"}'),
        (dict[bool, str], '{"true": "a", "yes": "b"}'),
        (dict[Date, str], '{"2024-03-15": "a", "2024-03-15T00:00:00": "b"}'),
        (collections.Counter[int], '{"1": 2, "01": 2}'),
        (collections.defaultdict[int, int], '{"1": 2, "01": 3}'),
        (dict[pydantic.constr(to_lower=True), int], '{"a": 1, "A": 2}'),
    ],
)
def test_two_keys_never_become_one(shape, text):
    verdict = check(f"[{text}]", list[shape])
    assert [(f.category, f.path) for f in verdict.findings] == [("duplicate_key", "/0")]
    assert "each key must differ" in verdict.feedback


@QUICK
@given(st.dictionaries(digits(3), st.integers(), max_size=5))
def test_a_dict_keeps_every_entry_in_order_or_is_refused(entries):
    verdict = check(json.dumps(entries), dict[int, int])
    assert verdict.ok == (len(set(map(int, entries))) == len(entries))
    assert not verdict.ok or [*verdict.value.items()] == [(int(k), v) for k, v in entries.items()]


def test_a_key_is_guarded_like_a_value():
    assert not check('{"20240315": 1}', dict[DateTime, int]).ok
    assert check('{"1": 1}', model(dict[int, int], __config__={"strict": True}) | dict[int, int]).ok


def test_a_set_merges_only_items_that_are_the_same():
    assert check("[1, true]", set[int | bool]).cause == "duplicate_item"
    assert check("[1, 1, 2]", set[int | bool]).value == {1, 2}
    assert check("[1, 1]", Annotated[set[Any], Field(min_length=2)]).cause == "item_count"
    assert check("[[1], 2]", set[Any]).cause == "type_mismatch"


def test_a_log_is_judged_by_the_same_rules():
    records = [{"response": text} for text in ('{"x": "20240315"}', '{"x": "2024-03-15"}')]
    total = holdform.analyze(records, model(DateTime)).to_dict()["total"]
    assert total["cause"] == {"string_format": 1}


def test_a_pickled_schema_is_guarded_and_threads_share_it():
    schema = pickle.loads(pickle.dumps(holdform.Schema(list[int | Decimal])))
    texts = [f"[{number}.50]" for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        values = [verdict.value for verdict in pool.map(schema.check, texts)]
    assert [f"[{value}]" for [value] in values] == texts
