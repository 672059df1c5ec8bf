"""The counts and words behind the corpus measures."""

from collections import Counter

import numpy as np

from graphsim.arrays.rows import SparseRows
from graphsim.arrays.sparse import largest_products
from graphsim.measures.evidence import Case
from graphsim.measures.usage import neighbours as company
from graphsim.measures.usage import semsim
from graphsim.measures.usage.snippets import ExpansionScorer, JointContextScorer
from graphsim.measures.usage.terms import as_term, search_engine

FIRST, SECOND = np.array([0]), np.array([1])


def _source(case: Case) -> str:
    return case.options.get("search") or f"the corpus {case.options['corpus']!r}"


def _hits(case: Case, x: str, y: str) -> tuple[int, ...]:
    return tuple(
        int(count[0]) for count in search_engine(case.engine, case.options).hits([x], FIRST, [y], FIRST)
    )


def why_no_score(case: Case) -> str:
    x, y = map(as_term, case.texts)
    for text, term in zip(case.texts, (x, y), strict=True):
        if not term:
            return f"{text!r} is not a word that a corpus can hold."
    *alone, both = _hits(case, x, y)
    if absent := [repr(text) for text, count in zip(case.texts, alone, strict=True) if not count]:
        return f"{_source(case).capitalize()} does not have {' or '.join(dict.fromkeys(absent))}."
    if isinstance(case.scorer, JointContextScorer) and not both:
        return f"No document of {_source(case)} holds both; query_type=2 reads each word's own documents."
    return f"One of the two has no neighbours in {_source(case)}, or too few to survive pruning."


def _heaviest(case: Case, measure: str, x: str, y: str) -> list[tuple[str, float]]:
    scorer = case.scorer
    if isinstance(scorer, JointContextScorer):
        first, second, documents = scorer.vectors(*sorted((x, y)))
        case.out.details.append(f"from the {len(documents.starts)} best documents that hold both")
        return [
            (documents.spell(word), part)
            for word, part in largest_products(SparseRows.of([first]), SparseRows.of([second]))
        ]
    if isinstance(scorer, ExpansionScorer):
        return [
            (scorer.spell(word), part)
            for word, part in largest_products(
                SparseRows.of([scorer.vector(x)]), SparseRows.of([scorer.vector(y)])
            )
        ]
    vectors, _, spell = company.profiles(
        case.engine.usage(case.options["corpus"]), measure, [x, y], case.options
    )
    parts: dict[str, float] = Counter()  # type: ignore[assignment]
    for mine, theirs in company.MEETS[measure]:
        for word, part in largest_products(vectors[mine].take(FIRST), vectors[theirs].take(SECOND), 1000):
            parts[spell(word)] += part / case.options.get("scale", 1)
    return sorted(parts.items(), key=lambda part: (-round(part[1], 9), part[0]))[:10]


def usage(case: Case, measure: str) -> None:
    if case.out.score is None:
        case.out.reason = why_no_score(case)
        return
    out, (x, y) = case.out, map(as_term, case.texts)
    case.node(out.a, "word", 0, 0, word=x)
    case.node(out.b, "word", 2, 0, word=y)
    if measure in (*semsim.COUNT_FEATURES, "semsim"):
        first, second, both = _hits(case, x, y)
        total = search_engine(case.engine, case.options).size()
        out.reason = (
            f"Of the {total:,} documents of {_source(case)}, {first:,} hold {x!r}, {second:,} hold {y!r}, "
            f"and {both:,} hold both."
        )
        out.graph.add_edge(out.a, out.b, type="CO_OCCURS", note=f"in {both:,} documents")
        if measure == "semsim":
            _, (patterns,) = semsim.evidence(search_engine(case.engine, case.options), [(x, y)], 0)
            out.details += [f'{count:>4}  "{pattern}"' for pattern, count in patterns.most_common(10)]
        return
    parts = _heaviest(case, measure, x, y)
    out.reason = f"In {_source(case)} " + (
        "both keep company with these words." if parts else "they keep no company in common."
    )
    out.details += [f"{part:.4f}  {word}" for word, part in parts]
    case.show_between(out.a, out.b, parts[:8], "CO_OCCURS")
