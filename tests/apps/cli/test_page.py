import json

import pytest

MARKUP = "</pre></style><script>document.title='run'</script><img src=x onerror=\"alert(1)\">&lt;"


def write_page(holdform, records, *options):
    holdform.save_log(records)
    result = holdform.analyze("--html", "report.html", *options)
    assert result.returncode == 0, result.stderr
    return holdform.folder / "report.html"


def faults(text, model="m"):
    """One retry chain that carries `text` into every part of a response."""
    responses = [
        json.dumps({"name": "a", "level": text}),
        json.dumps({"name": "a", text: 1}),
        json.dumps({"name": text}),
        f'{text}\n```json\n{{"name": "a"}}\n```',
        f'{{"name": "{text}',
        text,
        '{"name": "a"}',
    ]
    return [
        {"id": model, "model": model, "run_id": model, "attempt": number, "response": response}
        for number, response in enumerate(responses, 1)
    ]


def test_markup_in_responses_models_and_keys_stays_text(holdform, browser):
    properties = {MARKUP: {"maxLength": 1}, "level": {"enum": ["low"]}, "name": {}}
    holdform.save("schema.json", {"properties": properties, "additionalProperties": False})
    records = [*faults(MARKUP, MARKUP), *faults("b"), {"response": {MARKUP: "long"}}]
    page = write_page(holdform, records)
    browser.open(page)

    assert browser.each("script, img, [onerror]") == []
    assert browser.requests() == [page.as_uri()]
    assert MARKUP in browser.each("#groups .name bdi")
    assert any("<script>" in text for text in browser.each("#fields pre"))
    assert any("<script>" in text for text in browser.each("#advice h3"))


def test_the_policy_stops_a_script_that_is_added_later(holdform, browser):
    page = write_page(holdform, faults("b"))
    page.write_bytes(page.read_bytes() + b"<script>document.title = 'run'</script>")
    browser.open(page)
    assert browser.evaluate("document.title") == "holdform: failure analysis"


def test_250_models_with_long_names_fit_a_phone(holdform, browser):
    records = [record for n in range(250) for record in faults("W" * 300, f"{'m' * 80}{n}")]
    browser.open(write_page(holdform, records), width=375)

    assert sum(browser.each("#groups .bar", "node.checkVisibility()")) == 13
    browser.each("details", "node.open = true")
    assert sum(browser.each("#groups .bar", "node.checkVisibility()")) == 251
    assert browser.evaluate("document.documentElement.scrollWidth") == 375


def test_redaction_leaves_no_response_text(holdform, browser):
    assert "SECRET" in write_page(holdform, faults("SECRET")).read_text()
    page = write_page(holdform, faults("SECRET"), "--redact")
    assert "SECRET" not in page.read_text()
    browser.open(page)
    assert browser.each("#advice h3")
    assert browser.each("pre") == []


def test_bars_intervals_caps_and_marks_stand_where_the_figures_say(holdform, browser):
    names = ["abc"] * 7 + ["abcdefg"] * 13
    browser.open(write_page(holdform, [{"response": json.dumps({"name": n})} for n in names]))

    def edges(selector):
        return browser.each(selector, "(b => [b.left, b.right])(node.getBoundingClientRect())")[0]

    left, right = edges(".total .bar")
    for selector, shares in [(".total .bar i", [0, 0.65]), (".total .whisker", [0.433, 0.819])]:
        drawn = [(x - left) / (right - left) for x in edges(selector)]
        assert drawn == pytest.approx(shares, abs=0.005)
    assert edges(".within")[1] < edges(".cap")[0] < edges(".over")[0]
    assert set(browser.each("mark")) == {'"abcdefg"'}


def test_series_differ_in_pattern_and_not_in_colour_alone(holdform, browser):
    browser.open(write_page(holdform, faults("too long")))
    patterns = browser.each(".legend .swatch", "getComputedStyle(node).backgroundImage")
    assert len(set(patterns)) == len(patterns) == 6


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_a_log_without_failures_gives_a_page_in_either_scheme(holdform, browser, scheme, is_light):
    browser.open(write_page(holdform, [{"response": '{"name": "a"}'}]), scheme=scheme)
    red = "Number(getComputedStyle(node).{}.match(/\\d+/)[0])"
    paper, ink = (browser.each("body", red.format(p))[0] for p in ["backgroundColor", "color"])
    assert (paper > ink) == is_light
    assert abs(paper - ink) > 200
    assert browser.each("#advice") == []
