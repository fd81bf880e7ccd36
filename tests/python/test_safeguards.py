"""The package guards against the same mistakes as the command."""

import pytest

import holdform

EXAMPLE = {"vendor": "Acme", "items": [{"sku": "A"}]}


@pytest.mark.parametrize(
    "use",
    [
        lambda: holdform.check("{}", EXAMPLE),
        lambda: holdform.compile(EXAMPLE, "openai-strict"),
        lambda: holdform.Schema(EXAMPLE).request_for("openai"),
        lambda: holdform.analyze([{"response": "{}"}], EXAMPLE),
        lambda: holdform.Client("llamacpp/m").dry_run(EXAMPLE, "Who?"),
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
