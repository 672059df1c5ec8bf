"""What a word's neighbours say about it: whether it is a name, whether it is denied, and who acts."""

from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import helper, kernel
from graphsim.arrays.rows import Array
from graphsim.measures.sentences import tags

# What a token is, wherever it stands. These bits are apart from those of its tag.
CONTENT = 1 << 0  # a word that is no function word
CAPITALISED = 1 << 1
PROPER = 1 << 2  # unknown, or known mostly as a name
LEGAL_FORM = 1 << 3
STREET = 1 << 4
NEGATION = 1 << 5
STOP = 1 << 6
PAUSE = 1 << 7
LIST_JOINER = 1 << 8
CLAUSE_JOINER = 1 << 9
BY = 1 << 10
SOFT_PAUSE = PAUSE | LIST_JOINER

LONGEST_NAME = 7  # tokens; a text of capitalised words that is longer is a heading
SURELY_NAME, PERHAPS_NAME = 2, 1


class Tokens(NamedTuple):
    """Texts end to end, with an entry for each token."""

    ptr: Array
    traits: Array  # the bits above
    tags: Array  # comes in with the bits that need no neighbours, and is completed
    letters: Array  # the code of an acronym, or of any other word's first letter
    naming: Array  # gets SURELY_NAME or PERHAPS_NAME for a word whose dictionary meaning may not apply
    order: Array  # gets the tokens' positions in the order of the active voice


@helper
def _mark_names(t: Tokens, start: int, end: int) -> None:
    capitalised = lower = 0
    is_firm = False
    for at in range(start, end):
        if t.traits[at] & CONTENT:
            capitalised += t.traits[at] & CAPITALISED != 0
            lower += t.traits[at] & CAPITALISED == 0
            is_firm |= at > start and t.traits[at] & LEGAL_FORM != 0
    is_short = capitalised + lower <= LONGEST_NAME
    for at in range(start, end):
        traits = t.traits[at]
        if not traits & CONTENT or traits & (LEGAL_FORM | STREET):
            continue
        following = t.traits[at + 1] if at + 1 < end else 0
        starts_sentence = at == start or t.traits[at - 1] & STOP != 0
        leads_name = following & CONTENT != 0 and following & CAPITALISED != 0
        if (
            is_short
            and (
                (is_firm and (traits & CAPITALISED or not capitalised))
                or (following & STREET and traits & CAPITALISED)
            )
        ) or (traits & CAPITALISED and lower and (leads_name or not starts_sentence)):
            t.naming[at] = SURELY_NAME
        elif traits & CAPITALISED and not lower and 1 < capitalised <= 3:
            t.naming[at] = PERHAPS_NAME
        if t.naming[at] == SURELY_NAME or traits & PROPER:
            t.tags[at] |= tags.NAME


@helper
def _mark_initials(t: Tokens, start: int, end: int) -> None:
    """Initials may stand for capitalised words, and for any words of a short text."""
    is_short = end - start <= LONGEST_NAME
    for at in range(start, end):
        may_be_shortened = t.traits[at] & CONTENT and (is_short or t.traits[at] & CAPITALISED)
        if may_be_shortened or t.tags[at] & tags.ACRONYM:
            t.tags[at] |= t.letters[at] << tags.LETTERS_SHIFT


@helper
def _mark_denials(t: Tokens, start: int, end: int) -> None:
    """A negation is about the next word of substance, or at a text's end about the one before.

    Its reach is the rest of its clause.
    """
    segment, latest = 0, -1
    is_waiting = is_denying = False
    for at in range(start, end):
        traits = t.traits[at]
        if traits & (STOP | SOFT_PAUSE | CLAUSE_JOINER):
            segment += traits & (STOP | SOFT_PAUSE) != 0
            is_denying = False
        t.tags[at] |= segment << tags.SEGMENT_SHIFT
        if traits & NEGATION:
            is_waiting = is_denying = True
        elif not traits & (STOP | PAUSE):
            t.tags[at] |= tags.IN_DENIAL if is_denying else 0
            is_substance = not t.tags[at] & tags.FUNCTION
            if is_substance or latest < 0 or t.tags[latest] & tags.FUNCTION:
                latest = at
            if is_waiting and is_substance:
                t.tags[at] |= tags.DENIED
                is_waiting = False
    if is_waiting and latest >= 0:
        t.tags[latest] |= tags.DENIED


@helper
def _make_active(t: Tokens, start: int, end: int) -> None:
    """Order `the man was bitten by the dog` as `the dog was bitten by the man`."""
    clause, at = start, start
    while at < end:
        if t.traits[at] & (STOP | PAUSE | CLAUSE_JOINER):
            clause = at + 1
        elif t.traits[at] & BY and at - 2 > clause and t.tags[at - 1] & tags.VERB:
            verbs = at - 1
            while verbs > clause and at - verbs < 4 and not t.tags[verbs] & tags.BE:
                verbs -= 1
            if t.tags[verbs] & tags.BE:
                while verbs > clause and t.tags[verbs - 1] & tags.BE:
                    verbs -= 1
                agent_end = at + 1
                while agent_end < end and not (
                    t.traits[agent_end] & (STOP | PAUSE | CLAUSE_JOINER)
                    or t.tags[agent_end] & tags.PREPOSITION
                ):
                    agent_end += 1
                active = (np.arange(at + 1, agent_end), np.arange(verbs, at + 1), np.arange(clause, verbs))
                t.order[clause:agent_end] = np.concatenate(active)
                clause, at = agent_end, agent_end - 1
        at += 1


@kernel
def analyse(t: Tokens) -> None:
    for text in range(len(t.ptr) - 1):
        start, end = t.ptr[text], t.ptr[text + 1]
        _mark_names(t, start, end)
        _mark_initials(t, start, end)
        _mark_denials(t, start, end)
        _make_active(t, start, end)
