"""What the environment decides: where data lives, whether to download, which extras are there."""

import importlib
import os
from pathlib import Path
from types import ModuleType

from graphsim.io.errors import GraphsimError, StoreError
from graphsim.io.progress import say

PathLike = str | os.PathLike[str]


def home(path: PathLike | None = None) -> Path:
    """The folder of the store: `path`, else GRAPHSIM_HOME, else the user's data folder."""
    chosen = path or os.environ.get("GRAPHSIM_HOME")
    if not chosen:
        import platformdirs

        chosen = platformdirs.user_data_path("graphsim")
    return Path(chosen).expanduser().absolute()


def offline() -> bool:
    return os.environ.get("GRAPHSIM_OFFLINE", "").lower() not in ("", "0", "false", "no")


def announce_download(what: str, provider: str) -> None:
    """Say what is about to be fetched and from whom, or refuse under GRAPHSIM_OFFLINE."""
    if offline():
        raise StoreError(
            f"{what} is not on this machine, and GRAPHSIM_OFFLINE forbids fetching it from {provider}."
        )
    say(f"Downloading {what} from {provider}.")


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise GraphsimError(
            f"This needs {module}. Install it from graphsim's folder with: pip install '.[{extra}]'"
        ) from error
