"""How related two words or sentences are, and why.

>>> import graphsim
>>> graphsim.open().similarity("car", "automobile", measure="wup")
1.0
"""

from pathlib import Path

_here = Path(__file__).parent
if not (_here / "loader").is_dir():  # a checkout, where loader/ and queries/ are beside this package
    __path__.append(str(_here.parent))

from graphsim.api import (
    MEASURES,
    Database,
    Graph,
    backups,
    build,
    connect,
    cypher,
    from_networkx,
    open,
    restore,
)
from graphsim.io.errors import GraphsimError, InputError, ServerError, StaleGraphWarning, StoreError

__all__ = [
    "MEASURES",
    "Database",
    "Graph",
    "GraphsimError",
    "InputError",
    "ServerError",
    "StaleGraphWarning",
    "StoreError",
    "backups",
    "build",
    "connect",
    "cypher",
    "from_networkx",
    "open",
    "restore",
]
