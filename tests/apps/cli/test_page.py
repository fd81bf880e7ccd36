import json
import os
import random
import re
import subprocess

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
        | {"prompt": text}
        for number, response in enumerate(responses, 1)
    ]


def test_markup_in_responses_models_and_keys_stays_text(holdform, browser):
    properties = {MARKUP: {"maxLength": 1}, "level": {"enum": ["low"]}, "name": {}}
    holdform.save("schema.json", {"properties": properties, "additionalProperties": False})
    records = [*faults(MARKUP, MARKUP), *faults("b"), {"response": {MARKUP: "long"}}]
    page = write_page(holdform, records)
    browser.open(page)

    assert browser.each("script, img, [onerror]", "node.type") == ["module"]
    assert browser.errors() == []
    assert MARKUP in browser.each("#group option")
    assert MARKUP in browser.each(".prompt pre")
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

    assert sum(browser.each("#groups .plot .bar", "node.checkVisibility()")) == 13
    browser.each("details", "node.open = true")
    assert sum(browser.each("#groups .plot .bar", "node.checkVisibility()")) == 251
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
    browser.open(write_page(holdform, [*faults("too long"), {"response": ""}]))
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


GOOD = '{"name": "a"}'
FENCED = f"```json\n{GOOD}\n```"
CUT = '{"name": "a'
LONG = '{"name": "abcdefg"}'


def answers(model, counts, **fields):
    texts = [text for text, count in counts.items() for _ in range(count)]
    return [{"model": model, "response": text, **fields} for text in texts]


def visible(browser, selector):
    texts = browser.each(selector, "node.checkVisibility() ? node.textContent : null")
    return [text for text in texts if text is not None]


def choose(browser, control, value):
    assignment = f"node.value = {json.dumps(value)}"
    event = "node.dispatchEvent(new Event('input', {bubbles: true}))"
    browser.each(f"#{control}", f"({assignment}, {event})")


def test_bars_show_what_is_lost_and_set_apart_what_recovery_saves(holdform, browser):
    records = answers("loses", {FENCED: 780, CUT: 220}) + answers("keeps", {FENCED: 999, CUT: 1})
    browser.open(write_page(holdform, records))

    assert browser.each("#groups .axis span") == ["0%", "15%", "30%"]
    share = "node.getBoundingClientRect().width / node.parentNode.getBoundingClientRect().width"
    lost = [0.3 * width for width in browser.each("#groups .plot .bar i", share)]
    assert lost == pytest.approx([0.1105, 0.22, 0.001], abs=0.001)
    assert browser.each("#groups .saved")[1:] == ["78.0%", "99.9%"]
    assert browser.each("#groups .legend li") == ["Cut off", "95% interval"]


@pytest.mark.parametrize("seed", range(3))
def test_the_headline_the_order_and_the_figures_are_the_terminals(holdform, browser, seed):
    chance = random.Random(seed)
    records = []
    for number in range(14):
        sizes = {GOOD: 3000, FENCED: 300, CUT: 3, LONG: 40}
        counts = {
            text: chance.choice([0, 1, chance.randrange(most)]) for text, most in sizes.items()
        }
        records += answers(f"m{number}", counts | {GOOD: counts[GOOD] + 1})
    for record in records:
        record["question_id"] = chance.randrange(200)
    browser.open(write_page(holdform, records))
    terminal = holdform.analyze("--all").stdout
    rate = r"(\S+%) \((\S+)-(\S+)\)"

    def rates(selector):
        return [re.fullmatch(r"(.+?%)(.+)–(.+)%", text).groups() for text in browser.each(selector)]

    assert " ".join(terminal.split()).startswith(browser.each("h1")[0])
    total = re.search(rf"All attempts +\S+ +{rate} +{rate}", terminal).groups()
    assert rates("header .card:not(:first-child) dd") == [total[:3], total[3:]]

    rows = re.findall(rf"^(m\d+) +(\S+) +(\S+) +{rate}", terminal, re.MULTILINE)
    assert len(rows) == 14
    assert browser.each("#groups .name bdi")[1:] == [row[0] for row in rows]
    assert [text.split()[0] for text in browser.each("#groups .name small")[1:]] == [
        row[1] for row in rows
    ]
    assert [text.split()[4] for text in browser.each("#groups .group > .note")[1:]] == [
        row[2] for row in rows
    ]
    assert rates("#groups summary .figure:not(.saved)")[1:] == [row[3:] for row in rows]
    lows = [float(row[4]) for row in rows]
    assert "ranked by the low end" in browser.each("#groups > .note")[0]
    # Wide intervals are shown in whole per cent.
    assert [int(low) for low in lows] == sorted(map(int, lows), reverse=True)
    saved = re.findall(r"saves (?:up to )?([\d,]+) attempt", " ".join(terminal.split()))
    assert browser.each("#advice .saving b") == saved


