"""Time graphsim beside NLTK. With no sections named, run them all and rewrite docs/speed.md.

python -m benchmarks.speed ../shared [--home FOLDER] [SECTION...]
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import grid, jobs, pages
from benchmarks.bench import Bench, figure

SECTIONS = (
    "start",
    "hierarchy",
    "links",
    "corpora",
    "sentences",
    "fitted",
    "scale",
    "loading",
    "neo4j",
    "grid",
    "editing",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder whose data/ has the rated sets and the corpus")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--home", type=Path, help="a scratch store to keep between runs; its Neo4j is wiped")
    given = parser.parse_intermixed_args()
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        b, cells = Bench(given.shared, given.home or Path(scratch)), []
        baseline = f"N was {figure(b.n)} pairs a second, and F {b.nltk_start[0]:.1f} s."
        print(baseline, flush=True)
        try:
            for section in given.sections or SECTIONS:
                cells += grid.rows(b) if section == "grid" else getattr(jobs, section)(b) or []
        finally:
            if not given.home:
                b.process("db", "stop")
    if not given.sections:
        measured = pages.table(["Job", "Measured"], [row[:2] for row in b.rows])
        pages.fill(
            "speed.md", {"jobs": f"{baseline}\n\n{measured}", "grid": pages.table(grid.HEADING, cells)}
        )


if __name__ == "__main__":
    main()
