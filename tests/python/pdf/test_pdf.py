import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import holdform
from holdform._source import source_text
from tests.support.loopback import Answer, Provider, environment

HERE = Path(__file__).resolve().parent
INVOICE = HERE / "invoice.pdf"
SCHEMA = {"type": "object", "properties": {"seller": {"type": "string"}}}
ANSWER = '{"seller": "Müller & Söhne", "total": 1292}'


@pytest.fixture
def command(tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    package = str(Path(holdform.__file__).parents[1])

    def run(name, *arguments, before="", **options):
        start = f"import sys; sys.path.insert(0, {package!r}); {before}\n"
        start += "from holdform.__main__ import main; main()"
        words = [sys.executable, "-c", start, name, "--schema", "schema.json", *arguments]
        return subprocess.run(
            words, cwd=tmp_path, input=ANSWER, capture_output=True, encoding="utf-8", **options
        )

    return run


def test_pages_keep_their_numbers_and_text_loses_the_marks_of_pdfium():
    assert source_text(INVOICE).split("\f") == [
        "Invoice 2026-001\nMüller & Söhne, office 𝐀\nACME-\nHoldings\nVolume: 10 3 litres\n"
        "Bolt 12 3.50\nNut 7 -1,250.00\n",
        "",
        "Total: 1,292.00\n",
    ]


@pytest.mark.parametrize(
    "source",
    [INVOICE, INVOICE.read_bytes(), b"\r\n" + INVOICE.read_bytes()],
    ids=["path", "bytes", "padded"],
)
def test_evidence_in_a_pdf_has_pages(source):
    verdict = holdform.check(ANSWER, SCHEMA, source=source)
    assert [(found.text, found.page) for found in verdict.evidence] == [
        ("Müller & Söhne", 1),
        ("1,292.00", 3),
    ]


def test_what_was_typed_into_a_form_is_read():
    assert source_text(HERE / "form.pdf") == (
        "Application\nFull name: Zoë Marsh\nresident: Yes\nsize: large\nPaid in cash\n\f"
    )


def test_a_background_a_logo_and_a_lone_footer_are_no_scans():
    assert source_text(HERE / "pictures.pdf").count("\f") == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("scan.pdf", "has no text, .* OCR"),
        ("partly-scanned.pdf", "no text for pages 2, 3, 5, 6, .* OCR"),
        ("encrypted.pdf", "encrypted. Save a copy"),
    ],
)
def test_a_pdf_that_cannot_be_read_whole_is_refused_with_advice(command, name, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}") as raised:
        holdform.check(ANSWER, SCHEMA, source=HERE / name)
    done = command("check", "--source", HERE / name)
    assert (done.returncode, done.stdout) == (2, "")
    assert str(raised.value) in done.stderr


def test_a_pdf_that_is_cut_short_never_gives_part_of_its_text():
    whole = INVOICE.read_bytes()
    for end in range(10, len(whole) - 100, 997):
        with pytest.raises(ValueError, match="cut short"):
            source_text(whole[:end])


def test_threads_may_read_pdfs_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(source_text, [INVOICE, HERE / "form.pdf"] * 50)) == {
            source_text(INVOICE),
            source_text(HERE / "form.pdf"),
        }


def test_the_command_reads_a_pdf(command):
    done = command("check", "--source", INVOICE, "--json")
    assert [found["page"] for found in json.loads(done.stdout)["evidence"]] == [1, 3]


def test_without_the_extra_the_message_names_it(command, monkeypatch):
    done = command("check", "--source", INVOICE, before="sys.modules['pypdfium2'] = None")
    assert done.returncode == 2
    assert "pip install 'holdform[pdf]'" in done.stderr
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ImportError, match=r"holdform\[pdf\]"):
        source_text(INVOICE)


def test_each_row_of_a_batch_has_its_own_pdf(command, tmp_path):
    rows = [{"id": name} for name in ("invoice", "form")]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def answer(request):
        is_form = "Zoë Marsh" in json.dumps(request.body, ensure_ascii=False)
        return Answer('{"seller": "Zoë Marsh"}' if is_form else '{"seller": "Total"}')

    with Provider(answer) as provider:
        asking = ["--model", "openai/m", "--base-url", provider.url]
        files = ["--input", "in.jsonl", "--output", "out.jsonl", "--source", HERE / "{id}.pdf"]
        done = command("extract", *asking, *files, env=environment())
    assert done.returncode == 0, done.stderr
    results = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    pages = {result["id"]: result["evidence"][0].get("page") for result in results}
    assert pages == {"invoice": 3, "form": 1}
