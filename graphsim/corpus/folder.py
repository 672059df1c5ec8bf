"""The named corpora of one store."""

import re
import shutil
import tempfile
from collections.abc import Hashable, Iterable
from contextlib import suppress
from pathlib import Path

from graphsim.arrays import bundles
from graphsim.arrays.cluster import workers
from graphsim.corpus import counting
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import GLOSSES, CorpusInfo
from graphsim.io.errors import InputError, some
from graphsim.io.files import sole_writer
from graphsim.io.stamps import stamp
from graphsim.store.graph import Store

GLOSS_INDEX = "gloss-corpus"
# The names left out would clash with the kinds of information content.
_NAME = re.compile(r"(?!ic-|seco$|sanchez$)[a-z0-9][a-z0-9_-]{0,59}")


def _count_glosses(store: Store) -> bundles.Bundle:
    """One document a synset: its lemmas, then its gloss."""
    documents = (
        f"{lemmas} {gloss}" for lemmas, gloss in zip(store.lemmas.first(), store.glosses.first(), strict=True)
    )
    with tempfile.TemporaryDirectory() as scratch, workers() as local:
        counting.count(GLOSSES, documents, Path(scratch, GLOSSES), Path(scratch), local)
        return bundles.read(Path(scratch, GLOSSES), "")


class CorpusFolder:
    def __init__(self, store: Store) -> None:
        self.store = store

    def _path(self, name: str) -> Path:
        if name == GLOSSES:
            raise InputError(f"The corpus {GLOSSES!r} is built in; it cannot be added or removed.")
        if not _NAME.fullmatch(name):
            raise InputError(
                f"{name!r} cannot name a corpus: use up to 60 lower-case letters, digits, - and _, "
                "and not seco, sanchez or a name that starts with ic-."
            )
        if self.store.home is None:
            raise InputError("This graph is only in memory. Give from_networkx a home= to add corpora to it.")
        return self.store.home / "corpora" / f"{name}.gsim"

    def names(self) -> list[str]:
        added = (self.store.home / "corpora").glob("*.gsim") if self.store.home else ()
        return [GLOSSES, *sorted(path.stem for path in added)]

    def version(self, name: str) -> Hashable:
        """Something that changes whenever this corpus is added, replaced or removed."""
        if name == GLOSSES or self.store.home is None:
            return None
        return stamp(f"{self.store.home}/corpora/{name}.gsim")

    def _existing(self, name: str) -> Path:
        if name not in self.names():
            raise InputError(
                f"There is no corpus {name!r}. There are: {some(self.names())}. See `graphsim corpus add`."
            )
        return self._path(name)

    def open(self, name: str) -> LocalCorpus:
        if name == GLOSSES:
            return LocalCorpus(self.store.index(GLOSS_INDEX, _count_glosses))
        path = self._existing(name)
        version = self.version(name)
        remedy = (
            f"Add it again with `graphsim corpus add {name} PATH --replace`, "
            f"or remove it with `graphsim corpus remove {name}`."
        )
        bundle, file_format = bundles.read_with_format(path, remedy)
        if file_format < bundles.FORMAT:
            # Where it cannot be written, or another writer is at work, the old file serves as it is.
            with suppress(OSError), sole_writer(path, wait=False):
                if self.version(name) == version:
                    bundles.write(path, *bundle)
        return LocalCorpus(bundle)

    def add(
        self,
        name: str,
        documents: Iterable[str],
        window: int,
        min_count: int | None,
        replace: bool,
        scheduler: str | None,
    ) -> CorpusInfo:
        path = self._path(name)
        with sole_writer(path), workers(scheduler) as pool:
            if path.exists() and not replace:
                raise InputError(
                    f"There is a corpus {name!r} already. Pass --replace (replace=True) to replace it."
                )
            for leftover in path.parent.glob(f".{name}.scratch.*"):
                shutil.rmtree(leftover)
            with tempfile.TemporaryDirectory(prefix=f".{name}.scratch.", dir=path.parent) as scratch:
                return counting.count(name, documents, path, Path(scratch), pool, window, min_count)

    def remove(self, name: str) -> None:
        with sole_writer(self._existing(name)):
            self._path(name).unlink(missing_ok=True)
