"""Nearest neighbours by cosine among distinct unit vectors, each standing for some equal regions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numba import njit
from numpy import ndarray
from scipy import sparse

from rsfp_graph.similarity.cells import Cells
from rsfp_graph.support.matrices import owners

Vectors: TypeAlias = sparse.csr_array | ndarray

MOST_EXACT = 100_000  # dense vectors; with more, the search is approximate
_LONGEST_PRUNED = 48  # mean entries a row; past this the bounds exclude too little to pay for themselves
_CELLS_AT_ONCE = 2**22
_SLACK = np.float32(1.0001)  # keeps a bound above the cosine through rounding

_kernel = njit(cache=True, nogil=True)


def _arrays(matrix: sparse.csr_array) -> tuple[ndarray, ndarray, ndarray]:
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


class Cosines:
    """All the cosines of some rows at a time."""

    def __init__(self, vectors: Vectors) -> None:
        self.size = vectors.shape[0]
        self.dense = vectors if isinstance(vectors, ndarray) else None
        if self.dense is None:
            self.arrays = (*_arrays(vectors), *_arrays(sparse.csr_array(vectors.T)))
        # Sparse rows are summed into the cache; BLAS needs many rows to reach its speed.
        self.step = (
            max(_CELLS_AT_ONCE // 32 // max(self.size, 1), 1)
            if self.dense is None
            else max(_CELLS_AT_ONCE // max(self.size, 1), 64)
        )

    def of(self, rows: ndarray) -> ndarray:
        if self.dense is not None:
            return self.dense[rows] @ self.dense.T
        cosines = np.zeros((len(rows), self.size), np.float32)
        _accumulate(rows, *self.arrays, cosines)
        return cosines

    def blocks(self, queries: ndarray) -> Iterator[tuple[ndarray, ndarray, ndarray]]:
        """The places of some queries, all the rows, and their cosines."""
        others = np.arange(self.size, dtype=np.int32)
        return ((places, others, self.of(queries[places])) for places in self.chunks(np.arange(len(queries))))

    def chunks(self, rows: ndarray) -> list[ndarray]:
        return [rows[start : start + self.step] for start in range(0, len(rows), self.step)]


class PrefixIndex:
    """An inverted index that lets a search stop early, by the Cauchy–Schwarz inequality.

    Features are ordered from rare to common. If f is the first that two vectors share, their cosine is at
    most the product of their lengths from f on. Each feature lists its vectors by that length, longest first,
    so a search leaves a list as soon as the bound falls under its weakest neighbour so far.
    """

    def __init__(self, vectors: sparse.csr_array) -> None:
        self.width = vectors.shape[1]
        rare_first = np.argsort(np.bincount(vectors.indices, minlength=self.width), kind="stable")
        vectors = vectors[:, rare_first].sorted_indices()
        rows, squares = owners(vectors.indptr), np.cumsum(vectors.data.astype(np.float64) ** 2)
        after = np.maximum(squares[vectors.indptr[1:] - 1][rows] - squares, 0)
        rest, tail = np.sqrt([after, after + vectors.data**2]).astype(np.float32)
        order = np.argsort(vectors.indices.astype(np.uint64) << np.uint64(32) | ~tail.view(np.uint32))
        starts = np.searchsorted(vectors.indices[order], np.arange(self.width + 1)).astype(np.uint64)
        postings = starts, rows[order].view(np.uint32), vectors.data[order], rest[order], tail[order]
        self.arrays = (*_arrays(vectors), rest, tail, *postings)


@dataclass(frozen=True)
class Search:
    """Finds, for a vector, the nearest others above `threshold` that hold `wanted` regions between them."""

    index: Cosines | PrefixIndex | Cells
    sizes: ndarray
    salts: ndarray
    wanted: ndarray
    threshold: float

    @staticmethod
    def index_for(vectors: Vectors) -> Cosines | PrefixIndex | Cells:
        if isinstance(vectors, ndarray):
            return Cells(vectors) if len(vectors) > MOST_EXACT else Cosines(vectors)
        return PrefixIndex(vectors) if vectors.nnz <= _LONGEST_PRUNED * vectors.shape[0] else Cosines(vectors)

    def queries(self) -> ndarray:
        """The vectors that want neighbours. Those of a cell go together, since they read the same cells."""
        order = (
            self.index.order if isinstance(self.index, Cells) else np.arange(len(self.wanted), dtype=np.int32)
        )
        return order[self.wanted[order] > 0]

    def run(self, queries: ndarray) -> tuple[ndarray, ndarray]:
        """Neighbours, nearest first and then −1, and their cosines: a row for each query."""
        shape = len(queries), int(self.wanted.max()) + 1
        found, cosines = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        rules = self.sizes, self.salts, self.wanted, np.nextafter(np.float32(self.threshold), np.float32(2))
        if isinstance(self.index, PrefixIndex):
            room = np.zeros(self.index.width, np.float32), np.full(len(self.sizes), -1, np.int32)
            _search_pruned(queries, *self.index.arrays, *room, *rules, found, cosines)
        else:
            floors = np.full(len(queries), rules[-1])
            for block in self.index.blocks(queries):
                _search_block(queries, *block, *rules[:-1], floors, found, cosines)
        return found[:, :-1], cosines[:, :-1]


@_kernel
def _accumulate(
    rows: ndarray,
    starts: ndarray,
    features: ndarray,
    values: ndarray,
    list_starts: ndarray,
    listed: ndarray,
    listed_values: ndarray,
    cosines: ndarray,
) -> None:
    for i in range(len(rows)):
        sums = cosines[i]
        for entry in range(starts[rows[i]], starts[rows[i] + 1]):
            feature, value = features[entry], values[entry]
            for place in range(list_starts[feature], list_starts[feature + 1]):
                sums[listed[place]] += value * listed_values[place]


@_kernel
def pair_hash(first: np.uint64, second: np.uint64) -> np.uint64:
    """An order among equally near vectors that differs for each query, so that none is everyone's choice."""
    mixed = (first ^ second) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(16)


