"""The corpus measures on Neo4j, which holds the counts of single words, and no documents."""

from collections.abc import Mapping, Sequence

from graphsim.measures.routes import Argument, Part, Route, corpus_part
from graphsim.measures.scorer import Options
from graphsim.measures.usage.neighbours import check_window
from graphsim.measures.usage.terms import as_term
from graphsim.text.lexicon import Lexicon


class CorpusRoute(Route):
    def __init__(self, query: str) -> None:
        super().__init__(query, pairs_a_query=100)

    def takes(self, options: Options) -> bool:
        return not options.get("search")

    def parts(self, options: Options) -> list[str]:
        return [corpus_part(options["corpus"])]

    def arguments(
        self, lexicon: Lexicon, texts: Sequence[str], options: Options
    ) -> Sequence[Argument | None]:
        """A query cannot take a phrase."""
        terms = [as_term(text, lexicon) for text in texts]
        return [None if " " in term else term for term in terms]


class WideContextRoute(CorpusRoute):
    def takes(self, options: Options) -> bool:
        """Only the counts of the whole corpus are there."""
        return super().takes(options) and options["documents"] == 0

    def query_options(self, options: Options, parts: Mapping[str, Part]) -> Options:
        corpus = options["corpus"]
        check_window(options["window"], corpus, parts[corpus_part(corpus)]["window"])
        return options
