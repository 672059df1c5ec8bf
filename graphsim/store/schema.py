"""What the graph is made of, whichever engine holds it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphsim.text.readings import Irregular

# Who put a record in the graph.
ORIGINS = WORDNET, TAXONOMY, USER = ("wordnet", "taxonomy", "user")


class LinkType(NamedTuple):
    pointer: str  # its symbol in WordNet's files
    symmetric: bool = False
    has_inverse: bool = False  # WordNet also lists it from the other end, under another symbol
    reverses: bool = False  # we store it from the pointer's target to its source


# Each kind of link is stored once, in the direction that HSO calls up. Stores hold positions in this table.
LINKS = {
    "IS_A": LinkType("@", has_inverse=True),
    "HAS_PART": LinkType("%p", has_inverse=True),
    "HAS_MEMBER": LinkType("%m", has_inverse=True),
    "HAS_SUBSTANCE": LinkType("%s", has_inverse=True),
    "ENTAILED_BY": LinkType("*", reverses=True),
    "CAUSED_BY": LinkType(">", reverses=True),
    "ANTONYM_OF": LinkType("!", symmetric=True),
    "SIMILAR_TO": LinkType("&", symmetric=True),
    "ATTRIBUTE": LinkType("=", symmetric=True),
    "ALSO_SEE": LinkType("^"),
    "PERTAINS_TO": LinkType("\\"),
    "RELATED_FORM": LinkType("+", symmetric=True),
    "VERB_GROUP": LinkType("$", symmetric=True),
    "PARTICIPLE_OF": LinkType("<"),
    "IN_TOPIC": LinkType(";c", has_inverse=True),
    "IN_REGION": LinkType(";r", has_inverse=True),
    "IN_USAGE": LinkType(";u", has_inverse=True),
}
LINK_NAMES = list(LINKS)
PART_LINKS = ("HAS_PART", "HAS_MEMBER", "HAS_SUBSTANCE")


class Synset(NamedTuple):
    id: str
    name: str  # such as dog.n.01; the build gives one where this is empty
    pos: str  # n, v, a, r, or s for a satellite adjective
    gloss: str
    lemmas: tuple[str, ...]  # as written, with capitals
    origin: str = WORDNET


class Sense(NamedTuple):
    word: str
    synset: str  # its id
    rank: float = 0  # among the word's senses in this part of speech, from 1; 0 puts it last
    uses: int = 0  # times tagged in WordNet's concordances
    origin: str = WORDNET


class Link(NamedTuple):
    type: str
    source: str
    target: str
    words: tuple[str, ...] = ()  # for a link between words: source word, target word, source word, ...
    pointers: int = 0  # how many of WordNet's pointers it stands for; 0 is the usual number for its type
    instance: bool = False
    origin: str = WORDNET

    def canonical(self) -> "Link":
        """The link as it is stored: with its pointers counted and, if symmetric, from the smaller id."""
        link = self
        kind = LINKS[self.type]
        if kind.symmetric and link.source > link.target:
            link = link._replace(source=link.target, target=link.source, words=link.words[::-1])
        if not link.pointers:
            link = link._replace(pointers=2 if kind.symmetric or kind.has_inverse else 1)
        return link


@dataclass
class Source:
    """A whole graph as records: what every reader gives and the build takes."""

    title: str
    synsets: list[Synset] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    irregular: Irregular = field(default_factory=dict)
