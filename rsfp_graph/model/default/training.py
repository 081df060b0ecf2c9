"""Fits the combiner on proteins that the linear models and the reference are kept from seeing."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.model.default.assessment import LEAST_IF_MAPPED, THRESHOLD
from rsfp_graph.model.default.carriers import Carriers
from rsfp_graph.model.default.combiner import Combiner, Evidence, fit_where, fit_whether
from rsfp_graph.model.default.evidence import Pairs, Subjects
from rsfp_graph.model.default.learned import OF_LINEAR_MODELS, LinearScores
from rsfp_graph.model.default.lines import Lines
from rsfp_graph.model.default.own import OwnFacts
from rsfp_graph.model.default.placement import LEAST_SITE_SHARE
from rsfp_graph.model.training.metrics import HELD_OUT, held_out_figures
from rsfp_graph.support.executor import Executor
from rsfp_graph.support.matrices import indicator, owners, scramble

ONE_NEGATIVE_IN = 4
MOST_FUSIONS = 10_000  # in each fold
CHOICES = 2000  # what each kind of example for `where` counts as at most, since related terms repeat them


@dataclass(frozen=True, eq=False)
class Fold:
    """The proteins of one validation fold that judge the combiner."""

    proteome: Proteome
    knowledge: Knowledge
    hits: pl.DataFrame
    linear: LinearScores
    """From linear models that did not see the fold."""
    hidden: np.ndarray
    """The reference's proteins that are in the fold."""


@dataclass(frozen=True, eq=False)
class _Examples:
    term: np.ndarray
    evidence: Evidence
    groups: np.ndarray
    truth: np.ndarray

    def thinned(self) -> "_Examples":
        kept = _sampled(self.truth)
        return _Examples(self.term[kept], self.evidence.take(kept), self.groups[kept], self.truth[kept])


@dataclass(frozen=True, eq=False)
class _Choices:
    """Rows are regions. Each names the `choice` that it is part of, and whether it is a `right` answer."""

    evidence: Evidence
    choice: np.ndarray
    right: np.ndarray


@dataclass(frozen=True, eq=False)
class _Lessons:
    """What one fold teaches. `judged` holds every pair, where the others hold only some of the negatives."""

    examples: list[_Examples]
    fusions: list[_Choices]
    sites: list[_Choices]
    judged: _Examples | None = None


def fit_combiner(
    carriers: Carriers, folds: list[Fold], pool: Executor, *, reads_sequences: bool = False
) -> tuple[Combiner, pl.DataFrame]:
    """The combiner, and each term's `HELD_OUT` figures with the judges' homologues hidden.

    Unless a language model `reads_sequences`, the judges are also tried as if they had come with no scan.
    """
    if not folds:  # every label is a mapping's
        return Combiner.untrained(), HELD_OUT.to_frame()
    kinds = [True] if reads_sequences else [True, False]
    found = list(pool.map(_lessons, product(folds, kinds), carriers))
    scanned, *unscanned = pool.map(
        _fit, [(found[first :: len(kinds)], kind) for first, kind in enumerate(kinds)], None
    )
    taxa = pl.concat(fold.proteome.proteins["taxon"] for fold in folds).unique()
    combiner = replace(scanned, organism=taxa[0] if len(taxa) == 1 else None)
    for own in unscanned:
        combiner = replace(combiner, unscanned=own.whether, unscanned_where=own.where | {"logit": 0.0})
    return combiner, _figures(combiner, carriers, folds, [each.judged for each in found if each.judged])


def _figures(
    combiner: Combiner, carriers: Carriers, folds: list[Fold], apart: list[_Examples]
) -> pl.DataFrame:
    scores = [
        np.maximum(combiner.chances(each.evidence, each.groups), LEAST_IF_MAPPED * each.evidence["mapped"])
        for each in apart
    ]
    judged = pl.DataFrame(
        {
            "term": carriers.terms.ids.gather(np.concatenate([each.term for each in apart])),
            "score": np.concatenate(scores),
            "truth": np.concatenate([each.truth for each in apart]),
        }
    )
    judges = np.concatenate([carriers.reference.rows_of(fold.proteome) for fold in folds])
    counts = {"positives": carriers.counts, "test_positives": carriers.has[judges].sum(axis=0)}
    return held_out_figures(
        judged, pl.DataFrame({"term": carriers.terms.ids, **counts}), len(judges), THRESHOLD
    )


def _lessons(carriers: Carriers, task: tuple[Fold, bool]) -> _Lessons:
    """A new protein may have close relatives among the annotated ones, or none: both are tried."""
    fold, scanned = task
    distant = Carriers(carriers.reference.without(fold.hidden), carriers.terms)
    return (_as_scanned if scanned else _as_unscanned)(fold, carriers, distant)


def _as_scanned(fold: Fold, carriers: Carriers, distant: Carriers) -> _Lessons:
    has = carriers.has[carriers.reference.rows_of(fold.proteome)]
    apart, together = (
        Lines(Subjects(fold.proteome, each, fold.hits), fold.linear) for each in (distant, carriers)
    )
    judged = _examples(apart, has, thin=False)
    sites = _sites(apart, OwnFacts(apart.subjects, fold.knowledge))
    return _Lessons([judged.thinned(), _examples(together, has)], [_fusions(apart, has)], [sites], judged)


