"""Every measure, by name. The command line's options, the docs' tables and the tests' grid come from here."""

from difflib import get_close_matches

from graphsim import queries
from graphsim.io.errors import InputError
from graphsim.measures import fitted, links, sentences, taxonomy, usage
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.routes import ServerIndex


def _by_name(*declared: SomeMeasure) -> dict[str, SomeMeasure]:
    found: dict[str, SomeMeasure] = {}
    shipped = queries.names()
    for measure in declared:
        if measure.name in found:
            raise ValueError(f"Two measures are named {measure.name}.")
        if measure.route and measure.route.query not in shipped:
            raise ValueError(f"The route of {measure.name} needs queries/{measure.route.query}.cypher.")
        found[measure.name] = measure
    return found


MEASURES = _by_name(
    *taxonomy.MEASURES, *links.MEASURES, *usage.MEASURES, *sentences.MEASURES, *fitted.MEASURES
)
SERVER_INDEXES: dict[str, ServerIndex] = {
    index.name: index for measure in MEASURES.values() if measure.route for index in measure.route.indexes
}


def find(name: str | None) -> SomeMeasure:
    """None is the default: `related` for words and `similar` for sentences."""
    if name is None:
        return fitted.DEFAULT
    if not isinstance(name, str) or name not in MEASURES:
        close = get_close_matches(str(name).lower(), MEASURES, 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise InputError(f"There is no measure {name!r}.{hint} The measures are: {', '.join(MEASURES)}.")
    return MEASURES[name]
