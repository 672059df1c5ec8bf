"""Who does what to whom: find words that have changed places around a verb or a preposition.

When two phrases trade places, what stands between them ends up on the other side of both. Moving one phrase
never does that. So a word with a partner crossing it from each side is the sign of a swap.
"""

from graphsim.arrays.jit import helper
from graphsim.measures.sentences import tags
from graphsim.measures.sentences.formulas import UNMATCHED, A, B, Scratch, Sentence

SAME = 0.8  # words that score this much stand for each other
PROSE = 0.2  # the least share of function words in a sentence
SLOTS = 4  # two phrases have as many neighbours
RUNS = (4, 2, 1)  # longer runs of such words are aligned first


@helper
def _run_length(i: int, j: int, m: int, n: int, scratch: Scratch) -> int:
    """How many free words in a row are the same from these two on, up to the longest of RUNS."""
    length = 0
    while length < RUNS[0] and i + length < m and j + length < n:
        is_free = scratch.aligned[A, i + length] == scratch.aligned[B, j + length] == UNMATCHED
        if not is_free or scratch.sim[i + length, j + length] < SAME:
            break
        length += 1
    return length


@helper
def align(a: Sentence, b: Sentence, scratch: Scratch) -> None:
    """Pair the same words one to one in `scratch.aligned`. A repeated word takes the nearest partner."""
    m, n, aligned = len(a.keys), len(b.keys), scratch.aligned
    aligned[A, :m] = UNMATCHED
    aligned[B, :n] = UNMATCHED
    for shortest in RUNS:
        expected = 0
        for i in range(m):
            if aligned[A, i] == UNMATCHED:
                best = UNMATCHED
                for j in range(n):
                    is_nearer = best == UNMATCHED or abs(j - expected) < abs(best - expected)
                    if (
                        is_nearer
                        and scratch.sim[i, j] >= SAME
                        and _run_length(i, j, m, n, scratch) >= shortest
                    ):
                        best = j
                step = 0
                while best != UNMATCHED and _run_length(i + step, best + step, m, n, scratch):
                    aligned[A, i + step], aligned[B, best + step] = best + step, i + step
                    step += 1
            if aligned[A, i] != UNMATCHED:
                expected = aligned[A, i] + 1


@helper
def _segment(tag: int) -> int:
    return tag >> tags.SEGMENT_SHIFT & tags.SEGMENT_MASK


@helper
def _can_have_a_role(tag: int) -> bool:
    return not tag & tags.FUNCTION or tag & tags.PRONOUN != 0


@helper
def _crossing(a: Sentence, pivot: int, step: int, prepositions: bool, scratch: Scratch) -> int:
    """The nearest word on one side of the pivot that is on its other side in B; or UNMATCHED."""
    partners = scratch.aligned[A]
    i = pivot + step
    while 0 <= i < len(a.keys):
        is_wanted = a.tags[i] & tags.PREPOSITION != 0 if prepositions else _can_have_a_role(a.tags[i])
        if is_wanted and partners[i] != UNMATCHED and (partners[i] - partners[pivot]) * step < 0:
            return i
        i += step
    return UNMATCHED


@helper
def _phrase(i: int, m: int, scratch: Scratch) -> tuple[int, int]:
    """The first and last of the words around `i` that stay together in B."""
    partners, first, last = scratch.aligned[A], i, i
    while first > 0 and partners[first - 1] != UNMATCHED and partners[first - 1] == partners[first] - 1:
        first -= 1
    while last + 1 < m and partners[last + 1] == partners[last] + 1:
        last += 1
    return first, last


@helper
def _shared_slots(left: int, right: int, m: int, n: int, scratch: Scratch) -> tuple[int, int]:
    """In how many of four ways each phrase has the other's neighbours in B; and how many are outer words."""
    partners = scratch.aligned[A]
    first_left, last_left = _phrase(left, m, scratch)
    first_right, last_right = _phrase(right, m, scratch)
    before = first_left > 0 and partners[first_left - 1] == partners[first_right] - 1 >= 0
    after = last_right + 1 < m and partners[last_right + 1] == partners[last_left] + 1
    at_start = first_left == 0 and partners[first_right] == 0
    at_end = last_right == m - 1 and partners[last_left] == n - 1
    inner_left = partners[last_left + 1] == partners[last_right] + 1
    inner_right = partners[first_right - 1] == partners[first_left] - 1 >= 0
    outer_words = int(before) + int(after)
    return outer_words + int(at_start) + int(at_end) + int(inner_left) + int(inner_right), outer_words


