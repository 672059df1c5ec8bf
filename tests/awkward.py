"""Texts made of what means something to Cypher, a URL, XML, a spreadsheet or a terminal."""

from hypothesis import strategies as st

PIECES = [
    *"'\"`\\$&#%+;,|\t\n\r\0\x1b=@*?~:/ ",
    "\\u0027",
    "}) DETACH DELETE n //",
    "$a",
    "<script>",
    "]]>",
    "AND",
    "dog",
    "cat.n.01",
    "$x^2$",
    "\u202e",
    "😀",
    "\ud800",
    "null",
    "é",
    "北",
]
nasty = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
saveable = nasty.filter(lambda text: "\0" not in text and "\ud800" not in text)
