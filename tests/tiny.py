"""A wordnet small enough to work by hand. A duck is both a bird and a food.

entity - animal - bird - duck, robin          move - walk        hot / cold
       |        - dog                         think
       - food - duck, bread
"""

from collections import defaultdict

NOUNS = {
    "entity": ([], "anything that exists"),
    "animal": (["entity"], "a living thing that moves"),
    "food": (["entity"], "a thing to eat"),
    "bird": (["animal"], "an animal with feathers and wings"),
    "dog hound": (["animal"], 'an animal that barks; "the dog barked all night"'),
    "duck": (["bird", "food"], "a water bird with feathers and wings"),
    "robin": (["bird"], "a small bird with a red breast"),
    "bread": (["food"], "a food baked from flour"),
}
VERBS = {"move": ([], "change place"), "walk": (["move"], "move on foot"), "think": ([], "use the mind")}
ADJECTIVES = {"hot": (["cold"], "of high temperature"), "cold": (["hot"], "of low temperature")}


def write(folder, nouns=NOUNS, verbs=VERBS, first_offset=100, version="9.9"):
    folder.mkdir(parents=True, exist_ok=True)
    for pos, suffix, synsets in (
        ("n", "noun", nouns),
        ("v", "verb", verbs),
        ("a", "adj", ADJECTIVES),
        ("r", "adv", {}),
    ):
        offsets = {key.split()[0]: f"{first_offset + 10 * at:08}" for at, key in enumerate(synsets)}
        data, index = [f"  1 WordNet {version} Copyright nobody"], defaultdict(list)
        for key, (targets, gloss) in synsets.items():
            lemmas = key.split()
            symbol, ends = ("!", "0101") if pos == "a" else ("@", "0000")
            pointers = [f"{symbol} {offsets[target]} {pos} {ends}" for target in targets]
            words = [f"{lemma} 0" for lemma in lemmas]
            data.append(
                " ".join(
                    [
                        offsets[lemmas[0]],
                        "00",
                        pos,
                        f"{len(lemmas):02x}",
                        *words,
                        f"{len(pointers):03}",
                        *pointers,
                        "|",
                        gloss,
                    ]
                )
            )
            for lemma in lemmas:
                index[lemma].append(offsets[lemmas[0]])
        (folder / f"data.{suffix}").write_text("\n".join(data) + "\n")
        (folder / f"index.{suffix}").write_text(
            "".join(f"{w} {pos} {len(o)} 0 {len(o)} 0 {' '.join(o)}\n" for w, o in index.items())
        )
    (folder / "verb.exc").write_text("thought think\n")
    return folder
