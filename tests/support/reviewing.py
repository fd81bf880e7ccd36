"""What the tests of the review page share."""

import json

SELECTED = "#values [aria-selected=true]"


def write_review(holdform, source, answer, *options, schema=None):
    """The page of `check`. `answer` is a value, or the text of a response."""
    holdform.save("schema.json", schema or {"type": "object"})
    holdform.save("source.txt", source.encode())
    text = answer if isinstance(answer, str) else json.dumps(answer)
    result = holdform.check(text, "--source", "source.txt", "--html", "review.html", *options)
    assert result.returncode in (0, 1), result.stderr
    return holdform.folder / "review.html"


def shown(browser, selector):
    return "".join(browser.each(selector))


def highlighted(browser):
    return shown(browser, "mark.current")


def is_in_view(browser, selector):
    """Whether a click on the start of the element would reach it."""
    reached = (
        "(box => node.contains(document.elementFromPoint(box.x + 2, box.y + box.height / 2)))"
        "(node.getClientRects()[0])"
    )
    return browser.each(selector, reached)[0]
