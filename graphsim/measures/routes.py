"""How a measure runs on Neo4j: which query, with what arguments, on which loaded parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from graphsim.arrays.rows import Array
from graphsim.io.versions import code_version
from graphsim.measures.scorer import Options
from graphsim.text.lexicon import LONGEST_TERM, Lexicon

if TYPE_CHECKING:
    from graphsim.measures.engine import Engine

Part = dict[str, Any]  # the properties of the `:Graphsim` node that stands for something loaded
Argument = str | list[str] | list[dict[str, str | float]]  # what a query takes as $a or $b


def corpus_part(name: str) -> str:
    return f"corpus {name}"


def ic_part(corpus: str) -> str:
    return f"ic {corpus}"


class SynsetVectors(NamedTuple):
    """Unit vectors that go on the synsets themselves, each kind under a vector index."""

    by_property: dict[str, Array]  # a row for each synset
    basis: str  # two graphs with the same basis have the same vectors, except for the `edited` synsets
    edited: list[str]


class ServerIndex(NamedTuple):
    """What `db load` must put in Neo4j for a query, besides the graph."""

    name: str
    # For each of these synsets, the list properties of its `GraphsimIndex` node, whose key is `NAME ID`.
    lists: Callable[["Engine", slice], Mapping[str, Iterable[Sequence[Any]]]] | None = None
    # A row for each synset, for that node's `vector` property.
    vectors: Callable[["Engine"], Array] | None = None
    on_synsets: Callable[["Engine"], SynsetVectors] | None = None
    properties: Callable[["Engine"], Part] | None = None  # for the part's own node

    @property
    def code(self) -> str:
        """The version of the code that makes it."""
        makers = (self.lists, self.vectors, self.on_synsets, self.properties)
        return "-".join(dict.fromkeys(code_version(maker) for maker in makers if maker))


class Route(ABC):
    """Whatever a route does not take, options or texts, goes to the embedded code on a mirror."""

    def __init__(self, query: str, *indexes: ServerIndex, pairs_a_query: int = 250) -> None:
        self.query, self.indexes, self.pairs_a_query = query, indexes, pairs_a_query

    def takes(self, options: Options) -> bool:
        return True

    def parts(self, options: Options) -> list[str]:
        """The names of the parts that the query reads, besides the graph."""
        return [index.name for index in self.indexes]

    def query_options(self, options: Options, parts: Mapping[str, Part]) -> Options:
        """The map that replaces the query's own `options`."""
        return options

    @abstractmethod
    def arguments(
        self, lexicon: Lexicon, texts: Sequence[str], options: Options
    ) -> Sequence[Argument | None]:
        """What the query gets for each of these distinct texts, or None if it cannot take one."""

    def as_typed(self, texts: Sequence[str], options: Options) -> Sequence[str] | None:
        """The texts, if the query may try them as they are. Those that get no score are then looked up."""
        return None


class SenseRoute(Route):
    """The query takes a word in dictionary form, a sense's name, or a list of such names."""

    def arguments(
        self, lexicon: Lexicon, texts: Sequence[str], options: Options
    ) -> Sequence[Argument | None]:
        readings = lexicon.readings(texts, options["pos"])
        return [[reading.synset for reading in readings[text]] for text in texts]

    def as_typed(self, texts: Sequence[str], options: Options) -> Sequence[str] | None:
        if options["pos"]:
            return None
        return [text if len(text) <= LONGEST_TERM and text.isprintable() else "" for text in texts]
