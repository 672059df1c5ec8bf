"""The shapes of path that Hirst and St-Onge allow, and what a path scores.

A shape is a path's runs of Up, Down and Horizontal links, so UD goes up one or more links and then down.
A lower-case letter is the same kind of link walked backwards. With those, one search from a synset also
finds the paths that end there.
"""

from graphsim.measures.senses import NONE
from graphsim.store.schema import PART_LINKS

STRONG = 16.0  # the score of strongly related synsets
LONGEST = 5  # links in a path
SHAPES = ("U", "D", "H", "UD", "UH", "DH", "HD", "UHD")

UP = ("IS_A", *PART_LINKS)
DOWN = (*UP, "ENTAILED_BY", "CAUSED_BY")
BOTH_WAYS = ("ANTONYM_OF", "SIMILAR_TO", "ATTRIBUTE")
SIDEWAYS = (*BOTH_WAYS, "ALSO_SEE", "PERTAINS_TO")
# For each move, the link types that it follows and those that it goes against.
MOVES = {
    "U": (UP, ()),
    "D": ((), DOWN),
    "H": (SIDEWAYS, BOTH_WAYS),
    "u": ((), UP),
    "d": (DOWN, ()),
    "h": (BOTH_WAYS, SIDEWAYS),
}
# Walks from both ends with these shapes meet on every allowed path, and never fan out through hyponyms.
HALVES = ("", "U", "UH", "H", "d", "h", "hd")


def backwards(shape: str) -> str:
    """The shape of the same path from its other end.

    >>> backwards("UH")
    'hu'
    """
    return shape[::-1].swapcase()


ALLOWED = ("", *SHAPES, *map(backwards, SHAPES))


def extended(shape: str, rest: str) -> str:
    """A shape followed by another, with the runs where they meet merged.

    >>> extended("UH", "HD")
    'UHD'
    """
    return shape + rest.removeprefix(shape[-1:])


def joined(half_a: str, half_b: str) -> str:
    """The shape of the path that two walks make when they meet.

    >>> joined("U", "d")
    'UD'
    """
    return extended(half_a, backwards(half_b))


def path_score(shape: str, length: int, c: float, k: float) -> float:
    """Hirst and St-Onge (1998): C - length - k * turns. A shape that is not allowed gives NONE.

    >>> path_score("UD", length=4, c=8, k=1), path_score("DU", length=2, c=8, k=1)
    (3, -inf)
    """
    if not shape or shape not in ALLOWED:
        return NONE
    turns = len(shape) - 1
    return c - k * turns - length


def is_compound_of(x: str, y: str) -> bool:
    """Whether either word is a whole-word part of the other, which is longer.

    >>> is_compound_of("private school", "school"), is_compound_of("preschool", "school")
    (True, False)
    """
    if x not in y and y not in x and "-" not in x + y:  # a quick way out for most couples
        return False
    x, y = (f" {word.replace('-', ' ')} " for word in (x, y))
    return x != y and (x in y or y in x)
