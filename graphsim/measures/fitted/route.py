"""`related` and `similar` on Neo4j. Their queries score two words that the graph knows."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from graphsim.measures.engine import Engine
from graphsim.measures.fitted import bags, embedding, model
from graphsim.measures.fitted.scorer import LONGEST_INFLECTED_PHRASE
from graphsim.measures.fitted.space import AIMS
from graphsim.measures.fitted.word_reading import identity
from graphsim.measures.routes import Argument, Part, Route, ServerIndex, SynsetVectors
from graphsim.measures.scorer import Options
from graphsim.store.terms import Bags
from graphsim.text.lexicon import LONGEST_TERM, Lexicon
from graphsim.text.modern import uses_by_form
from graphsim.text.shapes import non_words
from graphsim.text.spelling import normal
from graphsim.text.variants import variants


def _vectors(engine: Engine) -> SynsetVectors:
    index, basis = embedding.index_of(engine.store), embedding.basis(engine.store)
    return SynsetVectors(
        {aim.vectors: index.arrays[aim.vectors] for aim in AIMS}, basis.fingerprint, basis.edited
    )


def _properties(engine: Engine) -> Part:
    """The basis of the vectors, and the word models under the names that the queries read."""
    found: Part = {"basis": embedding.basis(engine.store).fingerprint}
    for measure in (aim.name for aim in AIMS):
        fitted = model.shipped(model.variant("words", measure, None))
        found[f"{measure}_bias"] = fitted.bias
        for feature, term in fitted.terms.items():
            found[f"{measure}_{feature}_knots"] = term.knots.tolist()
            found[f"{measure}_{feature}_slopes"] = term.slopes.tolist()
    return found


SERVER_INDEX = ServerIndex(embedding.INDEX, on_synsets=_vectors, properties=_properties)


def _read_plainly(lexicon: Lexicon, known: Collection[str]) -> list[str]:
    """Those of the known texts that are words, in their usual spelling and without modern senses."""
    forms = {text: normal(text) for text in known}
    changed = variants(lexicon, set(forms.values())).keys() | (uses_by_form().keys() & forms.values())
    others = non_words(lexicon, [text for text in known if len(text.split()) < 2])
    return [text for text, form in forms.items() if form not in changed and text not in others]


class WordsRoute(Route):
    def __init__(self, query: str) -> None:
        super().__init__(query, SERVER_INDEX, pairs_a_query=100)

    def takes(self, options: Options) -> bool:
        return not (options["encoder"] or options["corpus"])

    def arguments(
        self, lexicon: Lexicon, texts: Sequence[str], options: Options
    ) -> Sequence[Argument | None]:
        """Each word's weighted senses. They carry the word too, since the same word twice scores 1.

        The mirror answers for a text that is more to the client than its senses in the graph.
        """
        short = [
            text
            for text in texts
            if len(text) <= LONGEST_TERM and len(text.split()) <= LONGEST_INFLECTED_PHRASE
        ]
        readings = {text: found for text, found in lexicon.readings(short, options["pos"]).items() if found}
        readings = {text: readings[text] for text in _read_plainly(lexicon, readings)}
        names = [reading.synset for found in readings.values() for reading in found]
        weighted = bags.weigh(Bags.of(list(readings.values()), np.arange(len(names))))
        weights = weighted.values.tolist()
        senses: dict[str, Argument] = {
            text: [
                {"name": names[at], "weight": weights[at], "word": identity(normal(text))}
                for at in range(start, end)
            ]
            for text, (start, end) in zip(readings, pairwise(weighted.ptr.tolist()), strict=True)
        }
        return [senses.get(text) if text.strip() else [] for text in texts]
