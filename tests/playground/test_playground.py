"""The playground, as `make playground` builds it, in Chromium."""

import functools
import http.server
import json
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOTAL = '{"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}'
MARKUP = "</textarea></script><img src=x onerror=window.ran=1><b>bold</b>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The page under a sub-path of a server that notes each request."""
    folder = tmp_path_factory.mktemp("site")
    subprocess.run(["node", "playground/build.js", folder / "some/path"], cwd=ROOT, check=True)
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

        def end_headers(self):
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        url = f"http://127.0.0.1:{server.server_port}/some/path/"
        yield SimpleNamespace(url=url, file=folder / "some/path/index.html", requests=requests)
        server.shutdown()


class Playground:
    def __init__(self, browser):
        self.browser = browser
        self.each = browser.each

    def open(self, url, width=1280):
        self.browser.open(SimpleNamespace(as_uri=lambda: url), width)
        self.wait()
        return self

    def promised(self, expression):
        options = {"awaitPromise": True, "returnByValue": True}
        answer = self.browser.call("Runtime.evaluate", expression=expression, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait(self, condition="!document.querySelector('[aria-busy=true]')"):
        self.promised(f"""(async () => {{
            for (let tries = 0; !({condition}); tries++) {{
                if (tries > 6000) throw new Error("still waiting");
                await new Promise(done => setTimeout(done, 10));
            }}
        }})()""")

    def click(self, selector, index=0):
        node = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.browser.evaluate(f"{node}.scrollIntoView({{block: 'center'}})")
        self.browser.click(selector, index)

    def enter(self, box, text):
        self.browser.evaluate(f"document.querySelector('#{box}-editor button').click()")
        self.browser.call("Input.insertText", text=text)

    def paste(self, schema, response, source=""):
        for box, text in {"schema": schema, "source": source, "response": response}.items():
            self.enter(box, text)
        self.wait()

    def choose(self, example):
        self.click("#examples button", self.each("#examples button").index(example))
        self.wait()

    def text(self, selector):
        return "".join(self.each(selector))

    def marks(self, box, kind):
        return self.each(f"#{box}-editor mark.{kind}")

    @property
    def outcome(self):
        return self.each("#outcome strong", "node.lastChild.textContent")[0]


@pytest.fixture
def page(browser, site):
    """The page on its first example. It is loaded again only if need be, which is quicker."""
    page = Playground(browser)
    if browser.evaluate("[location.href, innerWidth]") != [site.url, 1280]:
        return page.open(site.url)
    page.choose("Invented date")
    return page


def test_it_opens_on_an_example_with_its_faults_and_evidence_marked(browser, site):
    page = Playground(browser).open(site.url)
    assert page.outcome == "Invalid"
    assert page.marks("response", "fault") == ['"2026-04-13"']
    assert page.marks("response", "mended") == ["```json", ","]
    assert page.marks("source", "found") == ["EXAMPLE PAPER COMPANY", "14 March 2026", "1,284.00"]
    assert "/due: this is not in the source" in page.text(".feedback pre")
    assert page.each(".value") == []
    assert page.browser.errors() == []


@pytest.mark.parametrize(
    ("example", "outcome", "faults"),
    [
        ("Messy but right", "Recovered", []),
        ("Cut off", "Truncated", ["truncated"]),
        ("Two answers", "Invalid", ["multiple_values"]),
        ("Many faults", "Invalid", ["enum_violation", "regex_pattern", "rule_violation"]),
    ],
)
def test_each_example_shows_what_its_lesson_says(page, example, outcome, faults):
    page.choose(example)
    assert page.outcome == outcome
    details = page.each("#verdict .row:has(.bad) small")
    assert sorted(detail.split()[-1] for detail in details) == faults


@pytest.mark.parametrize(
    ("example", "field", "wrong"),
    [("Invented date", "due", "2026-04-13"), ("Cut off", "total", 12)],
)
def test_a_repairer_gives_the_wrong_value_that_the_lesson_names(page, example, field, wrong):
    page.choose(example)
    repaired = subprocess.check_output(
        [ROOT / "tests/typescript/node_modules/.bin/jsonrepair"],
        input=page.each("#response", "node.value")[0].encode(),
    )
    assert json.loads(repaired)[field] == wrong


def test_an_example_does_not_lose_what_was_pasted(page):
    page.paste(TOTAL, '{"total": 12}', "It costs 12.")
    page.choose("Cut off")
    page.choose("Your text")
    assert page.each("textarea", "node.value") == ['{"total": 12}', "It costs 12.", TOTAL]
    assert page.outcome == "Valid"


def test_the_value_keeps_its_digits(page):
    page.paste("{}", '{"id": 9007199254740993, "__proto__": [1e400, {}, "a,{\\"b"],}')
    assert page.outcome == "Recovered"
    assert page.text(".value pre") == (
        '{\n  "id": 9007199254740993,\n  "__proto__": [\n    1e400,\n    {},\n    "a,{\\"b"\n  ]\n}'
    )


def test_marks_stand_right_after_emoji_and_windows_line_ends(page):
    page.paste(TOTAL, '😀\r\n{"a": "é😀",\r\n"total": 7}', "😀\r\n😀 é😀 costs 8")
    assert page.marks("response", "fault") == ["7"]
    assert page.marks("source", "found") == ["é😀"]
    assert "line 3" in page.text("#verdict .row:has(.bad)")


def test_a_missing_field_does_not_hide_the_other_marks(page):
    page.paste(TOTAL, '{"sum": 1,}')
    assert page.marks("response", "fault") == ["{", "}"]
    assert page.marks("response", "mended") == [","]


@pytest.mark.parametrize(
    ("schema", "message", "marked"),
    [
        ('{"title": "😀",\n"type": "objct"}', 'type "objct"; the types are', '"objct"'),
        ('{"title": "😀"\n"type": "object"}', "not JSON", '"type"'),
        ("\nz.object({})", "z.toJSONSchema", "z.object"),
    ],
)
def test_a_broken_schema_gets_its_message_and_place(page, schema, message, marked):
    page.paste(schema, "")
    assert page.outcome == "The schema does not load"
    assert message in page.text("#outcome")
    assert page.text("#verdict button") == "Show line 2 of the schema"
    assert page.marks("schema", "fault") == [marked]
    assert page.each("#providers details") == []


def test_a_provider_shows_what_it_rejects_and_the_schema_that_it_is_sent(page):
    names = page.each("#providers summary code")
    fits = dict(zip(names, page.each("summary .tag", "node.lastChild.data"), strict=True))
    assert fits["anthropic-strict"] == "Rejected"
    assert fits["anthropic-tool"] == "Nothing enforced"

    page.click("#providers summary", names.index("anthropic-strict"))
    page.paste('{"type": "object", "properties": {"a": {"type": "string", "maxLength": 5}}}', "")
    assert '"maxLength" is rejected' in page.text("details[open]")
    compiled = json.loads(page.text("details[open] pre"))
    assert compiled["properties"]["a"] == {"type": "string", "description": "At most 5 characters."}


def test_markup_in_any_box_stays_text(page):
    schema = {"properties": {MARKUP: {"enum": [MARKUP]}}, "required": [MARKUP], MARKUP: 1}
    for texts in [
        (json.dumps(schema), json.dumps({MARKUP: MARKUP, "a": MARKUP}), MARKUP),
        (json.dumps(schema), json.dumps({MARKUP: f"{MARKUP}?"}), MARKUP),
        (json.dumps({"type": MARKUP}), MARKUP, MARKUP),
    ]:
        page.paste(*texts)
        assert "</textarea></script><img" in page.text("#outcome, #verdict")
        assert page.each("img, b") == []
    assert page.browser.evaluate("window.ran") is None


def test_nothing_leaves_the_page_or_is_stored(browser, site):
    site.requests.clear()
    page = Playground(browser).open(site.url)
    page.paste(json.dumps({"$ref": f"{site.url}schema.json"}), "{}")
    assert page.outcome == "The schema does not load"
    page.paste(TOTAL, '{"total": 12}', "It costs 12.")
    assert page.outcome == "Valid"

    assert site.requests == ["/some/path/"]
    sent = [url for url in page.browser.requests() if not url.startswith(("blob:", "data:"))]
    assert sent == [site.url]
    stored = "[location.href, localStorage.length, sessionStorage.length, document.cookie]"
    assert page.browser.evaluate(stored) == [site.url, 0, 0, ""]


def test_the_policy_stops_a_request_from_the_page_or_from_a_worker(page, site):
    site.requests.clear()
    attempt = f"fetch('{site.url}').then(() => 'sent', () => 'refused')"
    assert page.promised(attempt) == "refused"
    script = json.dumps(f"{attempt}.then(postMessage)")
    worker = f"new Worker(URL.createObjectURL(new Blob([{script}])))"
    answer = f"new Promise(done => {worker}.onmessage = event => done(event.data))"
    assert page.promised(answer) == "refused"
    assert site.requests == []


def test_a_long_source_is_checked_whole_and_shown_in_part(page):
    page.paste(TOTAL, '{"total": 4711}', "Nothing is on this line.\n" * 40_000 + "Total: 4,711")
    assert page.outcome == "Valid"
    assert page.each("#source", "node.readOnly && node.value.length") == [10_000]
    assert "Line 40001" in page.text("#evidence")
    page.click("#evidence button")
    assert page.marks("source", "current") == ["4,711"]


def test_typing_goes_on_where_many_pasted_lines_end(page):
    page.paste("{}", "[]")
    page.browser.evaluate("document.querySelector('#response').setSelectionRange(1, 1)")
    page.browser.call("Input.insertText", text="1,\r\n" * 2000)
    page.browser.press("2")
    page.wait()
    assert json.loads(page.text(".value pre")) == [1] * 2000 + [2]


def test_the_marks_stay_under_text_that_wraps_and_scrolls(page):
    note = "\tword  😀 שלום 漢字 " * 12 + "x" * 150
    page.paste(TOTAL, json.dumps({"notes": [note] * 9, "total": "?"}, indent=1, ensure_ascii=False))
    page.browser.press(" ")
    box, backdrop = page.each("#response-editor .layers > *", "node.scrollHeight")
    assert box == backdrop > 1000
    assert page.each("#response", "node.scrollTop") == [0]
    assert page.each("#response-editor .frame", "node.scrollTop")[0] > 500


def test_a_flood_of_faults_makes_a_short_list(page):
    page.paste('{"items": {"type": "boolean"}}', json.dumps([[]] * 20_000))
    assert page.outcome == "Invalid"
    assert 0 < len(page.each("#verdict .row")) <= 100


def test_deep_input_gets_a_verdict_and_the_page_goes_on(page):
    page.paste("{}", "[" * 100_000 + "]" * 100_000)
    assert "limit_exceeded" in page.text("#verdict")
    page.choose("Messy but right")
    assert page.outcome == "Recovered"


def test_an_edit_ends_a_check_that_is_slow(page, site):
    site.requests.clear()
    # No input is slow on every machine, so the worker is made to lose one job.
    page.browser.evaluate("""{
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = () => { Worker.prototype.postMessage = post; };
    }""")
    page.enter("response", "")
    page.wait("document.querySelector('#outcome').textContent.includes('Checking')")
    page.choose("Cut off")
    assert page.outcome == "Truncated"
    assert site.requests == []


def test_the_keyboard_reaches_a_finding_and_its_place(page):
    page.browser.evaluate("document.querySelector('#response').focus()")
    page.browser.press("Tab")
    page.browser.call("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r")
    assert page.marks("response", "current") == ['"2026-04-13"']


def test_a_screen_reader_finds_a_name_on_each_control_and_each_text_once(page):
    nodes = page.browser.call("Accessibility.getFullAXTree")["nodes"]
    named = [(n["role"]["value"], n["name"]["value"]) for n in nodes if not n["ignored"]]
    assert [name for role, name in named if role == "textbox"] == ["Response", "Source", "Schema"]
    assert all(name for role, name in named if role in ("button", "region"))
    assert "mark" not in [role for role, _ in named]


@pytest.mark.parametrize("width", [320, 800])
def test_a_narrow_screen_needs_no_sideways_scrolling(browser, site, width):
    page = Playground(browser).open(site.url, width)
    page.paste(TOTAL, json.dumps({"total": "long" * 200}))
    assert browser.evaluate("document.documentElement.scrollWidth") == width


def test_it_works_as_a_file(browser, site):
    assert Playground(browser).open(site.file.as_uri()).outcome == "Invalid"
