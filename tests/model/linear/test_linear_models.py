from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from rsfp_graph.biology.residues import AMINO_ACIDS, Residues
from rsfp_graph.model.linear import model as linear
from rsfp_graph.model.linear.parts import cut_parts
from rsfp_graph.model.linear.profiles import Composition, Stretches
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver.cost import UNUSED
from rsfp_graph.model.training.fitting import fit
from rsfp_graph.predictions.run_scores import run_scores
from rsfp_graph.predictions.scores import Batch
from tests.model.toy import DNA, KINASE, NUCLEUS, RNA, knowledge_of, planted, proteome_of, scores_of

SITE = "IPRSITE"


@pytest.fixture(scope="module")
def world():
    """Planted domains, with a short site at the start of each zinc cluster."""
    sequences, features, matches, annotations = planted()
    sites = [(protein, SITE, start + 5, start + 12) for protein, name, start, _ in matches if name[3] == "0"]
    features = [*features, (SITE, "InterPro", "Binding_site", "Recognition helix")]
    return sequences, features, matches + sites, annotations


@pytest.fixture(scope="module")
def trained(world):
    proteome = proteome_of(*world[:3])
    return proteome, fit(proteome, knowledge_of(proteome, world[3]), [DNA, RNA], Settings())


def test_parts_point_at_the_site_within_a_domain(trained):
    proteome, predictor = trained
    clusters = np.flatnonzero(proteome.regions["name"].str.starts_with("Zinc").to_numpy())
    parts = predictor.parts(proteome, DNA, clusters)
    best = parts.filter(pl.col("score") == pl.col("score").max().over("region"))
    assert best["start"].to_list() == proteome.regions["start"][clusters].to_list()
    assert (parts["score"].to_numpy() < scores_of(predictor, proteome)[parts["region"], 0]).all()


def test_parts_do_not_depend_on_what_else_is_asked_for(trained):
    proteome, predictor = trained
    together = predictor.parts(proteome, DNA, np.array([7, 400, 3, 8]))
    alone = predictor.parts(proteome, DNA, np.array([3]))
    assert np.allclose(together.filter(region=3)["score"], alone["score"], rtol=1e-5)
    assert predictor.parts(proteome, DNA, np.array([], int)).is_empty()


def test_contributions_add_up_and_name_the_better_region(trained):
    proteome, predictor = trained
    rows = np.arange(60)[::-1]
    found = predictor.contributions(proteome, DNA, rows)
    scores = scores_of(predictor, proteome)[:60, 0]
    assert np.allclose(found.baseline + found.values.sum(axis=1), logit(scores[rows]), atol=1e-3)
    trails = (
        found.values.toarray()[::-1, found.names.tolist().index("protein:another region fits better")] != 0
    )
    assert (trails == (scores < np.repeat(scores.reshape(-1, 3).max(axis=1), 3))).all()
    assert {"keyword:zinc", "protein keyword:zinc"} <= set(predictor.top_features(DNA)["feature"])


def test_a_mapping_carries_a_term_to_a_family_that_training_never_saw(world):
    sequences, features, matches, annotations = world
    proteome = proteome_of(sequences, features, matches)
    mappings = [(f"IPR2{variant}", KINASE) for variant in range(6)] + [("MAPPED", KINASE)]
    predictor = fit(proteome, knowledge_of(proteome, annotations, mappings), [KINASE], Settings())
    saved = Predictor.from_bytes(predictor.shared_bytes(), [predictor.term_bytes(KINASE)])
    names = ("MAPPED", "UNMAPPED")
    new = proteome_of(
        dict.fromkeys(names, sequences["SIM0000"]),
        [(name, "InterPro", "Domain", "Unheard of") for name in names],
        [(name, name, 1, 180) for name in names],
    )
    mapped, unmapped = logit(scores_of(saved, new)[:, 0])
    assert mapped > unmapped + 1


def test_a_release_with_no_match_or_no_label_still_fits(world):
    proteome = proteome_of(dict(list(world[0].items())[:30]), [], [])
    predictor = fit(proteome, knowledge_of(proteome, [("SIM0001", NUCLEUS)]), [DNA], Settings())
    assert not predictor.fits[DNA].published
    assert np.isfinite(scores_of(predictor, proteome)).all()
    assert run_scores(predictor, Batch(proteome, knowledge_of(proteome, [])), None).is_empty()


def test_the_similarity_edges_take_part(world, trained):
    proteome, predictor = trained
    uncoupled = replace(predictor.settings, similarity_weight=0.0)
    other = fit(proteome, knowledge_of(proteome, world[3]), [DNA, RNA], uncoupled)
    assert abs(scores_of(other, proteome) - scores_of(predictor, proteome)).max() > 0.01


def test_the_grid_varies_the_penalties_but_not_a_weight_that_was_given():
    points = linear.LinearModels(Settings(grid=True, penalty=2.0), {}).grid()
    assert {point["penalty"] for point in points} == {2.0}
    assert len({point["protein_penalty"] for point in points}) == 3


@given(st.lists(st.tuples(st.integers(1, 500), st.integers(1, 900)), min_size=1, max_size=5))
def test_parts_tile_their_regions(pairs):
    starts, lengths = np.array(pairs).T
    regions = Stretches(np.arange(len(pairs)), starts, starts + lengths - 1)
    parts, offsets = cut_parts(regions)
    for region, (start, length) in enumerate(pairs):
        own = parts.take(slice(offsets[region], offsets[region + 1]))
        assert [*own.start, start + length] == [start, *(own.end + 1)]
        assert min(length, 15) <= own.lengths.min() <= own.lengths.max() < 30


def test_composition_counts_just_the_stretch():
    stretch = Stretches(*np.array([[1], [2], [5]]))
    [roots] = Composition(Residues.of(["WWW", "WCCXKW"])).of(stretch)
    assert {a: round(float(r) ** 2, 2) for a, r in zip(AMINO_ACIDS, roots, strict=True) if r} == {
        "C": 0.5,
        "K": 0.25,
    }


def test_thinning_for_parts_is_bounded_and_undone_in_the_intercept(monkeypatch):
    for name, most in {"MOST_POSITIVES": 20, "FEWEST_NEGATIVES": 10, "MOST_NEGATIVES": 50}.items():
        monkeypatch.setattr(linear, name, most)
    targets = np.zeros((240, 2), np.int8)
    targets[:40] = [1, UNUSED]
    targets[:10, 1] = 1
    kept, bias = linear._bounded_sample(targets)
    assert ((kept == targets) | (kept == UNUSED)).all()
    assert ((kept == 1).sum(axis=0).tolist(), (kept == 0).sum(axis=0).tolist()) == ([20, 10], [50, 50])
    assert np.allclose(np.log([20 / 50, 10 / 50]) - bias, np.log([40 / 200, 10 / 200]))
    assert (linear._bounded_sample(targets[:, 1:])[0] == kept[:, 1:]).all()
