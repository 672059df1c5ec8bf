"""Find NLTK's data packages where NLTK keeps them, and fetch the missing ones with its downloader."""

import zipfile
from importlib.resources.abc import Traversable
from pathlib import Path

from graphsim.io.errors import StoreError
from graphsim.io.settings import announce_download


def unpacked(path: Path) -> Traversable:
    """A folder, or the inside of a zip."""
    return zipfile.Path(path) if path.is_file() and zipfile.is_zipfile(path) else path


def installed(name: str) -> Traversable | None:
    """The folder of one of NLTK's corpora, if it is on this machine."""
    import nltk.data

    for root in map(Path, nltk.data.path):
        if (root / "corpora" / name).is_dir():
            return root / "corpora" / name
        if zipfile.is_zipfile(archive := root / "corpora" / f"{name}.zip"):
            return unpacked(archive) / name
    return None


def package(name: str) -> Traversable:
    """The folder of one of NLTK's corpora, downloaded if need be."""
    if not installed(name):
        import nltk

        announce_download(f"the data package {name!r}", "the NLTK project")
        nltk.download(name, quiet=True)
    if found := installed(name):
        return found
    raise StoreError(
        f"NLTK's data package {name!r} is not on this machine and could not be downloaded. "
        f"Put it in ~/nltk_data/corpora or set NLTK_DATA (`python -m nltk.downloader {name}` does so online)."
    )