def test_headlines_are_words_and_codes_stay_for_look_up(holdform, browser):
    browser.open(write_page(holdform, answers("m", {CUT: 2, FENCED: 1})))
    assert browser.each("h1")[0].endswith("most often because answers were cut off.")
    assert browser.each("#fields .name bdi") == ["Cut off", "Markdown fence"]
    assert browser.each("#fields .name small") == ["truncated", "markdown_wrap"]
    assert "Cut off (truncated)" in holdform.analyze().stdout


@pytest.mark.parametrize(
    "name", ["it's $(touch run) `touch run`;*.jsonl", "-x.jsonl", "a\nb\u202e\x1b1.jsonl"]
)
def test_the_commands_of_the_advice_run_as_they_are_shown(holdform, browser, program, name):
    texts = {LONG: 4, FENCED: 3, '{"name": "a", "level": "LOW"}': 2, CUT: 1}
    holdform.save_log([{"it's": r["response"]} for r in answers("m", texts)], name)
    holdform.save("answer.txt", FENCED.encode())
    options = ["--schema", "schema.json", "--field", "response=it's", "--html", "report.html"]
    holdform.run("analyze", *options, "--json", "--fail-above", "1%", "--", name)
    browser.open(holdform.folder / "report.html")

    assert browser.each(".diff > *") == ["/properties/name", '- "maxLength": 5', '+ "maxLength": 7']
    printed = [
        subprocess.check_output(
            ["bash", "-c", command],
            cwd=holdform.folder,
            env={"PATH": f"{program.parent}:{os.environ['PATH']}"},
            text=True,
        )
        for command in browser.each(".commands code")
    ]
    _, compared, checked, accepting, _, listed = printed
    assert "fixes 4 and breaks 0" in compared
    assert json.loads(checked)["value"] == {"name": "a"}
    assert "recovered 5" in accepting
    assert [json.loads(line)["cause"] for line in listed.splitlines()] == ["truncated"]
    assert not (holdform.folder / "run").exists()


def test_the_terminal_gives_each_change_and_option_in_brief(holdform):
    holdform.save_log(answers("m", {LONG: 3, '{"name": "a", "level": "LOW"}': 2, CUT: 1}))
    assert re.findall(r"^    > (.*)", holdform.analyze().stdout, re.MULTILINE) == [
        "/properties/name: maxLength 5 -> 7",
        "--suggest writes the changed schema.",
        "To see what it saves, run again with --accept enum-case.",
        "To find them, add --verdicts FILE and look for truncated.",
    ]


def test_a_log_from_a_pipe_gets_no_command_that_would_wait_for_it(holdform, browser):
    options = ["--schema", "schema.json", "--html", "report.html", "-"]
    holdform.run("analyze", *options, text=json.dumps({"response": LONG}))
    browser.open(holdform.folder / "report.html")
    assert browser.each(".commands") == []
    assert browser.each(".step") == ["--suggest writes the changed schema."]


