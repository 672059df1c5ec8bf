"""What every benchmark shares: inputs, clocks, NLTK's figures from the same run, and the table of results."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import graphsim
from graphsim.measures.evaluation import read_rated

NLTK_FIRST_SCORE = (
    "from nltk.corpus import wordnet as w; w.synset('car.n.01').path_similarity(w.synset('bus.n.01'))"
)
# Runs its arguments and prints their peak memory. A child of this large process would inherit its peak.
_MEASURED = (
    "import os, subprocess as s, sys; _, status, use = os.wait4(s.Popen(sys.argv[1:], "
    "stdout=s.DEVNULL).pid, 0); print(use.ru_maxrss); sys.exit(status > 0)"
)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of some runs."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def figure(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.0f}" if value >= 10 else f"{value:.2g}"


class Bench:
    def __init__(self, shared: Path, home: Path) -> None:
        self.shared, self.home = shared, home
        self.random = random.Random()  # new inputs in each run, so that nothing is tuned to them
        self.rows: list[list[str]] = []

    @cached_property
    def graph(self) -> graphsim.api.EmbeddedGraph:
        return graphsim.open(self.home)

    @cached_property
    def pools(self) -> dict[str, list[str]]:
        store = self.graph.engine.store
        names = store.names.first()
        texts = {
            pool: sorted(
                {
                    text
                    for name in files
                    for side in read_rated(self.shared / "data" / f"{name}.tsv")[:2]
                    for text in side
                }
            )
            for pool, files in (
                ("simlex", ["words/simlex999"]),
                ("men", ["words/men-dev"]),
                ("sentences", ["sentences/stsb-train", "sentences/stsb-dev"]),
            )
        }
        return texts | {
            "senses": names,
            "nouns": [name for name in names if ".n." in name],
            "words": store.words,
            "many": ["run", "break", "good"],
        }

    def draw(self, pool: str, count: int) -> list[str]:
        """New string objects, as a file would give."""
        return "\n".join(self.random.choices(self.pools[pool], k=count)).split("\n")

    def process(self, *arguments: object, python: bool = False, **environment: str) -> tuple[float, float]:
        """Seconds and peak gigabytes of a whole process: graphsim, or Python."""
        command = [
            sys.executable,
            "-c",
            _MEASURED,
            sys.executable,
            *([] if python else ["-m", "graphsim"]),
            *map(str, arguments),
        ]
        began = time.perf_counter()
        done = subprocess.run(
            command,
            env=os.environ | {"GRAPHSIM_HOME": str(self.home)} | environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(done.stderr)
        return time.perf_counter() - began, int(done.stdout) / 1e6

    @cached_property
    def n(self) -> float:
        """N: NLTK's pairs a second on random noun senses that it has already loaded."""
        from nltk.corpus import wordnet

        pairs = [[wordnet.synset(name) for name in self.draw("nouns", 2)] for _ in range(5000)]
        return len(pairs) / seconds(lambda: [a.path_similarity(b) for a, b in pairs], 3)

    @cached_property
    def nltk_start(self) -> tuple[float, float]:
        return min(self.process("-c", NLTK_FIRST_SCORE, python=True) for _ in range(2))

    def report(self, job: str, measured: str, target: str = "", met: bool = True) -> None:
        self.rows.append([job, measured, target, "" if not target else "yes" if met else "**no**"])
        print(*self.rows[-1], sep=" | ", flush=True)

    def rates(self, job: str, found: dict[str, float], target: float | None = None) -> None:
        """Report rates a second, in N. Of many measures, the slowest and the fastest."""
        ratios = {name: rate / self.n for name, rate in found.items()}
        shown = (
            ratios
            if len(ratios) <= 3
            else {
                name: ratios[name]
                for name in (min(ratios, key=ratios.__getitem__), max(ratios, key=ratios.__getitem__))
            }
        )
        text = (", " if len(ratios) <= 3 else " to ").join(
            f"{figure(ratio)} N" + f" (`{name}`)" * (len(ratios) > 1) for name, ratio in shown.items()
        )
        self.report(job, text, f"{target:,} N" if target else "", min(ratios.values()) >= (target or 0))

    def pairs_rate(
        self, graph: graphsim.Graph, measure: str, pool: str, count: int, repeats: int = 2, **options: object
    ) -> float:
        """The best of some runs, each on new inputs, after a small one."""
        graph.pairs(self.draw(pool, min(count, 2000)), self.draw(pool, min(count, 2000)), measure, **options)
        inputs = ((self.draw(pool, count), self.draw(pool, count)) for _ in range(repeats))
        return count / min(
            seconds(lambda both=both: graph.pairs(*both, measure, **options)) for both in inputs
        )

    def matrix_rate(
        self, graph: graphsim.Graph, measure: str, pool: str, side: int, **options: object
    ) -> float:
        graph.matrix(self.draw(pool, 20), measure=measure, **options)
        xs, ys = self.draw(pool, side), self.draw(pool, side)
        return side**2 / seconds(
            lambda: graph.matrix(xs, ys, measure, **options), 2 if pool == "words" else 1
        )

    def each(
        self, call: Callable[..., object], pool: str, count: int, texts: int = 1, most_seconds: float = 2
    ) -> float:
        """Mean seconds of a call in a loop over new inputs, once it is warm."""
        for _ in range(2):
            inputs, done, began = (
                list(zip(*(self.draw(pool, count) for _ in range(texts)), strict=True)),
                0,
                time.perf_counter(),
            )
            while done < count and time.perf_counter() - began < most_seconds:
                for arguments in inputs[done : done + 1 + done // 8]:
                    call(*arguments)
                    done += 1
        return (time.perf_counter() - began) / done

    def pairs_file(self, pool: str, count: int) -> Path:
        path = self.home / "pairs.tsv"
        with path.open("w") as file:
            file.write("a\tb\n")
            for size in [1_000_000] * (count // 1_000_000) + [count % 1_000_000] * bool(count % 1_000_000):
                file.writelines(map("{}\t{}\n".format, self.draw(pool, size), self.draw(pool, size)))
        return path
