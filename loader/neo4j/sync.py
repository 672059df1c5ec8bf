"""`db load`, `db pull` and `db status`: keeping the store and Neo4j the same."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from graphsim.corpus.usage import GLOSSES
from graphsim.engines import parts
from graphsim.engines.client import Client
from graphsim.engines.embedded import Embedded
from graphsim.errors import InputError, some
from graphsim.files import sole_writer
from graphsim.loader import build
from graphsim.loader.neo4j import corpora, graph, indexes
from graphsim.loader.neo4j.batches import loading, send
from graphsim.loader.neo4j.reading import read_graph
from graphsim.measures.fitted.space import INDEX
from graphsim.memory import many_records
from graphsim.progress import say
from graphsim.schema import USER, Source
from graphsim.store.graph import GRAPH_FILE, Store


def loadable(engine: Embedded) -> list[str]:
    """What `load` can bring: the graph, the indexes, and the corpora by name."""
    return [parts.GRAPH, *indexes.LOADERS, *engine.shelf.names()]


def _bring(client: Client, name: str, should: parts.Part, write: Callable[[], None]) -> bool:
    present = parts.state(client)[0].get(name, {})
    if present.get("complete") and should.items() <= present.items():
        return False
    say(f"Loading {name}.")
    with loading(client, name) as recorded:
        write()
        recorded |= should
    return True


def load(client: Client, engine: Embedded, only: Collection[str] = (), force: bool = False) -> bool:
    """Load the graph and then everything else, or `only` some of it. Gives whether anything was written."""
    if unknown := set(only) - {*loadable(engine)}:
        raise InputError(
            f"There is no {min(unknown)!r} to load. There are: {some(loadable(engine), most=30)}."
        )
    assert engine.home
    with sole_writer(engine.home / "neo4j-load"), many_records():
        found, _ = parts.state(client)
        present, fingerprint = found.get(parts.GRAPH, {}), engine.store.fingerprint
        if not present:
            graph.refuse_strangers(client)
        if wrote := force or not present.get("complete") or present["fingerprint"] != fingerprint:
            say(f"Loading {engine.store.meta['title']} into {client.address.uri}.")
            graph.load(client, engine, empty=not present)
        derived = {"fingerprint": fingerprint, "graph": fingerprint}
        for name in (name for name in loadable(engine)[1:] if name in only or not only):
            if name in indexes.LOADERS:
                should = derived | (indexes.model_weights() if name == INDEX else {})
                wrote |= _bring(client, name, should, partial(indexes.LOADERS[name], client, engine))
                continue
            usage = engine.usage(name)
            part = parts.corpus_part(name)
            should = usage.about._asdict() | ({"graph": fingerprint} if name == GLOSSES else {})
            wrote |= _bring(client, part, should, partial(corpora.load, client, usage))
            should = derived | {"fingerprint": usage.about.fingerprint}
            wrote |= _bring(client, f"ic {name}", should, partial(corpora.load_ic, client, engine, name))
        return wrote


def _refuse_losing_terms(client: Client, old: Store, pulled: Source) -> None:
    """Terms that the store has and this database never had would be lost by taking its graph."""
    if USER not in old.meta["origins"] or old.fingerprint in parts.state(client)[0][parts.GRAPH]["history"]:
        return
    mine = old.source()
    lost = {sense[:2] for sense in mine.senses if sense.origin == USER} - {
        sense[:2] for sense in pulled.senses
    }
    lost |= {link[1:3] for link in mine.links if link.origin == USER} - {
        end for link in pulled.links for end in (link[1:3], link[2:0:-1])
    }
    if lost:
        raise InputError(
            "The store has terms or links of yours that this database lacks "
            f"({some(sorted(first for first, _ in lost))}), "
            "so nothing was changed. "
            "Run `graphsim db load` first to merge them, or pull into another folder with --home."
        )


def pull(client: Client, home: Path) -> Store:
    """Make the store from the server's graph, and then bring the server's derived data up to date."""
    if (home / GRAPH_FILE).exists() and parts.state(client)[0].get(parts.GRAPH, {}).get("complete") is False:
        load(
            client, Embedded(Store.open(home)), [parts.GRAPH]
        )  # finish what was cut short; the user's terms stay
    with many_records():
        source, problems, unnamed = read_graph(client)
    if problems:
        raise InputError(
            f"The graph in Neo4j needs mending, so nothing was changed: {some(problems, 20, '; ')}."
        )

    def make(old: Store | None) -> Source:
        if old:
            _refuse_losing_terms(client, old, source)
        return source

    engine, (found, _) = Embedded(build.replace_store(home, make)), parts.state(client)
    send(client, "Naming", "MATCH (s) WHERE elementId(s) = row[0] SET s.id = row[1]", list(unnamed.items()))
    had = [name for name in loadable(engine) if name in found or parts.corpus_part(name) in found]
    load(client, engine, had, force=is_edited(client))
    return engine.store


def is_edited(client: Client) -> bool:
    found, counts = parts.state(client)
    whole = parts.whole_graph(client, found)
    return parts.edited(whole, counts) or parts.checksum(client) != whole["checksum"]
