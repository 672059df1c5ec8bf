"""The published measures on sentences. Each aligns the words of two sentences by a word measure."""

from functools import partial

from graphsim.measures import links, options, taxonomy, usage
from graphsim.measures.measure import Measure, Need, Scale, SomeMeasure, stored_index
from graphsim.measures.options import Option, fraction, positive
from graphsim.measures.sentences import published, symss
from graphsim.measures.sentences.explaining import explain_alignment

_PUBLISHED_ON_WORDS = (*taxonomy.MEASURES, *links.MEASURES, *usage.MEASURES)
_WORD_MEASURES = (*(measure.name for measure in _PUBLISHED_ON_WORDS), "related", "similar")

_on_sentences = partial(
    Measure,
    family="Sentences",
    compares="sentences",
    scale=Scale(),
    explain=explain_alignment,
    nearest=None,
    route=None,
)

MEASURES: tuple[SomeMeasure, ...] = (
    _on_sentences(
        name="stasis",
        summary="meaning and word order, on li",
        citation="Li et al. 2006",
        options=(
            options.CORPUS,
            options.ALPHA,
            options.BETA.defaulting(0.45),
            fraction("delta", 0.85, "STASIS: meaning's weight against order."),
            fraction("semantic_threshold", 0.2, "Word scores up to this add no meaning."),
            fraction("order_threshold", 0.4, "Word scores up to this give no position."),
        ),
        needs=(usage.GLOSS_CORPUS,),
        scorer=published.StasisScorer,
    ),
    _on_sentences(
        name="omiotis",
        summary="each word's best match by sr",
        citation="Tsatsaronis, Varlamis and Vazirgiannis 2010",
        options=(options.CORPUS.defaulting(None), options.SYNONYMS.defaulting(True)),
        needs=(stored_index("sr"),),
        scorer=published.OmiotisScorer,
    ),
    _on_sentences(
        name="sts",
        summary="one-to-one matches by spelling and socpmi",
        citation="Islam and Inkpen 2008",
        options=(
            options.CORPUS,
            *options.SOCPMI,
            fraction("string_weight", 0.5, "Spelling's weight against socpmi."),
            fraction("order_weight", 0.0, "The weight of the shared words' order."),
        ),
        needs=(usage.GLOSS_CORPUS,),
        scorer=published.StsScorer,
    ),
    _on_sentences(
        name="symss",
        summary="heads with the same role in a parse (a reconstruction)",
        citation="Oliva et al. 2011",
        options=(
            Option("word_measure", str, "path", "The measure for heads.", _WORD_MEASURES),
            fraction("penalty", 0.03, "Taken off for each role that only one sentence fills."),
            *(positive(f"{role}_weight", 1.0, f"The weight of the {role} role.") for role in symss.ROLES),
        ),
        needs=(Need("spacy", lambda engine: symss.is_installed(), is_built_ahead=False),),
        scorer=symss.SymssScorer,
    ),
)
