"""List frequent English words that neither WordNet nor graphsim/text/modern_words.tsv has. Needs wordfreq.

python scripts/find_modern_words.py 40000

The argument is how many of the most frequent words to look at. The list comes commonest first, each word with
its Zipf frequency. Most of it is names, typos and function words, which do not belong in the file.
"""

import sys
from pathlib import Path

import wordfreq

import graphsim

MODERN_WORDS = Path(__file__).parent.parent / "graphsim" / "text" / "modern_words.tsv"


def listed_words() -> set[str]:
    lines = MODERN_WORDS.read_text(encoding="utf-8").splitlines()
    _header, *rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {word for row in rows for word in row[0].split("|")}


def main(count: int) -> None:
    listed = listed_words()
    frequent = wordfreq.top_n_list("en", count, "large")
    unlisted = [word for word in frequent if word.isalpha() and word not in listed]
    readings = graphsim.open().engine.lexicon.readings(unlisted)
    for word in unlisted:
        is_listed_plural = word.removesuffix("s") in listed
        if not readings[word] and not is_listed_plural:
            print(word, wordfreq.zipf_frequency(word, "en", "large"), sep="\t")


if __name__ == "__main__":
    main(int(sys.argv[1]))
