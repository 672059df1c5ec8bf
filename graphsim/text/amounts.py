"""Amounts in running text: a number with its sign, currency, multiplier and unit, compared by value."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

# For each base unit, the size of each unit in it and that unit's spellings. A plural `s` is understood.
_UNITS = {
    "g": {
        "1e-6": "mcg ug µg μg microgram", "0.001": "mg milligram", "1": "g gr gm gram gramme",
        "1000": "kg kilo kilogram", "1e6": "tonne ton", "28.349523125": "oz ounce", "453.59237": "lb pound",
    },
    "l": {
        "0.001": "ml cc millilitre milliliter", "0.01": "cl", "0.1": "dl", "1": "l ltr litre liter",
        "3.785411784": "gal gallon",
    },
    "m": {
        "1e-9": "nm", "0.001": "mm millimetre millimeter", "0.01": "cm centimetre centimeter",
        "1": "m metre meter", "1000": "km kilometre kilometer", "0.0254": "inch inches",
        "0.3048": "ft foot feet", "0.9144": "yd yard", "1609.344": "mi mile",
    },
    "seconds": {
        "0.001": "ms millisecond", "1": "sec second", "60": "min minute", "3600": "h hr hour",
        "86400": "day", "604800": "wk week",
    },
    "months": {"1": "month", "12": "yr year"},
    "MB": {"0.001": "kb kilobyte", "1": "mb megabyte", "1000": "gb gigabyte", "1e6": "tb terabyte"},
    "Hz": {"1": "hz", "1000": "khz", "1e6": "mhz", "1e9": "ghz"},
    "W": {"1": "w watt", "1000": "kw kilowatt"},
    "V": {"1": "v volt", "1000": "kv"},
    "mAh": {"1": "mah", "1000": "ah"},
    "km/h": {"1": "km/h kmh kph", "1.609344": "mph"},
    "°C": {"1": "°c celsius"},
    "°F": {"1": "°f fahrenheit"},
    "%": {"1": "% percent pct"},
    "am": {"1": "am a.m."},
    "pm": {"1": "pm p.m."},
    "$": {"1": "$ usd dollar"},
    "€": {"1": "€ eur euro"},
    "£": {"1": "£ gbp"},
    "¥": {"1": "¥ jpy yen"},
    "₹": {"1": "₹ inr rupee rs"},
}  # fmt: skip
UNITS = {
    spelling: (base, Decimal(size))
    for base, sizes in _UNITS.items()
    for size, spellings in sizes.items()
    for spelling in spellings.split()
}
# These are units only when they touch their number, as in 27in.
_TOUCHING = {"in": UNITS["inch"], '"': UNITS["inch"]}
_MULTIPLIERS = {
    "hundred": 2,
    "k": 3,
    "thousand": 3,
    "million": 6,
    "mn": 6,
    "billion": 9,
    "bn": 9,
    "trillion": 12,
}
_BELOW_TWENTY = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = {word: value for value, word in enumerate(_BELOW_TWENTY)}
NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
SIGNIFICANT_DIGITS = 6  # of a value in another unit than it was written in
LONGEST_NUMBER = 25  # characters; more digits are a code

_CURRENCY = "[$€£¥₹₩₽₺₿]|(?:usd|eur|gbp|rs\\.?) ?(?=\\d)"
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_EUROPEAN = re.compile(r"\d{1,3}(?:\.\d{3})+,\d+|\d+,\d{1,2}")
_DECIMAL = re.compile(r"(?:0|[1-9]\d*|0\d)?(?:\.\d+)?")
_WITH_FRACTION = re.compile(r"(\d*)([¼-¾⅐-⅞])")
_MAYBE_VERSION = re.compile(r"\d\d?\.[1-9]0")  # 3.10 need not be 3.1
_FRACTION = re.compile(r"([1-9])/([2-9]|10|16)")


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


FIRST_WORD = rf"(?i:{_any_of(NUMBER_WORDS)}|usd|eur|gbp|rs)\b"  # what an amount may start with


def pattern(named: bool = False) -> str:
    """A regular expression for an amount. With `named`, its parts are groups."""

    def part(name: str, body: str) -> str:
        return f"(?P<{name}>{body})" if named else f"(?:{body})"

    sign = part("sign", r"(?<![\w)\]%/.−-])[-−]")
    date = r"\d{4}-\d\d-\d\d(?!\d)|\d\d?/\d\d?/\d{2,4}(?!\d)"
    figures = r"\d*[¼-¾⅐-⅞]|[1-9]/(?:[2-9]|1[06])(?![\d/])|\d+(?:[.,:]\d+)*|(?<![\w.])\.\d+"
    tens, ones = _any_of(_TENS), _any_of(_BELOW_TWENTY[1:10])
    words = f"(?:{tens})(?:[ -](?:{ones}))?|{_any_of(_BELOW_TWENTY)}"
    number = part("number", rf"{date}|{figures}|\b(?:{words})\b")
    multiplier = part("multiplier", _any_of(_MULTIPLIERS))
    unit = part("unit", _any_of(UNITS))
    touching = part("touching", _any_of(_TOUCHING) + "|st|nd|rd|th")
    return (
        rf"(?i:{sign}?(?:{part('currency', _CURRENCY)} ?{part('inner_sign', '[-−]')}?)?{number}"
        rf"(?: ?{multiplier}(?![^\W\d]))?(?:(?:[ -]?{unit}s?|(?<=\d){touching})(?![^\W\dx]|x[^\W\d]))?)"
    )


class Amount(NamedTuple):
    value: str  # in the base unit
    unit: str  # the base unit; empty for a bare number
    figure: str  # the number without its unit, as in 500 for 500 mg

    def __str__(self) -> str:
        return f"{self.value} {self.unit}".strip()


def _number(text: str) -> Decimal | None:
    """None for figures that are no quantity, such as a time, a version or a code with leading zeros."""
    if text[0].isalpha():
        return Decimal(sum(NUMBER_WORDS[word] for word in re.split("[ -]", text)))
    if fraction := _FRACTION.fullmatch(text):
        return round(Decimal(fraction[1]) / Decimal(fraction[2]), SIGNIFICANT_DIGITS)
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    elif _EUROPEAN.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    return Decimal(text) if len(text) <= LONGEST_NUMBER and _DECIMAL.fullmatch(text) else None


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}" if value else "0"


_PARTS = re.compile(pattern(named=True))


def parse(text: str) -> Amount | None:
    """
    >>> print(parse("1,000 ml"), parse("1.0 L"), parse("-$2.5k"), parse("50 dollars"), sep="; ")
    1 l; 1 l; -2500 $; 50 $
    """
    text = _WITH_FRACTION.sub(lambda match: f"{float(match[1] or 0) + unicodedata.numeric(match[2]):g}", text)
    if not (match := _PARTS.fullmatch(unicodedata.normalize("NFKC", text).lower())):
        return None
    currency = (match["currency"] or "").strip(". ")
    unit = match["unit"]
    power = _MULTIPLIERS.get(match["multiplier"], 0)
    if currency and unit == "m":  # $5m
        power, unit = _MULTIPLIERS["million"], None
    if currency:
        base, size = UNITS.get(currency, (currency, Decimal(1)))
    else:
        base, size = UNITS.get(unit) or _TOUCHING.get(match["touching"], ("", Decimal(1)))
    minus = "-" if match["sign"] or match["inner_sign"] else ""
    if (number := _number(match["number"])) is None:
        return Amount(minus + match["number"], base, minus + match["number"])
    if not (base or power) and _MAYBE_VERSION.fullmatch(match["number"]):
        return Amount(minus + match["number"], base, minus + _plain(number))
    number = number.scaleb(power)
    value = number * size
    if size != 1:
        value = Decimal(f"{value:.{SIGNIFICANT_DIGITS}g}")
    return Amount(minus + _plain(value), base, minus + _plain(number))
