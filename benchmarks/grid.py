"""Every measure through every interface, each for a moment."""

from collections.abc import Callable
from functools import partial

import graphsim
from benchmarks.bench import Bench, figure, seconds

HEADING = [
    "Measure",
    "`similarity`",
    "`pairs`",
    "`pairs`, many senses",
    "`matrix`",
    "`nearest`, ms",
    "`score`",
    "Neo4j `pairs`",
    "Neo4j, many senses",
]
MOMENT = 0.3


def _grown(time_for: Callable[[int], float], size: int, largest: int) -> tuple[int, float]:
    """Grow a job until it takes a moment twice running. Gives its size and time."""
    time_for(size)
    while True:
        took = time_for(size)
        if size == largest or (took >= MOMENT and (took := min(took, time_for(size))) >= MOMENT):
            return size, took
        size = min(largest, size * 4)


def _pairs(b: Bench, graph: graphsim.Graph, name: str, pool: str, **options: object) -> float:
    size, took = _grown(
        lambda n: seconds(partial(graph.pairs, b.draw(pool, n), b.draw(pool, n), name, **options)), 4, 1 << 18
    )
    return size / took


def row(b: Bench, served: graphsim.Graph, name: str) -> list[str]:
    g, measure = b.graph, graphsim.MEASURES[name]
    pool = "sentences" if measure.compares == "sentences" else "men"
    rate = _pairs(b, g, name, pool)
    side, took = _grown(
        lambda n: seconds(partial(g.matrix, b.draw(pool, n), b.draw(pool, n), name)), 32, 2048
    )
    among = b.draw(pool, 2000) if pool == "sentences" else None
    rows = min(1_000_000, int(2 * rate))
    cells = [
        1 / b.each(partial(g.similarity, measure=name), pool, 5000, 2, MOMENT) / b.n,
        rate / b.n,
        _pairs(b, g, name, "many") / b.n if measure.takes("pos") else None,
        side**2 / took / b.n,
        1000 * b.each(partial(g.nearest, measure=name, among=among), pool, 20, 1, MOMENT),
        rows / b.process("score", b.pairs_file(pool, rows), "-m", name)[0] / b.n,
    ]
    options = {"documents": 0} if name == "context-wide" else {}
    cells += [
        _pairs(b, served, name, pool, **options) / b.n,
        cells[2] and _pairs(b, served, name, "many") / b.n,
    ]
    return [f"`{name}`", *("" if cell is None else figure(cell) for cell in cells)]


def rows(b: Bench) -> list[list[str]]:
    found = []
    with graphsim.connect(home=b.home) as served:
        for name in graphsim.MEASURES:
            found.append(row(b, served, name))
            print(*found[-1], sep=" | ", flush=True)
    return found