def test_an_example_has_its_file_line_and_both_ends_of_its_prompt(holdform, browser):
    prompt = "Start " + "é" * 5000 + " end"
    records = answers("a", {GOOD: 2}) + answers("b", {CUT: 1}, prompt=prompt, id="x7")
    browser.open(write_page(holdform, records))
    assert browser.each("#fields figcaption small") == ["log.jsonl:3 · id x7 · b"]
    assert browser.each("#groups figcaption small") == ["log.jsonl:3 · id x7"]
    for shown in browser.each(".prompt pre"):
        assert re.fullmatch("Start é{100,400} … é{100,400} end", shown)
    (row,) = json.loads(holdform.analyze("--json").stdout)["fields"]
    assert [row["examples"][0]["prompt"]] * 2 == browser.each(".prompt pre")


def test_the_filter_finds_groups_causes_and_text_even_in_folded_rows(holdform, browser):
    records = [r for n in range(256) for r in answers(f"m{n}", {LONG: 2, GOOD: 1})]
    records += answers("rare", {CUT: 1, LONG: 1, GOOD: 300}, prompt="About Lisbon")
    browser.open(write_page(holdform, records))
    groups, fields = "#groups .name bdi", "#fields .name bdi"
    at_first = visible(browser, f"{groups}, figure")
    assert "rare" not in at_first

    choose(browser, "group", "rare")
    assert (visible(browser, groups), visible(browser, fields)) == (["rare"], [])
    assert len(visible(browser, "#groups .example")) == 2
    choose(browser, "cause", "truncated")
    assert visible(browser, "#groups .example b") == ["Cut off"]
    choose(browser, "group", "")
    assert (visible(browser, groups), visible(browser, fields)) == (["All", "rare"], ["Cut off"])
    assert len(visible(browser, "#advice h3")) == 1

    browser.click("#clear")
    assert visible(browser, f"{groups}, figure") == at_first
    browser.click("#search")
    browser.press(*"lisbon")
    assert visible(browser, groups) == ["rare"]
    browser.press("x")
    assert visible(browser, "section") == []
    assert browser.each("#matches")[0].startswith("0 of ")
    assert browser.errors() == []


def test_without_its_script_the_page_is_whole_and_offers_no_filter(holdform, browser):
    page = write_page(holdform, faults("b") + faults("c", "n"))
    browser.open(page)
    parts = "h1, h2, h3, summary, pre"
    with_script = visible(browser, parts)
    assert visible(browser, "#filter")
    page.write_text(re.sub("<script.*</script>", "", page.read_text(), flags=re.DOTALL))
    browser.open(page)
    assert (visible(browser, parts), visible(browser, "#filter")) == (with_script, [])


def test_an_incident_is_at_the_top_and_marked_where_it_began(holdform, browser):
    def call(number):
        is_new = number >= 1500
        return {
            "time": 1_772_409_600 + 600 * number,
            "version": MARKUP if is_new else "v1",
            "response": CUT if number % (4 if is_new else 100) == 0 else GOOD,
        }

    browser.open(write_page(holdform, map(call, range(2000))), width=375)
    (change,) = json.loads(holdform.analyze("--json").stdout)["changes"]

    assert change["explained_by"] == {"field": "version", "value": MARKUP}
    assert browser.each("header .finding") == [change["summary"]]
    assert browser.each("section", "node.id")[0] == "timeline"
    (place,) = browser.each(".chart .cap", "node.offsetLeft / node.parentNode.offsetWidth")
    assert place == pytest.approx(0.75, abs=0.03)
    before, after = browser.each(".chart .level", "parseFloat(node.style.bottom)")
    assert after / before == pytest.approx(
        change["after"]["value"] / change["before"]["value"], 0.01
    )
    assert browser.each("img") == []
    assert browser.evaluate("document.documentElement.scrollWidth") == 375


def test_a_steady_log_has_its_chart_but_no_incident(holdform, browser):
    records = [
        {"time": 1_772_409_600 + 600 * n, "response": GOOD if n % 10 else CUT} for n in range(900)
    ]
    browser.open(write_page(holdform, records))
    assert browser.each(".finding, .chart .cap") == []
    assert len(browser.each(".chart i")) > 1


