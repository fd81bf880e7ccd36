"""What Babel and num2words spell is found in a source, and a value close to it is not."""

import datetime
import json
import random
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_currency, format_decimal, format_percent
from num2words import num2words

import holdform

SCHEMA = holdform.Schema({"type": "array"})
LOCALES = "en en_GB en_IN de de_CH fr es pt it nl sv pl cs tr id ru uk el ar_EG he ja ko zh"


def assert_spells(source, right, wrong):
    verdict = SCHEMA.check(json.dumps([right, wrong], default=float), source=source)
    assert [finding.path for finding in verdict.findings] == ["/1"], (source, right, wrong)


@pytest.mark.parametrize("locale", LOCALES.split())
def test_numbers_and_dates_of_a_locale(locale):
    chance = random.Random(locale)
    for _ in range(25):
        amount = Decimal(chance.randrange(-(10**7), 10**7) * 10 + 1) / 100
        for source in (
            format_decimal(amount, locale=locale, numbering_system="default"),
            format_currency(amount, "EUR", locale=locale, format_type="accounting"),
        ):
            assert_spells(source, amount, amount + 1)

        large = chance.randrange(11, 99) * 10 ** chance.randrange(3, 9)
        source = format_compact_decimal(large, format_type="long", locale=locale, fraction_digits=2)
        assert_spells(source, large, large * 10)

        share = Decimal(chance.randrange(1, 99)) / 100
        assert_spells(format_percent(share, locale=locale), share, share / 10)

        day = datetime.date(1990, 1, 1) + datetime.timedelta(chance.randrange(14000))
        for length in ("medium", "long", "full"):
            source = format_date(day, length, locale=locale)
            assert_spells(source, str(day), str(day.replace(year=day.year + 4)))


@pytest.mark.parametrize(
    "language", ["en", "en_IN", "de", "fr", "es", "pt", "nl", "pl", "ru", "ja"]
)
def test_number_words_of_a_language(language):
    chance = random.Random(language)
    for _ in range(100):
        number = chance.randrange(101, 10 ** chance.randrange(3, 10))
        assert_spells(num2words(number, lang=language), number, number % 100)
