"""Get NLTK's data packages, spaCy's English model and docker-compose, unless they are there already.

They come from conda-forge where micromamba is on the PATH, and else from NLTK's and spaCy's own downloaders.
"""

import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from graphsim import GraphsimError
from graphsim.io import nltk_data
from graphsim.io.settings import announce_download

SPACY_MODEL = "en_core_web_sm"
COMPOSE = "docker-compose"
CONDA_PACKAGES = {SPACY_MODEL: f"spacy-model-{SPACY_MODEL}", COMPOSE: COMPOSE}  # all else is in nltk_data
SCRIPTS = Path(sysconfig.get_path("scripts"))


def present(name: str) -> bool:
    if name == COMPOSE:
        return bool(shutil.which(name) or (SCRIPTS / name).exists())
    if name == SPACY_MODEL:
        return find_spec(name) is not None
    return nltk_data.installed(name) is not None


def copy(source: Path, target: Path) -> None:
    """A whole copy under its final name, or none. NLTK refuses hard links and files that others may write."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        copied = shutil.copytree(source, Path(scratch, target.name))
        for path in (copied, *copied.rglob("*")):
            path.chmod(path.stat().st_mode & ~(stat.S_IWGRP | stat.S_IWOTH))
        copied.rename(target)


def from_conda_forge(names: list[str]) -> None:
    packages = sorted({CONDA_PACKAGES.get(name, "nltk_data") for name in names})
    announce_download(", ".join(packages), "conda-forge")
    first_nltk_folder = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0]
    nltk_home = Path(first_nltk_folder or "~/nltk_data").expanduser()
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "prefix")
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "--no-deps", *packages],
            check=True,
        )
        for name in names:
            if name == COMPOSE:
                shutil.copy(prefix / "bin" / name, SCRIPTS)
            elif name == SPACY_MODEL:
                for pattern in (f"{name}-*.dist-info", name):
                    folder = next(prefix.rglob(pattern))
                    copy(folder, Path(sysconfig.get_path("purelib"), folder.name))
            else:
                copy(prefix / "lib" / "nltk_data" / "corpora" / name, nltk_home / "corpora" / name)


def from_their_makers(names: list[str]) -> None:
    for name in names:
        if name == SPACY_MODEL:
            announce_download(name, "the spaCy project")
            subprocess.run([sys.executable, "-m", "spacy", "download", name], check=True)
        elif name != COMPOSE:  # without it, its one test skips
            nltk_data.package(name)


def main(names: list[str]) -> None:
    missing = [name for name in names if not present(name)]
    if not missing:
        return
    if shutil.which("micromamba"):
        from_conda_forge(missing)
    else:
        from_their_makers(missing)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except GraphsimError as error:
        sys.exit(str(error))
