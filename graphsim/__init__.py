"""How related two words or sentences are, and why.

>>> import graphsim
>>> graphsim.open().similarity("car", "automobile", measure="wup")
1.0
"""

from pathlib import Path

_here = Path(__file__).parent
if not (_here / "loader").is_dir():  # a checkout, where loader/ and queries/ are beside this package
    __path__.append(str(_here.parent))

from graphsim.api import Graph  # noqa: E402
from graphsim.errors import GraphsimError, InputError, ServerError, StaleGraphWarning, StoreError  # noqa: E402
from graphsim.graphs import backups, build, connect, from_networkx, open, restore  # noqa: E402
from graphsim.measures.registry import MEASURES  # noqa: E402

__all__ = [
    "MEASURES",
    "Graph",
    "GraphsimError",
    "InputError",
    "ServerError",
    "StaleGraphWarning",
    "StoreError",
    "backups",
    "build",
    "connect",
    "from_networkx",
    "open",
    "restore",
]