@helper
def _are_whole_items(a: Sentence, left: int, pivot: int, right: int, scratch: Scratch) -> bool:
    """Whether the three are in different items of a list, and moved with all of their items."""
    if not _segment(a.tags[left]) < _segment(a.tags[pivot]) < _segment(a.tags[right]):
        return False
    partners = scratch.aligned[A]
    for i in range(len(a.keys)):
        is_in_item = _segment(a.tags[i]) == _segment(a.tags[right]) and not a.tags[i] & tags.FUNCTION
        if is_in_item and partners[i] > partners[pivot]:
            return False
    return True


@helper
def _is_prose(a: Sentence) -> bool:
    """A title or a list of attributes has hardly any function words, and its order says little."""
    function_words = 0
    for tag in a.tags:
        function_words += tag & tags.FUNCTION != 0
    return function_words >= max(2, PROSE * len(a.tags))


@helper
def _is_verb_phrase(a: Sentence, b: Sentence, pivot: int, scratch: Scratch) -> bool:
    """Whether the words that moved with the pivot can all be part of a verb, unlike `running shoes`."""
    first, last = _phrase(pivot, len(a.keys), scratch)
    for i in range(first, last + 1):
        if not (a.tags[i] | b.tags[scratch.aligned[A, i]]) & (tags.VERB | tags.FUNCTION):
            return False
    return True


@helper
def _swapped_prepositions(a: Sentence, b: Sentence, pivot: int, scratch: Scratch) -> tuple[int, int]:
    """Two that traded places around the pivot, as in `from Oslo to Lima` and `to Oslo from Lima`."""
    m, n = len(a.keys), len(b.keys)
    left, right = _crossing(a, pivot, -1, True, scratch), _crossing(a, pivot, 1, True, scratch)
    if left != UNMATCHED and right != UNMATCHED:
        is_alone = _phrase(left, m, scratch)[1] == left and _phrase(right, m, scratch)[1] == right
        if is_alone and _shared_slots(left, right, m, n, scratch)[0] >= SLOTS - 1:
            return left, right
    return UNMATCHED, UNMATCHED


@helper
def swapped_roles(a: Sentence, b: Sentence, scratch: Scratch) -> tuple[float, float, int, int]:
    """How sure a change of roles is, and any change of places; and two words of A that traded them."""
    m, n, partners = len(a.keys), len(b.keys), scratch.aligned[A]
    is_prose = _is_prose(a) and _is_prose(b)
    roles = places = 0.0
    first = second = UNMATCHED
    for pivot in range(m):
        if partners[pivot] == UNMATCHED:
            continue
        tag = a.tags[pivot] | b.tags[partners[pivot]]
        is_content = not tag & tags.FUNCTION
        if is_content:
            left, right = _swapped_prepositions(a, b, pivot, scratch)
            if left != UNMATCHED:
                return 1.0, 1.0, left, right
        left, right = _crossing(a, pivot, -1, False, scratch), _crossing(a, pivot, 1, False, scratch)
        if left == UNMATCHED or right == UNMATCHED or _are_whole_items(a, left, pivot, right, scratch):
            continue
        slots, outer_words = _shared_slots(left, right, m, n, scratch)
        starts = a.tags[_phrase(left, m, scratch)[0]] | a.tags[_phrase(right, m, scratch)[0]]
        if starts & tags.PREPOSITION and slots < SLOTS:  # a phrase with its own preposition keeps its role
            continue
        is_relation = tag & tags.PREPOSITION != 0 or (tag & tags.BE != 0 and outer_words > 0)
        is_relation |= tag & tags.VERB != 0 and (is_prose or _is_verb_phrase(a, b, pivot, scratch))
        are_amounts = a.tags[left] & a.tags[right] & tags.AMOUNT != 0
        is_relation |= are_amounts and is_content and slots == SLOTS
        sureness = slots / SLOTS
        if is_relation and sureness > roles:
            roles, first, second = sureness, left, right
        elif is_prose and is_content and sureness > places:
            places = sureness
            if not roles:
                first, second = left, right
    return roles, max(roles, places), first, second
