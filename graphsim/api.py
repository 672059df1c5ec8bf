"""The calls that users make. They check and shape the input; engines and measures do the rest."""

import numbers
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from graphsim import languages, search
from graphsim.corpus.usage import About
from graphsim.errors import InputError, ServerError, TextError
from graphsim.jit import slices
from graphsim.measures import registry
from graphsim.measures.base import Batch, Ranking, Scorer
from graphsim.measures.engine import Engine
from graphsim.progress import track
from graphsim.ragged import Array, encode

if TYPE_CHECKING:
    from graphsim.explain.explanation import Explanation

PAIRS_A_STEP = 1 << 20
MOST_TEXTS_FOR_DUPLICATES = 1_000_000
Texts = Iterable[str]


def as_text(value: object) -> str:
    """A missing value (None, NaN, pandas.NA) is an empty text, and gets no word score."""
    if isinstance(value, str):
        return str(value)
    if (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (isinstance(value, float) and value != value)
    ):
        return ""
    raise InputError(f"A text must be a string, not the {type(value).__name__} {value!r}.")


def as_texts(values: Texts, name: str) -> list[str]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise InputError(
            f"{name} must be a sequence of strings, such as a list or a column, "
            f"not a {type(values).__name__}."
        )
    texts = values if type(values) is list else values.tolist() if hasattr(values, "tolist") else list(values)
    return texts if set(map(type, texts)) <= {str} else [as_text(text) for text in texts]


