"""Which word of one sentence went with which of the other, by what link, and for how much."""

from collections.abc import Callable, Sequence

from graphsim.measures.evidence import Case
from graphsim.measures.sentences.alignment import Match

TRACED = 12  # matches whose link is looked up
Trace = Callable[[Match], str]  # says what links two different words


def show_matches(case: Case, matches: Sequence[Match], trace: Trace) -> None:
    for at, match in enumerate(matches):
        link = "the same word" if match.a.key == match.b.key else trace(match) if at < TRACED else ""
        case.out.details.append(
            f"{match.share:+.4f}  {match.a.text} ~ {match.b.text} ({match.score:.2f})  {link}".rstrip()
        )
        for side, column, word in (("a", 0, match.a), ("b", 2, match.b)):
            case.node(f"{side}: {word.text}", "word", column, -at, label=word.text, word=word.text)
        note = f"{match.score:.2f}, adds {match.share:.3f}"
        case.out.graph.add_edge(
            f"a: {match.a.text}",
            f"b: {match.b.text}",
            type="MATCHES",
            score=match.score,
            share=match.share,
            note=note,
            link=link,
        )


def alignment(case: Case, matches: Sequence[Match], trace: Trace, rest: str) -> None:
    """`rest` names what the score holds besides the matches."""
    case.out.reason = (
        f"{len(matches)} word matches; each line gives its share of the score."
        if matches
        else "No words match."
    )
    show_matches(case, matches, trace)
    if abs(remainder := (case.out.score or 0) - sum(match.share for match in matches)) > 1e-9:
        case.out.details.append(f"{remainder:+.4f}  {rest}")


def explain_alignment(case: Case, name: str) -> None:
    word_measure, options = case.scorer.word_measure

    def trace(match: Match) -> str:
        found = case.engine.evidence(word_measure, (match.a.lookup, match.b.lookup), options)
        if name == "sts":
            return f"spelling, and socpmi {found.score or 0:.2f}"
        return f"{word_measure}: {found.reason}"

    rest = "word order" if name == "stasis" else "roles that only one sentence fills"
    alignment(case, case.scorer.matches(*case.texts), trace, rest)
