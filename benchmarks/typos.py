"""How often a typo is read as the word that was meant, and how often a name or a new word is taken for one.

    python -m benchmarks.typos CORPUS_FOLDER [--home STORE] [--sample tune]

The folder has Wikipedia articles as .jsonl.gz files, each line with a `title`. The two samples have typos
from different seeds, and no name or new word in common. The model's constants were chosen on `tune`.
"""

import argparse
import gzip
import json
import random
import zlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

from graphsim.engines.embedded import Embedded
from graphsim.io import settings
from graphsim.measures.fitted.interpreting import Interpreter
from graphsim.store.graph import Store
from graphsim.text.frequency import zipf_by_word
from graphsim.text.offensive import is_offensive_word

SAMPLES = ("tune", "report")
COMMON_WORDS, TYPOS_A_WORD, NEW_WORDS = 2000, 3, 10_000
SHORTEST = 3  # letters
LENGTHS = {"3": range(3, 4), "4": range(4, 5), "5": range(5, 6), "6-7": range(6, 8), "8+": range(8, 99)}


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) >= SHORTEST


def in_sample(words: Iterable[str], sample: str) -> list[str]:
    return [word for word in words if SAMPLES[zlib.crc32(word.lower().encode()) % 2] == sample]


def mistyped(word: str, chance: random.Random) -> str:
    """An insertion, a deletion, a substitution or a transposition, each as likely."""
    letter = chance.choice(ascii_lowercase)
    gap, at, first = (chance.randrange(len(word) + extra) for extra in (1, 0, -1))
    edits = [
        word[:gap] + letter + word[gap:],
        word[:at] + word[at + 1 :],
        word[:at] + letter + word[at + 1 :],
        word[:first] + word[first + 1] + word[first] + word[first + 2 :],
    ]
    return chance.choice(edits)


def typos(interpreter: Interpreter, sample: str) -> list[tuple[str, str]]:
    """Couples of what was typed and what was meant. What was typed is no word to the graph."""
    frequent = [word for word in islice(zipf_by_word(), 2 * COMMON_WORDS) if is_plain(word)]
    known = interpreter.known(frequent)
    common = [word for word in frequent if word in known and not is_offensive_word(word)][:COMMON_WORDS]
    chance = random.Random(sample)
    couples = [(mistyped(word, chance), word) for word in common for _ in range(TYPOS_A_WORD)]
    real = interpreter.known({typed for typed, _ in couples})
    return [(typed, word) for typed, word in couples if typed not in real]


def names(interpreter: Interpreter, folder: Path) -> list[str]:
    """The capitalised words of the articles' titles that the graph lacks."""
    found = set()
    for file in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            for line in lines:
                found.update(json.loads(line)["title"].split())
    capitalised = sorted(word for word in found if is_plain(word) and word[0].isupper())
    known = interpreter.known({word.lower() for word in capitalised})
    return [word for word in capitalised if word.lower() not in known]


def new_words(interpreter: Interpreter) -> list[str]:
    """The most frequent words that the graph lacks. A few of them are in truth common misspellings."""
    frequent = [word for word in islice(zipf_by_word(), 6 * NEW_WORDS) if is_plain(word)]
    known = interpreter.known(frequent)
    return [word for word in frequent if word not in known][:NEW_WORDS]


def report(interpreter: Interpreter, folder: Path, sample: str) -> None:
    couples = typos(interpreter, sample)
    read = interpreter.typos([typed for typed, _ in couples])
    groups = {"all": range(99), "4+": range(4, 99), "5+": range(5, 99), **LENGTHS}
    print("| Letters meant | Typos | Read rightly | Read wrongly | Left alone |\n" + "| --- " * 5 + "|")
    for label, lengths in groups.items():
        chosen = [(read.get(typed), word) for typed, word in couples if len(word) in lengths]
        right = sum(reading == word for reading, word in chosen) / len(chosen)
        left = sum(reading is None for reading, _ in chosen) / len(chosen)
        print(f"| {label} | {len(chosen)} | {right:.1%} | {1 - right - left:.1%} | {left:.1%} |")

    real_names = in_sample(names(interpreter, folder), sample)
    no_typos = {
        "Names": real_names,
        "The same in lower case": [name.lower() for name in real_names],
        "New words": in_sample(new_words(interpreter), sample),
    }
    print("\n| No typos | Words | Miscorrected |\n" + "| --- " * 3 + "|")
    for label, words in no_typos.items():
        print(f"| {label} | {len(words)} | {len(interpreter.typos(words)) / len(words):.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--sample", choices=SAMPLES, default="report")
    arguments = parser.parse_args()
    engine = Embedded(Store.open(settings.home(arguments.home)))
    report(engine.shared(Interpreter), arguments.corpus, arguments.sample)


if __name__ == "__main__":
    main()
