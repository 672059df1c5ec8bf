"""Finding the best matches for a text, and the near-duplicates among many."""

from collections.abc import Sequence

import numpy as np

from graphsim.arrays.jit import slices
from graphsim.arrays.rows import Array, Ragged, owners
from graphsim.io.errors import InputError
from graphsim.io.progress import track
from graphsim.measures.scorer import Batch, Prepared, Ranking, Scorer
from graphsim.measures.senses import NONE, top
from graphsim.text.spelling import normal, twin

MOST_DUPLICATES = 20_000_000
BLOCK_CELLS = 1 << 25
TOLERANCE = 1e-9


def best_among(scores: Array, texts: Sequence[str], k: int, excluded: set[str]) -> Ranking:
    """Ties go to the earlier text, and a repeated text is listed once."""
    scores, count = np.nan_to_num(scores, nan=NONE), k + 20
    while True:
        best = top(scores, count).tolist()
        found = {
            texts[at]: scores[at].item()
            for at in best
            if not excluded or twin(normal(texts[at])) not in excluded
        }
        if len(found) >= k or len(best) < count:
            return list(found.items())[:k]
        count *= 4


def duplicates(
    scorer: Scorer[Prepared], batch: Batch[Prepared], threshold: float, codes: Array
) -> list[tuple[int, int, float]]:
    """Every pair at or above the threshold, best first. `codes` gives each text's row in `batch`.

    A code beyond the batch stands for a text that cannot be scored. Texts that are the same always count,
    whatever their score. Those that have none come last, with NaN.
    """
    copies = np.bincount(codes, minlength=batch.size)
    repeated = np.flatnonzero(copies > 1)
    own = np.full(len(repeated), np.nan)
    in_batch = repeated < batch.size
    if in_batch.any():
        scorable = batch.take(repeated[in_batch])
        own[in_batch] = scorer.pairs(scorable, scorable)
    found: list[tuple[Array, Array, Array]] = [(repeated, repeated, own)]
    total = int((copies * (copies - 1) // 2).sum())
    parts = slices(batch.size, max(64, min(2500, BLOCK_CELLS // max(batch.size, 1) * 2)))
    for part in track(parts, "Comparing", len(parts)):
        if total > MOST_DUPLICATES:
            break
        scores = scorer.matrix_above(batch.take(part), batch.take(slice(part.start, None)), threshold)
        i, j = np.nonzero(np.triu(scores >= threshold - TOLERANCE, 1))
        found.append((i + part.start, j + part.start, scores[i, j]))
        total += int((copies[found[-1][0]] * copies[found[-1][1]]).sum())
        del scores
    if total > MOST_DUPLICATES:
        raise InputError(
            f"More than {MOST_DUPLICATES:,} pairs reach {threshold}. "
            "Raise the threshold, or drop exact repeats first."
        )
    return _for_every_copy(codes, *map(np.concatenate, zip(*found, strict=True)))


def _for_every_copy(codes: Array, a: Array, b: Array, scores: Array) -> list[tuple[int, int, float]]:
    places = Ragged.grouped(codes, np.arange(len(codes)), int(codes.max(initial=-1)) + 1)
    firsts = places.take(a)
    seconds = places.take(b[owners(firsts.ptr)])
    pair = owners(firsts.ptr)[owners(seconds.ptr)]
    i, j = firsts.items[owners(seconds.ptr)], seconds.items
    kept = (i < j) | (a[pair] != b[pair])
    i, j, scores = np.minimum(i, j)[kept], np.maximum(i, j)[kept], scores[pair][kept]
    order = np.lexsort((j, i, -scores))
    return list(zip(i[order].tolist(), j[order].tolist(), scores[order].tolist(), strict=True))
