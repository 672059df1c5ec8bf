"""The phrases behind a `lesk` score."""

from collections import Counter

import numpy as np

from graphsim.arrays.rows import Ragged, row
from graphsim.measures.engine import Engine
from graphsim.measures.evidence import Case
from graphsim.measures.links import lesk, neighbourhood
from graphsim.measures.links.lesk_texts import FIELDS, ExtendedGlosses, extend_glosses, field_of, token_of
from graphsim.measures.safe_lists import safe_phrases
from graphsim.measures.sense_explaining import show_shared_words

PHRASES_LISTED = 20


def _excerpt(
    engine: Engine, names: set[str], stopwords: bool
) -> tuple[ExtendedGlosses, list[str], dict[str, int]]:
    """A few synsets' texts made again, since the index has no words; the words; and each synset's row."""
    by_name, links = neighbourhood.around(engine, names)
    synsets = sorted(by_name.values())
    row_of = {synset.name: at for at, synset in enumerate(synsets)}
    neighbours = {}
    for relation, (forward, backward) in neighbourhood.RELATIONS.items():
        couples = [(link.source, link.target) for link in links if link.type in forward]
        couples += [(link.target, link.source) for link in links if link.type in backward]
        rows = [(row_of[name], row_of[other]) for name, other in couples if name in names]
        own, others = np.array(rows, np.int64).reshape(-1, 2).T
        neighbours[relation] = Ragged.grouped(own, others, len(synsets))
    glosses, words = extend_glosses(
        [synset.gloss for synset in synsets], [synset.lemmas for synset in synsets], neighbours, stopwords
    )
    return glosses, words, row_of


def explain(case: Case[lesk.LeskScorer], a: str, b: str) -> None:
    glosses, words, row_of = _excerpt(case.engine, {a, b}, case.options["stopwords"])
    entries_a = row(glosses.entries, row_of[a]).tolist()
    entries_b = row(glosses.entries, row_of[b]).tolist()
    points = Counter[str]()
    first_found: dict[str, str] = {}
    for i, j, length in lesk.shared_phrases(row_of[a], row_of[b], glosses):
        phrase = " ".join(words[token_of(entry)] for entry in entries_a[i : i + length])
        points[phrase] += lesk.phrase_score(length)
        field_a, field_b = FIELDS[field_of(entries_a[i])], FIELDS[field_of(entries_b[j])]
        first_found.setdefault(phrase, f"{field_a} with {field_b}")
    case.out.reason = (
        f"The glosses around {a} and {b} share {len(points)} phrases; each scores its length squared, "
        "each time."
    )
    listed = safe_phrases(case.engine, [phrase for phrase, _ in points.most_common()])
    best = [(phrase, points[phrase]) for phrase in listed[:PHRASES_LISTED]]
    for phrase, score in best:
        case.out.details.append(f'{score:>4}  "{phrase}" ({first_found[phrase]})')
    show_shared_words(case, a, b, best)
