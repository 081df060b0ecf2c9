"""`fit`: the default model's regression on proteins, against liblinear with the same matrix and penalty.

Ours runs as training does. The peer gets the loosest tolerance at which its costs are as low as ours, within
1%. Both have the same threads, and their matrices ready arranged.
"""

import warnings
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import Data, Measurement, in_turn
from rsfp_graph.biology.labels import eligible_terms, make_labels
from rsfp_graph.model.linear.model import TUNING, LinearModels, regress
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver.cost import UNUSED, Targets
from rsfp_graph.model.solver.lanes import WIDTH
from rsfp_graph.model.training.fitting import unread_proteins
from rsfp_graph.support.executor import Executor, open_executor

TERMS = 64
PENALTY = TUNING["protein_penalty"]
PEER_TOLERANCES = [0.1, 0.03, 0.01, 0.003, 0.001, 1e-4]
INTERCEPT_SCALING = 10  # liblinear penalises its intercept; this nearly frees it, as ours is


def measure(data: Data) -> list[Measurement]:
    with open_executor() as executor, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return [_compare(data, release, executor) for release in data.releases]


def _compare(data: Data, release: str, executor: Executor) -> Measurement:
    (proteome, knowledge), settings = data.arrays(release), Settings()
    unread = unread_proteins(proteome, knowledge, settings)
    eligible = eligible_terms(proteome, knowledge, held_out=unread, evidence=settings.evidence)
    labels = make_labels(proteome, knowledge, eligible, unread, settings.evidence)
    by_size = [column for column in np.argsort(labels.stated.sum(axis=0)) if labels.stated[:, [column]].nnz]
    labels = labels.select(np.array(by_size)[np.linspace(0, len(by_size) - 1, TERMS).astype(int)])
    truth, counted = labels.stated.toarray(), labels.annotated_for(labels.terms[0])
    targets = np.where(counted[:, None], truth, UNUSED).astype(np.int8)
    level = (
        LinearModels(settings, LinearModels.learn(proteome, knowledge, settings)).encode(proteome).proteins
    )
    matrix, truth = sparse.hstack([level.tokens, level.dense], "csr", np.float64)[counted], truth[counted]

    def our_block(_: None, start: int) -> np.ndarray:
        return regress(level, Targets(targets[:, start : start + WIDTH]), PENALTY)

    def peer_term(tolerance: float, column: int) -> np.ndarray:
        model = LogisticRegression(
            C=1 / (2 * PENALTY), solver="liblinear", tol=tolerance, intercept_scaling=INTERCEPT_SCALING
        ).fit(matrix, truth[:, column])
        return np.append(model.coef_, model.intercept_)

    def ours() -> np.ndarray:
        return np.hstack(list(executor.map(our_block, range(0, TERMS, WIDTH), None)))

    def peer(tolerance: float) -> np.ndarray:
        return np.column_stack(list(executor.map(peer_term, range(TERMS), tolerance)))

    def costs(weights: np.ndarray) -> np.ndarray:
        losses = np.logaddexp(0, np.where(truth, -1, 1) * (matrix @ weights[:-1] + weights[-1]))
        return losses.sum(axis=0) + PENALTY * np.square(weights[:-1]).sum(axis=0)

    our_costs = costs(ours())
    tolerance = next(each for each in PEER_TOLERANCES if np.median(costs(peer(each)) / our_costs) <= 1.01)
    (peer_seconds, theirs), (our_seconds, _) = in_turn(partial(peer, tolerance), ours, rounds=3)
    if np.median(our_costs / costs(theirs)) > 1.02:
        raise AssertionError(f"{release}: our costs are over 2% above liblinear's")
    return Measurement("fit", release, f"liblinear, tolerance {tolerance}", peer_seconds, our_seconds, 2)
