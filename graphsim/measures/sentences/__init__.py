"""The published measures on sentences. Each aligns the words of two sentences by a word measure."""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphsim.measures import links, options, taxonomy, usage
from graphsim.measures.measure import Measure, Need, Scale, SomeMeasure, stored_index
from graphsim.measures.options import Option, fraction, positive
from graphsim.measures.sentences import explaining, published, symss

_WORD_MEASURES = (
    *(m.name for m in (*taxonomy.MEASURES, *links.MEASURES, *usage.MEASURES)),
    "related",
    "similar",
)


def _declared(
    name: str, summary: str, citation: str, scorer: Callable[..., Any], own: tuple[Option, ...], need: Need
) -> SomeMeasure:
    return Measure(
        name=name,
        family="Sentences",
        summary=summary,
        citation=citation,
        compares="sentences",
        scale=Scale(),
        options=own,
        needs=(need,),
        scorer=scorer,
        explain=partial(explaining.explain_alignment, name=name),
        nearest=None,
        route=None,
    )


MEASURES = (
    _declared(
        "stasis",
        "meaning and word order, on li",
        "Li et al. 2006",
        published.StasisScorer,
        (
            options.CORPUS,
            options.ALPHA,
            options.BETA.defaulting(0.45),
            fraction("delta", 0.85, "STASIS: meaning's weight against order."),
            fraction("semantic_threshold", 0.2, "Word scores up to this add no meaning."),
            fraction("order_threshold", 0.4, "Word scores up to this give no position."),
        ),
        usage.GLOSS_CORPUS,
    ),
    _declared(
        "omiotis",
        "each word's best match by sr",
        "Tsatsaronis, Varlamis and Vazirgiannis 2010",
        published.OmiotisScorer,
        (options.CORPUS.defaulting(None), options.SYNONYMS.defaulting(True)),
        stored_index("sr"),
    ),
    _declared(
        "sts",
        "one-to-one matches by spelling and socpmi",
        "Islam and Inkpen 2008",
        published.StsScorer,
        (
            options.CORPUS,
            *options.SOCPMI,
            fraction("string_weight", 0.5, "Spelling's weight against socpmi."),
            fraction("order_weight", 0.0, "The weight of the shared words' order."),
        ),
        usage.GLOSS_CORPUS,
    ),
    _declared(
        "symss",
        "heads with the same role in a parse (a reconstruction)",
        "Oliva et al. 2011",
        symss.SymssScorer,
        (
            Option("word_measure", str, "path", "The measure for heads.", _WORD_MEASURES),
            fraction("penalty", 0.03, "Taken off for each role that only one sentence fills."),
            *(positive(f"{role}_weight", 1.0, f"The weight of the {role} role.") for role in symss.ROLES),
        ),
        Need("spacy", lambda engine: symss.is_installed(), is_built_ahead=False),
    ),
)