@_kernel
def _offer(
    candidate: int,
    cosine: float,
    query: int,
    sizes: ndarray,
    salts: ndarray,
    wanted: int,
    floor: float,
    found: ndarray,
    cosines: ndarray,
) -> float:
    """Put a candidate in its place in a sorted list. Returns the least cosine that can still enter."""
    order = pair_hash(salts[query], salts[candidate])
    place = len(found) - 1
    while place and (
        found[place - 1] < 0
        or cosines[place - 1] < cosine
        or (cosines[place - 1] == cosine and pair_hash(salts[query], salts[found[place - 1]]) > order)
    ):
        found[place], cosines[place] = found[place - 1], cosines[place - 1]
        place -= 1
    found[place], cosines[place] = candidate, cosine
    held = 0
    for place in range(len(found)):
        if held >= wanted or found[place] < 0:
            found[place] = -1
        else:
            held += sizes[found[place]]
            if held >= wanted:
                floor = cosines[place]
    return floor


@_kernel
def _search_block(
    queries: ndarray,
    places: ndarray,
    others: ndarray,
    block: ndarray,
    sizes: ndarray,
    salts: ndarray,
    wanted: ndarray,
    floors: ndarray,
    found: ndarray,
    cosines: ndarray,
) -> None:
    for i, place in enumerate(places):
        query, floor, row = np.int64(queries[place]), floors[place], block[i]
        for column in range(len(row)):
            if row[column] >= floor and others[column] != query:
                other = np.int64(others[column])
                floor = _offer(
                    other,
                    row[column],
                    query,
                    sizes,
                    salts,
                    wanted[query],
                    floor,
                    found[place],
                    cosines[place],
                )
        floors[place] = floor


@_kernel
def _search_pruned(
    queries: ndarray,
    starts: ndarray,
    features: ndarray,
    values: ndarray,
    rests: ndarray,
    tails: ndarray,
    list_starts: ndarray,
    listed: ndarray,
    listed_values: ndarray,
    listed_rests: ndarray,
    listed_tails: ndarray,
    spread: ndarray,
    seen_by: ndarray,
    sizes: ndarray,
    salts: ndarray,
    wanted: ndarray,
    lowest: float,
    found: ndarray,
    cosines: ndarray,
) -> None:
    for i in range(len(queries)):
        query, floor = np.int64(queries[i]), lowest
        seen_by[query] = query
        for entry in range(starts[query], starts[query + 1]):
            spread[features[entry]] = values[entry]
        for entry in range(starts[query], starts[query + 1]):
            value, rest, tail = values[entry] * _SLACK, rests[entry] * _SLACK, tails[entry] * _SLACK
            for place in range(list_starts[features[entry]], list_starts[features[entry] + 1]):
                if tail * listed_tails[place] < floor:
                    break
                other = np.int64(listed[place])
                if (
                    value * listed_values[place] + rest * listed_rests[place] < floor
                    or seen_by[other] == query
                ):
                    continue
                seen_by[other] = query
                cosine = np.float32(0)
                for theirs in range(starts[other], starts[other + 1]):
                    cosine += spread[features[theirs]] * values[theirs]
                if cosine >= floor:
                    floor = _offer(
                        other, cosine, query, sizes, salts, wanted[query], floor, found[i], cosines[i]
                    )
        for entry in range(starts[query], starts[query + 1]):
            spread[features[entry]] = 0
