"""The fitted sentence models' formula: how much of two sentences matches, and in what they differ."""

from graphsim.arrays.jit import helper
from graphsim.measures.sentences import initials, roles, tags
from graphsim.measures.sentences.formulas import UNMATCHED, A, B, Scratch, Sentence, unmatch, word_score

# The results, in the order of `Scratch.values`. For those from AMOUNTS on, `Scratch.culprits` has two words.
VALUES = (
    "coverage", "contained", "matched", "unmatched", "otherwise", "opposed", "heaviest", "lightest",
    "own_names", "ending", "replaced", "initials", "short_forms",
    "amounts", "symbols", "letters", "names", "question_words", "directions", "denied", "denials", "roles",
    "places",
)  # fmt: skip
(
    COVERAGE, CONTAINED, MATCHED, UNMATCHED_WEIGHT, OTHERWISE, OPPOSED_WEIGHT, HEAVIEST, LIGHTEST,
    OWN_NAMES, ENDING, REPLACED, INITIALS, SHORT_FORMS,
    AMOUNTS, SYMBOLS, LETTERS, NAMES, QUESTION_WORDS, DIRECTIONS, DENIED, DENIALS, ROLES,
    PLACES,
) = range(len(VALUES))  # fmt: skip
OPPOSED = -1.0  # the word score of antonyms
OPPOSITE_DIRECTION = -2.0  # that of `over` and `under`
ALIKE = 0.75  # a word whose best score is lower is its sentence's own
ELSEWHERE = 0.9  # how much different amounts count when their neighbours differ too
FEW_WORDS = 8  # in a pair of so few, one word is much of the coverage
LONGEST_GAP = 2  # words that may stand in the place of others
CLOSE_ENOUGH = 0.4  # with less coverage, differences in detail change nothing and are not looked for


@helper
def _match_best(m: int, n: int, scratch: Scratch) -> None:
    """Each word goes with its best in the other sentence. For now, its share is that score."""
    sim, match, share = scratch.sim, scratch.match, scratch.share
    for i in range(m):
        for j in range(n):
            if sim[i, j] > share[A, i]:
                match[A, i], share[A, i] = j, sim[i, j]
            if sim[i, j] > share[B, j]:
                match[B, j], share[B, j] = i, sim[i, j]


@helper
def _antonym(side: int, i: int, others: int, scratch: Scratch) -> int:
    """A word of the other sentence that is this one's opposite, unless it also stands in this one."""
    for j in range(others):
        if word_score(scratch, side, i, j) == OPPOSED and scratch.share[1 - side, j] < 1:
            return j
    return UNMATCHED


@helper
def _blame(difference: int, strength: float, i: int, j: int, scratch: Scratch) -> None:
    if strength > scratch.values[difference]:
        scratch.values[difference] = strength
        scratch.culprits[difference, A], scratch.culprits[difference, B] = i, j


@helper
def _same_slot(i: int, j: int, m: int, n: int, scratch: Scratch) -> bool:
    """Whether two words have the same word before them, or the same after them."""
    before = i > 0 and j > 0 and scratch.sim[i - 1, j - 1] >= roles.SAME
    return before or (i + 1 < m and j + 1 < n and scratch.sim[i + 1, j + 1] >= roles.SAME)


