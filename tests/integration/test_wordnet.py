import random
from collections import Counter

import numpy as np
import pytest
import reference
from nltk.corpus import wordnet

import graphsim
from graphsim.store.schema import LINKS
from graphsim.text.english import definition


@pytest.fixture(scope="module")
def source(g):
    return g.engine.store.source()


def senses(graph, text, pos=None):
    return [reading.synset for reading in graph.engine.lexicon.readings([text], pos)[text]]


def test_everything_is_loaded(g, source):
    assert (len(source.synsets), g.engine.store.word_count, len(source.senses)) == (117_659, 147_306, 206_941)
    assert {link.type for link in source.links} == set(LINKS)
    assert sum(link.pointers for link in source.links) == 377_592
    assert sum('"' in synset.gloss for synset in source.synsets) == 32_930
    assert Counter(synset.id[:8] for synset in source.synsets)["00001740"] == 4


def test_names_lemmas_and_counts_are_nltks(source):
    uses = {(sense.word, sense.synset): sense.uses for sense in source.senses}
    assert {synset.name for synset in source.synsets} == reference.synsets().keys()
    for synset in random.Random(0).sample(source.synsets, 1500):
        theirs = reference.synsets()[synset.name]
        assert [lemma.replace(" ", "_") for lemma in synset.lemmas] == theirs.lemma_names()
        if synset.pos != "s":  # NLTK misses some satellites' counts
            assert uses[synset.lemmas[0].lower(), synset.id] == theirs.lemmas()[0].count()


def test_antonyms_join_words(source):
    ids = {synset.name: synset.id for synset in source.synsets}
    (link,) = (link for link in source.links if link[:2] == ("ANTONYM_OF", ids["good.a.01"]))
    assert link.words == ("good", "bad")


@pytest.mark.parametrize(
    ("typed", "sense"),
    [
        ("ice cream", "ice_cream.n.01"),
        ("  Ice_Cream ", "ice_cream.n.01"),
        ("ice-creams", "ice_cream.n.01"),
        ("Café", "cafe.n.01"),
        ("cafe\u0301s", "cafe.n.01"),
        ("Aaron’s rod", "common_mullein.n.01"),
        ("attorneys general", "attorney_general.n.01"),
        ("gave up", "forfeit.v.01"),
        ("mothers-in-law", "mother-in-law.n.01"),
        ("geese", "goose.n.01"),
        ("x ray machine", "x-ray_machine.n.01"),
        ("galore", "galore.s.01"),
        (".45_caliber.a.01", ".45_caliber.a.01"),
        ("domestic_dog.n.1", "dog.n.01"),
        ("Dog.N.01", "dog.n.01"),
        ("dog#n#1", "dog.n.01"),
        ("dog#v", "chase.v.01"),
        ("02084071-n", "dog.n.01"),
        ("null", "nothing.n.01"),
    ],
)
def test_words_as_people_type_them(either, typed, sense):
    assert senses(either, typed)[0] == sense


def test_exact_spelling_comes_first(either):
    assert {name.split(".")[1] for name in senses(either, "add-on")} == {"n"}
    assert {name.split(".")[1] for name in senses(either, "add on")} == {"v"}


def test_base_forms_add_senses_and_a_suffix_goes_once(either):
    assert {"numbers.n.01", "number.n.01"} <= {*senses(either, "numbers")}
    assert senses(either, "catss") == []
    assert "bos.n.01" not in senses(either, "boss")
    assert senses(either, "tardy", "a") == ["belated.s.01"]
    assert either.explain("flower", "stamina", "wup").senses[1] == "stamen.n.01"


def test_sense_order_is_nltks(g):
    for word in ("good", "bank", "run"):
        assert senses(g, word) == [synset.name() for synset in wordnet.synsets(word)]


@pytest.mark.parametrize("name", ["dog.n.99", "dog.n.00"])
def test_bad_sense_names_are_errors(either, name):
    with pytest.raises(graphsim.InputError, match=name):
        either.similarity(name, "cat", "path")


def test_definitions_leave_out_examples_and_their_authors(g):
    assert (
        definition(g.engine.by_name.synsets(["eldritch.s.01"])["eldritch.s.01"].gloss)
        == "suggesting the operation of supernatural influences"
    )
    assert definition('said of "small" things; "a; b" - Someone') == 'said of "small" things'
    assert definition('never closed; "an example') == "never closed"


def test_many_inflected_words_have_the_senses_that_each_has_alone(g):
    lexicon = g.engine.lexicon
    stems = [word for word in random.Random(0).sample(list(g.engine.store.words), 1500) if word.isalpha()]
    texts = [stem + ending for stem in stems for ending in ("s", "es", "ed", "ing", "er", "q")]
    texts += ["geese", "wrote", "cafes", "Dogs", "ice creams", "dog.n.01", ""]
    bags, rows = lexicon.bags(texts)
    together, readings = bags.take(rows), lexicon.readings(texts)
    flat = [reading for text in texts for reading in readings[text]]
    assert np.diff(together.ptr).tolist() == [len(readings[text]) for text in texts]
    assert g.engine.store.names.some(together.items) == [reading.synset for reading in flat]
    assert list(zip(together.ranks, together.uses, together.inflected, strict=True)) == [
        (reading.rank, reading.uses, reading.inflected) for reading in flat
    ]
