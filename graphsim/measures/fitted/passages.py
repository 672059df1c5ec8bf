"""Texts as the sentence models see them: lexemes in order, each tagged by what stands around it."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from graphsim.arrays.rows import Array, Ragged, encode, offsets, owners
from graphsim.io.errors import TextError
from graphsim.io.progress import guessed
from graphsim.measures.fitted import clauses
from graphsim.measures.fitted.lexemes import Lexeme, Lexemes, key
from graphsim.measures.sentences import initials, tags
from graphsim.text.everyday import Kind, pieces

SHORT_TEXT = 6  # tokens; in so few, spaces and hyphens may just be a way of writing one name or code
MOST_TOKENS = 6000  # one word, such as a long code, may be many
_MIXER = np.int64(0x2545F4914F6CDD1D)


class Passages(NamedTuple):
    """Punctuation and negations are no words to match, and have left their mark in the tags."""

    lexemes: list[Lexeme]
    lines: Ragged  # in the order of the active voice
    tags: Array  # for each item of `lines`
    naming: Array  # for each item: how surely it is a name
    pieces: Array  # for each item: which of its text's pieces it comes from
    negations: Array  # for each text: how many it has. `nor` only carries one on
    keys: Array  # for each text; equal for the same words in the same order
    squeezed: Array  # for each text; equal for short ones that differ only in spaces and punctuation


def _in_order(lines: Ragged, keys: Array) -> Array:
    """A hash of each line's keys and their places."""
    places = np.arange(len(lines.items)) - lines.ptr[owners(lines.ptr)]
    mixed = keys[lines.items] ^ (places + 1) * _MIXER
    mixed = (mixed ^ mixed >> 29) * _MIXER
    sums = np.concatenate([[0], np.cumsum(mixed ^ mixed >> 32)])
    return sums[lines.ptr[1:]] - sums[lines.ptr[:-1]]


def _squeezed(line: list[Lexeme]) -> str:
    """Its tokens end to end. A space stays beside a function word, and between numbers that may be counts."""
    found: list[str] = []
    for before, lexeme in pairwise([line[0], *line]):
        are_amounts = before.token.amount and lexeme.token.amount
        are_counts = are_amounts and min(len(before.token.typed), len(lexeme.token.typed)) < 3
        is_grammar = (before.tag | lexeme.tag) & (tags.FUNCTION | tags.MAYBE_LETTER) == tags.FUNCTION
        is_code = len(line) == 2 and (before.token.amount or lexeme.token.amount)
        if found and (are_counts or (is_grammar and not is_code)):
            found.append(" ")
        found.append(lexeme.token.typed.lower() if lexeme.is_typo else lexeme.text)
    return "".join(found)


def _squeezed_keys(lexemes: list[Lexeme], lines: Ragged, keys: Array) -> Array:
    found, sizes = keys.copy(), np.diff(lines.ptr)
    short = np.flatnonzero((sizes > 0) & (sizes <= SHORT_TEXT))
    ptr, codes = lines.take(short)
    flat = [lexemes[code] for code in codes.tolist()]
    found[short] = [hash(_squeezed(flat[start:end])) for start, end in pairwise(ptr.tolist())]
    return found


def _analysed(lexemes: list[Lexeme], lines: Ragged) -> clauses.Tokens:
    def each(values: list[int]) -> Array:
        return np.array(values, np.int64)[lines.items]

    found = clauses.Tokens(
        lines.ptr,
        traits=each([lexeme.traits for lexeme in lexemes]),
        tags=each([lexeme.tag for lexeme in lexemes]),
        letters=each(
            [initials.code_of(one.token.text if one.tag & tags.ACRONYM else one.text[0]) for one in lexemes]
        ),
        naming=np.zeros(len(lines.items), np.int64),
        order=np.arange(len(lines.items)),
    )
    clauses.analyse(found)
    return found


def read(texts: Sequence[str], known: Lexemes) -> Passages:
    all_pieces: list[str] = []
    ends = [0]
    for text in texts:
        all_pieces += pieces(text)
        ends.append(len(all_pieces))
    piece_ptr = np.array(ends)
    different, piece_codes = encode(all_pieces)
    by_piece = known.of(different)
    lexemes = list(chain.from_iterable(by_piece))
    for lexeme in lexemes:
        if lexeme.is_typo:
            guessed(lexeme.token.typed, lexeme.text)
    spelled_out = Ragged(offsets([len(found) for found in by_piece]), np.arange(len(lexemes))).take(
        piece_codes
    )
    lines = Ragged(spelled_out.ptr[piece_ptr], spelled_out.items)
    piece_numbers = owners(spelled_out.ptr) - piece_ptr[owners(lines.ptr)]
    tokens = _analysed(lexemes, lines)

    kinds = np.array([lexeme.token.kind for lexeme in lexemes], np.int8)[lines.items]
    is_said, is_negation = kinds < Kind.PAUSE, kinds == Kind.NEGATION
    said = lines.keep(is_said)
    keys = _in_order(said, np.array([lexeme.spelling_key for lexeme in lexemes], np.int64))
    for at in np.flatnonzero(np.diff(said.ptr) == 0).tolist():
        keys[at] = key("".join(texts[at].split()))

    only_denies = np.diff(lines.keep(is_said & ~is_negation).ptr) == 0
    is_kept = is_said & (~is_negation | only_denies[owners(lines.ptr)])
    kept = Ragged(lines.ptr, tokens.order).keep(is_kept[tokens.order])
    if too_long := [texts[at] for at in np.flatnonzero(np.diff(kept.ptr) > MOST_TOKENS).tolist()]:
        limit = f"the limit of {MOST_TOKENS:,} words, numbers and signs"
        raise TextError({text: f"the text that starts {text[:30]!r} is over {limit}" for text in too_long})
    is_nor = np.array([lexeme.text == "nor" for lexeme in lexemes], bool)[lines.items]
    return Passages(
        lexemes,
        Ragged(kept.ptr, lines.items[kept.items]),
        tokens.tags[kept.items],
        tokens.naming[kept.items],
        piece_numbers[kept.items],
        negations=np.diff(lines.keep(is_negation & ~is_nor).ptr),
        keys=keys,
        squeezed=_squeezed_keys(lexemes, said, keys),
    )
