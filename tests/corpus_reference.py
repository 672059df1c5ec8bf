"""A small random corpus, and the corpus measures on it by plain counting. It shares no code with graphsim."""

import math
import random
from collections import Counter

import numpy as np

VOCABULARY = [f"w{number}" for number in range(40)]
TERMS = ["w0", "w1", "w5", "w12", "w39", "w0 w1"]


def _random_documents():
    chance = random.Random(0)
    weights = [1 / (rank + 1) for rank in range(len(VOCABULARY))]
    return [chance.choices(VOCABULARY, weights, k=chance.randrange(1, 60)) for _ in range(80)]


DOCUMENTS = _random_documents()
TEXTS = [" ".join(words) for words in DOCUMENTS]

# Measures with options. The first kind needs only counts, and the second reads the documents themselves.
ON_COUNTS = [
    ("jaccard", {}),
    ("dice", {}),
    ("pmi", {}),
    ("context-narrow", {}),
    ("socpmi", {"delta": 9.0, "scale": 1.0}),
    ("context-wide", {"documents": 0, "window": 3, "weighting": "frequency"}),
    ("context-wide", {"documents": 0, "window": 1}),
]
ON_DOCUMENTS = [
    ("context-wide", {}),
    ("context-wide", {"documents": 5, "window": 9, "weighting": "frequency"}),
    ("context-wide", {"documents": 7, "query_type": 2}),
    ("sahami", {"documents": 10, "terms": 6}),
]


def places(words, term):
    phrase = term.split()
    return [at for at in range(len(words)) if words[at : at + len(phrase)] == phrase]


def holding(term):
    return {at for at, words in enumerate(DOCUMENTS) if places(words, term)}


def around(documents, term, before, after):
    found = Counter()
    for words in documents:
        for start in places(words, term):
            end = start + len(term.split())
            found.update(words[max(0, start - before) : start] + words[end : end + after])
    return found


def cosine(x, y):
    if not (x and y):
        return math.nan
    return sum(x[word] * y[word] for word in x) / math.hypot(*x.values()) / math.hypot(*y.values())


def top_documents(terms, most):
    mean_length = np.mean([len(words) for words in DOCUMENTS])
    held = {term: len(holding(term)) for term in terms}

    def bm25(words):
        score = 0
        for term in terms:
            count = len(places(words, term))
            rarity = math.log(1 + (len(DOCUMENTS) - held[term] + 0.5) / (held[term] + 0.5))
            score += rarity * count / (count + 1.2 * (0.25 + 0.75 * len(words) / mean_length))
        return score

    with_all = [words for words in DOCUMENTS if all(places(words, term) for term in terms)]
    return sorted(with_all, key=bm25, reverse=True)[:most]


def jaccard(x, y):
    return len(holding(x) & holding(y)) / len(holding(x) | holding(y))


def dice(x, y):
    return 2 * len(holding(x) & holding(y)) / (len(holding(x)) + len(holding(y)))


def pmi(x, y):
    both = len(holding(x) & holding(y))
    return math.log2(len(DOCUMENTS) * both / len(holding(x)) / len(holding(y))) if both else 0


def narrow_context(x, y):
    before = cosine(around(DOCUMENTS, x, 1, 0), around(DOCUMENTS, y, 1, 0))
    after = cosine(around(DOCUMENTS, x, 0, 1), around(DOCUMENTS, y, 0, 1))
    return np.nansum([before, after]) / 2


def wide_context(x, y, documents=100, window=2, weighting="binary", query_type=1):
    def vector(term):
        query = sorted([x, y]) if query_type == 1 else [term]
        counts = around(top_documents(query, documents) if documents else DOCUMENTS, term, window, window)
        return Counter(set(counts)) if weighting == "binary" else counts

    return cosine(vector(x), vector(y))


def sahami(x, y, documents, terms):
    held = Counter(word for words in DOCUMENTS for word in set(words))

    def expansion(term):
        total = Counter()
        for words in top_documents([term], documents):
            weights = Counter(
                {
                    word: count * math.log(len(DOCUMENTS) / held[word])
                    for word, count in Counter(words).items()
                }
            )
            kept = dict(weights.most_common(terms))
            total.update({word: weight / math.hypot(*kept.values()) for word, weight in kept.items()})
        return total

    return cosine(expansion(x), expansion(y))


def socpmi(x, y, delta, scale):
    frequency = Counter(word for words in DOCUMENTS for word in words)
    own = {term: sum(len(places(words, term)) for words in DOCUMENTS) for term in (x, y)}

    def positive_pmi(term):
        values = {
            word: math.log2(count * frequency.total() / (frequency[word] * own[term]))
            for word, count in around(DOCUMENTS, term, 5, 5).items()
        }
        return {word: value for word, value in values.items() if value > 0}

    def one_way(term, other):
        beta = math.log(own[term]) ** 2 * math.log2(len(frequency)) / delta
        mine, theirs = positive_pmi(term), positive_pmi(other)
        best = sorted(mine, key=lambda word: (-mine[word], word))[: int(beta)]
        return sum(theirs.get(word, 0) ** 3 for word in best) / beta

    return min(1, (one_way(x, y) + one_way(y, x)) / scale)


MEASURES = {
    "jaccard": jaccard,
    "dice": dice,
    "pmi": pmi,
    "context-narrow": narrow_context,
    "context-wide": wide_context,
    "sahami": sahami,
    "socpmi": socpmi,
}
