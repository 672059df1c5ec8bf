"""English function words and prefixes, and the parts of a gloss."""

import re

NEGATIONS = frozenset(
    ["no", "not", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor", "without", "cannot"]
)

FUNCTION_WORDS = NEGATIONS | {
    "a", "an", "the", "this", "that", "these", "those", "some", "any", "each", "every", "either", "both",
    "all", "another", "such", "other", "others", "i", "me", "my", "mine", "myself", "we", "us", "our",
    "ours", "ourselves", "you", "your", "yours", "yourself", "yourselves", "one's", "oneself", "he", "him",
    "his", "himself", "she", "her", "hers", "herself", "it", "its", "itself", "they", "them", "their",
    "theirs", "themselves", "who", "whom", "whose", "which", "what", "whatever", "whichever", "whoever",
    "when", "whenever", "where", "wherever", "why", "how", "someone", "somebody", "something", "anyone",
    "anybody", "anything", "everyone", "everybody", "everything", "am", "is", "are", "was", "were", "be",
    "been", "being", "have", "has", "had", "having", "do", "does", "did", "doing", "done", "can", "could",
    "may", "might", "must", "shall", "should", "will", "would", "ought", "about", "above", "across",
    "after", "against", "along", "among", "amongst", "around", "as", "at", "before", "behind", "below",
    "beneath", "beside", "besides", "between", "beyond", "by", "despite", "down", "during", "except", "for",
    "from", "in", "inside", "into", "of", "off", "on", "onto", "out", "outside", "over", "per", "since",
    "than", "through", "throughout", "till", "to", "toward", "towards", "under", "underneath", "until",
    "unto", "up", "upon", "via", "with", "within", "and", "or", "but", "so", "yet", "if", "because",
    "although", "though", "unless", "whereas", "whether", "while", "then", "thus", "hence", "therefore",
    "however", "there", "here", "very", "too", "also", "just", "only", "even", "ever", "again", "quite",
    "rather", "more", "most", "less", "least", "much", "many", "few", "etc", "eg", "ie", "'s", "s", "t",
}  # fmt: skip

PREFIXES = frozenset([
    "a", "ab", "ad", "anti", "auto", "be", "bi", "bio", "circum", "co", "counter", "cyber", "de", "dis",
    "eco", "em", "en", "ex", "extra", "fore", "geo", "hetero", "homo", "hyper", "hypo", "il", "im", "in",
    "inter", "intra", "ir", "macro", "mal", "mega", "meta", "micro", "mid", "mini", "mis", "mono", "multi",
    "neo", "neuro", "non", "omni", "out", "over", "para", "poly", "post", "pre", "pro", "proto", "pseudo",
    "quasi", "re", "retro", "semi", "sub", "super", "tele", "trans", "tri", "ultra", "un", "under", "uni",
    "up",
])  # fmt: skip

# Examples start at the first double quote that follows a separator; other quotes are part of the definition.
_EXAMPLES = re.compile(r'(?:^|[;:,.)]|e\.g\.,?)\s*(?=")')
_WORD = re.compile(r"[^\W_]+")


def definition(gloss: str) -> str:
    """A gloss without its examples and their authors."""
    start = _EXAMPLES.search(gloss)
    return (gloss[: start.end()] if start else gloss).strip(" ;:,")


def content_words(text: str) -> list[str]:
    """The lower-case words of a text, without apostrophes and function words."""
    return [
        word
        for word in _WORD.findall(text.lower().replace("'s ", " ").replace("'", ""))
        if word not in FUNCTION_WORDS
    ]
