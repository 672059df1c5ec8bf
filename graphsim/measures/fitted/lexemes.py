"""What the sentence models know about a token wherever it stands. It is worked out once for each piece."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from graphsim.arrays.jit import slices
from graphsim.measures.engine import Engine
from graphsim.measures.fitted import clauses
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.measures.sentences import tags
from graphsim.text import grammar
from graphsim.text.everyday import Kind, Token, tokens_of
from graphsim.text.sentences import REMEMBERED_TERMS, Term, key

VERB_SHARE = 0.25  # of a word's uses; with fewer as a verb, it is taken for none
LONGEST_SMALL_INITIALS = 4  # letters, of initials that are typed in lower case
PIECES_A_STEP = 2000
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
        self.engine, self.guess = engine, guess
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

    def _terms(self, words: Iterable[str]) -> dict[str, Term]:
        listed = list(set(words))
        return dict(zip(listed, self.engine.reader.terms(listed), strict=True))

    def _first_senses(self, words: list[str]) -> dict[str, str]:
        """The words of the first sense of each of these that is an entry, as the graph writes them."""
        store = self.engine.store
        numbers = store.terms.find(words)
        entries = np.flatnonzero((numbers >= 0) & (numbers < store.word_count))
        lemmas = store.lemmas.some(store.senses.items[store.senses.ptr[numbers[entries]]])
        return {words[at]: found for at, found in zip(entries.tolist(), lemmas, strict=True)}

    def _corrected(self, tokens: list[Token]) -> dict[int, Token]:
        """By the place of each typo, the token that was meant. An unknown word with a capital is a name."""
        terms = self._terms(token.text for token in tokens if token.kind == Kind.WORD)
        unknown = {token.typed for token in tokens if token.typed in terms and not terms[token.typed].lookup}
        meant = {typo: tokens_of(word) for typo, word in self.interpreter.typos(list(unknown)).items()}
        return {
            at: meant[token.typed][0]._replace(typed=token.typed)
            for at, token in enumerate(tokens)
            if len(meant.get(token.typed, ())) == 1
        }

    def _learn(self, typed: list[Token]) -> list[Lexeme]:
        corrected = self._corrected(typed) if self.guess else {}
        tokens = [corrected.get(at, token) for at, token in enumerate(typed)]
        spellings = list({token.text for token in tokens if token.kind == Kind.WORD})
        usual = self.interpreter.respelled(spellings, guess=False)
        terms = self._terms(usual.get(word, word) for word in spellings)
        first_senses = self._first_senses(list(terms))
        found = []
        for token in tokens:
            if token.kind == Kind.WORD:
                text = usual.get(token.text, token.text)
                found.append(self._word(token, terms[text], first_senses.get(text, "")))
            else:
                found.append(self._other(token))
        for at in corrected:
            found[at] = found[at]._replace(spelling_key=key(typed[at].text), is_typo=True)
        return found

    def _word(self, token: Token, term: Term, first_sense: str) -> Lexeme:
        text = term.text
        is_character = len(text) == 1  # of a script without spaces; it may be any part of speech
        is_lacking = not (term.lookup or is_character)
        is_unknown = is_lacking and not self.interpreter.modern.shares(text, is_in_graph=False)
        traits = clauses.CONTENT | _TRAITS_BY_WORD.get(text, 0) | clauses.CAPITALISED * token.is_capitalised
        traits |= clauses.PROPER * (is_unknown or first_sense[:1].isupper())
        may_be_initials = token.may_be_initials
        if token.typed == text and len(text) <= LONGEST_SMALL_INITIALS:
            may_be_initials = is_lacking or text.upper() in first_sense.split()
        tag = tags.VERB * (term.verb_share > VERB_SHARE or is_character) | tags.CAPITAL * token.is_capitalised
        tag |= tags.ACRONYM * (self.guess and may_be_initials)
        base_key = term.lemma_key if term.forms[-1] == term.lemma else key(term.forms[-1])
        if not token.typed.isascii() and (spelled_out := token.typed.lower().translate(_UMLAUTS)).isascii():
            base_key = key(spelled_out)
        return Lexeme(token, text, term.lemma, term.lemma_key, base_key, term.key, traits, tag, term.uses)

    def _other(self, token: Token) -> Lexeme:
        text, own_key = token.text, key(token.text)
        traits = _TRAITS_BY_KIND.get(token.kind, 0) | _TRAITS_BY_WORD.get(text, 0)
        tag = _TAGS_BY_KIND.get(token.kind, 0) | _TAGS_BY_WORD.get(text, 0)
        tag |= tags.ACRONYM * (self.guess and token.typed in grammar.ALSO_INITIALS)
        return Lexeme(token, text, text, own_key, own_key, own_key, traits, tag)
