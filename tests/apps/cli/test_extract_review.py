"""The review page of `extract`, against a loopback provider."""

import json
import re

import pytest
from extracting import extract

from tests.support.loopback import KEY, Answer, Provider, Raw
from tests.support.reviewing import highlighted, shown

PAGE = ("--html", "review.html")
BATCH = ("--input", "in.jsonl", "--output", "out.jsonl", "--source", "{file}", *PAGE)


def reply(request):
    """Names the person who signed, but invents one for Bob and finds none for nobody."""
    signer = re.search(r"Signed, (\w+)", request.prompt)[1]
    return Answer(json.dumps({"name": {"Bob": "Zed", "nobody": None}.get(signer, signer)}))


@pytest.fixture
def provider():
    with Provider(reply) as provider:
        yield provider


def save_letters(holdform, *signers):
    for signer in signers:
        holdform.save(f"{signer}.txt", f"Dear all,\r\nSigned, {signer}".encode())
    holdform.save_log([{"id": signer, "file": f"{signer}.txt"} for signer in signers], "in.jsonl")


def open_page(holdform, browser):
    browser.open(holdform.folder / "review.html", width=1200)


def test_a_key_in_the_source_is_masked_and_moves_no_span(holdform, provider, browser):
    holdform.save("letter.txt", f"My key is {KEY}. Signed, Ada".encode())
    assert extract(holdform, provider, "--source", "letter.txt", *PAGE).returncode == 0
    assert KEY not in (holdform.folder / "review.html").read_text()
    open_page(holdform, browser)
    assert shown(browser, "#source") == f"My key is {'*' * len(KEY)}. Signed, Ada"
    assert highlighted(browser) == "Ada"


def test_a_field_that_is_held_to_the_prompt_is_shown_in_the_prompt(holdform, provider, browser):
    holdform.save("schema.json", {"properties": {"name": {"type": "string", "x-grounded": True}}})
    assert extract(holdform, provider, "Signed, Ada", *PAGE).returncode == 0
    open_page(holdform, browser)
    assert (shown(browser, "#source"), highlighted(browser)) == ("Signed, Ada", "Ada")


def test_a_failed_call_gets_a_page_without_the_key(holdform, browser):
    with Provider(lambda _: Raw(401, {"error": {"message": f"Bad key {KEY}"}})) as provider:
        assert extract(holdform, provider, "Signed, Ada", *PAGE).returncode == 3
    assert KEY not in (holdform.folder / "review.html").read_text()
    open_page(holdform, browser)
    assert "The call failed" in shown(browser, "#outcome")
    assert "Bad key" in shown(browser, "#notes")


def test_a_disputed_value_is_marked_in_the_source(holdform, browser):
    def disagree(request):
        return Answer(json.dumps({"name": "Ada" if request.body["model"] == "m" else "Eve"}))

    holdform.save("letter.txt", b"Ada and Eve")
    options = ("--source", "letter.txt", "--second-opinion", "openai/other", "--doubts", "warn")
    with Provider(disagree) as provider:
        assert extract(holdform, provider, *options, *PAGE).returncode == 0
    open_page(holdform, browser)
    assert "Second opinion differs" in shown(browser, "#values .tag")
    assert browser.each("mark.doubted") == ["Ada"]


def test_the_page_of_a_resumed_batch_covers_the_whole_output(holdform, provider, browser):
    save_letters(holdform, "Ada", "Bob", "Gone")
    assert extract(holdform, provider, *BATCH[:-2]).returncode == 1
    save_letters(holdform, "Ada", "Bob", "nobody")
    provider.requests.clear()
    assert extract(holdform, provider, *BATCH).returncode == 1
    assert len(provider.requests) == 1

    open_page(holdform, browser)
    seen = []
    for _ in range(4):
        tag = browser.each("#values .tag", "node.lastChild.textContent")
        seen.append((shown(browser, "#name"), shown(browser, ".value"), *tag))
        browser.press("l")
    assert seen[:2] == [
        ("Bob · Bob.txt", "Zed", "Not in the source"),
        ("nobody · nobody.txt", "null", "The model found none"),
    ]
    assert sorted(seen[2:]) == [("Ada · Ada.txt", "Ada", "Exact"), ("Gone", "Gone", "Exact")]
    assert browser.errors() == []


@pytest.mark.parametrize("name", ["Ada.txt", "in.jsonl", "out.jsonl", "log.jsonl", "no/page.html"])
def test_a_page_that_cannot_be_written_is_refused_before_any_call(holdform, provider, name):
    save_letters(holdform, "Ada")
    holdform.save("Ada.txt", b"Only words")
    result = extract(holdform, provider, *BATCH[:-1], name, "--journal", "log.jsonl")
    assert (result.returncode, provider.requests) == (2, [])
    assert name in result.stderr
    assert (holdform.folder / "Ada.txt").read_bytes() == b"Only words"


def test_a_dry_run_writes_no_page(holdform, provider):
    save_letters(holdform, "Ada")
    before = sorted(holdform.folder.iterdir())
    assert extract(holdform, provider, *BATCH, "--dry-run").returncode == 0
    assert sorted(holdform.folder.iterdir()) == before
