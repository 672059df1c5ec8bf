"""Build the store from its sources, all or nothing."""

import time
from collections.abc import Callable
from pathlib import Path

from graphsim import nltk_data
from graphsim.errors import DamagedError, InputError, StoreError
from graphsim.files import sole_writer, suffix
from graphsim.loader import lmf, merge, wordnet
from graphsim.loader.assemble import assemble
from graphsim.loader.taxonomy import Taxonomy
from graphsim.memory import many_records
from graphsim.progress import say
from graphsim.schema import TAXONOMY, USER, Source
from graphsim.settings import PathLike
from graphsim.store import arrays
from graphsim.store.graph import GRAPH_FILE, Store

NLTK_WORDNETS = ("wordnet", "wordnet31", "wordnet2021", "wordnet2022", "english_wordnet")


def read_wordnet(location: PathLike | None) -> Source:
    """A folder, a zip, a WN-LMF file, or the name of one of NLTK's wordnets. The default is WordNet 3.0."""
    path = Path(location or "wordnet").expanduser()
    if not location or (str(location) in NLTK_WORDNETS and not path.exists()):
        root = nltk_data.package(path.name)
    elif not path.exists():
        raise InputError(
            f"There is no wordnet at {path}. "
            f"Give a folder, a zip, a WN-LMF file, or one of: {', '.join(NLTK_WORDNETS)}."
        )
    elif suffix(path) == ".xml":
        return lmf.read(path)
    else:
        root = nltk_data.unpacked(path)
    if (folder := wordnet.locate(root)) is None:
        raise InputError(f"{root} is not a wordnet: it is no folder or zip with a data.noun in it.")
    say(f"Reading {folder}.")
    return wordnet.read(folder)


def gather(wordnet: PathLike | None = None, taxonomy: Taxonomy | None = None) -> Source:
    """A taxonomy stands alone, unless it names WordNet senses or a wordnet is asked for."""
    if taxonomy is None:
        return read_wordnet(wordnet)
    return merge.with_taxonomy(read_wordnet(wordnet) if wordnet or taxonomy.anchors() else None, taxonomy)


def existing(home: Path) -> Store | None:
    """The store that is about to be replaced. A damaged one is set aside, never overwritten."""
    try:
        return Store.open(home)
    except FileNotFoundError:
        return None
    except DamagedError:
        aside = (home / GRAPH_FILE).replace(home / f"{GRAPH_FILE}.damaged-{time.time_ns()}")
        say(
            f"The old store is damaged; it is now {aside}. "
            "If it held your own terms, `graphsim db pull` brings them back."
        )
        return None


def replace_store(home: Path, make: Callable[[Store | None], Source | None]) -> Store:
    """Write the graph that `make` gives for the present store; None leaves that as it is."""
    try:
        with sole_writer(home / GRAPH_FILE), many_records():
            if source := make(existing(home)):
                say(f"Building the store of {source.title} in {home}.")
                arrays.write(home / GRAPH_FILE, *assemble(source))
            store = Store.open(home)
            for index in (home / "indexes").glob("*.gsim"):
                if store.fingerprint not in index.name:
                    index.unlink(missing_ok=True)
            return store
    except OSError as error:
        raise StoreError(
            f"Cannot write the store in {home}: {error.strerror}. GRAPHSIM_HOME chooses another folder."
        ) from error


def build(
    home: Path, wordnet: PathLike | None = None, taxonomy: Taxonomy | None = None, fresh: bool = False
) -> Store:
    """Unless `fresh`, the user's own terms are kept, and so is the last taxonomy if no other is given."""

    def make(old: Store | None) -> Source:
        source = gather(wordnet, taxonomy)
        kept = {USER} if taxonomy else {USER, TAXONOMY}
        if old and not fresh and kept & {*old.meta["origins"]}:
            return merge.carried_over(source, old.source(), kept)
        return source

    return replace_store(home, make)


def build_if_missing(home: Path) -> Store:
    return replace_store(home, lambda old: None if old else gather())
