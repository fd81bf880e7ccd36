"""The package guards against the same mistakes as the command."""

import pytest

import holdform
from holdform.decoding import Matcher, Vocabulary
from tests.support.loopback import Answer, Provider, in_turn

EXAMPLE = {"vendor": "Acme", "items": [{"sku": "A"}]}


@pytest.mark.parametrize(
    "use",
    [
        lambda: holdform.check("{}", EXAMPLE),
        lambda: holdform.compile(EXAMPLE, "openai-strict"),
        lambda: holdform.Schema(EXAMPLE).request_for("openai"),
        lambda: holdform.analyze([{"response": "{}"}], EXAMPLE),
        lambda: holdform.Client("llamacpp/m").dry_run(EXAMPLE, "Who?"),
        lambda: Matcher(EXAMPLE, Vocabulary([b"{", b"}", b""], [2])),
    ],
)
def test_an_example_of_an_answer_is_no_schema(use):
    with pytest.raises(holdform.SchemaError, match='"vendor" is no keyword'):
        use()


def test_a_strict_check_reads_any_schema_as_the_standard_does():
    assert holdform.check("{}", EXAMPLE, strict=True).outcome == "valid"


def test_what_is_shown_of_a_finding_or_an_error_holds_no_control():
    text = "a\x9b\u202ez"
    (finding,) = holdform.check(f'"{text}"', {"enum": ["b"]}).findings
    for shown in (repr(finding), str(holdform.Invalid(text))):
        assert "\\u202e" in shown
        assert shown.isprintable()


def test_a_journal_is_added_to_no_file_of_another_kind(tmp_path):
    schema = tmp_path / "schema.json"
    schema.write_text('{"type": "object"}')
    with Provider(in_turn(Answer("{}"))) as provider:
        client = holdform.Client("llamacpp/m", base_url=provider.url, journal=schema)
        with client, pytest.raises(OSError, match="is not a journal"):
            client.extract({"type": "object"}, "Who?")
    assert (schema.read_text(), provider.requests) == ('{"type": "object"}', [])
