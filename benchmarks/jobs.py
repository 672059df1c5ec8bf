"""The jobs that have a target, by section."""

import fileinput
import json
import re
import shutil
import tempfile
import tracemalloc
from functools import partial
from itertools import islice

import graphsim
from benchmarks.bench import Bench, figure, seconds
from graphsim import queries
from graphsim.measures import taxonomy
from graphsim.measures.fitted import encoder
from graphsim.measures.sentences import symss
from graphsim.text.tokens import tokens

EIGHT = [measure.name for measure in taxonomy.MEASURES]
LINKS = {"sr": 50, "vector": 20, "xsim": 20, "hso": 5, "lesk": 5}
WARMING = ["The first dog barks", "One ice cream"] * 600


def _waits(b: Bench, job: str, found: dict[str, float], most_pairs: float) -> None:
    """Report the slowest of some times, as the number of pairs that NLTK scores meanwhile."""
    name = max(found, key=found.__getitem__)
    text = (
        f"{figure(found[name] * 1000)} ms = {figure(found[name] * b.n)} NLTK pairs"
        + f" (`{name}`, the slowest)" * (len(found) > 1)
    )
    b.report(job, text, f"{figure(most_pairs)} pairs", found[name] * b.n <= most_pairs)


def _against_start(
    b: Bench, job: str, took: float, most: float | None, more: str = "", also: bool = True
) -> None:
    ratio = took / b.nltk_start[0]
    b.report(
        job,
        f"{figure(took)} s = {figure(ratio)} F{more}",
        f"{most} F" if most else "",
        ratio <= (most or 0) and also,
    )


def start(b: Bench) -> None:
    with tempfile.TemporaryDirectory() as fresh:
        cold = {"GRAPHSIM_HOME": fresh, "NUMBA_CACHE_DIR": fresh}
        took = b.process("build", **cold)[0] + b.process("nearest", "car", "-m", "lin", **cold)[0]
    _against_start(b, "first build, kernels compiled", took, 10)
    b.process("compare", "car", "bus", "-m", "path")
    took, memory = min(b.process("compare", "car", "bus", "-m", "path") for _ in range(3))
    more = f", {figure(memory / b.nltk_start[1])} of NLTK's memory"
    _against_start(b, "`graphsim compare car bus -m path`", took, 0.25, more, memory < b.nltk_start[1])


