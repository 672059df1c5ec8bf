"""The words behind a `vector` score."""

from collections import defaultdict

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case
from graphsim.measures.links import neighbourhood, vector
from graphsim.measures.links.cosine import CosineScorer
from graphsim.measures.safe_lists import safe_phrases
from graphsim.measures.sense_explaining import WORDS_DRAWN, show_shared_words
from graphsim.text.spelling import normal


def _words_around(engine: Engine, name: str) -> dict[str, Array]:
    """The words that make up a synset's vector, each with its own."""
    synsets, _ = neighbourhood.around(engine, [name])
    words = set(map(normal, synsets[name].lemmas))
    for gloss in vector.gloss_words(engine.reader, [synset.gloss for synset in synsets.values()]):
        words.update(gloss)
    return vector.word_vectors(engine, sorted(words))


def _shares(words_a: dict[str, Array], words_b: dict[str, Array], score: float) -> dict[str, float]:
    """Each word's part of the cosine: half of what it gives on its side, so that all sum to the score."""
    if not (words_a and words_b):
        return {}
    sum_a = np.sum(list(words_a.values()), axis=0)
    sum_b = np.sum(list(words_b.values()), axis=0)
    scale = score / 2 / max(float(sum_a @ sum_b), 1e-9)
    shares: dict[str, float] = defaultdict(float)
    for words, other_sum in ((words_a, sum_b), (words_b, sum_a)):
        for word, own in words.items():
            shares[word] += scale * float(own @ other_sum)
    return shares


def explain(case: Case[CosineScorer], a: str, b: str) -> None:
    score = case.out.score or 0.0
    words_a, words_b = _words_around(case.engine, a), _words_around(case.engine, b)
    shares = _shares(words_a, words_b, score)
    by_share = sorted(shares, key=lambda word: (-round(shares[word], 5), word))
    heaviest = safe_phrases(case.engine, by_share)[:WORDS_DRAWN]
    how_far = "much" if score > 0.5 else "partly"
    case.out.reason = f"The words in the glosses around {a} and {b} keep {how_far} the same company."
    for word in heaviest:
        sides = [name for name, words in ((a, words_a), (b, words_b)) if word in words]
        side = "both" if len(sides) == 2 else sides[0]
        case.out.details.append(f"{shares[word]:.3f}  {word} (around {side})")
    show_shared_words(case, a, b, [(word, shares[word]) for word in heaviest])
