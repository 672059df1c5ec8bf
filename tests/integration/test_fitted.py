import json
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from helpers import environment, rated, run, shared
from huggingface_hub import constants, hf_hub_download
from scipy.stats import spearmanr

import graphsim
from graphsim.measures.evaluation import area_under_curve, read_rated
from graphsim.measures.fitted import encoder, model
from graphsim.measures.fitted.fitting import examples


def test_related_is_association_and_similar_is_likeness(g):
    xs, ys = ["coffee", "hot", "sofa", "banana"], ["cup", "cold", "couch", "theory"]
    related, similar = g.pairs(xs, ys, "related"), g.pairs(xs, ys, "similar")
    assert (related[:3] > 0.4).all() and related[3] < 0.15
    assert similar[2] > 0.8 and similar[1] < 0.1 and similar[0] < related[0]
    assert g.similarity("eat", "edible", "related") > 2 * g.similarity("eat", "purple", "related")


def test_negation_and_antonyms_count_against_sentences(g):
    same, negated, opposite = g.pairs(
        ["The soup is hot today"] * 3,
        ["Today the soup is hot", "The soup isn't hot today", "The soup is cold today"],
        "similar",
    )
    assert same > 0.85 and negated < 0.45 and opposite < 0.45
    assert g.similarity("The soup is hot today", "The soup isn't hot today", "related") > 0.8


def test_a_negation_counts_only_against_what_both_say(g):
    aside, denied, last = (
        g.explain("The soup is hot", text, "similar").shares.get("negation", 0)
        for text in ("The soup is hot, no kidding", "The soup is not hot, kidding", "Hot the soup is not")
    )
    assert last < denied < -0.1 and aside > -0.02
    assert g.similarity("It is not", "It is", "similar") < 0.3


def test_the_default_depends_on_the_pair_alone(g):
    xs, ys = ["hot", "ice cream", "It is hot"], ["cold", "milk", "It is cold"]
    expected = [
        g.similarity(x, y, name) for x, y, name in zip(xs, ys, ["related", "related", "similar"], strict=True)
    ]
    assert g.pairs(xs, ys) == pytest.approx(expected)
    assert [g.explain(x, y).measure for x, y in zip(xs, ys, strict=True)] == ["related", "related", "similar"]


def test_unknown_words_back_off_to_their_parts(either):
    assert either.similarity("dogwalker", "puppy") > either.similarity("dogwalker", "theory") + 0.15
    assert (
        either.similarity("unfollow", "follow", "similar")
        < 0.2
        < either.similarity("unfollow", "follow", "related")
    )
    assert "read as dog + walker" in either.explain("dogwalker", "puppy").reason
    assert "read as upholster" in either.explain("preupholster", "sofa").reason
    assert either.similarity("qqqq", "dog") is None
    assert either.similarity("covid", "Ovid") < 0.3


@pytest.mark.parametrize(("a", "b"), [("poodle", "dog"), ("A man is singing", "The guy doesn't sing well")])
@pytest.mark.parametrize("options", [{}, {"encoder": "default"}, {"corpus": "glosses"}])
def test_the_features_shares_alone_add_up_to_the_score(g, a, b, options):
    explanation = g.explain(a, b, "similar", **options)
    assert 0 < explanation.score < 1 and "limits" not in explanation.shares and len(explanation.graph) >= 2
    assert sum(explanation.shares.values()) == pytest.approx(
        g.pairs([a], [b], "similar", **options)[0], abs=1e-4
    )


def test_the_default_encoder_gives_its_makers_vectors():
    """The figures are from the Sentence Transformers library."""
    texts = ["This is an example sentence", " ".join(["the cat sat on a mat, dogs bark loudly"] * 20)]
    expected = [[0.0225026, -0.0782918, -0.0230307], [0.0113243, -0.0099509, -0.0380678]]
    assert encoder.load("default").embed(texts)[:, :3] == pytest.approx(np.array(expected), abs=1e-5)


