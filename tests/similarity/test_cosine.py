import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import normalize

from rsfp_graph.errors import InputError
from rsfp_graph.similarity import neighbours
from rsfp_graph.similarity.cells import Cells
from rsfp_graph.similarity.cosine import similar_pairs, strongest_pairs
from rsfp_graph.support.executor import open_executor
from rsfp_graph.support.matrices import text_hashes


def names(count):
    return [f"region {number}" for number in range(count)]


def unit_rows(rows, columns, density, seed=0):
    return normalize(sparse.random_array((rows, columns), density=density, format="csr", rng=seed))


def as_set(edges, label=int):
    return {frozenset(map(label, pair)) for pair in zip(edges.first, edges.second, strict=True)}


def degrees(edges, rows):
    return np.bincount(np.concatenate([edges.first, edges.second]), minlength=rows)


def off_diagonal_cosines(vectors):
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, np.nan)
    return cosines


@pytest.mark.parametrize(
    ("density", "dense"), [(0.03, False), (0.4, False), (0.4, True)], ids=["pruned", "scanned", "dense"]
)
def test_edges_are_the_union_of_each_rows_strongest_above_the_percentile(density, dense):
    vectors = unit_rows(400, 300, density)
    edges = similar_pairs(vectors.toarray() if dense else vectors, names(400), top_k=5)
    cosines = off_diagonal_cosines(vectors)
    assert edges.threshold == pytest.approx(np.nanpercentile(cosines, 95), abs=1e-4)
    assert edges.share == pytest.approx(0.05, abs=1e-3)
    expected = {
        frozenset((row, int(other)))
        for row in range(400)
        for other in np.argsort(-cosines[row])[:5]
        if cosines[row, other] > edges.threshold
    }
    assert as_set(edges) == expected
    assert len(edges.first) == len(expected)
    assert (edges.first < edges.second).all()
    np.testing.assert_allclose(edges.cosine, cosines[edges.first, edges.second], atol=1e-6)


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 9), st.integers(2, 12), st.sampled_from([0.0, 0.45]))
def test_with_ties_and_duplicates_each_row_still_has_its_strongest_cosines(seed, top_k, columns, threshold):
    vectors = sparse.csr_array(
        normalize(np.random.default_rng(seed).random((60, columns)) < 0.3), dtype=np.float32
    )
    first, second, cosine = strongest_pairs(vectors, text_hashes(names(60), seed), top_k, threshold)
    cosines = off_diagonal_cosines(vectors)
    np.testing.assert_allclose(cosine, cosines[first, second], atol=1e-6)
    assert len(set(zip(first, second, strict=True))) == len(first) <= 60 * top_k
    for row in range(60):
        best = np.sort(cosines[row][cosines[row] > threshold])[::-1][:top_k]
        own = np.sort(cosine[(first == row) | (second == row)])[::-1][:top_k]
        np.testing.assert_allclose(own, best, atol=1e-6)


def test_many_dense_vectors_are_searched_by_cells_which_find_95_in_100_edges(monkeypatch):
    random = np.random.default_rng(0)
    vectors = normalize(
        random.normal(size=(6000, 6)) @ random.normal(size=(6, 40)) + random.normal(size=(6000, 40))
    )
    exact = as_set(similar_pairs(vectors, names(6000)))
    monkeypatch.setattr(neighbours, "MOST_EXACT", 5000)
    found = as_set(similar_pairs(vectors, names(6000)))
    assert 0.95 <= len(found & exact) / len(exact) < 1
    cells = Cells(vectors.astype(np.float32))
    assert cells.read < len(cells.centres) / 4


def test_top_k_of_zero_keeps_every_pair_above_the_threshold():
    vectors = unit_rows(300, 100, 0.05)
    edges = similar_pairs(vectors, names(300), top_k=0)
    assert as_set(edges) == {
        frozenset(pair) for pair in np.argwhere(off_diagonal_cosines(vectors) > edges.threshold).tolist()
    }
    assert 2 * len(edges.first) / edges.share == pytest.approx(300 * 299)


def test_duplicates_form_a_ring_and_empty_rows_have_no_edges():
    vectors = sparse.vstack([sparse.csr_array(np.ones((200, 1))), sparse.csr_array((1800, 1))])
    assert degrees(similar_pairs(vectors, names(2000)), 2000).tolist() == [16] * 200 + [0] * 1800


def test_a_vector_that_half_the_regions_share_does_not_raise_the_threshold_to_one():
    common = sparse.csr_array(np.ones((300, 1)))
    edges = similar_pairs(sparse.block_diag([common, unit_rows(300, 50, 0.1)]), names(600))
    assert edges.threshold < 0.5
    assert degrees(edges, 600)[:300].tolist() == [16] * 300
    assert np.median(degrees(edges, 600)[300:]) >= 16


def test_equally_near_vectors_share_the_edges_evenly():
    """300 vectors share one token, and each has one of its own: all their cosines are equal."""
    alike = normalize(np.hstack([np.ones((300, 1)), np.eye(300)]))
    edges = similar_pairs(
        sparse.vstack([sparse.csr_array(alike), sparse.csr_array((1700, 301))]), names(2000)
    )
    assert degrees(edges, 2000)[:300].min() >= 16
    assert degrees(edges, 2000).max() < 45


def test_rows_near_a_ring_enter_it_at_different_places():
    ring = np.hstack([np.ones((150, 1)), np.zeros((150, 150))])
    outsiders = normalize(np.hstack([np.ones((150, 1)), np.eye(150)]))
    vectors = sparse.vstack([sparse.csr_array(np.vstack([ring, outsiders])), sparse.csr_array((1700, 151))])
    assert degrees(similar_pairs(vectors, names(2000)), 2000).max() < 50


def test_edges_depend_on_ids_and_seed_but_not_on_order_or_threads():
    vectors = sparse.csr_array(normalize(np.random.default_rng(0).random((5000, 60)) < 0.05))
    ids, order = np.array(names(5000)), np.random.default_rng(1).permutation(5000)
    with open_executor(threads=1) as one, open_executor(threads=3) as three:
        plain = as_set(similar_pairs(vectors, ids, top_k=4, executor=one), ids.item)
        assert (
            as_set(similar_pairs(vectors[order], ids[order], top_k=4, executor=three), ids[order].item)
            == plain
        )
    assert as_set(similar_pairs(vectors, ids, top_k=4, seed=1), ids.item) != plain


@pytest.mark.parametrize("rows", [0, 1, 3])
@pytest.mark.parametrize("top_k", [0, 16])
def test_nothing_to_compare_gives_no_edges(rows, top_k):
    assert len(similar_pairs(sparse.csr_array((rows, 4)), names(rows), top_k=top_k).first) == 0


def test_more_edges_than_can_be_stored_are_refused():
    with pytest.raises(InputError, match="at most 100,000,000 edges"):
        similar_pairs(unit_rows(150_000, 10, 0.01), names(150_000), top_k=1000)
