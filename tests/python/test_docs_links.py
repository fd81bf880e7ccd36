"""Every link between the pages leads somewhere, and so does every page that the source names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INDEX = ROOT / "docs/README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *MANUAL]
SOURCE_FOLDERS = ["bench", "cmake", "examples", "include", "python", "scripts", "src", "tests"]
SOURCE_FOLDERS += ["typescript/src"]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
RELATIVE_LINK = re.compile(r"\]\((?!https?://)([^)\s#]*)(?:#([^)\s]*))?\)")
NAMED_PAGE = re.compile(r"(?<![\w/])(docs/[\w/-]+\.md)(?:#([\w-]+))?")


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text())


def anchors_of(page):
    """The anchors that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    return [
        ((page.parent / path).resolve() if path else page, anchor)
        for path, anchor in RELATIVE_LINK.findall(prose_of(page))
    ]


def exists(target, anchor):
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_of_a_page_lead_somewhere(page):
    assert [link for link in links_of(page) if not exists(*link)] == []


def test_the_index_links_every_page():
    linked = {target for target, _ in links_of(INDEX) if target.suffix == ".md"}
    assert linked == set(MANUAL) - {INDEX}


def test_the_pages_that_the_source_names_exist():
    files = [*ROOT.glob("*"), *MANUAL]
    for folder in SOURCE_FOLDERS:
        assert (ROOT / folder).is_dir()
        paths = (path for path in (ROOT / folder).rglob("*") if "node_modules" not in path.parts)
        files += (path for path in paths if path.suffix != ".pyc")
    named = [
        (str(file.relative_to(ROOT)), path, anchor)
        for file in files
        if file.is_file()
        for path, anchor in NAMED_PAGE.findall(file.read_text(errors="replace"))
    ]
    assert any(file.startswith("src/") for file, _, _ in named)
    assert [(file, path) for file, path, anchor in named if not exists(ROOT / path, anchor)] == []