def test_the_encoder_keeps_no_telemetry(tmp_path):
    """With telemetry on, ONNX Runtime keeps a device id and a queue of events in the user's cache."""
    encoder.load("default")
    settings = environment(tmp_path, HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    del settings["ORT_DISABLE_TELEMETRY"]
    code = "from graphsim.measures.fitted import encoder; encoder.load('default')"
    subprocess.run(
        [sys.executable, "-c", code], env=settings | {"HF_HUB_CACHE": constants.HF_HUB_CACHE}, check=True
    )
    assert not list(tmp_path.rglob(".onnxruntime"))


def test_kin_stand_in_for_each_other_in_sentences(either):
    kind, sister, stranger = either.pairs(
        ["A poodle is eating"] * 3, ["A dog is eating", "A horse is eating", "A lawyer is eating"], "similar"
    )
    assert kind > sister + 0.1 and kind > stranger + 0.1


def test_an_encoder_from_a_folder_and_kept_gloss_embeddings(tiny, tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), tmp_path / "model")
    near, far = tiny.pairs(["duck", "duck"], ["robin", "bread"], "similar", encoder=tmp_path / "model")
    assert near > far and near != tiny.similarity("duck", "robin", "similar", encoder="default")
    embedded, original = [], encoder.Encoder.embed
    monkeypatch.setattr(
        encoder.Encoder, "embed", lambda self, texts: embedded.extend(texts) or original(self, texts)
    )
    again = graphsim.open(tmp_path / "home").similarity(
        "duck", "robin", "similar", encoder=tmp_path / "model"
    )
    assert again == pytest.approx(near, abs=1e-6)
    assert embedded == ["another word for duck", "another word for robin"]
    with pytest.raises(graphsim.InputError, match=r"tokenizer\.json"):
        tiny.similarity("duck", "robin", encoder=tmp_path)


def test_the_fit_command_gives_the_shipped_weights(g, home, tmp_path):
    run(home, "fit", shared("data"), "--corpus", "glosses", "--no-encoder", "-o", tmp_path / "weights.json")
    fitted = json.loads((tmp_path / "weights.json").read_text())
    for unit, aim in product(("words", "sentences", "questions"), ("related", "similar")):
        name = f"{unit} {aim}"
        shipped = model.weights()[name]
        assert fitted[name]["terms"].keys() == shipped["terms"].keys()
        for feature, term in fitted[name]["terms"].items():
            assert term["slopes"] == pytest.approx(shipped["terms"][feature]["slopes"], abs=0.01), (
                name,
                feature,
            )
        for kind in shipped.keys() - {"bias", "terms"}:
            assert fitted[name][kind] == pytest.approx(shipped[kind], abs=0.002)


def test_no_reported_pair_is_fitted_on():
    sets = examples.rated_sets(shared("data"))
    used = {
        frozenset(pair)
        for given in sets.values()
        for pair, weight in zip(given.pairs, given.weights, strict=True)
        if weight
    }
    for name in ("words/simlex999", "words/ws353", "words/rg65", "words/yp130", "sentences/stsb-dev"):
        assert used.isdisjoint(frozenset(pair) for pair in zip(*rated(name)[:2], strict=True))


@pytest.mark.parametrize(
    ("data", "measure", "least"),
    [
        ("words/simlex999", "similar", 0.66),
        ("words/ws353", "related", 0.73),
        ("sentences/stsb-dev", "similar", 0.84),
        ("sentences/li30", "similar", 0.92),
    ],
)
def test_agreement_with_raters(g, data, measure, least):
    xs, ys, ratings = rated(data)
    assert spearmanr(np.nan_to_num(g.pairs(xs, ys, measure)), ratings).statistic >= least


@pytest.mark.parametrize("measure", ["related", "similar"])
def test_paraphrases_are_told_from_swaps_that_were_not_fitted_on(g, measure):
    paws = read_rated(shared("data/paraphrases/paws-dev.tsv.gz"))
    xs, ys, labels = (column[examples.SWAPS :] for column in paws)
    assert area_under_curve(g.pairs(xs, ys, measure), labels) >= 0.8
