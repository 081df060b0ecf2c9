"""Groups of homologous proteins, so that a model is never judged on a relative of what it learned from."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

# Pairs at 30% identity over half the length are to be joined. Another aligner would put the ends and the gaps
# a little differently, so both limits leave a margin.
LEAST_IDENTITY, LEAST_COVERAGE = 0.27, 0.45

Numbers = NDArray[np.int32]


def homology_groups(hits: pl.DataFrame, lengths: NDArray) -> Numbers:
    """A group for each protein, counted from 0 in order of first appearance. `hits` are between their rows.

    Two proteins are joined by their alignments together, if these cover enough of the longer one.
    """
    lengths, span = np.asarray(lengths), pl.col("end") - pl.col("start") + 1
    pairs = hits.group_by("query", "target").agg(covered=span.sum(), same=(span * pl.col("identity")).sum())
    query, target, covered, same = (column.to_numpy() for column in pairs)
    needed = LEAST_COVERAGE * np.maximum(lengths[query], lengths[target])
    joined = (covered >= needed) & (same >= LEAST_IDENTITY * covered)
    links = sparse.coo_array(
        (joined[joined], (query[joined], target[joined])), shape=(len(lengths), len(lengths))
    )
    return sparse.csgraph.connected_components(links, directed=False)[1].astype(np.int32)


def deal_groups(groups: NDArray, folds: int, seed: int, weights: NDArray | None = None) -> Numbers:
    """A fold for each protein. Groups stay whole; the heaviest go first, each to the lightest fold."""
    # The small constant spreads weightless proteins evenly too.
    sizes = np.bincount(groups, None if weights is None else np.asarray(weights, float) + 1e-9)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    order = shuffled[np.argsort(-np.round(sizes[shuffled]), kind="stable")]
    fold_of, loads = np.empty(len(sizes), np.int32), [0.0] * folds
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        fold_of[group] = lightest = loads.index(min(loads))
        loads[lightest] += size if size > 0.5 else 1.0
    return fold_of[groups]
