"""The review page of one result, in a real browser."""

import json
import random

import pytest

from tests.support.reviewing import SELECTED, highlighted, is_in_view, shown, write_review

INVOICE = "Invoice 1042\nFrom Harbour Supplies\n\fRope 3 m\nTotal 1,250.00\n\f"
ANSWER = {"vendor": "HARBOUR SUPPLIES", "lines": [{"item": "Rope"}], "tax": 99, "paid": False}
MARKUP = "</script><!--<script>document.title='run'</script><img src=x onerror=alert(1)>&lt;"


def test_a_rejected_answer_shows_its_doubts_first_and_says_that_nothing_was_returned(
    holdform, browser
):
    browser.open(write_review(holdform, INVOICE, ANSWER))

    assert browser.each(".field") == ["tax", "vendor", "lines[0].item", "paid"]
    assert browser.each(".value") == ["99", "HARBOUR SUPPLIES", "Rope", "false"]
    assert browser.each("#values .tag", "node.lastChild.textContent") == [
        "Not in the source",
        "Spelled differently",
        "Exact",
        "Not looked for",
    ]
    assert browser.each("#values small") == ["page 1", "page 2"]
    assert browser.each(".page") == ["Page 1", "Page 2"]
    assert browser.each(".spelling q") == ["Harbour Supplies"]
    assert "Rejected" in shown(browser, "#outcome")
    assert shown(browser, "#withheld").startswith("No value was returned.")
    assert browser.errors() == []


def test_a_warning_is_a_doubt_about_a_value_that_was_returned(holdform, browser):
    browser.open(write_review(holdform, INVOICE, ANSWER, "--doubts", "warn"))
    assert "Returned with doubts" in shown(browser, "#outcome")
    assert browser.each(".doubted .field") == ["tax"]
    assert shown(browser, "#withheld") == ""


def test_faults_of_lists_and_absent_fields_follow_the_doubts(holdform, browser):
    schema = {"properties": {"lines": {"minItems": 2}}, "required": ["date"]}
    browser.open(write_review(holdform, INVOICE, ANSWER, schema=schema))
    doubted = browser.each(".doubted .field")
    assert (doubted[0], sorted(doubted[1:])) == ("tax", ["date", "lines"])
    # The count of items is what was measured, and no value.
    assert browser.each(".doubted .value") == ["99"]


def test_a_response_without_json_still_gets_a_page(holdform, browser):
    browser.open(write_review(holdform, INVOICE, "I would like lunch."))
    assert browser.each(".field") == ["The whole answer"]
    assert shown(browser, "#withheld") == "No value was returned."
    assert "Harbour Supplies" in shown(browser, "#source")


def test_without_a_source_the_page_has_only_the_values(holdform, browser):
    assert holdform.check('{"name": "Ada"}', "--html", "review.html").returncode == 0
    browser.open(holdform.folder / "review.html")
    assert browser.each(".value") == ["Ada"]
    assert browser.each("#document", "node.checkVisibility()") == [False]
    assert browser.errors() == []


@pytest.mark.parametrize("width", [1200, 375])
def test_keys_and_clicks_lead_from_value_to_span_and_back(holdform, browser, width):
    browser.open(write_review(holdform, INVOICE, ANSWER), width=width)
    assert highlighted(browser) == ""
    browser.press("j")
    assert highlighted(browser) == "Harbour Supplies"
    browser.press("ArrowDown")
    assert highlighted(browser) == "Rope"
    assert shown(browser, "#place") == "lines[0].item: exact, on page 2."
    browser.click("mark", 0)
    assert shown(browser, f"{SELECTED} .field") == "vendor"
    browser.click("#values .entry", 2)
    assert highlighted(browser) == "Rope"
    browser.click("#next")
    assert (shown(browser, f"{SELECTED} .field"), highlighted(browser)) == ("tax", "")
    assert browser.each("#values", "node.getAttribute('aria-activedescendant')") == browser.each(
        SELECTED, "node.id"
    )
    assert browser.evaluate("document.documentElement.scrollWidth") == width


def test_clicks_on_overlapping_spans_reach_each_of_their_values(holdform, browser):
    answer = {"street": "12 Quay Road", "place": "Quay Road, Leith", "note": "Ship"}
    browser.open(write_review(holdform, "Ship to 12 Quay Road, Leith today", answer))
    assert browser.each("mark.shared") == ["Quay Road"]
    assert highlighted(browser) == "12 Quay Road"
    browser.click("mark.shared")
    assert highlighted(browser) == "Quay Road, Leith"
    browser.click("mark.shared")
    assert highlighted(browser) == "12 Quay Road"


def test_a_long_number_keeps_its_digits(holdform, browser):
    digits = ["12345678901234567890123", "19.990"]
    browser.open(write_review(holdform, " or ".join(digits), f'{{"n": [{",".join(digits)}]}}'))
    assert browser.each(".value") == digits


