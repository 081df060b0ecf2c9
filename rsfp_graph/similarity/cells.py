"""Dense vectors grouped into cells by k-means, so that a search reads only the nearest cells."""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from numpy import ndarray
from threadpoolctl import threadpool_limits

from rsfp_graph.support.matrices import scramble

# The cells that a query reads are as many as find this share of a sample's exact neighbours. It lies a
# little above the 0.95 that is promised, as a sample can be lucky.
RECALL = 0.96
SAMPLED_QUERIES, NEIGHBOURS = 1000, 16
SAMPLED_PER_CELL = 30
_ROWS_AT_ONCE = 2048


class Cells:
    def __init__(self, vectors: ndarray) -> None:
        from sklearn.cluster import KMeans  # slow to import

        count, shuffled = isqrt(len(vectors)), np.argsort(scramble(np.arange(len(vectors))))
        with threadpool_limits(1):  # or the centres would differ with the number of threads
            means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0)
            centres = means.fit(vectors[shuffled[: SAMPLED_PER_CELL * count]]).cluster_centers_
        self.vectors, self.centres = (
            vectors,
            centres / np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9),
        )
        self.cell = np.concatenate([(some @ self.centres.T).argmax(axis=1) for some in _chunks(vectors)])
        self.order = np.argsort(self.cell, kind="stable").astype(np.int32)
        self.starts = np.searchsorted(self.cell[self.order], np.arange(count + 1))
        self.read = self._cells_needed(shuffled[-SAMPLED_QUERIES:])

    def blocks(self, queries: ndarray) -> Iterator[tuple[ndarray, ndarray, ndarray]]:
        """For each cell: the places of the queries that read it, its members, and their cosines."""
        own = self.vectors[queries]
        nearest = np.argpartition(-own @ self.centres.T, self.read - 1, axis=1)[:, : self.read].ravel()
        order = np.argsort(nearest, kind="stable")
        cells, firsts = np.unique(nearest[order], return_index=True)
        for cell, places in zip(cells, np.split(order // self.read, firsts[1:]), strict=True):
            members = self.order[self.starts[cell] : self.starts[cell + 1]]
            yield places, members, own[places] @ self.vectors[members].T

    def _cells_needed(self, sample: ndarray) -> int:
        ranks = []
        for some in np.array_split(sample, len(sample) * len(self.vectors) // 2**24 + 1):
            cosines = self.vectors[some] @ self.vectors.T
            cosines[np.arange(len(some)), some] = -1
            exact = np.argpartition(cosines, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
            rank_of_cell = (-self.vectors[some] @ self.centres.T).argsort(axis=1).argsort(axis=1)
            ranks.append(np.take_along_axis(rank_of_cell, self.cell[exact], axis=1))
        return int(np.quantile(np.concatenate(ranks), RECALL, method="higher")) + 1


def _chunks(vectors: ndarray) -> list[ndarray]:
    return np.array_split(vectors, len(vectors) // _ROWS_AT_ONCE + 1)
