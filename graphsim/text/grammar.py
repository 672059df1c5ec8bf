"""The closed classes of English that say who does what to whom, and the usual short forms in names.

The lists are model-labelled.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below beneath beside between "
    "beyond by despite down during except for from in inside into of off on onto out outside over per since "
    "than through throughout till to toward towards under underneath until up upon via with within"
)
FORMS_OF_BE = _words("am is are was were be been being")
LIST_JOINERS = _words("and or vs versus plus")
CLAUSE_JOINERS = _words("but because although though unless whereas while yet so if when then that what who")
QUESTION_WORDS = _words("what which who whom whose when where why how")
_QUESTION = re.compile(
    rf"\W*(?:{'|'.join(sorted(QUESTION_WORDS))}|(?:can|could|should|do|does|is|are) (?:i|we|you|it|there))\b",
    re.IGNORECASE,
)
ALSO_INITIALS = _words("WHO IT")  # function words that are often initials too
# A pronoun is one word, whichever role it has.
PRONOUNS = {
    "i": "i", "me": "i", "we": "we", "us": "we", "you": "you", "he": "he", "him": "he", "she": "she",
    "her": "she", "they": "they", "them": "they",
}  # fmt: skip
SAME_FUNCTION = PRONOUNS | {"which": "what", "whom": "who"}

# Each couple is two sides: a word of one is the opposite of any word of the other.
_OPPOSITES = (
    ("over above more greater most max maximum > ≥", "under below beneath less fewer least min minimum < ≤"),
    ("on onto", "off"),
    ("in into inside within", "out outside"),
    ("up", "down"),
    ("before until till pre", "after since post"),
    ("to toward towards", "from"),
    ("for pro", "against anti"),
    ("=", "≠"),
)
# Opposites have the same number with different signs.
DIRECTIONS = {
    word: sign * number
    for number, sides in enumerate(_OPPOSITES, 1)
    for sign, side in zip((1, -1), sides, strict=True)
    for word in side.split()
}

# What a contraction stands for, by its ending or as a whole.
CONTRACTED_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
CONTRACTIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not", "ain't": "is not",
    "let's": "let us",
    **{f"{word}'s": f"{word} is" for word in _words("it he she that there here what who where how when why")},
}  # fmt: skip
# Contractions that people type without their apostrophe, and that are then no other common word.
BARE_CONTRACTIONS = {
    written.replace("'", ""): written
    for written in _words(
        "don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't can't couldn't won't "
        "wouldn't shouldn't mustn't needn't ain't i'm i've you're you've they're they've we've that's what's "
        "there's"
    )
}

LEGAL_FORMS = {
    "ltd": "limited", "inc": "incorporated", "corp": "corporation", "co": "company", "llc": "llc",
    "llp": "llp", "plc": "plc", "gmbh": "gmbh", "pty": "pty", "pvt": "pvt", "bv": "bv", "srl": "srl",
    "sarl": "sarl",
}  # fmt: skip
STREETS = {
    "st": "street", "rd": "road", "ave": "avenue", "av": "avenue", "blvd": "boulevard", "ln": "lane",
    "dr": "drive", "ct": "court", "pl": "place", "sq": "square", "hwy": "highway", "pkwy": "parkway",
    "ter": "terrace", "cres": "crescent",
}  # fmt: skip
SHORT_FORMS = LEGAL_FORMS | STREETS | {
    "apt": "apartment", "ste": "suite", "bldg": "building", "mt": "mount", "dept": "department",
    "univ": "university", "intl": "international", "natl": "national", "assn": "association",
    "assoc": "association", "bros": "brothers", "mfg": "manufacturing", "govt": "government",
    "ctr": "center", "svcs": "services", "grp": "group", "mgmt": "management", "mgr": "manager",
    "sr": "senior", "jr": "junior", "prof": "professor", "mr": "mister", "approx": "approximately",
    "qty": "quantity", "pcs": "pieces", "jan": "january", "feb": "february", "apr": "april", "aug": "august",
    "sep": "september", "sept": "september", "oct": "october", "nov": "november", "dec": "december",
}  # fmt: skip
# Titles that share their short form with a kind of street. With a capital, they count as that word.
TITLES = {"Saint": "street", "Doctor": "drive"}


def is_question(text: str) -> bool:
    """
    >>> [is_question(text) for text in ("Refund possible?", "how do i pay", "Can I pay", "Do not pay")]
    [True, True, True, False]
    """
    return text.rstrip().endswith("?") or _QUESTION.match(text) is not None
