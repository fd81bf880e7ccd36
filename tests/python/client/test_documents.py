"""The clients with a source, second opinions and parts."""

import asyncio
import json
import pickle
import re
import sys
import threading

import pytest
from pydantic import BaseModel, field_validator

import holdform
from tests.python.client.common import ADA, GOOD, MODELS, Person, error, lines_of, wait_for
from tests.support.loopback import Answer, Provider

TEXT = "😀 Ada is 36."
OLDER = '{"name": "Ada", "age": 63}'
ROSTER = "\n\n".join(f"Ada is {age} years old. " + "So it says. " * 40 for age in range(100, 130))


def people_in(request, delay=0):
    ages = re.findall(r"Ada is (\d+)", request.prompt)
    people = [{"name": "Ada", "age": int(age)} for age in ages]
    return Answer(json.dumps({"people": people}), delay=delay)


def person_in(request, delay=0):
    age = int(re.search(r"Ada is (\d+)", request.prompt)[1])
    return Answer(json.dumps({"name": "Ada", "age": age}), delay=delay)


class Roster(BaseModel):
    people: list[Person]


def is_opinion(request):
    return request.body["model"] == "other"


@pytest.mark.parametrize("model", MODELS)
def test_a_source_needs_no_prompt_and_gives_evidence(serve, model):
    client, provider = serve(Answer(OLDER), Answer(GOOD), model=model)
    result = client.extract_detailed(Person, source=TEXT)
    assert result.value == ADA
    assert TEXT in provider.requests[0].prompt
    assert [each.category for each in result.attempts[0].findings] == ["ungrounded"]
    assert [(each.path, TEXT[each.start : each.end]) for each in result.evidence] == [
        ("/name", "Ada"),
        ("/age", "36"),
    ]
    assert pickle.loads(pickle.dumps(result)) == result
    assert "Ada is 36" in json.dumps(client.dry_run(Person, "Who?", source=TEXT))


def test_a_field_that_is_not_there_is_named_and_not_asked_for_again(serve):
    client, provider = serve(Answer('{"name": "Ada", "age": null}'))
    with pytest.raises(holdform.NotFound, match="'/age'") as raised:
        client.extract(Person, source="Lunch, Ada?")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.fields, copy.attempts[0].outcome) == (("/age",), "not_found")
    assert isinstance(copy, holdform.ExtractionError)
    assert len(provider.requests) == 1


def test_a_doubt_that_only_warns_is_listed_or_logged(serve, caplog):
    client, _ = serve(Answer(OLDER), doubts="warn")
    (doubt,) = client.extract_detailed(Person, source=TEXT).findings
    assert (doubt.path, doubt.warning, caplog.text) == ("/age", True, "")
    assert client.extract(Person, source=TEXT).age == 63
    assert "'/age'" in caplog.text
    with pytest.raises(holdform.Invalid, match="'/age'"):
        client.extract(Person, source=TEXT, doubts="reject")


def test_a_grounded_field_is_held_to_the_users_messages(serve):
    class Quote(BaseModel):
        name: holdform.Grounded[str]
        age: int

    client, _ = serve(Answer(OLDER))
    assert client.extract(Quote, TEXT).age == 63
    assert "Ada is 36." in client.extract_detailed(Quote, TEXT).to_html()
    with pytest.raises(holdform.Invalid, match="'/name'"):
        client.extract(Quote, "Bob is 63.")


def test_bad_input_is_an_error_before_any_request(serve, tmp_path):
    client, provider = serve(Answer(GOOD))
    for call, kind, words in [
        (lambda: client.extract(Person), TypeError, "missing"),
        (lambda: client.extract(Person, "?", source=" "), ValueError, "empty"),
        (lambda: client.extract(Person, source=tmp_path / "gone"), FileNotFoundError, "gone"),
        (lambda: client.extract(Person, "?", chunk=1000), ValueError, "source"),
        (lambda: client.extract(Person, "?", doubts="no"), ValueError, "reject or warn"),
        (lambda: client.extract_many(Person, source=TEXT), TypeError, "many sources"),
        (lambda: client.extract_many(Person, "?", source=TEXT), TypeError, "many prompts"),
        (lambda: client.extract_many(Person, source=[TEXT, ""]), ValueError, "source 1.*empty"),
        (lambda: client.extract_many(Person, source=[TEXT, None]), TypeError, "1.*missing"),
        (lambda: client.extract_many(Person, ["?"], source=[TEXT] * 2), ValueError, "lengths"),
        (lambda: client.extract_many(Person, ["?"], source={TEXT}), TypeError, "no order"),
        (lambda: client.extract_many(Person, ["?", "?"], contexts="EU"), TypeError, "contexts"),
        (lambda: holdform.Client("openai/m", source=TEXT), TypeError, "not to the client"),
    ]:
        with pytest.raises(kind, match=words):
            call()
    assert provider.requests == []


