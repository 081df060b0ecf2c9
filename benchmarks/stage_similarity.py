"""Each region's 16 nearest others above the threshold, against sparse_dot_topn on the same matrix.

Both sides are given the threshold and the same threads. Ours also breaks ties evenly and merges the two
directions of an edge; the peer only finds the neighbours.
"""

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from benchmarks.harness import YEASTS, Data, Measurement, timed
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.features.vocabulary import Vocabulary
from rsfp_graph.similarity.cosine import similar_pairs, strongest_pairs
from rsfp_graph.support.executor import Executor, open_executor
from rsfp_graph.support.matrices import owners, text_hashes

TOP_K = 16
TARGETS = {"keywords": 2, "kmers": 1}


def measure(data: Data) -> list[Measurement]:
    cases = [(release, "keywords") for release in data.releases] + [(YEASTS, "kmers")] * (
        YEASTS in data.releases
    )
    with open_executor() as executor:
        return [_compare(data.arrays(release)[0], release, space, executor) for release, space in cases]


def _compare(proteome: Proteome, release: str, space: str, executor: Executor) -> Measurement:
    vectors, ids = Vocabulary.learn(proteome, space).regions(proteome), proteome.regions["id"]
    threshold = similar_pairs(vectors, ids, executor=executor).threshold  # also compiles the kernels
    matrix = sparse.csr_matrix(vectors)
    repeats = 3 if vectors.nnz < 500_000 else 1
    our_seconds, (first, second, cosine) = timed(
        lambda: strongest_pairs(vectors, text_hashes(ids, 0), TOP_K, threshold, executor), repeats
    )
    peer_seconds, nearest = timed(  # one more, since a row finds itself
        lambda: sp_matmul_topn(matrix, matrix.T.tocsr(), TOP_K + 1, threshold, n_threads=executor.threads),
        repeats,
    )
    rows = owners(nearest.indptr)
    others = rows != nearest.indices
    theirs = _strongest(rows[others], nearest.data[others], len(ids))
    ours = _strongest(np.concatenate([first, second]), np.tile(cosine, 2), len(ids))
    # Tied neighbours may differ, but not their cosines. Rounding decides those at the threshold.
    np.testing.assert_allclose(np.maximum(ours, threshold), np.maximum(theirs, threshold), atol=1e-5)
    return Measurement(
        "similarity", f"{release}, {space}", "sparse_dot_topn", peer_seconds, our_seconds, TARGETS[space]
    )


def _strongest(rows: np.ndarray, cosines: np.ndarray, size: int) -> np.ndarray:
    """Each row's TOP_K highest cosines, falling."""
    order = np.lexsort((-cosines, rows))
    rows, cosines = rows[order], cosines[order]
    rank = np.arange(len(rows)) - np.searchsorted(rows, rows)
    table = np.zeros((size, TOP_K), np.float32)
    table[rows[rank < TOP_K], rank[rank < TOP_K]] = cosines[rank < TOP_K]
    return table
