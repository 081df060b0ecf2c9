import io
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import special
from sklearn.metrics import average_precision_score, precision_recall_curve

from rsfp_graph.errors import InputError
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.model.settings import MODELS, Settings
from rsfp_graph.model.training.fitting import fit
from rsfp_graph.model.training.metrics import validate
from rsfp_graph.support.executor import open_executor
from tests.model import toy
from tests.model.toy import DNA, KINASE, NUCLEIC, PROTEIN_BINDING, RNA, scores_of

TERMS = [DNA, RNA, KINASE]
PAPER = Settings(model="paper")


@pytest.fixture(scope="module")
def world():
    return toy.planted_world()


@pytest.fixture(scope="module", params=MODELS)
def predictor(request, world):
    return fit(*world, TERMS, Settings(model=request.param))


def test_a_term_with_anothers_labels_gets_the_model_that_it_would_get_alone(world):
    proteome, knowledge = world
    knowledge = replace(knowledge, annotations=knowledge.annotations.filter(pl.col("term") != RNA))
    both, alone = (
        fit(proteome, knowledge, terms, Settings()) for terms in ([DNA, KINASE, NUCLEIC], [NUCLEIC])
    )
    assert both.terms == [DNA, KINASE, NUCLEIC] and both.fits[DNA].positives == both.fits[NUCLEIC].positives
    assert both.term_bytes(NUCLEIC) == alone.term_bytes(NUCLEIC)


@pytest.mark.parametrize(
    "settings",
    [
        PAPER,
        replace(PAPER, optimiser="sgd"),
        replace(PAPER, space="interpro"),
        replace(PAPER, top_k=0),
        Settings(),
    ],
    ids=["paper", "sgd", "interpro", "all pairs", "default"],
)
def test_protein_labels_alone_find_the_planted_regions(world, settings):
    proteome, held_out = world[0], np.arange(300) % 3 == 0
    predictor = fit(*world, TERMS, settings, held_out=held_out)
    unseen = held_out[proteome.regions["protein"]]
    for column, family in enumerate(toy.FUNCTIONS):
        planted = proteome.regions["name"].str.starts_with(family).to_numpy()
        assert average_precision_score(planted[unseen], scores_of(predictor, proteome)[unseen, column]) > 0.95
        assert predictor.fits[TERMS[column]].published


def test_a_term_with_no_signal_or_no_positives_is_not_published(world):
    proteome, _ = world
    random = np.random.default_rng(0)
    shuffled = [
        (accession, DNA if random.random() < 0.3 else KINASE) for accession in proteome.proteins["accession"]
    ]
    predictor = fit(proteome, toy.knowledge_of(proteome, shuffled), [DNA, RNA], PAPER)
    assert [fit.published for fit in predictor.fits.values()] == [False, False]
    assert predictor.fits[DNA].aupr < 0.45  # the training proteins themselves score higher
    assert np.isfinite(scores_of(predictor, proteome)).all()


@pytest.mark.parametrize("model", MODELS)
def test_nothing_known_of_held_out_proteins_changes_any_score(model):
    sequences, features, matches, annotations = toy.planted()
    held = sorted(sequences)[::3]
    features.append(("PF1", "Pfam", "signature", "Only in held-out proteins"))
    proteome = toy.proteome_of(
        sequences, features, matches + [(protein, "PF1", 5, 40) for protein in held[:30]]
    )
    changed = [row for row in annotations if row[0] not in held]
    changed += [(protein, KINASE) for protein in held[::2]] + [
        (protein, DNA, "IDA", True) for protein in held
    ]
    changed += [(protein, RNA, "IDA", False, 1, 60) for protein in held[::3]]
    mapped = [("PF1", RNA)]  # the default model may read a mapping as a feature, but none as a label
    mask = proteome.proteins["accession"].is_in(held).to_numpy()
    before, after = (
        fit(proteome, knowledge, TERMS, Settings(model=model), held_out=mask)
        for knowledge in (
            toy.knowledge_of(proteome, annotations, mapped if model == "default" else []),
            toy.knowledge_of(proteome, changed, mapped),
        )
    )
    assert np.array_equal(scores_of(before, proteome), scores_of(after, proteome))
    assert before.fits[DNA].threshold == after.fits[DNA].threshold
    assert before.split.filter(fold=-1)["accession"].to_list() == held


def test_a_terms_scores_depend_on_neither_threads_nor_the_other_terms(world, predictor):
    with open_executor(threads=3) as executor:
        other = fit(*world, [NUCLEIC, KINASE], predictor.settings, executor=executor)
    assert np.array_equal(scores_of(other, world[0])[:, 1], scores_of(predictor, world[0])[:, 2])


