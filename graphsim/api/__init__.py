"""The public calls. `graphsim` itself exports the everyday ones; a front end also needs the rest of these."""

from graphsim.api.database import Database, cypher
from graphsim.api.graph import SENTENCE_MEASURE, Graph
from graphsim.api.opening import backups, build, connect, from_networkx, open, restore
from graphsim.api.stored import EmbeddedGraph
from graphsim.arrays.cluster import workers
from graphsim.corpus.counting import MOST_PAIRS, WINDOW
from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.server.process import BOLT_PORT, HTTP_PORT
from graphsim.explain.pictures import GRAPH_FILES, save_scatter
from graphsim.measures.evaluation import Agreement, agreement, read_rated
from graphsim.measures.options import Option
from graphsim.measures.registry import MEASURES
from graphsim.measures.registry import find as find_measure

__all__ = [
    "BOLT_PORT",
    "GRAPH_FILES",
    "HTTP_PORT",
    "MEASURES",
    "MOST_PAIRS",
    "SENTENCE_MEASURE",
    "WINDOW",
    "Agreement",
    "CorpusInfo",
    "Database",
    "EmbeddedGraph",
    "Graph",
    "Option",
    "agreement",
    "backups",
    "build",
    "connect",
    "cypher",
    "find_measure",
    "from_networkx",
    "open",
    "read_rated",
    "restore",
    "save_scatter",
    "workers",
]
