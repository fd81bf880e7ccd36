"""Writes src/judge/quantities/cldr/words.txt: the words for months, numbers and units of time.

    pip install babel==2.19.0 unicode-rbnf==2.4.1
    python scripts/cldr_words.py

Both packages carry data of the Unicode CLDR. lexicon.cpp describes the format of the table.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from babel import Locale
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

FOLDER = Path(__file__).resolve().parents[1] / "src/judge/quantities"
PINNED = {"babel": "2.19.0", "unicode-rbnf": "2.4.1"}

# The languages of lexicon.hpp. Han and Hangul numerals are single characters, in vocabulary.txt.
LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs ro hu tr id ru uk el ar he hi"
# Of these, only the months are taken.
MORE_LOCALES = "en_GB de_AT es_MX ar_SY ar_MA ar_DZ ca sk sl sr sr_Latn bg lt lv et ms th bn fa"
# The grammatical forms that amounts and dates are written in. Some languages have dozens more.
RULE_SET = re.compile(
    r"spellout-(numbering|(cardinal|ordinal)(-(masculine|feminine|neuter|reale|common|[nrs]))?"
    r"|cardinal-masculine-genitive|ordinal-masculine-genitive)"
)
CARDINALS = [*range(110), *range(200, 1000, 100), 1000, 1001, 2000, 3000, 5000]
LARGE = [times * 10**power for power in (5, 6, 7, 9, 12) for times in (1, 2, 5)]
ORDINALS = [*range(1, 32), *range(40, 100, 10)]
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
MONTHS = {"month": 1, "year": 12}
SOFT_HYPHEN = "\xad"

Entry = tuple[str, int, str]  # A role, a value and a word.


def is_word(text: str) -> bool:
    return len(text) > 1 and not re.search(r"[\s\d{}'’׳״/-]", text)


def months(locale: Locale) -> Iterator[Entry]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                word = re.sub(r"^(de |d’)|[.׳॰]$", "", name.lower())
                yield "month", number, word
                if locale.language == "he":
                    yield "month", number, "ב" + word


def scales(locale: Locale) -> Iterator[Entry]:
    for width in ("long", "short"):
        for patterns in locale.compact_decimal_formats[width].values():
            for size, pattern in patterns.items():
                word = re.sub(r"[0\s'.]", "", pattern.pattern).lower()
                if re.fullmatch(r"[^0\s]{3,}\s0|0\s[^0\s]+", pattern.pattern) and len(word) > 2:
                    yield "scale" if width == "long" else "short_scale", len(size) - 1, word


def units(locale: Locale) -> Iterator[Entry]:
    for role, sizes in (("seconds", SECONDS), ("months", MONTHS)):
        for unit, size in sizes.items():
            for pattern in locale._data["unit_patterns"][f"duration-{unit}"]["long"].values():
                if "{0}" in pattern:
                    yield role, size, pattern.replace("{0}", "").strip().lower()


def spellings(language: str, kind: str, numbers: list[int]) -> Iterator[tuple[int, str]]:
    engine = RbnfEngine.for_language({"nb": "no", "en": "en_IN"}.get(language, language))
    names = [name for name in engine.rulesets if RULE_SET.fullmatch(name)]
    for number in numbers:
        for name in names:
            if ("ordinal" in name) == (kind == "ordinal"):
                try:
                    yield number, "".join(engine.iter_format_number(number, name)).lower()
                except RbnfError:
                    continue


def vocabulary(role: str, language: str) -> dict[str, int]:
    rows = map(str.split, (FOLDER / "vocabulary.txt").read_text(encoding="utf-8").splitlines())
    groups = (group.split(":") for row in rows if row[:2] == [role, language] for group in row[2:])
    return {word: int(value) for value, words in groups for word in words.split(",")}


def meaning_of_new_word(number: int, words: list[str], known: dict[str, int]) -> tuple[str, int]:
    """In "dua ratus", which is 200, a known "dua" leaves a factor of 100 for "ratus"."""
    (new,) = (word for word in words if word not in known)
    values = [known[word] for word in words if word != new]
    factor, rest = divmod(number, math.prod(values))
    is_factor = not rest and re.fullmatch("10+" if new == words[-1] else "10*", str(factor))
    return new, factor if is_factor else number - sum(values)


def number_words(language: str, known: dict[str, int]) -> Iterator[Entry]:
    """Only the words that cannot be put together from earlier ones."""
    joiners = vocabulary("joiner", language)
    known |= vocabulary("number", language)
    known |= {word: 10**power for word, power in vocabulary("scale", language).items()}
    for kind, numbers in (("number", sorted(CARDINALS) + LARGE), ("ordinal", ORDINALS)):
        for number, spelling in spellings(language, kind, numbers):
            pieces = [p for p in re.split(rf"[\s{SOFT_HYPHEN}-]+", spelling) if p not in joiners]
            words = re.split(r"[\s-]+", spelling.replace(SOFT_HYPHEN, ""))
            words = [word for word in words if word not in joiners]
            if known.keys() >= set(pieces) or sum(word not in known for word in words) != 1:
                continue
            if len(words) == 1 and number > 100 and number % 100:
                continue
            word, value = meaning_of_new_word(number, words, known)
            is_scale = re.fullmatch("100+", str(value)) or (value, number) == (10, 20)
            if is_scale or 0 <= value <= 2000:
                known[word] = value
                yield ("scale", len(str(value)) - 1, word) if is_scale else (kind, value, word)


def entries(language: str) -> Iterator[Entry]:
    locale = Locale.parse(language)
    large = list(scales(locale))
    yield from months(locale)
    yield from large
    yield from units(locale)
    known = {word: 10**power for role, power, word in large if role == "scale"}
    yield from number_words(language, known)


def lines(language: str, found: list[Entry]) -> Iterator[str]:
    roles: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for role, value, word in dict.fromkeys(found):
        if is_word(word):
            roles[role][value].append(word)
    for role, values in roles.items():
        groups = (f"{value}:{','.join(words)}" for value, words in sorted(values.items()))
        yield f"{role} {language} {' '.join(groups)}\n"


def main() -> None:
    for package, version in PINNED.items():
        if metadata.version(package) != version:
            raise SystemExit(f"This needs {package}=={version}")
    found = {language: list(entries(language)) for language in LANGUAGES.split()}
    taken = {word for some in found.values() for role, _, word in some if role == "month"}
    more = [entry for name in MORE_LOCALES.split() for entry in months(Locale.parse(name))]
    found["other"] = [entry for entry in more if entry[2] not in taken]
    with (FOLDER / "cldr/words.txt").open("w", encoding="utf-8") as table:
        table.write("# Made by scripts/cldr_words.py from the Unicode CLDR. Do not edit.\n")
        table.write("# Copyright Unicode, Inc. The licence is in LICENSE, beside this file.\n")
        for language, some in found.items():
            table.writelines(lines(language, some))


if __name__ == "__main__":
    main()