def test_markup_and_controls_stay_text(holdform, browser):
    source = f"{MARKUP}\nbell\x07 \x00 \x1b[0m \x9b pay \u202e0521"
    page = write_review(holdform, source, {MARKUP: MARKUP, "other": "<b>none</b>\x07"})
    browser.open(page)

    assert shown(browser, "#source") == f"{MARKUP}\nbell␇ ␀ ␛[0m \\u009b pay \\u202e0521"
    assert browser.each(".value") == ["<b>none</b>␇", MARKUP]
    assert MARKUP in browser.each(".field")
    assert browser.each("img, b, [onerror]") == []
    assert browser.requests() == [page.as_uri()]
    assert browser.errors() == []


def test_the_policy_allows_no_other_script(holdform, browser):
    page = write_review(holdform, INVOICE, ANSWER)
    page.write_bytes(page.read_bytes() + b"<script>document.title = 'run'</script>")
    browser.open(page)
    assert browser.evaluate("document.title") == "holdform: review"
    assert len(browser.errors()) == 1


@pytest.mark.parametrize("seed", range(4))
def test_every_span_is_where_the_verdict_says_in_any_script(holdform, browser, seed):
    chance = random.Random(seed)
    filler = ["😀", "𠮷田", "é", "e\u0301", "שלום", "\u202bمرحبا\u202c", "\r\n", "\r", "\n", "\t"]
    # Without line ends and pages, blocks must be cut elsewhere.
    filler = filler[:6] if seed == 0 else [*filler, "\f", "x" * 500]
    values = [f"{chance.choice(['ref', 'מס', '𝒜'])}{1000 + n} 😀 end" for n in range(25)]
    source = "".join(f"{' '.join(chance.choices(filler, k=300))} {value} " for value in values)
    browser.open(write_review(holdform, source, {"refs": values}), width=375)
    verdict = holdform.check(json.dumps({"refs": values}), "--source", "source.txt", "--json")

    evidence = json.loads(verdict.stdout)["evidence"]
    assert len(evidence) == len(values)
    for found in evidence:
        assert highlighted(browser) == source[found["start"] : found["end"]]
        assert is_in_view(browser, "mark.current")
        browser.press("j")
    assert shown(browser, ".block") == (
        source.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "")
    )


def test_a_wide_table_keeps_its_columns_on_a_phone_and_scrolls_to_the_cell(holdform, browser):
    source = "".join(f"Row {n}{' ' * 200}{7000 + n}\n" for n in range(10, 40))
    browser.open(write_review(holdform, source, {"amount": 7030}), width=375)
    browser.settle()
    assert browser.each("#source", "node.scrollLeft > 500") == [True]
    assert is_in_view(browser, "mark.current")
    assert browser.evaluate("document.documentElement.scrollWidth") == 375
    browser.click("#wrap")
    assert browser.each("#source", "node.scrollWidth") == [375]
    assert is_in_view(browser, "mark.current")


def test_a_long_document_draws_only_what_is_near_and_reaches_the_rest(holdform, browser):
    names = [f"Item {number}" for number in range(10000, 13000)]
    lines = [f"{name} is described at some length. " + "More words. " * 20 for name in names]
    source = "\f".join("\n".join(lines[at : at + 15]) for at in range(0, 3000, 15))
    browser.open(write_review(holdform, source, {"items": names}))
    browser.settle()
    assert len(browser.each(".entry")) < 200
    assert len(browser.each("mark")) < 200

    browser.each("#source", "node.scrollTop = 1e9")
    for _ in range(2):
        browser.settle()
        browser.each("#source", "node.scrollTop = 1e9")
    browser.click("mark", -1)
    assert shown(browser, f"{SELECTED} .value") == names[-1]
    assert shown(browser, f"{SELECTED} small") == "page 200"
    assert is_in_view(browser, SELECTED)


CONTRASTS = """
(() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) => [0.2126, 0.7152, 0.0722].reduce(
    (sum, weight, at) => sum + weight * linear(channels(colour)[at] / 255), 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? behind(node.parentElement) : colour;
  };
  return [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility())
    .map((node) => luminance(getComputedStyle(node).color) / luminance(behind(node)))
    .map((ratio) => Math.max(ratio, 1 / ratio));
})()
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_the_contrast_that_wcag_asks(holdform, browser, scheme):
    browser.open(write_review(holdform, INVOICE, ANSWER), scheme=scheme)
    browser.press("j")
    assert min(browser.evaluate(CONTRASTS)) >= 4.5


@pytest.mark.parametrize("name", ["source.txt", "answer.txt", "schema.json", "other.jsonl"])
def test_the_page_replaces_no_input_and_no_data(holdform, name):
    holdform.save("source.txt", b"Ada")
    holdform.save("answer.txt", b"none")
    holdform.save("other.jsonl", {"id": 1})
    before = (holdform.folder / name).read_bytes()
    result = holdform.check("", "answer.txt", "--source", "source.txt", "--html", name)
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr
    assert (holdform.folder / name).read_bytes() == before


def test_a_prefix_has_no_page(holdform):
    result = holdform.check("{", "--prefix", "--html", "review.html")
    assert result.returncode == 2
    assert not (holdform.folder / "review.html").exists()