def test_a_saved_predictor_scores_a_protein_alone_as_it_did_among_the_others(world, predictor):
    sequences, features, matches, _ = toy.planted()
    own = [match for match in matches if match[0] == "SIM0007"]
    alone = toy.proteome_of(
        {"SIM0007": sequences["SIM0007"]}, [f for f in features if f[0] in {m[1] for m in own}], own
    )
    restored = Predictor.from_bytes(predictor.shared_bytes(), map(predictor.term_bytes, TERMS))
    np.testing.assert_allclose(scores_of(restored, alone), scores_of(predictor, world[0])[21:24], rtol=1e-5)
    assert restored.settings == predictor.settings
    assert restored.split.equals(predictor.split)
    assert restored.fits[DNA].threshold == predictor.fits[DNA].threshold


def test_damaged_bytes_and_pickles_are_refused(predictor):
    pickled = io.BytesIO()
    np.savez(pickled, _facts=np.array([{"settings": None}], object))
    for shared in (
        b"",
        b"<html>",
        predictor.shared_bytes()[:-40],
        pickled.getvalue(),
        predictor.term_bytes(DNA),
    ):
        with pytest.raises(InputError, match="saved model"):
            Predictor.from_bytes(shared)


def test_contributions_add_up_to_the_score_and_name_the_cause(world, predictor):
    proteome, regions = world[0], np.arange(0, 900, 7)
    taken_apart, scores = (
        predictor.contributions(proteome, DNA, regions),
        scores_of(predictor, proteome)[regions, 0],
    )
    np.testing.assert_allclose(
        special.expit(taken_apart.baseline + taken_apart.values.sum(axis=1)), scores, atol=1e-4
    )
    assert taken_apart.names[taken_apart.values.toarray()[scores.argmax()].argmax()] in (
        "keyword:zinc",
        "keyword:cluster",
    )
    assert {"keyword:zinc", "keyword:cluster"} <= set(predictor.top_features(DNA, 6)["feature"])


def test_a_whole_protein_term_gives_every_region_its_proteins_score(world):
    proteome = world[0]
    plain = scores_of(fit(*world, TERMS, PAPER), proteome)
    predictor = fit(*world, TERMS, replace(PAPER, whole_protein_terms=(RNA,)))
    scores = scores_of(predictor, proteome)
    assert np.array_equal(scores[:, 1], plain[:, 1].reshape(-1, 3).max(axis=1).repeat(3))
    assert np.array_equal(scores[:, 0], plain[:, 0])
    taken_apart = predictor.contributions(proteome, RNA, np.arange(30))
    np.testing.assert_allclose(
        special.expit(taken_apart.baseline + taken_apart.values.sum(axis=1)), scores[:30, 1], atol=1e-4
    )


def test_the_grid_gives_each_term_the_point_that_did_best_on_validation_proteins(world):
    settings = replace(PAPER, grid=True, region_weight=0.0, validation_folds=2)
    searched = fit(*world, TERMS, settings).fits
    points = [
        replace(settings, similarity_weight=w1, penalty=penalty)
        for w1 in (0.02, 2.0)
        for penalty in (0.02, 0.2)
    ]
    fixed = [fit(*world, TERMS, point).fits for point in points]
    assert len({fits[DNA].aupr for fits in fixed}) > 1
    for term in TERMS:
        assert searched[term].aupr >= max(fits[term].aupr for fits in fixed)
        assert searched[term].tuning.keys() == {"protein_penalty", "similarity", "region", "penalty"}


def test_thresholds_and_metrics_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.2
    scores = np.round(random.normal(truth, 0.6), 1)
    ours = validate(truth, scores)
    precision, recall, thresholds = precision_recall_curve(truth, scores)
    best = np.argmax(precision * recall / (precision + recall + 1e-12))
    assert (ours.threshold, ours.precision, ours.recall) == pytest.approx(
        (thresholds[best], precision[best], recall[best])
    )
    assert ours.aupr == pytest.approx(average_precision_score(truth, scores))
    assert ours.published


def test_random_scores_are_published_about_once_in_a_hundred_times_at_most():
    random, truth = np.random.default_rng(0), np.arange(2000) < 25
    assert sum(validate(truth, random.random(2000)).published for _ in range(500)) <= 8


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "best"}, "no model 'best'"),
        ({"space": "embeddings"}, "no space 'embeddings'"),
        ({"top_k": -1}, "top_k must be"),
        ({"seed": -1}, "seed must be"),
        ({"penalty": 0.0}, "penalty weight"),
        ({"similarity_weight": float("nan")}, "similarity weight"),
        ({"optimiser": "sgd"}, "--model paper"),
        ({"model": "paper", "embeddings": "some/model"}, "default model only"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        Settings(**settings)


def test_asking_for_no_term_or_one_that_was_not_fitted_is_an_error(world, predictor):
    with pytest.raises(InputError, match="no term to fit"):
        fit(*world, [], PAPER)
    with pytest.raises(InputError, match=f"no model for {PROTEIN_BINDING}"):
        predictor.top_features(PROTEIN_BINDING)
