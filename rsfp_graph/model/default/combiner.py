"""Weighs the lines of evidence, with one set of weights for all the terms of an aspect.

Whether: a logistic regression. Its weights differ for terms with and without a linear model, and shift for a
protein with a close homologue. Where: a softmax over the protein's regions. Both are drawn towards weights
that would be sensible with no data at all, so a small release gets a sound combiner too.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import scipy
from scipy.special import expit, log_expit

from rsfp_graph.support.matrices import owners

# Each input's weight before any data; those not listed start at 0.
WHETHER_PRIOR = {
    "mapped": 2.5,
    "family_mean": 2.0,
    "family_narrow": 2.0,
    "vote_sharp": 3.0,
    "vote_against": -2.0,
    "bits": 0.7,
    "identity": 2.0,
    "coverage": 0.5,
    "lead": -1.5,
    "name_cosine": 1.5,
    "chance": 4.0,
    "log_odds": 0.2,
    "constant": -3.5,
}
WHERE_PRIOR = {
    "mapped": 0.5,
    "mappings": 1.0,
    "family_best": 2.0,
    "vote": 0.5,
    "vote_rare": 0.3,
    "site_carried": 2.0,
    "site_in_family": 1.0,
    "site_outside_family": -1.0,
    "name_cosine": 1.5,
    "logit": 0.8,
    "named": 0.5,
}
WHETHER_PULL, WHERE_PULL = 3.0, 5.0  # towards the prior, against the summed loss
GROUPS = 3

Weights = dict[str, list[float]]


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each pair, and a column for each of the inputs `names`."""

    names: list[str]
    values: np.ndarray

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[:, self.names.index(name)]

    def take(self, rows: np.ndarray) -> "Evidence":
        return Evidence(self.names, self.values[rows])

    def without(self, names: list[str]) -> "Evidence":
        kept = [column for column, name in enumerate(self.names) if name not in names]
        return Evidence([self.names[column] for column in kept], self.values[:, kept])

    @staticmethod
    def joined(parts: "list[Evidence]") -> "Evidence":
        return Evidence(parts[0].names, np.vstack([part.values for part in parts]))


@dataclass(frozen=True)
class Combiner:
    whether: Weights
    """For each input, its weights in the groups that `groups_of` marks."""
    where: dict[str, float]
    unscanned: Weights = field(default_factory=dict)
    unscanned_where: dict[str, float] = field(default_factory=dict)
    """The same two for proteins that come with no scan, if they have weights of their own."""
    organism: int | None = None
    """The taxon of the proteins that it learned from, if they all have the same."""

    @classmethod
    def untrained(cls) -> Self:
        return cls({name: [weight, weight, 0.0] for name, weight in WHETHER_PRIOR.items()}, WHERE_PRIOR)

    def for_unscanned(self) -> Self:
        return replace(self, whether=self.unscanned, where=self.unscanned_where) if self.unscanned else self

    def weights(self, names: list[str], groups: np.ndarray) -> np.ndarray:
        """Pairs × inputs."""
        return groups @ np.array([self.whether.get(name, [0] * GROUPS) for name in names], np.float32).T

    def chances(self, evidence: Evidence, groups: np.ndarray) -> np.ndarray:
        return expit(
            np.einsum("ij,ij->i", evidence.values, self.weights(evidence.names, groups), dtype=float)
        )

    def region_logits(self, evidence: Evidence) -> np.ndarray:
        return np.einsum("ij,j->i", evidence.values, [self.where.get(name, 0) for name in evidence.names])


def groups_of(has_model: np.ndarray, has_close_homologue: np.ndarray) -> np.ndarray:
    return np.column_stack([has_model, ~has_model, has_close_homologue]).astype(np.float32)


def fit_whether(evidence: Evidence, groups: np.ndarray, truth: np.ndarray, importance: np.ndarray) -> Weights:
    """The most probable weights, by Newton's method."""
    prior = np.outer([WHETHER_PRIOR.get(name, 0.0) for name in evidence.names], [1, 1, 0]).ravel()
    values = evidence.values.astype(float)
    # The curvature only steers, so single precision will do.
    design = (evidence.values[:, :, None] * groups[:, None]).reshape(len(truth), len(prior))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, shift = np.einsum("ij,ij->i", values @ weights.reshape(-1, GROUPS), groups), weights - prior
        value = -importance @ log_expit(np.where(truth, odds, -odds)) + WHETHER_PULL * shift @ shift / 2
        slopes = (importance * (expit(odds) - truth))[:, None] * groups
        return value, (values.T @ slopes).ravel() + WHETHER_PULL * shift

    def curvature(weights: np.ndarray) -> np.ndarray:
        chance = expit(design @ weights.astype(np.float32))
        scaled = design * np.sqrt(importance * chance * (1 - chance), dtype=np.float32)[:, None]
        return scaled.T @ scaled + WHETHER_PULL * np.eye(len(prior))

    found = scipy.optimize.minimize(loss, prior, jac=True, hess=curvature, method="trust-exact", tol=0.1).x
    return dict(zip(evidence.names, found.reshape(-1, GROUPS).round(4).tolist(), strict=True))


def fit_where(
    evidence: Evidence, starts: np.ndarray, right: np.ndarray, importance: np.ndarray
) -> dict[str, float]:
    """Choice i is among the rows starts[i]:starts[i + 1], and any of its `right` rows will do."""
    prior = np.array([WHERE_PRIOR.get(name, 0.0) for name in evidence.names])
    values, choice = evidence.values.astype(float), owners(starts)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares, shift = softmax(values @ weights, starts), weights - prior
        found = np.add.reduceat(shares * right, starts[:-1]) + 1e-12
        slopes = importance[choice] * shares * (1 - right / found[choice])
        return -importance @ np.log(
            found
        ) + WHERE_PULL * shift @ shift / 2, slopes @ values + WHERE_PULL * shift

    found = scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", tol=1e-7).x
    return dict(zip(evidence.names, found.round(4).tolist(), strict=True))


def softmax(logits: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Within each of the groups starts[i]:starts[i + 1]."""
    group = owners(starts)
    odds = np.exp(logits - np.maximum.reduceat(logits, starts[:-1])[group])
    return odds / np.add.reduceat(odds, starts[:-1])[group]
