import json
import os

import pytest


def check(holdform, content):
    holdform.save("source", content)
    return holdform.check('{"name": "Zoë"}', "--source", "source", "--json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\t\f", "empty"),
        ("\u00a0\u3000\u200b".encode(), "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("Dear Zoe".encode("utf-16-le"), "binary"),
        ("Dear Zoë".encode("utf-16")[:-1], "line 1 is not UTF-16"),
        ("Dear\nZoë Marsh".encode("cp1252"), "not UTF-8 at line 2, column 3"),
        (b"%PDF-1.7\n", "holdform[pdf]"),
    ],
)
def test_a_file_that_is_no_source_is_refused_with_its_cause(holdform, content, message):
    done = check(holdform, content)
    assert (done.returncode, done.stdout) == (2, "")
    assert "source: " in done.stderr
    assert message in done.stderr


def test_a_folder_and_a_huge_file_are_refused(holdform):
    assert "directory" in holdform.check("{}", "--source", ".").stderr
    holdform.save("huge", b"Zoe")
    os.truncate(holdform.folder / "huge", 1 << 33)
    assert "over 64 MiB" in holdform.check("{}", "--source", "huge").stderr


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text",
    ["Dear 🙂\r\n\r\nZoë", "It opens with %PDF-1.7, Zoë", "A stray\0" + " word" * 30 + " Zoë"],
)
def test_offsets_count_the_code_points_of_the_file(holdform, mark, text):
    [found] = json.loads(check(holdform, (mark + text).encode()).stdout)["evidence"]
    assert text[found["start"] : found["end"]] == "Zoë"
