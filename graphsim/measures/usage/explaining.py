"""The counts and words behind the corpus measures."""

from collections.abc import Callable
from typing import Any, TypeVar

from graphsim.arrays.rows import encode
from graphsim.io.errors import shortened
from graphsim.measures.evidence import Case
from graphsim.measures.safe_lists import hidden, safe_ranking
from graphsim.measures.sense_explaining import WORDS_DRAWN
from graphsim.measures.usage.semsim import SemSimScorer
from graphsim.measures.usage.semsim_features import observe
from graphsim.measures.usage.terms import SomeContextScorer, Terms, TermScorer, as_term, search_engine

PATTERNS_LISTED = 10

# Explainers never touch a batch, so they take a scorer whatever it prepares.
OwnScorer = TypeVar("OwnScorer", bound=TermScorer[Any])


def _hits(case: Case[OwnScorer], x: str, y: str) -> tuple[int, int, int]:
    """The documents with x, with y, and with both."""
    search = search_engine(case.engine, case.options)
    with_x, with_y, with_both = search.hits(*encode([x]), *encode([y]))
    return int(with_x[0]), int(with_y[0]), int(with_both[0])


def _why_no_score(case: Case[OwnScorer], x: str, y: str) -> str:
    for text, term in zip(case.texts, (x, y), strict=True):
        if not term:
            return f"{shortened(text)!r} is not a word that a corpus can hold."
    with_x, with_y, with_both = _hits(case, x, y)
    absent = [
        repr(shortened(text)) for text, count in zip(case.texts, (with_x, with_y), strict=True) if not count
    ]
    if absent:
        return f"{case.scorer.source.capitalize()} does not have {' or '.join(dict.fromkeys(absent))}."
    return case.scorer.why_no_score(with_both)


def explain_terms(between: Callable[[Case[OwnScorer], str, str], None], case: Case[OwnScorer]) -> None:
    """`between` explains the score of two terms."""
    x, y = (as_term(text, case.engine.lexicon) for text in case.texts)
    if case.out.score is None:
        case.out.reason = _why_no_score(case, x, y)
        return
    case.node(case.out.a, "word", 0, 0, word=x)
    case.node(case.out.b, "word", 2, 0, word=y)
    between(case, x, y)


def hit_counts(case: Case[TermScorer[Terms]], x: str, y: str) -> None:
    out = case.out
    with_x, with_y, with_both = _hits(case, x, y)
    total = search_engine(case.engine, case.options).size()
    out.reason = (
        f"Of the {total:,} documents of {case.scorer.source}, {with_x:,} hold {x!r}, {with_y:,} hold {y!r}, "
        f"and {with_both:,} hold both."
    )
    out.graph.add_edge(out.a, out.b, type="CO_OCCURS", note=f"in {with_both:,} documents")


def hit_counts_and_patterns(case: Case[SemSimScorer], x: str, y: str) -> None:
    hit_counts(case, x, y)
    (patterns,) = observe(case.scorer.search, [(x, y)], few=0).patterns
    commonest = patterns.most_common(PATTERNS_LISTED)
    left_out = hidden(case.engine, [pattern for pattern, _ in commonest])
    case.out.details += [
        f'{count:>4}  "{pattern}"' for pattern, count in commonest if pattern not in left_out
    ]


def shared_context(case: Case[SomeContextScorer], x: str, y: str) -> None:
    out = case.out
    heaviest, notes = case.scorer.shared_words(x, y)
    if heaviest:
        out.reason = f"In {case.scorer.source} both keep company with these words."
    else:
        out.reason = f"In {case.scorer.source} they keep no company in common."
    for term in (x, y):
        heaviest = safe_ranking(case.engine, heaviest, term)
    out.details += notes
    out.details += [f"{part:.4f}  {word}" for word, part in heaviest]
    case.show_between(out.a, out.b, heaviest[:WORDS_DRAWN], "CO_OCCURS")
