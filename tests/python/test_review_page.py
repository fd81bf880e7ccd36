"""The review page from Python. tests/apps/cli/test_review.py tests what the page does."""

import dataclasses
import pickle

import pytest

import holdform
from tests.support.loopback import KEY, Answer, Provider, Raw
from tests.support.reviewing import highlighted, shown

SCHEMA = {"type": "object", "required": ["total"]}


def verdict_of(total, source="Total: 12 EUR"):
    return holdform.check({"total": total}, SCHEMA, source=source)


def test_a_saved_page_is_the_same_after_a_pickle_and_marks_past_a_lone_surrogate(browser, tmp_path):
    verdict = verdict_of(12, "\ud83d 😀 Total: 12 EUR")
    pickle.loads(pickle.dumps(verdict)).save_html(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_bytes() == verdict.to_html().encode()
    browser.open(tmp_path / "page.html")
    assert highlighted(browser) == "12"


def test_a_page_that_cannot_be_saved_raises_os_error(tmp_path):
    with pytest.raises(OSError, match="absent"):
        verdict_of(12).save_html(tmp_path / "absent" / "page.html")


def test_a_verdict_without_a_source_keeps_its_plain_look_in_a_notebook():
    assert holdform.check('{"total": 12}', SCHEMA)._repr_html_() is None


def test_pages_share_a_notebook_and_cannot_reach_it(browser, tmp_path):
    outputs = [verdict_of(12), holdform.review([verdict_of(7, 'Pay "7" </iframe> now')])]
    notebook = tmp_path / "notebook.html"
    notebook.write_text("".join(output._repr_html_() for output in outputs), encoding="utf-8")
    browser.open(notebook)

    assert browser.each("iframe", "node.contentDocument") == [None, None]
    marked = "document.querySelector('mark.current').textContent"
    assert sorted(browser.evaluate_in_frames(marked)) == ["12", "7"]
    assert browser.evaluate("scrollY") == 0


def test_results_are_named_by_their_keys_and_a_shared_source_is_stored_once(browser, tmp_path):
    page = holdform.review({"good.txt": verdict_of(12), "bad.txt": verdict_of(99)})
    assert page.to_html().count("Total: 12 EUR") == 1
    page.save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html")
    assert browser.each("#results .title") == ["bad.txt", "good.txt"]
    assert shown(browser, ".value") == "99"


def test_no_results_make_a_page_that_says_so(browser, tmp_path):
    holdform.review([]).save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html")
    assert (shown(browser, "#name"), browser.errors()) == ("There are no results.", [])


def test_a_bare_value_cannot_be_reviewed():
    with pytest.raises(TypeError, match="result 1 is a dict"):
        holdform.review([verdict_of(12), {"total": 12}])


@pytest.fixture(scope="module")
def thousand(tmp_path_factory):
    """Results 400 and 800 each have two doubts."""
    answers = [
        {"total": n} if n not in (400, 800) else {"total": -1, "tax": -2} for n in range(1000)
    ]
    verdicts = [
        holdform.check(answer, SCHEMA, source=f"Total: {n} EUR") for n, answer in enumerate(answers)
    ]
    path = tmp_path_factory.mktemp("pages") / "page.html"
    holdform.review(verdicts).save_html(path)
    return path


def test_doubts_lead_through_a_batch_of_which_only_a_part_is_drawn(browser, thousand):
    browser.open(thousand, width=1200)
    assert shown(browser, "#summary") == "1,000 results, 2 to check"
    assert len(browser.each("#results .entry")) < 200

    def after(*keys):
        browser.press(*keys)
        return shown(browser, "#name"), shown(browser, "#values [aria-selected=true] .field")

    assert [after(key) for key in "nnnnp"] == [
        ("400", "tax"),
        ("800", "total"),
        ("800", "tax"),
        ("400", "total"),
        ("800", "tax"),
    ]
    assert after("ArrowRight", "l") == ("1", "total")
    assert (highlighted(browser), shown(browser, "#source")) == ("1", "Total: 1 EUR")


def test_search_and_filter_narrow_the_list(browser, thousand):
    browser.open(thousand, width=1200)
    browser.press("/", *"977", "Enter")
    assert (browser.each("#results .title"), highlighted(browser)) == (["977"], "977")

    browser.open(thousand, width=1200)
    browser.each("#filter", "node.focus()")
    browser.press("T")
    assert browser.each("#results .title") == ["400", "800"]


def test_on_a_phone_the_list_opens_over_the_values(browser, thousand):
    browser.open(thousand, width=375)
    panes = "#batch, #answer, #document"
    assert browser.each(panes, "node.checkVisibility()") == [False, True, True]
    browser.click("#browse")
    assert browser.each(panes, "node.checkVisibility()") == [True, False, False]
    browser.click("#results .entry", 5)
    assert browser.each(panes, "node.checkVisibility()") == [False, True, True]
    assert highlighted(browser) == "3"
    assert browser.evaluate("document.documentElement.scrollWidth") == 375


def test_the_results_of_a_client_have_pages_without_its_key(browser, tmp_path):
    def reply(request):
        if "Broken" in request.prompt:
            return Raw(400, {"error": {"message": "Too odd."}})
        return Answer('{"total": 12}')

    sources = iter([f"{KEY} Total: 12", "Total: 13", "Broken", " "])
    told = {}
    with Provider(reply) as provider:
        client = holdform.Client("openai/m", base_url=provider.url, api_key=KEY)
        client.extract_many(SCHEMA, source=sources, on_result=told.__setitem__)
    results = [told[index] for index in range(4)]
    assert "Total" not in str(dataclasses.asdict(results[0]))
    assert [result._repr_html_() is None for result in results[:3]] == [False, False, True]
    page = holdform.review(pickle.loads(pickle.dumps(results)))
    assert KEY not in page.to_html()

    page.save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html", width=1200)
    assert (shown(browser, ".doubted .value"), shown(browser, "#source")) == ("12", "Total: 13")
    browser.press("l")
    assert "Too odd." in shown(browser, "#notes")
    browser.press("l")
    assert shown(browser, "#notes") == str(results[3])
    browser.press("l")
    assert highlighted(browser) == "12"
