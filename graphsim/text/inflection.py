"""Base forms that an inflected word or phrase might have. The dictionary decides which are real."""

from itertools import product

from graphsim.text.readings import Irregular

# For each part of speech, an inflected ending and what the base form has in its place.
_RULES: dict[str, list[tuple[str, str]]] = {
    "n": [
        ("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"),
        ("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y"),
    ],
    "v": [
        ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""),
        ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
    ],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "r": [],
}  # fmt: skip
_ENDINGS = {pos: tuple(ending for ending, _ in rules) for pos, rules in _RULES.items()}
_ALL_ENDINGS = tuple({ending for endings in _ENDINGS.values() for ending in endings})
_RULES_BY_LAST_LETTER = {
    letter: [
        (ending, base, pos) for pos, rules in _RULES.items() for ending, base in rules if ending[-1] == letter
    ]
    for letter in {ending[-1] for ending in _ALL_ENDINGS}
}
MOST_INFLECTED_WORDS = 3  # in a phrase; later ones stay as they are
LONGEST_PHRASE = 9  # words in WordNet's longest entry


def _is_no_inflection(word: str) -> bool:
    return len(word) <= 2 or word.endswith("ss")  # `boss` is not the plural of `Bos`


class Inflection:
    def __init__(self, irregular: Irregular) -> None:
        self.irregular = irregular
        self._irregular_forms = {form for forms in irregular.values() for form in forms}

    def _word_bases(self, word: str, pos: str) -> list[str]:
        listed = self.irregular.get(pos, {}).get(word)
        if listed:
            return listed
        if _is_no_inflection(word) or not word.endswith(_ENDINGS[pos]):
            return []
        return [word.removesuffix(ending) + base for ending, base in _RULES[pos] if word.endswith(ending)]

    def bases(self, text: str) -> list[tuple[str, str]]:
        """Candidate (base form, part of speech) couples, each one ending away, word by word."""
        if text.isalpha():  # one word, the usual case
            if text in self._irregular_forms:
                return [(base, pos) for pos in _RULES for base in self._word_bases(text, pos) if base != text]
            if text[-1] not in _RULES_BY_LAST_LETTER or _is_no_inflection(text):
                return []
            rules = _RULES_BY_LAST_LETTER[text[-1]]
            return [
                (text[: -len(ending)] + base, pos) for ending, base, pos in rules if text.endswith(ending)
            ]
        return self._phrase_bases(text)

    def _phrase_bases(self, text: str) -> list[tuple[str, str]]:
        words = text.replace("-", " - ").split(" ")
        inflected = [
            at
            for at, word in enumerate(words)
            if word.endswith(_ALL_ENDINGS) or word in self._irregular_forms
        ]
        if len(words) > 2 * LONGEST_PHRASE or not (inflected or text in self._irregular_forms):
            return []
        found: list[tuple[str, str]] = []
        for pos in _RULES:
            found += [(base, pos) for base in self.irregular.get(pos, {}).get(text, ())]
            choices = [[word] for word in words]
            for at in inflected[:MOST_INFLECTED_WORDS]:
                choices[at] += self._word_bases(words[at], pos)
            found += [(" ".join(choice).replace(" - ", "-"), pos) for choice in product(*choices)]
        return [(base, pos) for base, pos in dict.fromkeys(found) if base != text]
