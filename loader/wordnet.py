"""Read a wordnet in Princeton's database format: `data.noun`, `index.noun`, `noun.exc` and so on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from graphsim.io.errors import InputError
from graphsim.store.schema import LINKS, Link, Sense, Source, Synset
from graphsim.text.readings import pos_class
from graphsim.text.spelling import normal

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = {kind.pointer: name for name, kind in LINKS.items()} | {"@i": "IS_A"}
_MARKER = re.compile(r"\((?:a|p|ip)\)")
_TITLE = re.compile(r"\d+ (.*Word[Nn]et [\d.]+) Copyright")


class Pointers:
    """Collects pointers into links: one for each type and couple of synsets, in one direction."""

    def __init__(self) -> None:
        self._links: dict[tuple[str, str, str], Link] = {}

    def add(self, symbol: str, source: str, target: str, words: tuple[str, ...] = ()) -> None:
        name = POINTERS.get(symbol)
        if name is None:  # the inverse of a pointer that is read from its other end
            return
        kind = LINKS[name]
        if kind.reverses or (kind.symmetric and source > target):
            source, target, words = target, source, words[::-1]
        count = 2 if kind.has_inverse else 1
        if known := self._links.get((name, source, target)):
            couples = list(zip(known.words[::2], known.words[1::2], strict=True))
            words = known.words if words in couples else known.words + words
            count += known.pointers
        self._links[name, source, target] = Link(name, source, target, words, count, symbol == "@i")

    def links(self) -> list[Link]:
        return list(self._links.values())


def locate(root: Traversable, depth: int = 3) -> Traversable | None:
    """The folder that holds `data.noun`, at or a little below `root`."""
    if not root.is_dir():
        return None
    if (root / "data.noun").is_file():
        return root
    below = (locate(child, depth - 1) for child in sorted(root.iterdir(), key=str) if depth)
    return next((found for found in below if found), None)


def _records(folder: Traversable, name: str, optional: bool = False) -> Iterator[tuple[str, str]]:
    """The lines of a file, without its licence, each with its place for messages."""
    if not (folder / name).is_file():
        if optional:
            return
        raise InputError(f"{folder} is not a whole wordnet: it has no {name}.")
    for number, line in enumerate((folder / name).read_text("utf-8").split("\n"), 1):
        if line.strip() and not line.startswith(" "):
            yield f"{name}, line {number}", line


def read(folder: Traversable) -> Source:
    title = _TITLE.search((folder / "data.noun").read_bytes()[:3000].decode(errors="replace"))
    source = Source(title[1] if title else "a wordnet")
    place = ""
    try:
        lemmas: dict[str, list[str]] = {}
        fields_of: dict[str, list[str]] = {}
        for pos, suffix in FILES.items():
            for place, line in _records(folder, f"data.{suffix}"):  # noqa: B007
                head, gloss = line.split("|", 1)
                fields = head.split()
                key = f"{fields[0]}-{pos}"
                written = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                lemmas[key] = [_MARKER.sub("", lemma).replace("_", " ") for lemma in written]
                fields_of[key] = fields
                source.synsets.append(Synset(key, "", fields[2], gloss.strip(), tuple(lemmas[key])))

        pointers = Pointers()
        heads: dict[str, str] = {}  # of satellite adjectives
        for key, fields in fields_of.items():
            place = f"synset {key}"
            start = 5 + 2 * len(lemmas[key])
            for at in range(start, start + 4 * int(fields[start - 1]), 4):
                symbol, offset, pos, ends = fields[at : at + 4]
                target = f"{offset}-{pos_class(pos)}"
                a, b = int(ends[:2], 16), int(ends[2:], 16)
                targets = lemmas[target]
                pointers.add(symbol, key, target, (lemmas[key][a - 1], targets[b - 1]) if a and b else ())
                if symbol == "&" and fields[2] == "s":
                    heads.setdefault(key, target)
        source.links = pointers.links()

        place = "cntlist.rev"
        uses = _uses(folder, fields_of, lemmas, heads)
        for pos, suffix in FILES.items():
            for place, line in _records(folder, f"index.{suffix}"):  # noqa: B007
                fields = line.split()
                word = normal(fields[0])
                for rank, offset in enumerate(fields[-int(fields[2]) :], 1):
                    key = f"{offset}-{pos}"
                    source.senses.append(Sense(word, key, rank, uses.get((word, key), 0)))
            forms = source.irregular[pos] = {}
            for place, line in _records(folder, f"{suffix}.exc", optional=True):  # noqa: B007
                form, *bases = map(normal, line.split())
                forms.setdefault(form, []).extend(bases)
    except (ValueError, IndexError, KeyError) as error:
        raise InputError(
            f"The wordnet in {folder} is damaged or cut short at {place} ({error!r})."
        ) from error
    return source


def _uses(
    folder: Traversable, fields_of: dict[str, list[str]], lemmas: dict[str, list[str]], heads: dict[str, str]
) -> dict[tuple[str, str], int]:
    """Tag counts by (word, synset). They are listed by sense key, which the data files give in parts."""
    by_word: dict[str, dict[str, int]] = defaultdict(dict)
    for _, line in _records(folder, "cntlist.rev", optional=True):
        sense_key, _, count = line.split()
        word, rest = _MARKER.sub("", sense_key).replace("_", " ").split("%")
        by_word[word][rest] = int(count)
    uses: dict[tuple[str, str], int] = {}
    for key, fields in fields_of.items():
        for at, lemma in enumerate(lemmas[key]):
            if counts := by_word.get(word := lemma.lower()):
                head = (
                    f"{lemmas[heads[key]][0].lower()}:{int(fields_of[heads[key]][5], 16):02}"
                    if key in heads
                    else ":"
                )
                rest = f"{'nvars'.index(fields[2]) + 1}:{fields[1]}:{int(fields[5 + 2 * at], 16):02}:{head}"
                uses[word, key] = max(counts.get(rest, 0), uses.get((word, key), 0))
    return uses