def _as_unscanned(fold: Fold, carriers: Carriers, distant: Carriers) -> _Lessons:
    """With the judges' matches hidden. The linear models read those, so have no say."""
    rows = carriers.reference.rows_of(fold.proteome)
    far = fold.hits.filter(~fold.hidden[fold.hits["target"].to_numpy()])
    unlocated = replace(
        fold.knowledge, annotations=fold.knowledge.annotations.filter(pl.col("region").is_null())
    )
    both = _unscanned(fold, distant, far), _unscanned(fold, carriers, fold.hits)
    return _Lessons(
        # Relatives' sites often come from one structure, so as truth they would flatter alignments.
        [_examples(lines, carriers.stated[rows]) for lines in both],
        [_fusions(lines, carriers.has[rows], only_suggested=True) for lines in both],
        [_sites(lines, OwnFacts(lines.subjects, unlocated)) for lines in both],
    )


def _examples(lines: Lines, has: sparse.csr_array, thin: bool = True) -> _Examples:
    pairs = Pairs(*lines.suggested.nonzero())
    if thin:
        pairs = pairs.take(_sampled(pairs.values_in(has)))
    return _Examples(pairs.term, lines.whether(pairs), lines.groups(pairs), pairs.values_in(has))


def _sampled(truth: np.ndarray) -> np.ndarray:
    return truth | (scramble(np.arange(len(truth))) % ONE_NEGATIVE_IN == 0)


def _unscanned(fold: Fold, carriers: Carriers, hits: pl.DataFrame) -> Lines:
    bare, reference = fold.proteome.without_matches(), carriers.reference
    proteome = reference.lend_domains(reference.lend_regions(bare, hits), hits)
    silence = (
        np.broadcast_to(np.float32(0), (rows.height, len(fold.linear.terms)))
        for rows in (bare.proteins, proteome.regions)
    )
    return Lines(Subjects(proteome, carriers, hits), LinearScores(fold.linear.terms, *silence))


def _fit(_: None, task: tuple[list[_Lessons], bool]) -> Combiner:
    folds, scanned = task
    examples = [each for fold in folds for each in fold.examples]
    truth, groups = (
        np.concatenate([getattr(each, name) for each in examples]) for name in ("truth", "groups")
    )
    evidence = Evidence.joined([each.evidence for each in examples])
    evidence = evidence.without(["vote_stated"] if scanned else OF_LINEAR_MODELS)
    choices = [[each for fold in folds for each in getattr(fold, kind)] for kind in ("fusions", "sites")]
    return Combiner(
        fit_whether(evidence, groups, truth, np.where(truth, 1.0, ONE_NEGATIVE_IN)), _fit_where(choices)
    )


def _fusions(lines: Lines, has: sparse.csr_array, only_suggested: bool = False) -> _Choices:
    """A protein with a term, imagined joined to one without it: the term is somewhere in the first."""
    pairs = Pairs(*(has.multiply(lines.suggested) if only_suggested else has).nonzero())
    others = Pairs(np.argsort(scramble(np.arange(has.shape[0])))[pairs.row], pairs.term)
    usable = np.flatnonzero(~others.values_in(has))
    chosen = usable[np.argsort(scramble(usable))[:MOST_FUSIONS]]
    halves = [half.take(chosen).on_regions(lines.subjects.proteome.offsets) for half in (pairs, others)]
    return _Choices(
        Evidence.joined([lines.where(on_regions) for on_regions, _ in halves]),
        np.concatenate([owners(starts) for _, starts in halves]),
        np.repeat([True, False], [starts[-1] for _, starts in halves]),
    )


def _sites(lines: Lines, own: OwnFacts) -> _Choices:
    """A term that has a site or a region's annotation in a protein sits there."""
    table, shape = own.site_table(pl.lit(True)), own.curated.shape
    sites, located = table.residues.unique("site"), own.annotations.drop_nulls("region")
    with_site = indicator(sites["protein"].to_numpy(), sites["site"].to_numpy(), (shape[0], sites.height))
    with_region = own.terms.stated(located["protein"], located["term"], shape[0])
    pairs = Pairs(*((with_site @ table.terms > 0) + with_region).nonzero())
    on_regions, starts = pairs.on_regions(lines.subjects.proteome.offsets)
    right = (own.site_shares(on_regions, table) >= LEAST_SITE_SHARE) | own.located(on_regions)
    return _Choices(lines.where(on_regions), owners(starts), right)


def _fit_where(kinds: list[list[_Choices]]) -> dict[str, float]:
    every = [(kind, choices) for kind, of_folds in enumerate(kinds) for choices in of_folds]
    rows = pl.concat(
        pl.DataFrame({"choice": each.choice, "right": each.right}).with_columns(kind=kind, set=number)
        for number, (kind, each) in enumerate(every)
    ).with_row_index("row")
    telling = rows.filter(pl.col("right").n_unique().over("set", "choice") == 2).sort("set", "choice", "row")
    choices = telling.group_by("set", "choice", "kind", maintain_order=True).len()
    importance = choices.select((CHOICES / pl.len().over("kind")).clip(0, 1)).to_series().to_numpy()
    evidence = Evidence.joined([each.evidence for _, each in every]).take(telling["row"].to_numpy())
    starts = np.append(0, choices["len"].cum_sum()).astype(np.int64)
    return fit_where(evidence, starts, telling["right"].to_numpy(), importance)
