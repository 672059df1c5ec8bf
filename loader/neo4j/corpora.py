"""Load a corpus: its words join the graph's `Word` nodes, with `OCCURS_IN` and weighted `CO_OCCURS` links."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from graphsim.arrays.rows import Array, owners, row
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import GLOSSES, pmi
from graphsim.engines.embedded import Embedded
from graphsim.engines.neo4j import parts
from graphsim.engines.neo4j.client import Client
from graphsim.io.errors import InputError, ServerError, some
from graphsim.io.progress import track
from graphsim.loader.neo4j.batches import ROWS, erase, send, send_made
from graphsim.loader.neo4j.graph import BETWEEN, remove_unused_words
from graphsim.measures.routes import corpus_part, ic_part
from graphsim.measures.taxonomy import information
from graphsim.store.facts import Facts
from graphsim.store.graph import Store
from graphsim.text.readings import POS

DOCUMENTS_A_ROW = 100  # this many document numbers in a list take as long to write as one more row
PAIR_PROPERTIES = 5  # that graphsim itself puts on a CO_OCCURS link


def _clear(client: Client, name: str) -> None:
    part = corpus_part(name)
    owned = (
        "MATCH (w:Word)-[:OCCURS_IN]->(:Graphsim {part: $part}) "
        "MATCH (w)-[doomed:CO_OCCURS {corpus: $name}]->()"
    )
    erase(client, owned, part=part, name=name)
    erase(client, "MATCH (:Word)-[doomed:OCCURS_IN]->(:Graphsim {part: $part})", part=part)


def _refuse_losing_properties(client: Client, name: str) -> None:
    rows = client.read(
        """MATCH (a:Word)-[:OCCURS_IN]->(:Graphsim {part: $part}) MATCH (a)-[r:CO_OCCURS {corpus: $name}]->(b)
           WHERE size(keys(r)) > $own RETURN a.text + ' and ' + b.text LIMIT 100""",
        part=corpus_part(name),
        name=name,
        own=PAIR_PROPERTIES,
    )
    if rows:
        raise ServerError(
            f"The corpus {name!r} must be loaded again, but you have properties on its CO_OCCURS links "
            f"between {some(pair for (pair,) in rows)}. Move them, or take it all away: "
            f"`graphsim corpus remove {name} --neo4j`."
        )


def _word_batches(corpus: LocalCorpus) -> list[range]:
    """Runs of words that take about equally long to write. Common words have long lists of documents."""
    word_count = corpus.about.types
    work_so_far = corpus.postings.ptr[1:] + DOCUMENTS_A_ROW * np.arange(word_count)
    batch_of_word = work_so_far // (DOCUMENTS_A_ROW * ROWS)
    starts = np.flatnonzero(np.diff(batch_of_word)) + 1
    return [range(start, end) for start, end in pairwise([0, *starts.tolist(), word_count])]


def _write_words(client: Client, corpus: LocalCorpus) -> list[str]:
    """Gives each word's element id."""
    query = """MATCH (corpus:Graphsim {part: $part}) UNWIND $rows AS row
        MERGE (w:Word {text: row[0]}) ON CREATE SET w.origin = 'corpus'
        CREATE (w)-[:OCCURS_IN {rank: row[1], count: row[2], documents: row[3]}]->(corpus)
        RETURN collect(elementId(w))"""
    words = corpus.vocabulary()
    counts = corpus.frequency.tolist()
    batches = _word_batches(corpus)
    nodes = []
    for batch in track(batches, "Words", len(batches)):
        rows = [[words[rank], rank, counts[rank], row(corpus.postings, rank).tolist()] for rank in batch]
        ((written,),) = client.write(query, rows=rows, part=corpus_part(corpus.about.name))
        nodes += written
    return nodes


def _write_pairs(client: Client, corpus: LocalCorpus, nodes: Array) -> None:
    """The corpus lists each pair under both of its words. Neo4j gets one link, from the rarer word."""
    query = BETWEEN + (
        " CREATE (a)-[:CO_OCCURS"
        " {corpus: $name, count: row[2][-1], pmi: row[3], within: row[2], after: row[4]}]->(b)"
    )
    words = owners(corpus.neighbours.ptr)
    others = corpus.neighbours.items
    kept = np.flatnonzero(words >= others)

    def rows(part: slice) -> Iterator[tuple[object, ...]]:
        pairs = kept[part]
        a, b = words[pairs], others[pairs]
        within = corpus.within[:, pairs]
        strength = pmi(within[-1], corpus.frequency[a], corpus.frequency[b], corpus.about.tokens)
        columns = (nodes[a], nodes[b], within.T, strength, corpus.after[pairs])
        return zip(*(column.tolist() for column in columns), strict=True)

    name = corpus.about.name
    send_made(client, "Co-occurrences", query, len(kept), rows, step=2 * ROWS, together=False, name=name)


