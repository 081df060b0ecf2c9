"""The similarity graph: each region joined to its nearest others, by the cosine of their vectors."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy import ndarray
from scipy import sparse

from rsfp_graph.errors import InputError
from rsfp_graph.similarity.neighbours import Cosines, Search, Vectors, pair_hash
from rsfp_graph.support.executor import Executor, given_or_local
from rsfp_graph.support.matrices import distinct_rows, text_hashes
from rsfp_graph.support.progress import stage

SAMPLE = 10_000
PERCENTILE = 95
MOST_EDGES = 100_000_000
_BINS = 2**16
_QUERIES_A_TASK = 2048


@dataclass(frozen=True, eq=False)
class Edges:
    """Pairs of region rows, each once with first < second, in no particular order."""

    first: ndarray
    second: ndarray
    cosine: ndarray
    threshold: float
    """Every cosine is above this."""
    share: float
    """The share of all pairs that are above the threshold, in a sample."""


def similar_pairs(
    vectors: Vectors, ids: Iterable[str], *, top_k: int = 16, seed: int = 0, executor: Executor | None = None
) -> Edges:
    """The union of each row's `top_k` strongest neighbours above the threshold; 0 keeps all above it.

    Rows have unit length or are empty. Hashes of the ids and the seed draw the sample and break ties.
    """
    vectors, hashes = _as_float32(vectors), text_hashes(ids, seed)
    if len(hashes) != vectors.shape[0]:
        raise ValueError(f"There are {vectors.shape[0]} vectors but {len(hashes)} ids.")
    threshold, share = cosine_threshold(vectors[np.sort(np.argsort(hashes, kind="stable")[:SAMPLE])])
    expected = len(hashes) * (top_k or share * len(hashes) / 2)
    if top_k < 0 or min(expected, len(hashes) ** 2) > MOST_EDGES:
        raise InputError(
            f"--top-k {top_k} cannot be used on {len(hashes):,} regions: it must be 0 or more, "
            f"and give at most {MOST_EDGES:,} edges. The default is 16."
        )
    if top_k == 0:
        return Edges(*pairs_above(vectors, threshold, executor), threshold, share)
    return Edges(*strongest_pairs(vectors, hashes, top_k, threshold, executor), threshold, share)


def cosine_threshold(sample: Vectors) -> tuple[float, float]:
    """The 95th percentile of the cosines of different rows, rounded up to 2⁻¹⁶, and the share above it.

    If so many pairs are identical that it would be 1 and leave no edge, it is taken among the other pairs.
    """
    pairs = sample.shape[0] * (sample.shape[0] - 1)
    firsts, sets = distinct_rows(sample)
    cosines, sizes, counts = Cosines(sample[firsts]), np.bincount(sets), np.zeros(_BINS + 1, np.int64)
    for rows in cosines.chunks(np.arange(len(firsts), dtype=np.int32)):
        _count_cosines(rows, cosines.of(rows), sizes, counts)
    above = counts.sum() - np.cumsum(counts)
    ignored = counts[-1] if 100 * counts[-1] > (100 - PERCENTILE) * pairs else 0
    edge = int(np.argmax(100 * (above - ignored) <= (100 - PERCENTILE) * (pairs - ignored)))
    return edge / _BINS, float(above[edge] / max(pairs, 1))


def pairs_above(
    vectors: Vectors, threshold: float, executor: Executor | None = None
) -> tuple[ndarray, ndarray, ndarray]:
    """First rows, second rows and cosines of all pairs above a threshold."""
    rows = np.arange(vectors.shape[0], dtype=np.int32)
    shared = Cosines(_as_float32(vectors)), threshold
    found = [(rows[:0], rows[:0], np.empty(0, np.float32))]
    with given_or_local(executor) as pool:
        for chunks in pool.map(_pairs_from, _tasks(rows), shared):
            found += chunks
    first, second, cosine = map(np.concatenate, zip(*found, strict=True))
    return first, second, np.minimum(cosine, 1)


def strongest_pairs(
    vectors: Vectors, hashes: ndarray, top_k: int, threshold: float, executor: Executor | None = None
) -> tuple[ndarray, ndarray, ndarray]:
    """First rows, second rows and cosines of the union of each row's `top_k` strongest above a threshold.

    Equal vectors are searched once. Their regions form a ring in order of hash, and turn to other vectors
    only for the neighbours that the ring cannot give.
    """
    filled = (
        np.count_nonzero(vectors, axis=1) if isinstance(vectors, ndarray) else np.diff(vectors.indptr)
    ) > 0
    if not filled.any():
        return np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32)
    top_k = min(top_k, len(hashes))
    firsts, sets = distinct_rows(vectors)
    regions = np.flatnonzero(filled)
    rings = regions[np.lexsort((hashes[regions], sets[regions]))].astype(np.int32)
    sizes = np.bincount(sets)[filled[firsts]]
    starts = np.concatenate([[0], np.cumsum(sizes)])
    wanted = np.maximum(top_k - (sizes - 1), 0)
    index = Search.index_for(vectors[firsts[filled[firsts]]])
    search = Search(index, sizes, hashes[rings[starts[:-1]]], wanted, threshold)

    chosen, cosines = np.full((len(hashes), top_k), -1, np.int32), np.ones((len(hashes), top_k), np.float32)
    _join_rings(rings, starts, chosen)
    tasks = _tasks(search.queries())
    with given_or_local(executor) as pool, stage("Finding similar regions", len(tasks)) as advance:
        for queries, nearest in zip(tasks, pool.map(Search.run, tasks, search), strict=True):
            _join_nearest(queries, *nearest, rings, starts, hashes, chosen, cosines)
            advance(1)
    _drop_repeats(chosen)
    kept = chosen >= 0
    choosers, chosen = np.repeat(np.arange(len(hashes), dtype=np.int32), kept.sum(axis=1)), chosen[kept]
    return np.minimum(choosers, chosen), np.maximum(choosers, chosen), np.minimum(cosines[kept], 1)


def _as_float32(vectors: Vectors) -> Vectors:
    if isinstance(vectors, ndarray):
        return np.ascontiguousarray(vectors, np.float32)
    return sparse.csr_array(vectors, dtype=np.float32)


def _tasks(rows: ndarray) -> list[ndarray]:
    step = min(max(_QUERIES_A_TASK, len(rows) // 256), 4 * _QUERIES_A_TASK)
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def _pairs_from(shared: tuple[Cosines, float], rows: ndarray) -> list[tuple[ndarray, ndarray, ndarray]]:
    cosines, threshold = shared
    found = []
    for chunk in cosines.chunks(rows):
        block = np.minimum(cosines.of(chunk), 1)
        row, other = np.nonzero((block > threshold) & (np.arange(cosines.size) > chunk[:, None]))
        found.append((chunk[row], other.astype(np.int32), block[row, other]))
    return found


@njit(cache=True, nogil=True)
def _count_cosines(rows: ndarray, cosines: ndarray, sizes: ndarray, counts: ndarray) -> None:
    """Add ordered pairs of regions to a histogram whose bin b ends at b / _BINS."""
    for i in range(len(rows)):
        row = rows[i]
        for other in range(row + 1):
            if cosines[i, other] > 0:
                pairs = sizes[row] * (sizes[row] - 1 if other == row else 2 * sizes[other])
                counts[min(int(np.ceil(cosines[i, other] * _BINS)), _BINS)] += pairs


@njit(cache=True, nogil=True)
def _join_rings(rings: ndarray, starts: ndarray, chosen: ndarray) -> None:
    """Each region chooses the equal ones beside it: the next, the previous, the second next, and so on."""
    for ring in range(len(starts) - 1):
        size = starts[ring + 1] - starts[ring]
        for place in range(size):
            for k in range(min(size - 1, chosen.shape[1])):
                away = -(k // 2 + 1) if k % 2 else k // 2 + 1
                chosen[rings[starts[ring] + place], k] = rings[starts[ring] + (place + away) % size]


@njit(cache=True, nogil=True)
def _join_nearest(
    queries: ndarray,
    nearest: ndarray,
    nearest_cosines: ndarray,
    rings: ndarray,
    starts: ndarray,
    hashes: ndarray,
    chosen: ndarray,
    cosines: ndarray,
) -> None:
    """Fill each region's remaining choices from the nearest rings, entering each at a place of its own."""
    for i in range(len(queries)):
        first, last = starts[queries[i]], starts[queries[i] + 1]
        for region in rings[first:last]:
            k = last - first - 1
            for j in range(nearest.shape[1]):
                if nearest[i, j] < 0:
                    break
                start, size = starts[nearest[i, j]], starts[nearest[i, j] + 1] - starts[nearest[i, j]]
                entry = np.int64(pair_hash(hashes[region], hashes[rings[start]]))
                for step in range(min(size, chosen.shape[1] - k)):
                    chosen[region, k], cosines[region, k] = (
                        rings[start + (entry + step) % size],
                        nearest_cosines[i, j],
                    )
                    k += 1


@njit(cache=True, nogil=True)
def _drop_repeats(chosen: ndarray) -> None:
    """Where two regions chose each other, keep the earlier one's choice."""
    for region in range(len(chosen)):
        for k in range(chosen.shape[1]):
            other = chosen[region, k]
            if 0 <= other < region:
                for theirs in range(chosen.shape[1]):
                    if chosen[other, theirs] == region:
                        chosen[region, k] = -1