def hierarchy(b: Bench) -> None:
    g = b.graph
    b.rates(
        "is-a measures: `pairs`, a million noun senses",
        {m: b.pairs_rate(g, m, "nouns", 1_000_000) for m in EIGHT},
        400,
    )
    b.rates("`pairs`, 300,000 words", {m: b.pairs_rate(g, m, "words", 300_000) for m in EIGHT}, 150)
    b.rates("`pairs`, SimLex's words", {m: b.pairs_rate(g, m, "simlex", 300_000) for m in EIGHT})
    b.rates(
        "`matrix`, 5,000 by 5,000 words, in cells",
        {m: b.matrix_rate(g, m, "words", 5000) for m in EIGHT},
        10_000,
    )
    tracemalloc.start()
    peak = (g.matrix(b.draw("words", 5000), measure="lin").nbytes, tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    b.report(
        "its peak memory", f"{peak[1] / peak[0]:.2f} times the result", "close to 1", peak[1] < 1.25 * peak[0]
    )
    _waits(
        b,
        "`nearest`",
        {m: b.each(partial(g.nearest, measure=m), "words", 200) for m in EIGHT},
        len(b.pools["nouns"]) / 2000,
    )
    b.rates(
        "`similarity` in a loop, on words",
        {m: 1 / b.each(partial(g.similarity, measure=m), "words", 20_000, 2) for m in EIGHT},
        10,
    )


def links(b: Bench) -> None:
    g = b.graph
    for name in LINKS:
        for index in (b.home / "indexes").glob(f"{name}.*"):
            index.unlink()
    took = seconds(lambda: [g.pairs([], [], name) for name in LINKS])
    size = (
        sum(index.stat().st_size for name in LINKS for index in (b.home / "indexes").glob(f"{name}.*")) / 1e6
    )
    b.report(
        "building the indexes of `hso`, `sr`, `lesk`, `vector` and `xsim`",
        f"{took:.0f} s, {size:.0f} MB",
        "120 s, 500 MB",
        took < 120 and size < 500,
    )
    for name, target in LINKS.items():
        rate = b.pairs_rate(g, name, "senses", 200_000)
        b.rates(f"`{name}`: `pairs`, senses", {name: rate}, target)
        times, wanted = b.matrix_rate(g, name, "words", 2000) / rate, 3 if name == "lesk" else 10
        b.report(
            f"`{name}`: `matrix`, 2,000 by 2,000 words",
            f"{figure(times)} times that",
            f"{wanted} times",
            times >= wanted,
        )
        _waits(
            b,
            f"`{name}`: `nearest`",
            {name: b.each(partial(g.nearest, measure=name), "words", 50)},
            10_000 if name == "lesk" else 1000,
        )


def _articles(b: Bench, most: int) -> list[str]:
    with fileinput.input(
        sorted((b.shared / "data" / "corpus").glob("*.gz")),
        openhook=fileinput.hook_compressed,
        encoding="utf-8",
    ) as file:
        return [json.loads(line)["text"] for line in islice(file, most)]


def corpora(b: Bench) -> None:
    from nltk.collocations import BigramCollocationFinder

    words = [word for text in _articles(b, 400) for word in tokens(text)]
    nltk_rate = len(words) / seconds(lambda: BigramCollocationFinder.from_words(words, window_size=6))
    took, memory = b.process("corpus", "add", "wiki", b.shared / "data" / "corpus", "--replace")
    times = b.graph.engine.usage("wiki").about.tokens / took / nltk_rate
    b.report(
        "`corpus add`, 46 million words",
        f"{took:.0f} s = {figure(times)} times NLTK's counting, {memory:.1f} GB",
        "10 times, 2 GB",
        times >= 10 and memory <= 2,
    )
    for names, count, target in (
        (("jaccard", "dice", "pmi"), 100_000, 20),
        (("socpmi",), 100_000, 20),
        (("context-narrow",), 100_000, 5),
        (("context-wide", "sahami", "semsim"), 4000, 0.3),
    ):
        found = {}
        for name in names:
            b.graph.pairs(["car"], ["bus"], name, corpus="wiki")
            xs, ys, fresh = b.draw("men", count), b.draw("men", count), graphsim.open(b.home)
            found[name] = count / seconds(partial(fresh.pairs, xs, ys, name, corpus="wiki"))
        b.rates(
            f"`pairs` on that corpus, {count:,} of MEN's words" + f": `{names[0]}`" * (len(names) == 1),
            found,
            target,
        )


def _unseen(b: Bench, name: str, count: int = 5000, **options: object) -> tuple[float, list[str]]:
    """Pairs a second on a graph that has met none of the sentences."""
    graph, texts = graphsim.open(b.home), b.random.sample(b.pools["sentences"], 2 * count)
    graph.pairs(WARMING, WARMING, name, **options)
    return count / seconds(lambda: graph.pairs(texts[:count], texts[count:], name, **options)), texts


def sentences(b: Bench) -> None:
    names = ("stasis", "omiotis", "sts")
    b.rates("`pairs`, 5,000 of unseen sentences", {name: _unseen(b, name)[0] for name in names}, 1)
    rate, texts = _unseen(b, "symss", 1500)
    symss.parser.cache_clear()  # spaCy remembers words, so it too must not have met these
    list(symss.parser().pipe(WARMING[:2]))
    times = 1500 / rate / seconds(lambda: [None for _ in symss.parser().pipe(texts, batch_size=256)])
    b.report("`symss`: `pairs`", f"{times:.2f} times spaCy's parse", "1.3 times", times <= 1.3)
    b.rates(
        "`matrix`, 1,000 by 1,000 sentences",
        {name: b.matrix_rate(b.graph, name, "sentences", 1000) for name in names},
        30,
    )
    (b.home / "texts.txt").write_text("\n".join(b.random.sample(b.pools["sentences"], 10_000)))
    for name in (*names, "similar"):
        took, memory = b.process("duplicates", b.home / "texts.txt", "-m", name)
        b.report(
            f"`duplicates`, 10,000 sentences: `{name}`",
            f"{took:.0f} s = {figure(took * b.n)} NLTK pairs, {memory:.1f} GB",
            "400,000 pairs, 2 GB",
            took * b.n <= 400_000 and memory <= 2,
        )


def fitted(b: Bench) -> None:
    for index in (b.home / "indexes").glob("fitted.*"):
        index.unlink()
    took, names = b.process("compare", "car", "bus", "-m", "related")[0], ("related", "similar")
    b.report("building the vectors of `related` and `similar`", f"{took:.0f} s", "120 s", took < 120)
    b.rates(
        "`pairs`, 300,000 words", {name: b.pairs_rate(b.graph, name, "words", 300_000) for name in names}, 20
    )
    _waits(
        b,
        "`nearest`",
        {name: b.each(partial(b.graph.nearest, measure=name), "simlex", 50) for name in names},
        300,
    )
    b.rates("`pairs`, 5,000 of unseen sentences", {name: _unseen(b, name)[0] for name in names}, 1)
    rate, texts = _unseen(b, "similar", 1500, encoder="default")
    times = 1500 / rate / seconds(lambda: encoder.load("default").embed(texts))
    b.report("the same with the encoder", f"{times:.2f} times the encoder alone", "1.25 times", times <= 1.25)


def loading(b: Bench) -> None:
    b.process("db", "stop")
    shutil.rmtree(b.home / "neo4j", ignore_errors=True)
    b.process("db", "start", "--bolt-port", 0, "--http-port", 0)
    _against_start(
        b, "`db load --only graph`, into an empty server", b.process("db", "load", "--only", "graph")[0], 5
    )
    _against_start(
        b,
        "then the indexes and `glosses`",
        b.process(
            "db", "load", *(f"--only={part}" for part in ("sr", "vector", "xsim", "fitted", "glosses"))
        )[0],
        None,
    )
    took = b.process("db", "load", "--only", "wiki")[0]
    b.report("then the 46 million words", f"{took:.0f} s", "300 s", took <= 300)


def editing(b: Bench) -> None:
    """It leaves the server's other indexes out of date, so it goes last."""
    with graphsim.connect(home=b.home) as g:
        word = f"term{b.random.randrange(10**9)}"
        g.query(queries.text("explore/add-term"), word=word, gloss="a program", parent="software.n.01")
    _against_start(
        b, "`db pull` of one new word, with `related` and `similar`", b.process("db", "pull")[0], 5
    )


def neo4j(b: Bench) -> None:
    with graphsim.connect(home=b.home) as g:
        b.rates(
            "on Neo4j: `pairs`, `path`, while Java compiles",
            {"path": b.pairs_rate(g, "path", "nouns", 100_000, 1)},
        )
        b.rates(
            "on Neo4j, is-a measures: `pairs`, 20,000 noun senses",
            {m: b.pairs_rate(g, m, "nouns", 20_000, 3) for m in EIGHT},
            5,
        )
        _waits(
            b,
            "on Neo4j: one `similarity` call",
            {m: b.each(partial(g.similarity, measure=m), "nouns", 500, 2) for m in EIGHT},
            20,
        )
        _waits(
            b,
            "on Neo4j: `nearest`",
            {m: b.each(partial(g.nearest, measure=m), "men", 15) for m in EIGHT},
            2000,
        )
        b.rates("on Neo4j: `pairs`, senses, `sr`", {"sr": b.pairs_rate(g, "sr", "senses", 10_000, 3)}, 1.5)
        b.rates(
            "on Neo4j: `pairs`, senses",
            {m: b.pairs_rate(g, m, "senses", 4000) for m in ("hso", "vector", "xsim")},
            0.3,
        )
        for name, pool, count in (
            ("lesk", "senses", 100_000),
            ("sts", "sentences", 2500),
            ("similar", "sentences", 2500),
        ):
            share = b.pairs_rate(g, name, pool, count, 3) / b.pairs_rate(b.graph, name, pool, count, 3)
            b.report(f"on Neo4j: `pairs`, `{name}`", f"{share:.2f} of the store's rate", "0.5", share >= 0.5)


def scale(b: Bench) -> None:
    """Ten times the usual size."""
    took, memory = b.process("score", b.pairs_file("words", 10_000_000), "-m", "lin")
    small = b.process("score", b.pairs_file("words", 1_000_000), "-m", "lin")[1]
    b.report(
        "`score`, ten million rows, `lin`",
        f"{figure(1e7 / took / b.n)} N, {memory:.2f} GB ({small:.2f} for one million)",
        "100 N, flat",
        1e7 / took / b.n >= 100 and memory < 1.3 * small,
    )
    for name in ("lesk", "related"):
        share = (
            2e6
            / b.process("score", b.pairs_file("words", 2_000_000), "-m", name)[0]
            / b.pairs_rate(b.graph, name, "words", 300_000)
        )
        b.report(
            f"`score`, two million rows, `{name}`", f"{share:.2f} of its `pairs` rate", "0.33", share >= 1 / 3
        )
    b.rates(
        "`pairs`, ten million noun senses, `lin`",
        {"lin": b.pairs_rate(b.graph, "lin", "nouns", 10_000_000, 1)},
    )
    b.rates(
        "`matrix`, 16,000 by 16,000 words, `lin`", {"lin": b.matrix_rate(b.graph, "lin", "words", 16_000)}
    )
    found = (
        text
        for article in _articles(b, 5000)
        for text in re.split(r"(?<=\.) (?=[A-Z])|\n", article)
        if 5 <= text.count(" ") <= 20
    )
    (b.home / "texts.txt").write_text("\n".join(islice(dict.fromkeys(found), 100_000)))
    took, memory = b.process("duplicates", b.home / "texts.txt")
    b.report("`duplicates`, 100,000 sentences of Wikipedia, `similar`", f"{took:.0f} s, {memory:.1f} GB")
    took, memory = b.process("corpus", "add", "tenfold", *[b.shared / "data" / "corpus"] * 10, "--replace")
    b.process("corpus", "remove", "tenfold")
    b.report(
        "`corpus add`, the same 46 million words ten times over",
        f"{took:.0f} s, {memory:.1f} GB",
        "4 GB",
        memory <= 4,
    )
    runs = []
    for size in (100_000, 1_000_000):
        (b.home / "taxonomy.csv").write_text(
            "".join(f"c{at},c{b.random.randrange(at)}\n" for at in range(1, size))
        )
        runs.append(
            b.process("build", "--taxonomy", b.home / "taxonomy.csv", "--home", b.home / f"taxonomy-{size}")
        )
    b.report(
        "`build --taxonomy`, 100,000 and a million concepts",
        " and ".join(f"{took:.0f} s, {memory:.1f} GB" for took, memory in runs),
        "about linear",
        runs[1][0] < 15 * runs[0][0],
    )
