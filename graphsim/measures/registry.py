"""Every measure, declared once. The CLI's options, the docs' tables and the tests' grid come from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from graphsim.corpus.shelf import GLOSS_INDEX
from graphsim.errors import InputError
from graphsim.measures import (
    company,
    hits,
    hso,
    lesk,
    semsim,
    sentences,
    snippets,
    sr,
    symss,
    taxonomy,
    vector,
    xsim,
)
from graphsim.measures import options as o
from graphsim.measures.base import Options, Scorer
from graphsim.measures.fitted.scorer import DEFAULT, FittedScorer
from graphsim.measures.fitted.space import INDEX
from graphsim.measures.options import Option, fraction, positive

TAXONOMY, INFORMATION, LINKS, CORPUS, SENTENCES, FITTED = FAMILIES = (
    "Taxonomy", "Information content", "Links and glosses", "Corpus", "Sentences", "Fitted",
)  # fmt: skip


@dataclass(frozen=True)
class Measure:
    name: str
    family: str
    summary: str
    range: tuple[float, float]
    citation: str
    scorer: Callable[..., Scorer]  # takes an engine, the name and the options
    options: tuple[Option, ...]
    needs: tuple[str, ...] = ()  # indexes that are built on first use

    @property
    def compares(self) -> str:
        return {SENTENCES: "sentences", FITTED: "words and sentences"}.get(self.family, "words")

    @property
    def on_senses(self) -> bool:
        return self.family in (TAXONOMY, INFORMATION, LINKS)

    def takes(self, option: str) -> bool:
        return any(option == known.name for known in self.options)

    def settle(self, given: Mapping[str, Any]) -> Options:
        """Every option of the measure, checked, with defaults for those not given."""
        if unknown := [name for name in given if not self.takes(name)]:
            names = ", ".join(option.name for option in self.options)
            raise InputError(f"{self.name} has no option {unknown[0]!r}. It takes: {names}.")
        return {option.name: option.checked(given.get(option.name)) for option in self.options}


ANY = float("inf")
_SENSES = (o.POS, o.LANG)
_IS_A = (*_SENSES, o.VIRTUAL_ROOT)
_IC = (*_IS_A, o.IC)
_COUNTS = (o.CORPUS, o.SEARCH)
_IP = "Iosif and Potamianos 2007"
_JC = "Jiang and Conrath 1997"

# fmt: off
_WORD_MEASURES = [
    Measure("path", TAXONOMY, "1 over the nodes on the shortest is-a path", (0, 1), "Rada et al. 1989",
            taxonomy.scorer, _IS_A),
    Measure("lch", TAXONOMY, "log of path length against the hierarchy's depth", (-1, 8),
            "Leacock and Chodorow 1998", taxonomy.scorer, _IS_A),
    Measure("wup", TAXONOMY, "depth of the deepest shared ancestor against the path", (0, 1),
            "Wu and Palmer 1994", taxonomy.scorer, _IS_A),
    Measure("li", TAXONOMY, "falls with path length, rises with depth", (0, 1), "Li, Bandar and McLean 2003",
            taxonomy.scorer,
            (*_IS_A, o.ALPHA, o.BETA,
             Option("shared_lemma", bool, False, "Synsets with a lemma in common are one link apart."))),
    Measure("res", INFORMATION, "IC of the most informative shared ancestor", (0, ANY), "Resnik 1995",
            taxonomy.scorer, _IC),
    Measure("lin", INFORMATION, "shared IC over the senses' own", (0, 1), "Lin 1998", taxonomy.scorer, _IC),
    Measure("jcn", INFORMATION, "1 over the IC distance", (0, 1e7), _JC, taxonomy.scorer, _IC),
    Measure("jcn-linear", INFORMATION, "1 minus the scaled IC distance", (0, 1), _JC, taxonomy.scorer, _IC),
    Measure("hso", LINKS, "best short path with few turns, over most links", (0, 16),
            "Hirst and St-Onge 1998", hso.HsoScorer,
            (*_SENSES, Option("c", float, 8.0, "HSO: a path's score before its length and turns.", high=16),
             Option("k", float, 1.0, "HSO: the cost of a turn.", high=16)), ("hso",)),
    Measure("sr", LINKS, "best weighted path over all links (Omiotis's SCM·SPE)", (0, 1),
            "Tsatsaronis, Varlamis and Vazirgiannis 2010", sr.SrScorer, (*_SENSES, o.SYNONYMS), ("sr",)),
    Measure("lesk", LINKS, "phrases shared by the glosses of the senses and their neighbours", (0, ANY),
            "Banerjee and Pedersen 2003", lesk.LeskScorer,
            (*_SENSES, Option("stopwords", bool, True, "Leave function words out.")), ("lesk",)),
    Measure("vector", LINKS, "cosine of gloss vectors", (0, 1), "Patwardhan and Pedersen 2006",
            vector.scorer, _SENSES, ("vector",)),
    Measure("xsim", LINKS, "overlap of definitions and neighbourhoods (a reconstruction)", (0, 1),
            "Petrakis et al. 2006", xsim.XsimScorer, _SENSES, ("xsim",)),
    Measure("jaccard", CORPUS, "documents with both words over those with either", (0, 1), _IP,
            hits.HitScorer, _COUNTS, (GLOSS_INDEX,)),
    Measure("dice", CORPUS, "documents with both words over the mean of each", (0, 1), _IP,
            hits.HitScorer, _COUNTS, (GLOSS_INDEX,)),
    Measure("pmi", CORPUS, "pointwise mutual information in documents, in bits", (-ANY, ANY), _IP,
            hits.HitScorer, _COUNTS, (GLOSS_INDEX,)),
    Measure("context-wide", CORPUS, "cosine of the words around each, in top documents", (0, 1), _IP,
            snippets.wide_scorer,
            (*_COUNTS, o.DOCUMENTS,
             Option("window", int, 2, "Tokens on each side that count.", low=1, high=1000),
             Option("weighting", str, "binary", "How words are weighted.", ("binary", "frequency")),
             Option("query_type", int, 1, "1 reads documents with both words, 2 each word's own.", (1, 2))),
            (GLOSS_INDEX,)),
    Measure("context-narrow", CORPUS, "cosines of the words directly before and after", (0, 1), _IP,
            company.CompanyScorer, (o.CORPUS,), (GLOSS_INDEX,)),
    Measure("socpmi", CORPUS, "second-order co-occurrence PMI", (0, 1), "Islam and Inkpen 2006",
            company.CompanyScorer, (o.CORPUS, *o.SOCPMI), (GLOSS_INDEX,)),
    Measure("sahami", CORPUS, "cosine of queries expanded with their snippets", (0, 1),
            "Sahami and Heilman 2006", snippets.ExpansionScorer,
            (*_COUNTS, replace(o.DOCUMENTS, default=200, low=1),
             Option("terms", int, 50, "Terms kept from each snippet.", low=1, high=1000),
             Option("snippet", int, 160, "Tokens in a snippet.", low=2, high=10_000)), (GLOSS_INDEX,)),
    Measure("semsim", CORPUS, "an SVM on hit counts and patterns (a reconstruction)", (0, 1),
            "Bollegala, Matsuo and Ishizuka 2007", semsim.SemSimScorer,
            (*_COUNTS, Option("few", int, 0, "Count features are 0 up to this many joint hits.")),
            (GLOSS_INDEX, "semsim")),
]
_SENTENCE_MEASURES = [
    Measure("stasis", SENTENCES, "meaning and word order, on li", (0, 1), "Li et al. 2006",
            sentences.StasisScorer,
            (o.CORPUS, o.ALPHA, o.BETA.defaulting(0.45),
             fraction("delta", 0.85, "STASIS: meaning's weight against order."),
             fraction("semantic_threshold", 0.2, "Word scores up to this add no meaning."),
             fraction("order_threshold", 0.4, "Word scores up to this give no position.")), (GLOSS_INDEX,)),
    Measure("omiotis", SENTENCES, "each word's best match by sr", (0, 1),
            "Tsatsaronis, Varlamis and Vazirgiannis 2010", sentences.OmiotisScorer,
            (o.CORPUS.defaulting(None), o.SYNONYMS.defaulting(True)), ("sr",)),
    Measure("sts", SENTENCES, "one-to-one matches by spelling and socpmi", (0, 1), "Islam and Inkpen 2008",
            sentences.StsScorer,
            (o.CORPUS, *o.SOCPMI, fraction("string_weight", 0.5, "Spelling's weight against socpmi."),
             fraction("order_weight", 0.0, "The weight of the shared words' order.")), (GLOSS_INDEX,)),
    Measure("symss", SENTENCES, "heads with the same role in a parse (a reconstruction)", (0, 1),
            "Oliva et al. 2011", symss.SymssScorer,
            (Option("word_measure", str, "path", "The measure for heads.",
                    (*(m.name for m in _WORD_MEASURES), "related", "similar")),
             fraction("penalty", 0.03, "Taken off for each role that only one sentence fills."),
             *(positive(f"{role}_weight", 1.0, f"The weight of the {role} role.") for role in symss.ROLES)),
            ("spacy",)),
]
_FITTED = (*_SENSES, o.CORPUS.defaulting(None), o.ENCODER)
_FITTED_MEASURES = [
    Measure("related", FITTED, "any kind of relatedness: coffee and cup score high", (0, 1), "graphsim",
            FittedScorer, _FITTED, (INDEX,)),
    Measure("similar", FITTED, "likeness of meaning: antonyms and negations score low", (0, 1), "graphsim",
            FittedScorer, _FITTED, (INDEX,)),
]
# fmt: on
MEASURES = {measure.name: measure for measure in (*_WORD_MEASURES, *_SENTENCE_MEASURES, *_FITTED_MEASURES)}


def find(name: str | None) -> Measure:
    """None is the default: `related` for words and `similar` for sentences."""
    if name is None:
        return replace(MEASURES["related"], name=DEFAULT)
    if not isinstance(name, str) or name not in MEASURES:
        close = get_close_matches(str(name).lower(), MEASURES, 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise InputError(f"There is no measure {name!r}.{hint} The measures are: {', '.join(MEASURES)}.")
    return MEASURES[name]
