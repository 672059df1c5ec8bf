"""Mistakes of spelling, as against slips of the finger: they sound right, and many people make them."""

import re

SHORTEST, SHORTEST_WITH_TWO = 6, 8  # letters; names differ from short words in just these ways

_AFTER_FIRST_SYLLABLE = r"(?<=[^aeiou])(?<=...)"
# What was written, and what may belong in its place.
_MISTAKES = [
    (re.compile(written), right)
    for written, right in (
        (r"(?<=.)([^aeiou])\1(?=.)", ["{0}"]),
        (r"(?<=[iu])ll$", ["l"]),
        (r"(?<=[aeiou])([bcdfglmnprst])(?=[aeiouylr])", ["{0}{0}"]),
        (r"ie(?=.)", ["ei"]),
        (r"ei(?=.)", ["ie"]),
        (_AFTER_FIRST_SYLLABLE + r"[aeio](?=[^aeiou].)", ["a", "e", "i"]),
        (r"e(?=ly$|ment|ing$|able$)", [""]),
        (r"(?<=[^aeiou])(?=ly$|ment)", ["e", "al"]),
    )
]
_ONE_SHORT_SYLLABLE_DOUBLED = re.compile(r"[^aeiou]+[aeiou]([bdgmnpt])\1")


def _with_one_mended(word: str) -> set[str]:
    return {
        word[: found.start()] + right.format(*found.groups()) + word[found.end() :]
        for written, rights in _MISTAKES
        for found in written.finditer(word)
        for right in rights
    }


def mended(word: str) -> dict[str, int]:
    """The strings that a word may be a misspelling of, each with the number of mistakes.

    >>> mended("recieve")["receive"], mended("acomodate")["accommodate"]
    (1, 2)
    """
    once = _with_one_mended(word) if len(word) >= SHORTEST else set()
    twice = set().union(*map(_with_one_mended, once)) if len(word) >= SHORTEST_WITH_TWO else set()
    found = dict.fromkeys(twice, 2) | dict.fromkeys(once, 1)
    found.pop(word, None)
    return found


def verb_stems(word: str) -> list[str]:
    """The words that this would be a rightly spelled form of, with -ed or -ing.

    >>> verb_stems("gutting"), verb_stems("friended")
    (['gut'], ['friend', 'friende'])
    """
    start = re.sub(r"(ed|ing)$", "", word)
    if start == word or len(start) < 3:
        return []
    return [start[:-1]] if _ONE_SHORT_SYLLABLE_DOUBLED.fullmatch(start) else [start, start + "e"]