def test_accuracy_leads_the_page_with_the_terminals_figures(holdform, browser):
    holdform.save("schema.json", {"properties": {"name": {"type": "string"}}})
    fields = {"expected": {"name": "a"}, "prompt": "Who is SECRET?"}
    wrong = json.dumps({"name": MARKUP})
    records = answers("fine", {GOOD: 30}, **fields) + answers("poor", {GOOD: 6, wrong: 4}, **fields)
    option = ("--field", "expected=expected")
    browser.open(write_page(holdform, records, *option), width=375)
    terminal = holdform.analyze(*option).stdout

    assert browser.each("h1")[0].startswith("90.0% of the values are right")
    assert " ".join(terminal.split()).startswith(browser.each("h1")[0])
    rows = re.findall(r"^(All|poor|fine) +(\S+) \((\S+)-(\S+)\) +\d", terminal, re.MULTILINE)
    assert browser.each("#accuracy .name bdi") == [row[0] for row in rows] + ["/name"]
    assert browser.each("#accuracy .plot + .figure")[:3] == ["{1}{2}–{3}%".format(*r) for r in rows]
    assert browser.each("#accuracy .example dd")[:2] == [json.dumps(MARKUP), '"a"']
    assert set(browser.each("#accuracy .prompt pre")) == {"Who is SECRET?"}
    assert browser.each("img") == []
    assert browser.evaluate("document.documentElement.scrollWidth") == 375
    redacted = write_page(holdform, records, *option, "--redact").read_text()
    assert "onerror" not in redacted
    assert "SECRET" not in redacted


def test_the_page_says_what_doubts_did(holdform, browser):
    holdform.save("schema.json", {"type": "object"})
    gold = {"zip": "0150", "total": 12, "tags": ["tea", "milk"]}
    response = json.dumps(gold | {"total": 99})
    records = [{"response": response, "gold": gold, "text": "Tea for 12, sent to 0150"}] * 2
    browser.open(write_page(holdform, records, "--field=expected=gold", "--field=source=text"))
    assert browser.each("#accuracy .tiles :is(dt, b, small)")[-9:] == [
        *["Wrong values caught", "2", "of 2"],
        *["Right values doubted", "2", "of 6"],
        *["Right values withheld", "6", "in answers that doubts rejected"],
    ]


def test_cost_is_shown_as_lost_to_each_cause_and_saved_by_each_change(holdform, browser):
    usage = {"input_tokens": 90, "output_tokens": 10, "cost": 0.5}
    browser.open(write_page(holdform, answers("m", {GOOD: 5, LONG: 3, CUT: 2}, **usage)))
    spends = ["300 tokens costing 1.50", "200 tokens costing 1.00"]
    assert browser.each("header .card:last-child :is(dt, b, small)") == [
        "Cost lost",
        "2.50",
        "of 5.00",
    ]
    assert browser.each("#groups td:last-child") == spends
    assert browser.each(".spend") == [f"Those attempts took {spend}." for spend in spends]
    assert all(spend in " ".join(holdform.analyze().stdout.split()) for spend in spends)


def test_the_top_says_what_was_left_out_and_commands_keep_the_filter(holdform, browser):
    def call(model, **request):
        messages = [{"role": "user", "content": "Who?"}]
        reply = {"choices": [{"message": {"content": LONG}, "finish_reason": "stop"}]}
        reply["model"] = model
        return {"request": {"model": model, "messages": messages, **request}, "response": reply}

    schema = {"name": "Person", "schema": {"properties": {"name": {"maxLength": 5}}}}
    asked = {"response_format": {"type": "json_schema", "json_schema": schema}}
    holdform.save_log([call("a b", **asked), call("a b"), call("c", **asked)])
    holdform.run("analyze", "log.jsonl", "--where", "model=a b", "--html", "report.html")
    browser.open(holdform.folder / "report.html")

    (note,) = browser.each("header .selection")
    assert "model=a b" in note
    assert "1 call asked for no schema" in note
    assert browser.each(".commands code") == [
        "holdform analyze log.jsonl --where 'model=a b' --suggest advised",
        "holdform compare log.jsonl --where 'model=a b' --against advised",
    ]
    assert holdform.run("analyze", "log.jsonl", "--suggest", "advised").returncode == 0
    assert "fixes 2" in holdform.run("compare", "log.jsonl", "--against", "advised").stdout
