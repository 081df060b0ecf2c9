"""The inner loops of the cost. Each adds its value to `total` and its derivative to `slopes`.

Every 2-D array has one column for each lane. Sparse matrices come as the three arrays of CSR.
"""

import numpy as np
from numpy import ndarray

from rsfp_graph.model.lanes import (
    decay,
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
    for i in range(len(rows)):
        total = spread(0)
        for entry in range(starts[i], starts[i + 1]):
            total += values[entry] * load(block, columns[entry])
        store(product, rows[i], total)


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
        store(scores, i, sigmoid(load(logits, members[i])))
        store(pulls, i, spread(0))
    weight = load(importance, 0)
    for i in range(len(members)):
        score, pull, loss = load(scores, i), load(pulls, i), spread(0)
        for entry in range(starts[i], starts[i + 1]):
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
