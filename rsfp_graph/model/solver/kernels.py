"""The inner loops of the cost. Each adds its value to `total` and its derivative to `slopes`.

Every 2-D array has one column for each lane. Sparse matrices come as the three arrays of CSR.
"""

import numpy as np
from numpy import ndarray

from rsfp_graph.model.solver.lanes import (
    decay,
    fetch_ahead,
    kernel,
    load,
    log1p,
    maximum,
    sigmoid,
    spread,
    store,
    tally,
    where_greater,
)


@kernel
def multiply(
    rows: ndarray, starts: ndarray, columns: ndarray, values: ndarray, block: ndarray, product: ndarray
) -> None:
    """product[rows] = matrix @ block."""
    one, two = np.uint64(1), np.uint64(2)
    for i in range(len(rows)):
        entry, end = starts[i], starts[i + 1]
        even = odd = spread(0)  # two sums, so that neither waits for its last addition
        while entry + one < end:
            even += values[entry] * load(block, columns[entry])
            odd += values[entry + one] * load(block, columns[entry + one])
            entry += two
        if entry < end:
            even += values[entry] * load(block, columns[entry])
        store(product, rows[i], even + odd)


@kernel
def add_dense(matrix: ndarray, block: ndarray, product: ndarray) -> None:
    """product += matrix @ block. BLAS would round a row by its position and by the number of threads."""
    last = len(matrix) - 1
    for a in range(0, len(matrix), 4):  # four rows at once fill the pipeline; at the end the last repeats
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        sum_a, sum_b, sum_c, sum_d = load(product, a), load(product, b), load(product, c), load(product, d)
        for j in range(matrix.shape[1]):
            weight = load(block, j)
            sum_a += matrix[a, j] * weight
            sum_b += matrix[b, j] * weight
            sum_c += matrix[c, j] * weight
            sum_d += matrix[d, j] * weight
        store(product, a, sum_a)
        store(product, b, sum_b)
        store(product, c, sum_c)
        store(product, d, sum_d)


@kernel
def add_dense_transposed(matrix: ndarray, block: ndarray, product: ndarray) -> None:
    """product += matrix.T @ block."""
    whole = len(matrix) // 4 * 4
    for i in range(0, whole, 4):
        a, b, c, d = load(block, i), load(block, i + 1), load(block, i + 2), load(block, i + 3)
        rows = matrix[i : i + 4]
        for j in range(matrix.shape[1]):
            four = rows[0, j] * a + rows[1, j] * b + rows[2, j] * c + rows[3, j] * d
            store(product, j, load(product, j) + four)
    for i in range(whole, len(matrix)):
        for j in range(matrix.shape[1]):
            store(product, j, load(product, j) + matrix[i, j] * load(block, i))


@kernel
def bag_loss(
    starts: ndarray,
    members: ndarray,
    labels: ndarray,
    importance: ndarray,
    sharpness: float,
    squared: bool,
    logits: ndarray,
    shares: ndarray,
    slopes: ndarray,
    total: ndarray,
) -> None:
    """The loss of each bag's pooled logit against its label. `shares` is room for the largest bag.

    Infinite sharpness takes the maximum, and members that tie for it share the derivative equally.
    """
    soft = sharpness < np.inf
    for bag in range(len(starts) - 1):
        first, last = starts[bag], starts[bag + 1]
        pooled = load(logits, members[first])
        for entry in range(first, last):
            fetch_ahead(logits, members, entry)
            fetch_ahead(slopes, members, entry)
            pooled = maximum(pooled, load(logits, members[entry]))
        all_shares = spread(0)
        for entry in range(first, last):
            behind = pooled - load(logits, members[entry])
            share = decay(behind * sharpness) if soft else where_greater(behind, 0, 0, 1)
            store(shares, entry - first, share)
            all_shares += share
        if soft:
            pooled += log1p(all_shares - 1) / sharpness

        label, weight, score = load(labels, bag), load(importance, bag), sigmoid(pooled)
        if squared:
            loss = (score - label) * (score - label)
            slope = 2 * (score - label) * score * (1 - score)
        else:
            loss = maximum(pooled, 0) - label * pooled + log1p(decay(pooled))
            slope = score - label
        tally(total, 0, weight * loss)
        slope *= weight / all_shares
        for entry in range(first, last):
            member = members[entry]
            store(slopes, member, load(slopes, member) + slope * load(shares, entry - first))


@kernel
def pair_loss(
    members: ndarray,
    starts: ndarray,
    partners: ndarray,
    strengths: ndarray,
    importance: ndarray,
    logits: ndarray,
    scores: ndarray,
    pulls: ndarray,
    slopes: ndarray,
    total: ndarray,
) -> None:
    """Σ strength × (score − partner's score)² over an upper triangle. `scores` and `pulls` are workspace."""
    for i in range(len(members)):
        fetch_ahead(logits, members, i)
        store(scores, i, sigmoid(load(logits, members[i])))
        store(pulls, i, spread(0))
    weight = load(importance, 0)
    for i in range(len(members)):
        fetch_ahead(slopes, members, i)
        score, pull, loss = load(scores, i), load(pulls, i), spread(0)
        for entry in range(starts[i], starts[i + 1]):
            fetch_ahead(scores, partners, entry)
            fetch_ahead(pulls, partners, entry)
            partner = partners[entry]
            gap = score - load(scores, partner)
            force = strengths[entry] * gap
            loss += force * gap
            pull += force
            store(pulls, partner, load(pulls, partner) - force)
        tally(total, 0, weight * loss)
        store(slopes, members[i], load(slopes, members[i]) + 2 * weight * pull * score * (1 - score))


@kernel
def penalty_loss(weights: ndarray, penalty: ndarray, gradient: ndarray, total: ndarray) -> None:
    """penalty × ‖weights‖², leaving out the last row: the intercept."""
    strength = load(penalty, 0)
    for j in range(len(weights) - 1):
        weight = load(weights, j)
        tally(total, 0, strength * weight * weight)
        store(gradient, j, load(gradient, j) + 2 * strength * weight)
