"""Fits each block of terms once for each grid point and validation fold, and once more on everything.

Choices, calibration, thresholds and metrics come from the proteins that a fold left out.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice, tee
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.labels import Labels
from rsfp_graph.model.base import Model, Tuning, Weights
from rsfp_graph.model.default.learned import LinearScores
from rsfp_graph.model.predictor import TermFit, calibrated
from rsfp_graph.model.solver.coupling import Coupling
from rsfp_graph.model.solver.lanes import WIDTH
from rsfp_graph.model.training.calibration import fit_calibration
from rsfp_graph.model.training.metrics import average_precision, validate
from rsfp_graph.support.executor import Executor
from rsfp_graph.support.matrices import distinct_rows, owners
from rsfp_graph.support.progress import Advance, stage

WEIGHT_STEPS = 32  # to a unit of log-odds


@dataclass(frozen=True, eq=False)
class Job:
    """What every task shares."""

    models: list[Model]
    inputs: Any
    coupling: Coupling | None
    labels: Labels
    folds: np.ndarray
    sites: pl.DataFrame
    judges: np.ndarray
    """A mask of the proteins whose out-of-fold scores the combiner will learn from."""

    narrowed: dict[int, tuple[Any, Coupling | None]] = field(default_factory=dict)
    """Each fold's inputs and coupling, made when a task first needs them."""

    @property
    def judged_regions(self) -> np.ndarray:
        return np.flatnonzero(self.judges[owners(self.labels.offsets)])

    def without_fold(self, fold: int, labels: Labels) -> tuple[Any, Labels, Coupling | None]:
        """What a validation fit learns from."""
        kept = (self.folds != fold) & (self.folds >= 0)
        if fold not in self.narrowed:
            inputs = self.models[-1].narrowed(self.inputs, np.flatnonzero(kept))
            if inputs is None:
                return self.inputs, labels.without(~kept), self.coupling
            coupling = self.coupling and self.coupling.among(kept[owners(labels.offsets)])
            self.narrowed[fold] = inputs, coupling
        inputs, coupling = self.narrowed[fold]
        return inputs, labels.subset(kept), coupling


def fit_terms(job: Job, pool: Executor) -> tuple[list[TermFit], LinearScores]:
    """The terms' fits, and the judges' scores by the fits that left them out."""
    terms, validation_folds = job.labels.terms, job.models[0].settings.validation_folds
    fitted, twin = _distinct_terms(job)
    starts = range(0, len(fitted), WIDTH)
    rounds = 1 + validation_folds * sum(len(model.grid()) for model in job.models)
    fits: dict[str, TermFit] = {}
    proteins = np.empty((job.judges.sum(), len(terms)), np.float32)
    regions = np.empty((len(job.judged_regions), len(terms)), np.float32)
    with stage(f"Fitting {len(terms)} terms", len(starts) * rounds) as advance:
        blocks: Iterator[_Block] = (_Block(fitted[start : start + WIDTH]) for start in starts)
        for model in range(len(job.models)):
            blocks = _search(pool, job, model, blocks, advance)
        blocks, ahead = tee(blocks)
        for finished, block in zip(pool.map(_finish, ahead, job), blocks, strict=True):
            logits = block.held_out["proteins"][job.judges]
            for place, (column, fit) in enumerate(zip(block.columns, finished, strict=True)):
                for same in np.flatnonzero(twin == column):
                    fits[terms[same]] = fit if same == column else fit.for_term(terms[same])
                    proteins[:, same] = fit.probabilities(logits[:, place])
                    regions[:, same] = block.held_out["regions"][:, place]
            advance(1)
    return [fits[term] for term in terms], LinearScores(terms, proteins, regions)


def _distinct_terms(job: Job) -> tuple[np.ndarray, np.ndarray]:
    """The columns to fit, and for every column the one of them that has the same labels.

    A block runs until its slowest term is done, so terms of like size go together, and those with sites.
    """
    labels, terms = job.labels, pl.Series(job.labels.terms)
    has_sites = terms.is_in(job.sites["term"].implode()).to_numpy()
    unique = has_sites | terms.is_in(job.models[-1].settings.whole_protein_terms).to_numpy()
    marks = sparse.csc_array([labels.aspects, unique * np.arange(1, len(terms) + 1)], dtype=np.float32)
    firsts, sets = distinct_rows(sparse.vstack([labels.stated, labels.regions, marks], "csc").T)
    return firsts[np.lexsort((np.diff(labels.proteins.indptr)[firsts], has_sites[firsts]))], firsts[sets]


