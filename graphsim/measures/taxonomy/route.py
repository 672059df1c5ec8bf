"""The is-a measures on Neo4j, where IC is a property of each synset."""

from collections.abc import Mapping

from graphsim.measures.routes import Part, SenseRoute, ic_part
from graphsim.measures.scorer import Options
from graphsim.measures.taxonomy import information


class HierarchyRoute(SenseRoute):
    def takes(self, options: Options) -> bool:
        """An IC file is on the client's machine."""
        return "ic" not in options or not information.is_file(options["ic"])

    def parts(self, options: Options) -> list[str]:
        is_from_corpus = "ic" in options and options["ic"] not in information.INTRINSIC
        return [ic_part(options["ic"])] if is_from_corpus else []

    def query_options(self, options: Options, parts: Mapping[str, Part]) -> Options:
        return options | {"ic": f"ic_{options['ic']}"} if "ic" in options else options
