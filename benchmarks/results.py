"""Score every rated set, and rewrite the tables of docs/results.md.

python -m benchmarks.results ../shared [--home FOLDER]
"""

import argparse
import csv
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

import graphsim
from benchmarks.pages import fill, table
from graphsim.measures import usage
from graphsim.measures.evaluation import Rated, agreement, area_under_curve, pearson, read_rated, spearman
from graphsim.measures.fitted import model
from graphsim.measures.fitted.fitting import examples

ENCODER, WIKI = {"encoder": "default"}, {"corpus": "wiki"}
MC28_COLUMNS = {
    "Jaccard": ("jaccard", 0.32),
    "Dice": ("dice", 0.33),
    "MI": ("pmi", 0.43),
    "Sahami": ("sahami", 0.58),
    "SemSim": ("semsim", 0.83),
    "Li": ("li", 0.82),
    "Jiang": ("jcn-linear", 0.83),
    "X-Similarity": ("xsim", 0.75),
    "Binary CS_WS=2": ("context-wide", 0.71),
}
LI30_COLUMNS = {
    "STASIS": ("stasis", 0.816),
    "Omiotis": ("omiotis", 0.856),
    "STS": ("sts", 0.853),
    "SyMSS": ("symss", 0.76),
}
PAPER_BY_DOCUMENTS = {5: 0.41, 10: 0.50, 25: 0.66, 50: 0.69, 75: 0.69, 100: 0.71}
HEADLINES = [
    ("similar", "simlex999"),
    ("similar", "simverb-dev"),
    ("related", "men-dev"),
    ("related", "ws353"),
    ("similar", "stsb-dev"),
    ("similar", "li30"),
]