@dataclass(frozen=True, eq=False)
class _Block:
    """Some terms, and what validation has found for them so far."""

    columns: np.ndarray
    tuning: Tuning = field(default_factory=dict)
    start: Weights | None = None
    held_out: dict[str, np.ndarray] = field(default_factory=dict)
    """Out-of-fold logits of all `proteins`, and of the judges' `regions`."""


@dataclass(frozen=True, eq=False)
class _Trial:
    model: int
    columns: np.ndarray
    tuning: Tuning
    fold: int


def _search(
    pool: Executor, job: Job, model: int, blocks: Iterator[_Block], advance: Advance
) -> Iterator[_Block]:
    """Give each term its best grid point. Trials of later blocks run while earlier ones are judged."""
    grid, folds = job.models[model].grid(), range(job.models[model].settings.validation_folds)

    def tuning_at(block: _Block, point: dict[str, float]) -> Tuning:
        return block.tuning | {
            name: np.full(len(block.columns), float(value)) for name, value in point.items()
        }

    blocks, ahead = tee(blocks)
    trials = (
        _Trial(model, b.columns, tuning_at(b, point), fold) for b in ahead for point in grid for fold in folds
    )
    results = pool.map(_run_trial, trials, job)
    fold_of = {"proteins": job.folds, "regions": job.folds[owners(job.labels.offsets)][job.judged_regions]}
    for block in blocks:
        labels = job.labels.select(block.columns)
        best, best_aupr = block, np.full(len(labels.terms), -1.0)
        for point in grid:
            logits = {
                name: np.zeros((len(rows), len(labels.terms)), np.float32) for name, rows in fold_of.items()
            }
            mean: Weights = {}
            for fold, (weights, held_out) in zip(folds, islice(results, len(folds)), strict=True):
                for name, rows in fold_of.items():
                    logits[name][rows == fold] = held_out[name]
                mean = {name: mean.get(name, 0) + own / len(folds) for name, own in weights.items()}
                advance(1)
            tried = _Block(block.columns, tuning_at(block, point), mean, logits)
            aupr = np.array([average_precision(*pair) for pair in _judged(labels, logits["proteins"])])
            best = tried if best is block else _choose(aupr > best_aupr, tried, best)
            best_aupr = np.maximum(aupr, best_aupr)
        yield best


def _choose(better: np.ndarray, tried: _Block, best: _Block) -> _Block:
    def mix(new: Weights | None, old: Weights | None) -> Weights:
        return {name: np.where(better, new[name], old[name]) for name in old} if new and old else {}

    logits = mix(tried.held_out, best.held_out)
    return _Block(best.columns, mix(tried.tuning, best.tuning), mix(tried.start, best.start), logits)


def _judged(labels: Labels, logits: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each term, the truth and the logits of the proteins that can judge it."""
    truth = labels.stated.toarray()
    for column, term in enumerate(labels.terms):
        judges = labels.annotated_for(term)
        yield truth[judges, column], logits[judges, column]


def _run_trial(job: Job, trial: _Trial) -> tuple[Weights, dict[str, np.ndarray]]:
    model, left_out = job.models[trial.model], job.folds == trial.fold
    labels = job.labels.select(trial.columns)
    # No start is given: weights from another fold have seen this one's labels.
    weights = model.fit(
        *job.without_fold(trial.fold, labels), trial.tuning, 1 - 1 / model.settings.validation_folds
    )
    regions = np.flatnonzero((left_out & job.judges)[owners(labels.offsets)])
    return weights, {
        "proteins": model.protein_logits(job.inputs, weights, labels.offsets)[left_out],
        "regions": model.region_logits(job.inputs, weights)[regions],
    }


def _finish(job: Job, block: _Block) -> list[TermFit]:
    model, labels = job.models[-1], job.labels.select(block.columns)
    weights = model.fit(job.inputs, labels, job.coupling, block.tuning, start=block.start)
    weights = weights | model.fit_parts(job.inputs, labels, job.sites)
    if model.settings.model == "default":
        # Most weights then are 0, and a saved run is a tenth of the size. No score moves by much.
        weights = {
            name: (np.rint(own * WEIGHT_STEPS) / WEIGHT_STEPS + 0.0).astype(np.float16)
            for name, own in weights.items()
        }
    fits = []
    for column, (truth, logits) in enumerate(_judged(labels, block.held_out["proteins"])):
        calibration = fit_calibration(logits.astype(np.float64), truth)
        fits.append(
            TermFit.of(
                **asdict(validate(truth, calibrated(logits, calibration))),
                term=labels.terms[column],
                positives=int(np.diff(labels.proteins.indptr)[column]),
                whole_protein=labels.terms[column] in model.settings.whole_protein_terms,
                tuning={name: float(values[column]) for name, values in block.tuning.items()},
                weights={name: values[..., [column]] for name, values in weights.items()},
                calibration=calibration,
            )
        )
    return fits
