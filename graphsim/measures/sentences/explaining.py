"""Which word of one sentence went with which of the other, by what link, and for how much."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from graphsim.measures.evidence import Case
from graphsim.measures.sentences.alignment import Match

if TYPE_CHECKING:
    from graphsim.measures.scorer import SomeScorer
    from graphsim.measures.sentences.published import PublishedScorer

TRACED = 12  # matches whose link is looked up
Trace = Callable[[Match], str]  # says what links two different words


def show_matches(case: "Case[SomeScorer]", matches: Sequence[Match], trace: Trace) -> None:
    for at, match in enumerate(matches):
        link = ""
        if match.a.key == match.b.key:
            link = "the same word"
        elif at < TRACED:
            link = trace(match)
        case.out.details.append(
            f"{match.share:+.4f}  {match.a.text} ~ {match.b.text} ({match.score:.2f})  {link}".rstrip()
        )
        left, right = f"a: {match.a.text}", f"b: {match.b.text}"
        case.node(left, "word", 0, -at, label=match.a.text, word=match.a.text)
        case.node(right, "word", 2, -at, label=match.b.text, word=match.b.text)
        note = f"{match.score:.2f}, adds {match.share:.3f}"
        case.out.graph.add_edge(
            left, right, type="MATCHES", score=match.score, share=match.share, note=note, link=link
        )


def explain_alignment(case: "Case[PublishedScorer[Any]]") -> None:
    scorer = case.scorer
    matches = [match for match in scorer.matches(*case.texts) if match.score >= 0]

    def trace(match: Match) -> str:
        words = match.a.lookup, match.b.lookup
        return scorer.describe(case.engine.evidence(scorer.word_measure, words, scorer.word_options))

    counted = f"{len(matches)} word matches; each line gives its share of the score."
    case.out.reason = counted if matches else "No words match."
    show_matches(case, matches, trace)
    if abs(remainder := (case.out.score or 0) - sum(match.share for match in matches)) > 1e-9:
        case.out.details.append(f"{remainder:+.4f}  {scorer.besides_matches}")
