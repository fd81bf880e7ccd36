"""The page on which a person reviews values beside their source."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from holdform import _core


class Shown(NamedTuple):
    """What the page needs of one result."""

    report: str
    """What `holdform check --json` or `holdform extract --json` prints."""
    source: str | None


def shown_error(message: str) -> Shown:
    return Shown(json.dumps({"outcome": "error", "error": {"message": message}}), None)


def framed(page: str, title: str) -> str:
    """A page for a notebook. The frame keeps its style and script from the notebook's."""
    import html

    return (
        f'<iframe sandbox="allow-scripts" title="{title}" '
        'style="width:100%;height:48rem;border:0" '
        f'srcdoc="{html.escape(page)}"></iframe>'
    )


class Reviewable:
    """One result or several, which can be shown as a page."""

    __slots__ = ()

    def _for_review(self) -> list[tuple[str, Shown]]:
        """Each result, after its name."""
        raise NotImplementedError

    def _page(self) -> _core.ReviewPage:
        page = _core.ReviewPage()
        for name, shown in self._for_review():
            page.add(name, shown.report, shown.source or "")
        return page

    def to_html(self) -> str:
        """One self-contained page of the values beside their source, which it holds in full."""
        return self._page().render()

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes that page whole, or raises OSError and leaves the file as it was."""
        self._page().save(path)

    def _repr_html_(self) -> str | None:
        """Without a source, a notebook shows the plain `repr`."""
        if all(shown.source is None for _, shown in self._for_review()):
            return None
        return framed(self.to_html(), "holdform review")


class Review(Reviewable):
    """The page for several results. `holdform.review` makes it."""

    __slots__ = ("_results",)

    def __init__(self, results: list[tuple[str, Shown]]) -> None:
        self._results = results

    def _for_review(self) -> list[tuple[str, Shown]]:
        return self._results

    def _repr_html_(self) -> str:
        return framed(self.to_html(), "holdform review")

    def __repr__(self) -> str:
        return f"<Review of {len(self._results):,} result{'s' * (len(self._results) != 1)}>"


_Result = Reviewable | Exception


def review(results: Iterable[_Result] | Mapping[Any, _Result]) -> Review:
    """One page for verdicts, extractions and the errors that stand in for them.

    A mapping, or a pandas Series, names each result by its key. Otherwise the name is its index.
    """
    named = results.items() if hasattr(results, "items") else enumerate(results)
    entries: list[tuple[str, Shown]] = []
    for name, result in named:
        if isinstance(result, Reviewable):
            entries += [(str(name), shown) for _, shown in result._for_review()]
        elif isinstance(result, Exception):
            entries.append((str(name), shown_error(str(result))))
        else:
            raise TypeError(
                f"result {name} is a {type(result).__name__}, which holds no evidence. Give what "
                "check or extract_detailed returns, or what extract_many passes to on_result"
            )
    return Review(entries)
