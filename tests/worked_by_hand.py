"""Scores of the is-a measures on the tiny graph, worked by hand."""

import math

SECO = {
    "bird": 1 - math.log(3) / math.log(8),
    "food": 1 - math.log(3) / math.log(8),
    "animal": 1 - math.log(5) / math.log(8),
}
# Two texts, a measure, its options and the score.
IS_A_SCORES = [
    ("duck", "robin", "path", {}, 1 / 3),
    ("robin", "bread", "path", {}, 1 / 6),  # not 1/5, down through duck
    ("duck", "bread", "wup", {}, 4 / 6),
    ("duck", "dog", "wup", {}, 4 / 7),
    ("duck", "entity", "wup", {}, 2 / 4),
    ("duck", "dog", "lch", {}, -math.log(4 / 6)),
    ("duck", "robin", "li", {}, math.exp(-0.4) * math.tanh(1.2)),
    ("duck", "robin", "li", {"alpha": 1, "beta": 0.25}, math.exp(-2) * math.tanh(0.5)),
    ("dog", "bread", "li", {}, 0),
    ("entity", "entity", "res", {}, 0),  # duck is counted once
    ("duck", "dog", "res", {}, SECO["animal"]),
    ("duck", "bird", "lin", {}, 2 * SECO["bird"] / (1 + SECO["bird"])),
    ("duck", "bread", "jcn", {}, 1 / (2 - 2 * SECO["food"])),
    ("duck", "bread", "jcn-linear", {}, SECO["food"]),
    ("duck", "robin", "res", {"ic": "sanchez"}, -math.log((2 / 3 + 1) / 5)),
    ("walked", "thought", "path", {}, 1 / 4),
    ("walk", "think", "wup", {}, 2 / 5),
    ("walk", "think", "path", {"virtual_root": False}, None),
    ("hot", "hot", "path", {}, None),
]
