"""The scoring calls. They check and shape the input; engines and measures do the rest."""

import numbers
import os
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from graphsim.api import search
from graphsim.api.bad_texts import BadTexts, good_places, score_matrix, score_pairs, sparing_the_rest
from graphsim.api.inputs import as_text, as_texts
from graphsim.arrays.jit import slices
from graphsim.arrays.rows import Array, encode
from graphsim.corpus.usage import CorpusInfo
from graphsim.engines.backend import Backend
from graphsim.explain.explanation import Explanation
from graphsim.io.errors import InputError, ServerError
from graphsim.io.progress import track
from graphsim.measures import registry
from graphsim.measures.measure import SomeMeasure
from graphsim.measures.nearest import spellings
from graphsim.measures.safe_lists import allowing_offensive, hidden
from graphsim.measures.scorer import Batch, Ranking, SomeScorer
from graphsim.text import languages

PAIRS_A_STEP = 1 << 20
MOST_TEXTS_FOR_DUPLICATES = 1_000_000
SENTENCE_MEASURE = "similar"  # the default for sentences and for duplicates
FIRST, SECOND = 0, 1  # the sides of a pair, which may be in different languages


class _Candidates(NamedTuple):
    """The texts that `nearest` last searched, as a scorer prepared them."""

    scorer: SomeScorer
    texts: list[str]
    batch: Batch[Any]


def _check_matrix_fits(rows: int, columns: int) -> None:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 1 << 34
    if 8 * rows * columns > memory / 2:
        raise InputError(
            f"A {rows:,} by {columns:,} matrix takes {8e-9 * rows * columns:,.0f} GB, over half of this "
            "machine's memory. Ask for it in blocks of rows, or use nearest or duplicates."
        )


def _pairs(scorer: SomeScorer, a: list[str], b: list[str]) -> Array:
    if 0 < len(a) <= PAIRS_A_STEP:
        return scorer.score(a, b)
    out, parts = np.empty(len(a)), slices(len(a), PAIRS_A_STEP)
    for part in track(parts, "Scoring", len(parts)):
        out[part] = scorer.score(a[part], b[part])
    return out


def _matrix(scorer: SomeScorer, a: list[str], b: list[str]) -> Array:
    if not (a and b):
        return np.empty((len(a), len(b)))
    prepared = scorer.prepare(a)
    return scorer.matrix(prepared, prepared if b is a else scorer.prepare(b))


def _check_offensive(offensive: object) -> None:
    if not isinstance(offensive, bool | np.bool_):
        raise InputError(f"offensive must be True or False, not {offensive!r}.")


def _language_of(side: int, options: dict[str, Any]) -> str | None:
    """None for English."""
    code = languages.sides(options["lang"])[side] if options.get("lang") else "eng"
    return None if code in languages.ENGLISH else code


def _hashable(options: dict[str, Any]) -> dict[str, Any]:
    """`lang` may come as a list of two."""
    return options | {"lang": ",".join(languages.sides(options["lang"]))} if options.get("lang") else options


