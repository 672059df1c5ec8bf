"""The measures of information content on Neo4j, where IC is a property of each synset."""

from collections.abc import Mapping

from graphsim.measures.routes import Part, SenseRoute, ic_part
from graphsim.measures.scorer import Options
from graphsim.measures.taxonomy import information


class InformationRoute(SenseRoute):
    def takes(self, options: Options) -> bool:
        """An IC file is on the client's machine."""
        return not information.is_file(options["ic"])

    def parts(self, options: Options) -> list[str]:
        return [] if options["ic"] in information.INTRINSIC else [ic_part(options["ic"])]

    def query_options(self, options: Options, parts: Mapping[str, Part]) -> Options:
        """The query takes the name of the property."""
        return options | {"ic": f"ic_{options['ic']}"}