def load(client: Client, corpus: LocalCorpus) -> None:
    about = corpus.about
    _refuse_losing_properties(client, about.name)
    _clear(client, about.name)
    nodes = np.array(_write_words(client, corpus), object)
    _write_pairs(client, corpus, nodes)
    ((word_count,),) = client.read(
        "MATCH (corpus:Graphsim {part: $part}) RETURN COUNT { (corpus)<-[:OCCURS_IN]-() }",
        part=corpus_part(about.name),
    )
    if word_count != about.types:
        raise ServerError(
            f"The corpus {about.name!r} changed in Neo4j while it was being loaded. "
            "Run `graphsim db load` again."
        )
    remove_unused_words(client)


def ic_tops(engine: Embedded, *kinds: str) -> dict[str, float]:
    """The greatest IC of each kind and part of speech, under names such as `top_ic_seco_n`."""
    found = {kind: information.greatest(information.values(engine, kind), engine.store.pos) for kind in kinds}
    return {f"top_ic_{kind}_{pos}": tops[pos] for kind, tops in found.items() for pos in "nv"}


def _clear_ic(client: Client, name: str) -> None:
    client.write(
        f"""MATCH (s:Synset) WHERE s[$key] IS NOT NULL
            CALL (s) {{ SET s += $none }} IN TRANSACTIONS OF {ROWS} ROWS""",
        key=f"ic_{name}",
        none={f"ic_{name}": None},
    )


def outdate(client: Client, store: Store) -> None:
    """Take the corpora's IC for another graph off the synsets, where a query would read it."""
    for name, part in parts.state(client)[0].items():
        if name.startswith(ic_part("")) and part.get("graph") != store.fingerprint:
            _clear_ic(client, name.removeprefix(ic_part("")))


def notice_lost_words(client: Client, engine: Embedded, held: Facts, known: Facts) -> None:
    """A Word that a user renamed or deleted took its counts along, so its corpora must be loaded again."""
    names = [name for name in engine.corpus_folder.names() if name != GLOSSES]
    if not names:
        return
    lost_senses = (key for key in known if len(key) == 2 and key not in held)  # a sense's key has two parts
    words = sorted({key[0] for key in lost_senses})
    if not words:
        return
    for name in names:
        corpus = engine.usage(name)
        counts, _ = corpus.frequencies(words)
        client.write(
            """MATCH (corpus:Graphsim {part: $part, fingerprint: $fingerprint})
               WHERE any(text IN $words WHERE NOT EXISTS { (:Word {text: text})-[:OCCURS_IN]->(corpus) })
               SET corpus.complete = false""",
            part=corpus_part(name),
            fingerprint=corpus.about.fingerprint,
            words=[word for word, count in zip(words, counts, strict=True) if count],
        )


def load_ic(client: Client, engine: Embedded, name: str) -> None:
    """A corpus's IC goes on the nouns and verbs as `ic_NAME`."""
    store = engine.store
    ic = information.values(engine, name).tolist()
    ids = store.ids.first()
    nouns_and_verbs = np.flatnonzero(store.pos <= POS.index("v")).tolist()
    rows = [[ids[synset], {f"ic_{name}": ic[synset]}] for synset in nouns_and_verbs]
    send(client, "Information content", "MATCH (s:Synset {id: row[0]}) SET s += row[1]", rows)
    client.write(
        "MATCH (graph:Graphsim {part: $part}) SET graph += $tops",
        part=parts.GRAPH,
        tops=ic_tops(engine, name),
    )


def remove(client: Client, name: str) -> None:
    names = [corpus_part(name), ic_part(name)]
    if corpus_part(name) not in parts.state(client)[0]:
        raise InputError(f"Neo4j holds no corpus {name!r}.")
    client.write("MATCH (part:Graphsim) WHERE part.part IN $names SET part.complete = false", names=names)
    _clear(client, name)
    _clear_ic(client, name)
    remove_unused_words(client)
    client.write("MATCH (part:Graphsim) WHERE part.part IN $names DETACH DELETE part", names=names)