class Graph:
    """Scores from one graph. `graphsim.open` and `graphsim.connect` make one.

    Every call takes a `measure` (by default `related` for words and `similar` for sentences) and that
    measure's options as keywords. A graph may be shared by threads, used after a fork, and pickled.
    """

    def __init__(self, engine: Backend) -> None:
        self.engine = engine
        self._language = lru_cache(8)(languages.Language)
        self._candidates: _Candidates | None = None

    def _scorer(self, measure: str | None, options: dict[str, Any]) -> SomeScorer:
        try:
            return self.engine.scorer(measure, **(_hashable(options) if options else options))
        except TypeError:  # something that cannot be a cache's key: let the checks say what
            registry.find(measure).settle(options)
            raise

    def _translated(self, texts: list[str], side: int, options: dict[str, Any]) -> list[str]:
        if (code := _language_of(side, options)) is None:
            return texts
        return list(map(self._language(code, self.engine.lexicon).translate, texts))

    def _translated_pair(self, a: str, b: str, options: dict[str, Any]) -> tuple[str, str]:
        return self._translated([a], FIRST, options)[0], self._translated([b], SECOND, options)[0]

    def similarity(self, a: str, b: str, measure: str | None = None, **options: Any) -> float | None:
        """The score of two texts, or None if the measure has none for them."""
        if type(a) is not str or type(b) is not str:
            a, b = as_text(a), as_text(b)
        if "lang" in options:
            a, b = self._translated_pair(a, b, options)
        score = self._scorer(measure, options).one(a, b)
        return score if score == score else None

    def pairs(
        self, xs: Iterable[str], ys: Iterable[str], measure: str | None = None, **options: Any
    ) -> Array:
        """The score of each `xs[i]` with `ys[i]`; NaN for no score."""
        scorer = self._scorer(measure, options)
        a = self._translated(as_texts(xs, "xs"), FIRST, options)
        b = self._translated(as_texts(ys, "ys"), SECOND, options)
        if len(a) != len(b):
            raise InputError(
                f"pairs needs as many xs as ys, not {len(a):,} and {len(b):,}. matrix scores all against all."
            )
        return score_pairs(partial(_pairs, scorer), a, b)

    def matrix(
        self, xs: Iterable[str], ys: Iterable[str] | None = None, measure: str | None = None, **options: Any
    ) -> Array:
        """Each of `xs` (rows) with each of `ys` (columns; `xs` again by default); NaN for no score."""
        scorer, rows = self._scorer(measure, options), as_texts(xs, "xs")
        a = self._translated(rows, FIRST, options)
        b = self._translated(rows if ys is None else as_texts(ys, "ys"), SECOND, options)
        _check_matrix_fits(len(a), len(b))
        return score_matrix(partial(_matrix, scorer), a, b)

    def nearest(
        self,
        text: str,
        k: int = 10,
        measure: str | None = None,
        among: Iterable[str] | None = None,
        *,
        offensive: bool = False,
        **options: Any,
    ) -> Ranking:
        """The `k` best matches as (text, score), best first: the graph's words, or the texts `among`.

        A word's own spellings and base forms are left out. Ties go to the commoner sense, or to the earlier
        of `among`. Asked about a sense, it lists senses. Slurs and obscenities are listed only if
        `offensive`, or if they are among the texts given.
        """
        if not isinstance(k, numbers.Integral) or isinstance(k, bool) or k < 0:
            raise InputError(f"k must be a whole number, 0 or more, not {k!r}.")
        declared, text = registry.find(measure), as_text(text)
        declared.settle(_hashable(options))
        (query,) = self._translated([text], FIRST, options)
        _check_offensive(offensive)
        with allowing_offensive(offensive):
            if among is not None:
                candidates = as_texts(among, "among")
            elif code := _language_of(SECOND, options):
                candidates = list(self._language(code, self.engine.lexicon).senses)
            else:
                return self._nearest_words(query, k, measure, options)

            scorer = self._scorer(measure, options)
            if not (k and candidates):
                return []
            translated = self._translated(candidates, SECOND, options)
            scores = self._scores_among(scorer, query, translated)
            is_single = "words" in declared.compares and len(text.split()) == 1
            is_word = declared.compares == "words" or is_single
            own_spellings = spellings(self.engine.lexicon, text) if is_word else set()
            best = partial(search.best_among, scores, candidates, excluded=own_spellings)
            if among is not None:
                return best(k)
            return self._safe_translations(best, k, query, dict(zip(candidates, translated, strict=True)))

    def _safe_translations(
        self, best: Callable[[int], Ranking], k: int, query: str, senses: dict[str, str]
    ) -> Ranking:
        """The `k` best words of another language, judged by the `senses` that each stands for."""
        count = k
        while True:
            found = best(count)
            left_out = hidden(self.engine.embedded, [senses[word] for word, _ in found], query)
            kept = [(word, score) for word, score in found if senses[word] not in left_out]
            if len(kept) >= k or len(found) < count:
                return kept[:k]
            count *= 4

    def _nearest_words(self, query: str, k: int, measure: str | None, options: dict[str, Any]) -> Ranking:
        declared = registry.find(measure)
        if declared.nearest is None:
            raise InputError(
                f"{declared.name} compares sentences: give the texts to search with among= (--among FILE)."
            )
        engine = self.engine.embedded
        scorer = engine.scorer(measure, **_hashable(options))
        return declared.nearest(engine, scorer, query, k) if k and query.strip() else []

    def _scores_among(self, scorer: SomeScorer, query: str, candidates: list[str]) -> Array:
        """A bad candidate gets NaN, but a bad query raises."""

        def attempt(bad: BadTexts) -> Array:
            prepared_query = scorer.prepare([query])
            if not bad:
                return scorer.matrix(prepared_query, self._prepared_candidates(scorer, candidates))[0]
            scores = np.full(len(candidates), np.nan)
            if kept := good_places(candidates, bad):
                batch = self._prepared_candidates(scorer, [candidates[at] for at in kept])
                scores[kept] = scorer.matrix(prepared_query, batch)[0]
            return scores

        return sparing_the_rest(attempt)

    def _prepared_candidates(self, scorer: SomeScorer, texts: list[str]) -> Batch[Any]:
        kept = self._candidates
        if kept is None or kept.scorer is not scorer or kept.texts != texts:
            kept = self._candidates = _Candidates(scorer, texts.copy(), scorer.prepare(texts))
        return kept.batch

    def duplicates(
        self, texts: Iterable[str], threshold: float = 0.8, measure: str | None = None, **options: Any
    ) -> list[tuple[int, int, float]]:
        """Every (i, j, score) with i < j and a score of at least `threshold`, best first.

        The default measure is `similar`. Identical texts are always listed, with their real score, or last
        with NaN if they have none. Empty texts are never listed.
        """
        if not isinstance(threshold, numbers.Real) or threshold != threshold:
            raise InputError(f"The threshold must be a number, not {threshold!r}.")
        declared, given = registry.find(measure or SENTENCE_MEASURE), as_texts(texts, "texts")
        if threshold > declared.range[1]:
            raise InputError(
                f"No pair can reach {threshold}: {declared.name} scores at most {declared.range[1]:g}."
            )
        if len(given) > MOST_TEXTS_FOR_DUPLICATES:
            raise InputError(
                f"duplicates takes up to {MOST_TEXTS_FOR_DUPLICATES:,} texts, not {len(given):,}."
            )
        scorer = self._scorer(declared.name, options)
        places = [at for at, text in enumerate(given) if text.strip()]
        if not places:
            return []
        different, codes = encode([given[at] for at in places])
        translated = self._translated(different, FIRST, options)

        def attempt(bad: BadTexts) -> list[tuple[int, int, float]]:
            if not bad:
                return search.duplicates(scorer, scorer.prepare(translated), float(threshold), codes)
            batch = scorer.prepare([text for text in translated if text not in bad])
            good_first = np.argsort([text in bad for text in translated], kind="stable")
            new_codes = np.argsort(good_first)[codes]
            return search.duplicates(scorer, batch, float(threshold), new_codes)

        return [(places[i], places[j], score) for i, j, score in sparing_the_rest(attempt)]

    def explain(
        self, a: str, b: str, measure: str | None = None, *, offensive: bool = False, **options: Any
    ) -> Explanation:
        """The score and why: `.score`, `.reason`, `.graph` (NetworkX), and a readable `str()`.

        Its suggestions and a corpus's words have slurs and obscenities only if `offensive`.
        """
        typed, options = (as_text(a), as_text(b)), _hashable(options)
        registry.find(measure).settle(options)
        _check_offensive(offensive)
        texts = self._translated_pair(*typed, options)
        with allowing_offensive(offensive):
            return Explanation(**vars(self.engine.embedded.evidence(measure, texts, options, typed)))

    def measures_for(self, a: str, b: str, lang: str | None = None) -> list[SomeMeasure]:
        """The measures that suit two texts: those for sentences if one is a phrase that the graph lacks."""
        known = self.engine.lexicon.readings([a, b])
        has_sentence = not lang and any(len(text.split()) > 1 and not known[text] for text in (a, b))
        unit = "sentences" if has_sentence else "words"
        suited = (measure for measure in registry.MEASURES.values() if unit in measure.compares)
        return [measure for measure in suited if not lang or measure.takes("lang")]

    def is_ready(self, measure: str) -> bool:
        """Whether a measure can answer without first building, loading or fetching anything."""
        return self.engine.is_ready(registry.find(measure))

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run Cypher on the server and give its rows. Pass all text as parameters."""
        raise ServerError(
            "query runs Cypher, which needs Neo4j: use graphsim.connect() instead of graphsim.open()."
        )

    def corpora(self) -> list[CorpusInfo]:
        """Each corpus's name, size, window and pruning."""
        return self.engine.corpora()

    def close(self) -> None:
        """Release the connections, if there are any."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