class Results:
    def __init__(self, shared: Path, home: Path) -> None:
        self.shared, self.graph = shared, graphsim.open(home)
        if "wiki" not in self.graph.engine.corpus_folder.names():
            self.graph.add_corpus("wiki", shared / "data" / "corpus")
        self.names = {
            kind: sorted(path.stem for path in (shared / "data" / kind).glob("*.tsv"))
            for kind in ("words", "sentences")
        }
        self.sets = {path.stem: read_rated(path) for path in (shared / "data").rglob("*.tsv")}
        kept = [row for row in zip(*self.sets["mc30"], strict=True) if "woodland" not in row[:2]]
        self.sets["mc28"] = Rated(*(np.array(column) for column in zip(*kept, strict=True)))
        self._scores: dict[str, np.ndarray] = {}

    def scores(self, name: str, measure: str, **options: object) -> np.ndarray:
        options = (WIKI if graphsim.MEASURES[measure].family == usage.FAMILY else {}) | options
        if (key := f"{name} {measure} {options}") not in self._scores:
            self._scores[key] = self.graph.pairs(*self.sets[name][:2], measure, **options)
        return self._scores[key]

    def rank(self, name: str, measure: str, **options: object) -> float:
        """Over all pairs; for a set that the measure was fitted on, the cross-validated figure."""
        unit = "words" if name in self.names["words"] else "sentences"
        fitted = model.weights().get(
            model.variant(unit, measure, options.get("encoder"), options.get("corpus")), {}
        )
        checked = fitted.get("cross-validated Spearman", {}).get(name)
        return checked or float(
            spearman(
                self.sets[name].ratings, np.nan_to_num(self.scores(name, measure, **options), nan=-np.inf)
            )
        )

    def linear(self, name: str, measure: str, **options: object) -> str:
        return f"{pearson(self.sets[name].ratings, np.nan_to_num(self.scores(name, measure, **options))):.2f}"

    def everything(self, kind: str) -> str:
        chosen: list[tuple[str, dict[str, str]]] = [
            (name, {}) for name, measure in graphsim.MEASURES.items() if kind in measure.compares
        ]
        chosen += [
            (name, more)
            for more in (ENCODER, WIKI)[: 2 if kind == "words" else 1]
            for name in ("related", "similar")
        ]

        def cell(name: str, measure: str, options: dict[str, str]) -> str:
            covered = 1 - np.isnan(self.scores(name, measure, **options)).mean()
            return f"{self.rank(name, measure, **options):.2f}" + f" ({covered:.0%})" * bool(covered < 0.95)

        rows = (
            [
                f"`{m}`" + "".join(f" + {option}" for option in o),
                *(cell(name, m, o) for name in self.names[kind]),
            ]
            for m, o in chosen
        )
        return table(["Measure", *self.names[kind]], rows)

    def headlines(self) -> str:
        rows = (
            [f"`{measure}`, {name}", *(f"{self.rank(name, measure, **more):.3f}" for more in ({}, ENCODER))]
            for measure, name in HEADLINES
        )
        return table(["Measure and set", "Graph alone", "With the encoder"], rows)

    def paraphrases(self) -> str:
        """Quora is cross-validated. So is PAWS with an encoder; without, its other pairs are scored."""
        paws = read_rated(self.shared / "data" / "paraphrases" / "paws-dev.tsv.gz")
        xs, ys, labels = (column[examples.SWAPS :] for column in paws)
        rows = []
        for measure, encoder in product(("related", "similar"), (None, "default")):
            of_questions, of_sentences = (
                model.weights()[model.variant(unit, measure, encoder)]["cross-validated AUC"]
                for unit in ("questions", "sentences")
            )
            swaps = (
                of_sentences["paws-dev"]
                if encoder
                else area_under_curve(self.graph.pairs(xs, ys, measure), labels)
            )
            label = f"`{measure}`" + " + encoder" * bool(encoder)
            rows.append([label, f"{of_questions['quora-dev']:.3f}", f"{swaps:.3f}"])
        return table(["Measure", "quora-dev", "paws-dev"], rows)

    def beside_paper(self, name: str, columns: dict[str, tuple[str, float]]) -> str:
        with (self.shared / "reference" / f"{name}-published.tsv").open() as file:
            printed = list(csv.DictReader(file, delimiter="\t"))
        human = np.array([float(row.get("Human") or row["Miller-Charles"]) for row in printed])
        rows = []
        for column, (measure, figure) in columns.items():
            ours = agreement(self.sets[name].ratings, np.nan_to_num(self.scores(name, measure)))
            again = pearson(human, np.array([float(row[column]) for row in printed]))
            rows.append(
                [
                    f"`{measure}`",
                    figure,
                    f"{again:.2f}",
                    f"{ours.pearson:.3f} ({ours.pearson_low:.2f} to {ours.pearson_high:.2f})",
                    f"{ours.spearman:.2f}",
                ]
            )
        return table(
            ["Measure", "Printed r", "r of the printed scores", "Our r (95% interval)", "Our ρ"], rows
        )

    def sweeps(self) -> str:
        names = ("mc28", "rg65", "ws353", "men-dev")
        settings: list[tuple[str, str, dict[str, object], object]] = [
            (f"`{m}`", m, {}, dict(MC28_COLUMNS.values()).get(m, ""))
            for m, declared in graphsim.MEASURES.items()
            if declared.family == usage.FAMILY
        ]
        wide: list[dict[str, object]] = [{"documents": count} for count in (5, 10, 25, 50, 75, 1000)]
        wide += [
            {"weighting": kind, "window": size}
            for kind in ("binary", "frequency")
            for size in (1, 2, 3, 5, 10, 20)
            if (kind, size) != ("binary", 2)
        ]
        wide += [{"query_type": 2}, {"documents": 0}]
        settings += [
            (
                ", ".join(f"{k}={v}" for k, v in o.items()),
                "context-wide",
                o,
                PAPER_BY_DOCUMENTS.get(o.get("documents"), ""),
            )
            for o in wide
        ]
        return table(
            ["Measure, or `context-wide` with", "Paper, mc28", *names],
            (
                [label, paper, *(self.linear(name, m, **o) for name in names)]
                for label, m, o, paper in settings
            ),
        )

    def joint_documents(self) -> str:
        rated, each = self.sets["mc28"], np.arange(28)
        both = self.graph.engine.usage("wiki").hits(list(rated.a), each, list(rated.b), each)[2]
        scores = np.nan_to_num(self.scores("mc28", "context-wide"))
        return (
            f"On mc28 the median pair is together in {np.median(both):.0f} documents; "
            f"{(both < 10).sum()} of the 28 pairs have fewer than 10, "
            f"and {(both >= 100).sum()} have the 100 that the paper read. "
            "The score's Spearman correlation with that number is "
            f"{spearman(both, scores):.2f}, against {spearman(rated.ratings, scores):.2f} with the ratings."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/ and reference/")
    parser.add_argument("--home", type=Path, help="a store to keep between runs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = Results(given.shared, given.home or Path(scratch))
        sections = {
            "headlines": found.headlines(),
            "paraphrases": found.paraphrases(),
            "mc28": found.beside_paper("mc28", MC28_COLUMNS),
            "li30": found.beside_paper("li30", LI30_COLUMNS),
            "words": found.everything("words"),
            "sentences": found.everything("sentences"),
            "sweeps": found.sweeps(),
            "joint": found.joint_documents(),
        }
    fill("results.md", sections)


if __name__ == "__main__":
    main()
