"""What the sentence models know about a token wherever it stands. It is worked out once for each piece."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from graphsim.arrays.jit import slices
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import clauses
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.measures.fitted.lemmas import Lemmas, Lemmatiser
from graphsim.measures.sentences import tags
from graphsim.text import grammar
from graphsim.text.everyday import Kind, Token, tokens_of
from graphsim.text.sentences import REMEMBERED_TERMS

VERB_SHARE = 0.25  # of a word's uses; with fewer as a verb, it is taken for none
LONGEST_SMALL_INITIALS = 4  # letters, of initials that are typed in lower case
PIECES_A_STEP = 4000
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_TRAITS_BY_KIND = {
    Kind.NEGATION: clauses.NEGATION,
    Kind.PAUSE: clauses.PAUSE,
    Kind.STOP: clauses.STOP,
}
_TAGS_BY_KIND = {
    Kind.FUNCTION: tags.FUNCTION,
    Kind.NEGATION: tags.FUNCTION,
    Kind.AMOUNT: tags.AMOUNT,
    Kind.LETTER: tags.LETTER | tags.MAYBE_LETTER,
    Kind.SYMBOL: tags.SYMBOL,
}


def _bits_by_word(*classes: tuple[frozenset[str], int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for words, bit in classes:
        found |= {word: found.get(word, 0) | bit for word in words}
    return found


_TRAITS_BY_WORD = _bits_by_word(
    (frozenset(grammar.LEGAL_FORMS.values()), clauses.LEGAL_FORM),
    (frozenset(grammar.STREETS.values()), clauses.STREET),
    (grammar.LIST_JOINERS, clauses.LIST_JOINER),
    (grammar.CLAUSE_JOINERS, clauses.CLAUSE_JOINER),
    (frozenset(["by"]), clauses.BY),
)
_TAGS_BY_WORD = _bits_by_word(
    (grammar.QUESTION_WORDS, tags.QUESTION),
    (frozenset(grammar.PRONOUNS.values()), tags.PRONOUN),
    (grammar.PREPOSITIONS, tags.PREPOSITION),
    (grammar.FORMS_OF_BE, tags.BE),
    (frozenset("ai"), tags.MAYBE_LETTER),
)


def key(text: str) -> int:
    """A number that stands for a text in kernels, and is the same in every process."""
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1


class Lexeme(NamedTuple):
    token: Token
    text: str  # in its usual spelling, with a typo corrected
    lemma: str
    key: int  # stands for the lemma
    base_key: int  # stands for a word that it may be an inflection of, or else for itself
    spelling_key: int  # stands for the usual spelling, with a typo left as it is
    traits: int  # see clauses.py
    tag: int  # see tags.py
    uses: int = 0
    is_typo: bool = False


class Lexemes:
    def __init__(self, engine: Engine, guess: bool) -> None:
        self.guess, self.lemmatiser = guess, engine.shared(Lemmatiser)
        self.interpreter = engine.shared(Interpreter)
        self._by_piece: dict[str, tuple[Lexeme, ...]] = {}

    def of(self, pieces: Sequence[str]) -> list[tuple[Lexeme, ...]]:
        """For each of these distinct pieces, what it stands for."""
        if len(self._by_piece) > REMEMBERED_TERMS:
            self._by_piece = {}
        by_piece = self._by_piece
        new = [piece for piece in pieces if piece not in by_piece]
        for part in slices(len(new), PIECES_A_STEP):
            tokens = [tokens_of(piece) for piece in new[part]]
            lexemes = iter(self._learn(list(chain.from_iterable(tokens))))
            for piece, found in zip(new[part], tokens, strict=True):
                by_piece[piece] = tuple(islice(lexemes, len(found)))
        return [by_piece[piece] for piece in pieces]

    def _corrected(self, tokens: list[Token]) -> dict[int, Token]:
        """By the place of each typo, the token that was meant. An unknown word with a capital is a name."""
        small = list(
            {token.text for token in tokens if token.typed == token.text and token.kind == Kind.WORD}
        )
        meant = {typo: tokens_of(word) for typo, word in self.interpreter.typos(small).items()}
        return {
            at: meant[token.typed][0]._replace(typed=token.typed)
            for at, token in enumerate(tokens)
            if token.typed in meant and len(meant[token.typed]) == 1
        }

    def _learn(self, typed: list[Token]) -> list[Lexeme]:
        corrected = self._corrected(typed) if self.guess else {}
        tokens = [corrected.get(at, token) for at, token in enumerate(typed)]
        spellings = list({token.text for token in tokens if token.kind == Kind.WORD})
        usual = self.interpreter.respelled(spellings, guess=False)
        words = [usual.get(word, word) for word in spellings]
        lemmas, rows = self.lemmatiser.of(words), {word: row for row, word in enumerate(spellings)}
        found = [
            self._word(token, words[rows[token.text]], lemmas, rows[token.text])
            if token.kind == Kind.WORD
            else self._other(token)
            for token in tokens
        ]
        for at in corrected:
            found[at] = found[at]._replace(spelling_key=key(typed[at].text), is_typo=True)
        return found

    def _word(self, token: Token, text: str, lemmas: Lemmas, row: int) -> Lexeme:
        typed, first_sense, lemma = token.typed, lemmas.first_senses[row], lemmas.usual[row]
        is_character = len(text) == 1  # of a script without spaces; it may be any part of speech
        is_lacking = not (lemmas.are_known[row] or is_character)
        traits, tag = clauses.CONTENT | _TRAITS_BY_WORD.get(text, 0), 0
        if first_sense[:1].isupper() or (is_lacking and not self.interpreter.modern.shares(text, False)):
            traits |= clauses.PROPER
        if is_character or lemmas.verb_shares[row] > VERB_SHARE:
            tag |= tags.VERB
        if token.is_capitalised:
            traits, tag = traits | clauses.CAPITALISED, tag | tags.CAPITAL
            may_be_initials = token.may_be_initials
        else:
            is_short = typed == text and len(text) <= LONGEST_SMALL_INITIALS
            may_be_initials = is_short and (is_lacking or text.upper() in first_sense.split())
        if self.guess and may_be_initials:
            tag |= tags.ACRONYM
        base = lemmas.furthest[row]
        if not typed.isascii() and (spelled_out := typed.lower().translate(_UMLAUTS)).isascii():
            base = spelled_out
        return Lexeme(token, text, lemma, key(lemma), key(base), key(text), traits, tag, lemmas.uses[row])

    def _other(self, token: Token) -> Lexeme:
        text, own_key = token.text, key(token.text)
        traits = _TRAITS_BY_KIND.get(token.kind, 0) | _TRAITS_BY_WORD.get(text, 0)
        tag = _TAGS_BY_KIND.get(token.kind, 0) | _TAGS_BY_WORD.get(text, 0)
        tag |= tags.ACRONYM * (self.guess and token.typed in grammar.ALSO_INITIALS)
        return Lexeme(token, text, text, own_key, own_key, own_key, traits, tag)