class Graph(ABC):
    """Scores from one graph. `graphsim.open` and `graphsim.connect` make one.

    Every call takes a `measure` (by default `related` for words and `similar` for sentences) and that
    measure's options as keywords. A graph may be shared by threads, used after a fork, and pickled.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._language = lru_cache(8)(lambda code: languages.Language(code, engine.lexicon))
        self._candidates: tuple[Scorer, list[str], Batch] | None = None

    def _scorer(self, measure: str | None, options: dict[str, Any]) -> Scorer:
        try:
            if options.get("lang"):
                options = options | {"lang": ",".join(languages.sides(options["lang"]))}
            return self.engine.scorer(measure, **options)
        except TypeError:  # something that cannot be a cache's key: let the checks say what
            registry.find(measure).settle(options)
            raise

    def _translated(self, texts: list[str], side: int, options: dict[str, Any]) -> list[str]:
        code = languages.sides(options["lang"])[side] if options.get("lang") else "eng"
        return texts if code in languages.ENGLISH else list(map(self._language(code).translate, texts))

    def similarity(self, a: str, b: str, measure: str | None = None, **options: Any) -> float | None:
        """The score of two texts, or None if the measure has none for them."""
        if type(a) is not str or type(b) is not str:
            a, b = as_text(a), as_text(b)
        if "lang" in options:
            (a,), (b,) = self._translated([a], 0, options), self._translated([b], 1, options)
        score = self._scorer(measure, options).one(a, b)
        return score if score == score else None

    def pairs(self, xs: Texts, ys: Texts, measure: str | None = None, **options: Any) -> Array:
        """The score of each `xs[i]` with `ys[i]`; NaN for no score."""
        scorer = self._scorer(measure, options)
        a, b = (
            self._translated(as_texts(xs, "xs"), 0, options),
            self._translated(as_texts(ys, "ys"), 1, options),
        )
        if len(a) != len(b):
            raise InputError(
                f"pairs needs as many xs as ys, not {len(a):,} and {len(b):,}. matrix scores all against all."
            )
        if 0 < len(a) <= PAIRS_A_STEP:
            return scorer.score(a, b)
        out, parts = np.empty(len(a)), slices(len(a), PAIRS_A_STEP)
        for part in track(parts, "Scoring", len(parts)):
            out[part] = scorer.score(a[part], b[part])
        return out

    def matrix(self, xs: Texts, ys: Texts | None = None, measure: str | None = None, **options: Any) -> Array:
        """Each of `xs` (rows) with each of `ys` (columns; `xs` again by default); NaN for no score."""
        scorer, rows = self._scorer(measure, options), as_texts(xs, "xs")
        a = self._translated(rows, 0, options)
        b = self._translated(rows if ys is None else as_texts(ys, "ys"), 1, options)
        memory = (
            os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 1 << 34
        )
        if 8 * len(a) * len(b) > memory / 2:
            raise InputError(
                f"A {len(a):,} by {len(b):,} matrix takes {8e-9 * len(a) * len(b):,.0f} GB, "
                "over half of this machine's "
                "memory. Ask for it in blocks of rows, or use nearest or duplicates."
            )
        if not (a and b):
            return np.empty((len(a), len(b)))
        prepared = scorer.prepare(a)
        return scorer.matrix(prepared, prepared if b is a else scorer.prepare(b))

    def nearest(
        self, text: str, k: int = 10, measure: str | None = None, among: Texts | None = None, **options: Any
    ) -> Ranking:
        """The `k` best matches as (text, score), best first: the graph's words, or the texts `among`.

        A word's own spellings and base forms are left out. Ties go to the commoner sense, or to the earlier
        of `among`. Asked about a sense, it lists senses.
        """
        if not isinstance(k, numbers.Integral) or isinstance(k, bool) or k < 0:
            raise InputError(f"k must be a whole number, 0 or more, not {k!r}.")
        scorer, declared, text = self._scorer(measure, options), registry.find(measure), as_text(text)
        (query,) = self._translated([text], 0, options)
        target = languages.sides(options["lang"])[1] if options.get("lang") else "eng"
        if among is None and target not in languages.ENGLISH:
            among = list(self._language(target).senses)
        if among is None:
            if declared.compares == "sentences":
                raise InputError(
                    f"{declared.name} compares sentences: "
                    "give the texts to search with among= (--among FILE)."
                )
            return (
                search.nearest(self.engine, scorer, query, k, declared.on_senses)
                if k and query.strip()
                else []
            )
        candidates, remembered = as_texts(among, "among"), self._candidates
        if not (k and candidates):
            return []
        if remembered is None or remembered[0] is not scorer or remembered[1] != candidates:
            batch = scorer.prepare(self._translated(candidates, 1, options))
            remembered = self._candidates = scorer, candidates.copy(), batch
        scores = scorer.matrix(scorer.prepare([query]), remembered[2])[0]
        a_word = declared.compares == "words" or (declared.compares != "sentences" and len(text.split()) == 1)
        return search.best_among(
            scores, candidates, k, search.spellings(self.engine, text) if a_word else set()
        )

    def duplicates(
        self, texts: Texts, threshold: float = 0.8, measure: str | None = None, **options: Any
    ) -> list[tuple[int, int, float]]:
        """Every (i, j, score) with i < j and a score of at least `threshold`, best first.

        The default measure is `similar`. Identical texts are always listed; empty ones never.
        """
        if not isinstance(threshold, numbers.Real) or threshold != threshold:
            raise InputError(f"The threshold must be a number, not {threshold!r}.")
        declared, given = registry.find(measure or "similar"), as_texts(texts, "texts")
        if threshold > declared.range[1]:
            raise InputError(
                f"No pair can reach {threshold}: {declared.name} scores at most {declared.range[1]:g}."
            )
        if len(given) > MOST_TEXTS_FOR_DUPLICATES:
            raise InputError(
                f"duplicates takes up to {MOST_TEXTS_FOR_DUPLICATES:,} texts, not {len(given):,}."
            )
        scorer, places = (
            self._scorer(declared.name, options),
            [at for at, text in enumerate(given) if text.strip()],
        )
        if not places:
            return []
        different, codes = encode([given[at] for at in places])
        batch = scorer.prepare(self._translated(different, 0, options))
        found = search.duplicates(scorer, batch, float(threshold), codes, max(1.0, float(threshold)))
        return [(places[i], places[j], score) for i, j, score in found]

    def explain(self, a: str, b: str, measure: str | None = None, **options: Any) -> "Explanation":
        """The score and why: `.score`, `.reason`, `.graph` (NetworkX), and a readable `str()`."""
        from graphsim.explain import explain

        typed, scorer = (as_text(a), as_text(b)), self._scorer(measure, options)
        (x,), (y,) = (self._translated([text], side, options) for side, text in enumerate(typed))
        declared = registry.find(measure)
        return explain(
            self.engine,
            declared,
            scorer,
            declared.settle(options | {"lang": None} if "lang" in options else options),
            typed,
            (x, y),
        )

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run Cypher on the server and give its rows. Pass all text as parameters."""
        raise ServerError(
            "query runs Cypher, which needs Neo4j: use graphsim.connect() instead of graphsim.open()."
        )

    @abstractmethod
    def corpora(self) -> list[About]:
        """Each corpus's name, size, window and pruning."""

    def close(self) -> None:  # noqa: B027
        """Release the connections, if there are any."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def score_rows(
    graph: Graph, xs: Sequence[str], ys: Sequence[str], measure: str | None, options: dict[str, Any]
) -> tuple[Array, dict[str, str]]:
    """`pairs` for a file's rows: a text that is an error costs only its own rows. Also gives why, by text."""
    problems: dict[str, str] = {}
    kept: slice | list[int] = slice(None)
    out = np.full(len(xs), np.nan)
    a, b = xs, ys
    while True:
        try:
            out[kept] = graph.pairs(a, b, measure, **options)
            return out, problems
        except TextError as error:
            if error.problems.keys() <= problems.keys():
                raise
            problems |= error.problems
            kept = [
                at
                for at, (x, y) in enumerate(zip(xs, ys, strict=True))
                if x not in problems and y not in problems
            ]
            a, b = [xs[at] for at in kept], [ys[at] for at in kept]
