"""Two spellings of one word: a pattern proposes them, and the senses that they share confirm it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from graphsim.text.frequency import zipf
from graphsim.text.lexicon import Lexicon
from graphsim.text.readings import Reading

# Some letters, what must follow them, and what the usual spelling has in their place.
# The regular patterns hold even for a word that the dictionary lists in only one spelling.
_REGULAR = [
    ("is", "e$|e[sdr]$|ers$|ing|ation|abl", "iz"), ("ys", "e$|e[sdr]$|ing", "yz"),
    ("our", "$|s$|ed|ing|ful|less|abl|it|al|is|iz|ly|hood|er|y$", "or"),
]  # fmt: skip
_IRREGULAR = [
    ("our", "", "or"), ("re", "$|s$", "er"), ("re", "d$", "ere"), ("ae", "", "e"), ("oe", "", "e"),
    ("ogue", "", "og"), ("ence", "", "ense"), ("ll", "ed|ing|er|or|ous|en|ist|ery|ful|ment|$", "l"),
    ("mme", "$|s$", "m"), ("ge", "ment|ing", "g"), ("ould", "", "old"), ("oult", "", "olt"),
    ("ough", "", "ow"), ("aught", "", "aft"), ("lph", "", "lf"), ("que", "$|s$|b", "ck"), ("yre", "", "ire"),
    ("rey", "", "ray"), ("ey", "$", "y"), ("scep", "", "skep"), ("osy", "$", "ozy"), ("pyj", "", "paj"),
    ("inium", "", "inum"), ("mous", "t", "mus"), ("ise", "$|s$|d$", "ice"), ("xion", "", "ction"),
    ("ellery", "", "elry"), ("eable", "", "able"), ("noeuvre", "", "neuver"), ("kerb", "", "curb"),
]  # fmt: skip
_PATTERNS = [
    (letters, re.compile(f"{letters}(?={following})"), usual, (letters, following, usual) in _REGULAR)
    for letters, following, usual in _REGULAR + _IRREGULAR
]
_ANY_PATTERN = re.compile("|".join(pattern.pattern for _, pattern, _, _ in _PATTERNS))
SHORTEST_UNLISTED, LONGEST = 7, 40  # letters
MOST_STEPS = 3  # colour-blind, color-blind, colorblind
MOST_RARER = 1.0  # in Zipf values, that the usual spelling of an inflected form may be
LEAST_SHARED = 0.5  # of each spelling's use, for one to stand in for the other


class Variant(NamedTuple):
    usual: str
    is_interchangeable: bool  # `tyre` is not: it spells only one of the meanings of `tire`


def _proposals(form: str) -> dict[str, bool]:
    """Spellings that may be more usual, and whether each comes from a regular pattern."""
    found: dict[str, bool] = {}
    if _ANY_PATTERN.search(form):
        for letters, pattern, usual, is_regular in _PATTERNS:
            for match in pattern.finditer(form) if letters in form else ():
                found.setdefault(form[: match.start()] + usual + form[match.end() :], is_regular)
    if form.count("-") + form.count(" ") == 1:
        found[form.replace("-", "").replace(" ", "")] = False
    return found


def _share_of_use(readings: Sequence[Reading], synsets: set[str]) -> float:
    weights = [(reading.uses + 1) ** 0.5 for reading in readings]
    shared = [weight for weight, reading in zip(weights, readings, strict=True) if reading.synset in synsets]
    return sum(shared) / sum(weights)


def _confirmed(form: str, own: Sequence[Reading], usual: str, others: Sequence[Reading]) -> Variant | None:
    shared = {reading.synset for reading in own} & {reading.synset for reading in others}
    if not shared:
        return None
    # The rules of inflection also accept forms that nobody writes, such as `controled`.
    if all(reading.inflected for reading in others) and zipf(usual) < zipf(form) - MOST_RARER:
        return None
    if min(_share_of_use(own, shared), _share_of_use(others, shared)) >= LEAST_SHARED:
        return Variant(usual, is_interchangeable=True)
    is_main_sense_shared = any(reading.rank == 1 and reading.synset in shared for reading in others)
    return Variant(usual, is_interchangeable=False) if is_main_sense_shared else None  # not timbre, timber


def _one_step(lexicon: Lexicon, forms: Collection[str]) -> dict[str, Variant]:
    proposals = {form: found for form in forms if len(form) <= LONGEST and (found := _proposals(form))}
    proposed = {usual for found in proposals.values() for usual in found}
    single_words = {usual for usual in proposed if usual.isalpha()}
    senses = {**lexicon.words_in(single_words), **lexicon.entries(proposed - single_words)}
    promising = [form for form, found in proposals.items() if any(map(senses.get, found))]
    variants = {}
    for form, own in lexicon.words_in(promising).items():
        existing = [usual for usual in proposals[form] if senses.get(usual)]
        if own:
            possible = [_confirmed(form, own, usual, senses[usual]) for usual in existing]
        else:
            regular = [usual for usual in existing if proposals[form][usual]]
            possible = [Variant(usual, True) for usual in regular if len(form) >= SHORTEST_UNLISTED]
        confirmed = [variant for variant in possible if variant]
        if confirmed:
            variants[form] = max(confirmed, key=lambda variant: variant.is_interchangeable)
    return variants


def variants(lexicon: Lexicon, forms: Collection[str]) -> dict[str, Variant]:
    """The usual spelling of each dictionary form that has another."""
    found = step = _one_step(lexicon, forms)
    for _ in range(MOST_STEPS - 1):
        step = _one_step(lexicon, {variant.usual for variant in step.values()})
        for form, variant in found.items():
            if further := step.get(variant.usual):
                found[form] = Variant(further.usual, variant.is_interchangeable & further.is_interchangeable)
    return found
