"""Get NLTK's data packages, spaCy's English model and docker-compose, unless they are there already.

They come from conda-forge where micromamba is on the PATH, and else from NLTK's and spaCy's own downloaders.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from graphsim import GraphsimError
from graphsim.io import nltk_data
from graphsim.io.settings import announce_download

SPACY_MODEL, COMPOSE = "en_core_web_sm", "docker-compose"
SCRIPTS = Path(sysconfig.get_path("scripts"))


def present(name: str) -> bool:
    if name == COMPOSE:
        return bool(shutil.which(name) or (SCRIPTS / name).exists())
    return bool(find_spec(name) if name == SPACY_MODEL else nltk_data.installed(name))


def copy(source: Path, target: Path) -> None:
    """A whole copy under its final name, or none. NLTK refuses hard links and files that others may write."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        copied = shutil.copytree(source, Path(scratch, target.name))
        for path in (copied, *copied.rglob("*")):
            path.chmod(path.stat().st_mode & ~0o022)
        copied.rename(target)


def from_conda_forge(names: list[str]) -> None:
    packages = sorted(
        {
            {SPACY_MODEL: f"spacy-model-{SPACY_MODEL}", COMPOSE: COMPOSE}.get(name, "nltk_data")
            for name in names
        }
    )
    announce_download(", ".join(packages), "conda-forge")
    nltk_home = Path(os.environ.get("NLTK_DATA", "").split(os.pathsep)[0] or "~/nltk_data").expanduser()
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
                for folder in (next(prefix.rglob(pattern)) for pattern in (f"{name}-*.dist-info", name)):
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


if __name__ == "__main__":
    try:
        if missing := [name for name in sys.argv[1:] if not present(name)]:
            (from_conda_forge if shutil.which("micromamba") else from_their_makers)(missing)
    except GraphsimError as error:
        sys.exit(str(error))