def test_the_name_of_a_file_is_not_sent_as_its_text(serve, tmp_path):
    client, provider = serve(Answer('{"people": []}'))
    spaced = tmp_path / "March roster.txt"
    spaced.write_text("roster.pdf")
    for name in ("roster.pdf", "scans/ROSTER.PDF", str(spaced)):
        with pytest.raises(ValueError, match=r"pass a pathlib\.Path"):
            client.extract(Roster, source=name)
        with pytest.raises(ValueError, match=r"source 1.*name of a file"):
            client.extract_many(Roster, source=[TEXT, name])
        with pytest.raises(ValueError, match="name of a file"):
            client.extract_many(Roster, ["Who?"], source=name)
        assert isinstance(client.extract_many(Roster, source=iter([name]))[0], ValueError)
    assert provider.requests == []
    texts = ["See roster.pdf", holdform.Source("roster.pdf"), spaced]
    assert client.extract_many(Roster, source=texts) == [Roster(people=[])] * 3


def test_a_pdf_without_the_extra_does_not_cost_a_batch_its_results(serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    client, _ = serve(Answer(GOOD))
    results = client.extract_many(Person, source=iter([TEXT, b"%PDF-1.7\n%%EOF", TEXT]))
    assert [type(each) for each in results] == [Person, ImportError, Person]


def test_a_result_and_its_page_say_what_was_left_out_or_changed(serve):
    def reply(request):
        if is_opinion(request):
            return Answer("No.", "refusal")
        return Answer(OLDER if len(request.turns) == 1 else GOOD)

    client, _ = serve(reply)
    result = client.extract_detailed(Person, source=TEXT, second_opinion="openai/other")
    assert result.opinions_left_out == (holdform.LeftOutOpinion("openai/other", "refused"),)
    assert "A second opinion had no value" in result.to_html()
    assert "A retry changed /age" in result.to_html()
    assert client.extract_detailed(Person, source=TEXT).opinions_left_out == ()


def test_the_page_of_a_failed_part_says_that_it_is_not_the_whole(serve):
    client, _ = serve(lambda r: Answer("Never.", "refusal") if "129" in r.prompt else people_in(r))
    with pytest.raises(holdform.Refused) as raised:
        client.extract(Roster, source=ROSTER, chunk=2000)
    assert "concerns that part alone" in raised.value.to_html()
    assert "Never." in raised.value.to_html()


def test_each_of_many_has_its_own_source_and_context(serve):
    class Aged(Person):
        @field_validator("age")
        @classmethod
        def add(cls, age, info):
            return age + (info.context or 0)

    def ages(*prompts, **options):
        return [each.age for each in client.extract_many(Aged, *prompts, **options)]

    client, provider = serve(person_in)
    texts = [f"Ada is {age}." for age in (1, 2, 3)]
    assert ages(source=texts, contexts=iter([10, None, 30]), context=5) == [11, 2, 33]
    assert ages("Who?", source=iter(texts), context=5) == [6, 7, 8]
    assert ages(["A?", "B?"], source=TEXT) == [36, 36]
    assert all("Who?" in request.prompt for request in provider.requests[3:6])
    assert all(TEXT in request.prompt for request in provider.requests[6:])


def test_an_iterator_of_sources_is_checked_as_it_is_read(serve):
    client, provider = serve(person_in)
    with pytest.raises(holdform.InputError, match="too few sources") as raised:
        client.extract_many(Person, ["?"] * 4, source=iter([TEXT, "", None]))
    assert [type(each) for each in raised.value.results] == [Person, ValueError, TypeError]
    assert len(provider.requests) == 1


def test_opinions_are_asked_together_and_the_value_is_the_main_answer(serve, tmp_path):
    def reply(request):
        if is_opinion(request):
            return Answer('{"name": "ADA", "age": 36}', delay=0.4)
        return Answer(OLDER if len(request.turns) == 1 else GOOD, delay=0.3)

    told, journal = [], tmp_path / "calls.jsonl"
    client, provider = serve(reply, journal=journal, on_attempt=told.append)
    result = client.extract_detailed(Person, "?", second_opinion=["openai/other"] * 2)
    assert (result.value, provider.most_in_flight) == (ADA, 3)
    own = [each for each in result.attempts if not each.is_opinion]
    assert [[f.category for f in each.findings] for each in own] == [["disputed"], []]
    assert len(told) == len(result.attempts) == len(lines_of(journal)) == 4
    assert result.usage.output_tokens == 4 * 7


def test_a_stream_shows_only_the_main_answer(serve):
    client, _ = serve(lambda r: Answer(OLDER if is_opinion(r) else GOOD, pace=0.01))
    *partials, value = client.stream(Person, "?", second_opinion="openai/other", doubts="warn")
    assert value == ADA
    assert partials
    assert not any("63" in each.json for each in partials)


def test_parts_are_asked_within_the_limit_and_merged_in_order(serve):
    client, provider = serve(lambda request: people_in(request, 0.1), chunk=2000)
    result = client.extract_detailed(Roster, source=ROSTER, concurrency=3)
    assert [person.age for person in result.value.people] == list(range(100, 130))
    assert provider.most_in_flight == 3
    assert {each.part for each in result.attempts} == set(range(1, len(provider.requests) + 1))
    last = result.evidence[-1]
    assert (last.path, last.start) == ("/people/29/age", ROSTER.index("129"))


def test_the_chunk_of_a_client_is_for_calls_with_a_source(serve):
    client, _ = serve(Answer(GOOD), chunk=2000)
    assert [client.extract(Person, "?")] == client.extract_many(Person, ["?"]) == [ADA]


def test_the_limit_holds_for_a_whole_batch(serve):
    client, provider = serve(lambda request: people_in(request, 0.05), chunk=2000)
    sources = [ROSTER, TEXT, ROSTER, TEXT, ROSTER]
    results = client.extract_many(Roster, source=sources, second_opinion="openai/m", concurrency=3)
    assert [len(each.people) for each in results] == [30, 1, 30, 1, 30]
    assert provider.most_in_flight == 3


@pytest.mark.parametrize(
    ("bad", "kind"), [(error(400), holdform.ProviderError), (Answer("No."), holdform.Invalid)]
)
def test_a_part_that_fails_gives_no_shorter_list(serve, bad, kind):
    client, _ = serve(lambda r: bad if "Ada is 129" in r.prompt else people_in(r), mode="json")
    with pytest.raises(kind, match=r"part \d+ of \d+"):
        client.extract(Roster, source=ROSTER, chunk=2000)


def test_an_opinion_that_times_out_is_left_out(serve, caplog):
    client, _ = serve(lambda request: Answer(GOOD, delay=30 * is_opinion(request)))
    options = {"second_opinion": "openai/other", "timeout": 1, "max_transport_retries": 0}
    assert client.extract(Person, "?", **options) == ADA
    assert "openai/other" in caplog.text


def test_an_exception_of_a_validator_ends_all_requests(serve, tmp_path):
    class Touchy(Person):
        @field_validator("age")
        @classmethod
        def fail(cls, age):
            raise KeyError(age)

    client, _ = serve(lambda request: Answer(GOOD, delay=0.2 if is_opinion(request) else 600))
    journal = tmp_path / "calls.jsonl"
    with pytest.raises(KeyError):
        client.extract(Touchy, "?", second_opinion="openai/other", journal=journal)
    assert [line["response"] for line in lines_of(journal)] == [GOOD]
    wait_for(lambda: "holdform" not in [thread.name for thread in threading.enumerate()])


def test_an_answer_that_waits_for_its_opinion_is_kept_when_the_call_is_cancelled(tmp_path):
    async def cancel():
        async with holdform.AsyncClient("openai/m", base_url=provider.url) as client:
            call = client.extract(Person, "?", second_opinion="openai/other", journal=journal)
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(call, 2)
            assert len(asyncio.all_tasks()) == 1

    journal = tmp_path / "calls.jsonl"
    with Provider(lambda request: Answer(GOOD, delay=600 * is_opinion(request))) as provider:
        asyncio.run(cancel())
    assert [line["response"] for line in lines_of(journal)] == [GOOD]


def test_stopping_a_batch_stops_the_parts_of_its_calls(serve):
    def stop(index, result):
        raise KeyError(index)

    client, provider = serve(lambda r: people_in(r, 0.3 if TEXT in r.prompt else 600), chunk=2000)
    with pytest.raises(KeyError):
        client.extract_many(Roster, source=[TEXT, ROSTER], on_result=stop)
    wait_for(lambda: "holdform" not in [thread.name for thread in threading.enumerate()])
    assert len(provider.requests) <= 4
