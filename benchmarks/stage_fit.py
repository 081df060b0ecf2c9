"""One fit a term: the paper's four-term cost on regions, against logistic regression on whole proteins.

Each side runs at the loosest tolerance that brings 95% of the terms within 2% of its own converged cost,
with the same threads and its matrices ready arranged. Of the peer's solvers, the fastest counts.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks.harness import PAPER_DEMO, YEASTS, Data, Measurement, timed
from rsfp_graph.executor import Executor, open_executor
from rsfp_graph.features import Vocabulary
from rsfp_graph.labels import eligible_terms, make_labels
from rsfp_graph.model import lbfgs, paper
from rsfp_graph.model.cost import UNUSED, Cost, Objective, Targets
from rsfp_graph.model.coupling import Coupling
from rsfp_graph.model.design import Design
from rsfp_graph.model.lanes import WIDTH
from rsfp_graph.similarity import similar_pairs
from tests.engine import paper_demo

TERMS = 64
OUR_TOLERANCES = [0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001, 5e-4, 2e-4, 1e-4, 0.0]
PEER_TOLERANCES = [0.1, 0.03, 0.01, 0.003, 0.001, 3e-4, 1e-4, 1e-5]
SOLVERS = ["liblinear", "newton-cg"]  # lbfgs is slower than both, and takes minutes on the demo data


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    coupling: Coupling
    proteins: sparse.csr_array
    targets: Targets
    objective: Objective
    peer_c: float


def measure(data: Data) -> list[Measurement]:
    with open_executor() as executor, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return [_compare(_yeasts(data), YEASTS, 2, executor), _compare(_demo(data), PAPER_DEMO, 5, executor)]


def _yeasts(data: Data) -> Problem:
    """Terms evenly spaced among all the eligible ones."""
    proteome, knowledge = data.arrays(YEASTS)
    eligible = eligible_terms(proteome, knowledge)
    targets = Targets.of(make_labels(proteome, knowledge, eligible[:: len(eligible) // TERMS][:TERMS]))
    vocabulary = Vocabulary.learn(proteome, "keywords")
    regions = vocabulary.regions(proteome)
    objective = Objective(
        similarity=paper.SIMILARITY_WEIGHTS[0],
        region=paper.REGION_WEIGHTS[0],
        penalty=paper.PENALTIES[0] / targets.counted,
    )
    coupling = Coupling.of(similar_pairs(regions, proteome.regions["id"]), regions.shape[0])
    design, peer_c = Design(regions, proteome.offsets), 1 / (2 * paper.SEED_PENALTIES[0])
    return Problem(design, coupling, vocabulary.proteins(proteome), targets, objective, peer_c)


def _demo(data: Data) -> Problem:
    """The file has one term. The other 63 are that term with a random fifth of the proteins unlabelled."""
    demo = paper_demo.read_demo(data.real)
    labels = np.tile(demo.protein_labels, TERMS)
    labels[:, 1:][np.random.default_rng(0).random((len(labels), TERMS - 1)) < 0.2] = UNUSED
    targets = Targets(labels, sparse.hstack([demo.region_labels] * TERMS, format="csc"))
    rows = demo.regions.shape[0]
    coupling = Coupling.of(similar_pairs(normalize(demo.regions), map(str, range(rows))), rows)
    # Two thirds of the file's columns are empty. Neither side gets those.
    regions, proteins = (matrix[:, np.unique(matrix.indices)] for matrix in (demo.regions, demo.proteins))
    return Problem(
        Design(regions, demo.offsets), coupling, proteins, targets, paper_demo.OBJECTIVE, peer_c=1.0
    )


def _compare(problem: Problem, name: str, target: float, executor: Executor) -> Measurement:
    ours = _time_to_converge(partial(_our_fits, problem, executor), OUR_TOLERANCES)
    peers = {
        solver: _time_to_converge(partial(_peer_fits, problem, executor, solver), PEER_TOLERANCES)
        for solver in SOLVERS
    }
    fastest = min(peers, key=peers.__getitem__)
    return Measurement("fit", name, f"LogisticRegression ({fastest})", peers[fastest], ours, target)


def _time_to_converge(fits: Callable[[float], Callable[[], np.ndarray]], tolerances: list[float]) -> float:
    """The last tolerance stands for convergence."""
    converged = fits(tolerances[-1])()
    enough = next(each for each in tolerances if np.mean(fits(each)() <= 1.02 * converged) >= 0.95)
    return timed(lambda: fits(enough), repeats=3)[0]


def _our_fits(problem: Problem, executor: Executor, tolerance: float) -> Callable[[], np.ndarray]:
    """Fit every term. The function returned gives their costs, which are not part of the time."""
    penalty = np.broadcast_to(problem.objective.penalty, TERMS)

    def fit_block(_: None, start: int) -> tuple[Cost, np.ndarray]:
        block = slice(start, start + WIDTH)
        targets = Targets(problem.targets.proteins[:, block], problem.targets.regions[:, block])
        cost = Cost(
            problem.design, targets, replace(problem.objective, penalty=penalty[block]), problem.coupling
        )
        return cost, lbfgs.minimise(cost, steps=500, tolerance=tolerance)

    fitted = list(executor.map(fit_block, range(0, TERMS, WIDTH), None))
    return lambda: np.concatenate([cost.evaluate(weights)[0] for cost, weights in fitted])


@cache
def _peer_rows(problem: Problem) -> list[tuple[sparse.csr_array, np.ndarray]]:
    matrix = problem.proteins.astype(np.float64)
    return [(matrix[labels != UNUSED], labels[labels != UNUSED]) for labels in problem.targets.proteins.T]


def _peer_fits(
    problem: Problem, executor: Executor, solver: str, tolerance: float
) -> Callable[[], np.ndarray]:
    def fit_term(_: None, rows: tuple[sparse.csr_array, np.ndarray]) -> LogisticRegression:
        return LogisticRegression(C=problem.peer_c, solver=solver, tol=tolerance, max_iter=1000).fit(*rows)

    def cost(model: LogisticRegression, rows: tuple[sparse.csr_array, np.ndarray]) -> float:
        losses = np.logaddexp(0, (1 - 2 * rows[1]) * model.decision_function(rows[0]))
        penalised = [*model.coef_[0], *model.intercept_] if solver == "liblinear" else model.coef_[0]
        return problem.peer_c * losses.sum() + np.square(penalised).sum() / 2

    models = list(executor.map(fit_term, _peer_rows(problem), None))
    return lambda: np.array(list(map(cost, models, _peer_rows(problem))))