@helper
def _substitutions(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    """Each sentence has an amount, a symbol, a letter, a name or a direction where the other has another."""
    m, n = len(a.keys), len(b.keys)
    for i in range(m):
        for j in range(n if scratch.aligned[A, i] == UNMATCHED else 0):
            if scratch.aligned[B, j] != UNMATCHED or scratch.sim[i, j] >= ALIKE:
                continue
            both, either = a.tags[i] & b.tags[j], a.tags[i] | b.tags[j]
            if both & tags.AMOUNT:
                _blame(AMOUNTS, 1.0 if _same_slot(i, j, m, n, scratch) else ELSEWHERE, i, j, scratch)
            elif both & tags.SYMBOL and scratch.sim[i, j] != OPPOSITE_DIRECTION:
                _blame(SYMBOLS, 1.0, i, j, scratch)
            elif _same_slot(i, j, m, n, scratch):
                if scratch.sim[i, j] == OPPOSITE_DIRECTION:
                    _blame(DIRECTIONS, 1.0, i, j, scratch)
                elif both & tags.QUESTION:
                    _blame(QUESTION_WORDS, 1.0, i, j, scratch)
                elif both & tags.MAYBE_LETTER and either & tags.LETTER:
                    _blame(LETTERS, 1.0, i, j, scratch)
                elif both & tags.NAME and max(scratch.share[A, i], scratch.share[B, j]) < ALIKE:
                    _blame(NAMES, 1.0, i, j, scratch)


@helper
def _replaced(own: Sentence, others: int, side: int, scratch: Scratch) -> float:
    """The weight that is lost between two words that are also close together in the other sentence."""
    partners, length = scratch.aligned[side], len(own.keys)
    total = lost = 0.0
    previous = previous_partner = -1
    for i in range(length + 1):
        partner = partners[i] if i < length else others
        if partner == UNMATCHED:
            lost += (1 - scratch.share[side, i]) * own.weights[i]
            continue
        if i - previous <= LONGEST_GAP + 1 and 1 < partner - previous_partner <= LONGEST_GAP + 1:
            total += lost
        lost, previous, previous_partner = 0.0, i, partner
    return total


@helper
def _denials(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    """Each sentence denies something that the other one says."""
    only_in_a = only_in_b = UNMATCHED
    for side in (A, B):
        own, other = (a, b) if side == A else (b, a)
        for i in range(len(own.keys)):
            if own.tags[i] & tags.IN_DENIAL and not own.tags[i] & tags.FUNCTION:
                is_said = is_denied = False
                for j in range(len(other.keys)):
                    if word_score(scratch, side, i, j) >= roles.SAME:
                        is_said = True
                        is_denied |= other.tags[j] & tags.IN_DENIAL != 0
                if is_said and not is_denied:
                    only_in_a, only_in_b = (i, only_in_b) if side == A else (only_in_a, i)
    if only_in_a != UNMATCHED and only_in_b != UNMATCHED:
        _blame(DENIALS, 1.0, only_in_a, only_in_b, scratch)


@helper
def _differences(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    roles.align(a, b, scratch)
    scratch.values[REPLACED] = _replaced(a, len(b.keys), A, scratch) + _replaced(b, len(a.keys), B, scratch)
    _substitutions(a, b, scratch)
    _denials(a, b, scratch)
    sureness, moved, first, second = roles.swapped_roles(a, b, scratch)
    if moved:
        _blame(ROLES, sureness, first, scratch.aligned[A, second], scratch)
        _blame(PLACES, moved, first, scratch.aligned[A, second], scratch)


@helper
def _weigh_side(own: Sentence, other: Sentence, side: int, scratch: Scratch) -> tuple[float, float, float]:
    """The weight that is matched, all weight, and the heaviest loss."""
    values = scratch.values
    found = weight = heaviest = 0.0
    for i in range(len(own.keys)):
        score, tag = scratch.share[side, i], own.tags[i]
        found += score * own.weights[i]
        weight += own.weights[i]
        partner = scratch.match[side, i]
        if tag & tags.DENIED and partner != UNMATCHED and not other.tags[partner] & tags.IN_DENIAL:
            _blame(DENIED, score, i if side == A else partner, partner if side == A else i, scratch)
        if score < 1:
            lost = (1 - score) * own.weights[i]
            heaviest = max(heaviest, lost)
            if score == initials.SCORE:
                values[INITIALS] += own.weights[i]
            values[SHORT_FORMS] += score in initials.GUESSED
            if tag & tags.NAME and score < ALIKE:
                values[OWN_NAMES] += 1
            antonym = _antonym(side, i, len(other.keys), scratch)
            if antonym != UNMATCHED:
                values[OPPOSED_WEIGHT] += lost
                scratch.match[side, i] = antonym
    return found, weight, heaviest


@helper
def coverage(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    values = scratch.values
    values[:] = 0.0
    unmatch(a, b, scratch)
    initials.match(a, b, A, scratch)
    initials.match(b, a, B, scratch)
    _match_best(len(a.keys), len(b.keys), scratch)
    found_a, weight_a, heaviest_a = _weigh_side(a, b, A, scratch)
    found_b, weight_b, heaviest_b = _weigh_side(b, a, B, scratch)
    matched, total = found_a + found_b, weight_a + weight_b
    values[COVERAGE] = matched / total
    values[CONTAINED] = max(found_a / weight_a, found_b / weight_b)
    values[MATCHED] = matched / 2
    values[UNMATCHED_WEIGHT] = total - matched
    values[OTHERWISE] = (matched + values[OPPOSED_WEIGHT]) / total  # the coverage if the antonyms had matched
    values[INITIALS] /= total
    values[HEAVIEST] = max(heaviest_a, heaviest_b)
    values[LIGHTEST] = min(heaviest_a, heaviest_b)
    values[ENDING] = 1 - min(scratch.share[A, len(a.keys) - 1], scratch.share[B, len(b.keys) - 1])
    are_short = len(a.keys) + len(b.keys) <= FEW_WORDS
    if values[COVERAGE] >= (CLOSE_ENOUGH / 2 if are_short else CLOSE_ENOUGH):
        _differences(a, b, scratch)
    for side in (A, B):
        own = a if side == A else b
        for i in range(len(own.keys)):
            scratch.share[side, i] *= own.weights[i] / total
