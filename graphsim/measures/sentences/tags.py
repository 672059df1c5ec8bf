"""What the fitted sentence models know about a word in its place, as the bits of its tag."""

AMOUNT = 1 << 0
SYMBOL = 1 << 1
LETTER = 1 << 2
MAYBE_LETTER = 1 << 3  # `a` and `I`
NAME = 1 << 4
QUESTION = 1 << 5
FUNCTION = 1 << 6
PRONOUN = 1 << 7
PREPOSITION = 1 << 8
VERB = 1 << 9
BE = 1 << 10
DENIED = 1 << 11  # the word that a negation is most directly about
IN_DENIAL = 1 << 12  # it comes after a negation in its clause
ACRONYM = 1 << 13  # a few capitals, which may be initials
CAPITAL = 1 << 14  # it starts with one
# The next bits count the commas, `and`s and stops before the word.
SEGMENT_SHIFT, SEGMENT_MASK = 15, (1 << 17) - 1
# The rest are the code of an acronym's letters, or of the first letter of a word that one may stand for.
LETTERS_SHIFT = 32
