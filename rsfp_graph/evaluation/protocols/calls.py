"""Judges the calls that a user is shown for held-out proteins: which functions, and where.

Each term counts by the bits that it adds to its parents, so that a call's ancestors do not count again.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import EVIDENCE, eligible_terms, informative_terms, make_labels
from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.biology.sites import without_curated
from rsfp_graph.errors import InputError
from rsfp_graph.evaluation.protocols.fusions import fuse
from rsfp_graph.evaluation.scoring import Scorer, Split
from rsfp_graph.evaluation.statistics.cafa import information_accretion
from rsfp_graph.evaluation.statistics.calibration import calibration_error
from rsfp_graph.evaluation.study import enough
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.model.settings import Settings
from rsfp_graph.predictions.calls import STATEMENTS, Facts, reconcile
from rsfp_graph.predictions.per_term import thresholds_of
from rsfp_graph.predictions.run_scores import run_scores
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.support.progress import stage

LEAST_SITE_PROTEINS = 20
_CLAIM = ["protein", "term"]
_IN_HALF = ((pl.col("start") + pl.col("end")) / 2).is_between(pl.col("first"), pl.col("last"))


@dataclass
class Tally:
    """What the figures are made of, so that folds can be pooled."""

    sums: Counter[Any] = field(default_factory=Counter)
    calls: list[pl.DataFrame] = field(default_factory=list)
    """score, and whether it is `right`."""
    on_sites: list[pl.DataFrame] = field(default_factory=list)
    """protein, term, placement and `right` of each call of a term with a site; nulls for no call."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.sums + other.sums, self.calls + other.calls, self.on_sites + other.on_sites)

    def figures(self) -> dict[str, float | None]:
        def share(part: str, whole: str) -> float | None:
            return self.sums[part] / self.sums[whole] if self.sums[whole] else None

        calls, sites, right = pl.concat(self.calls), pl.concat(self.on_sites), pl.col("right")
        by_term = (
            sites.group_by("term")
            .agg(
                proteins=pl.n_unique("protein"),
                on=right.mean(),
                reached=pl.col("protein").filter(right).n_unique(),
            )
            .filter(pl.col("proteins") >= LEAST_SITE_PROTEINS)
        )
        placed = sites.drop_nulls()
        return {
            "precision": share("right", "called"),
            "recall": share("right", "true"),
            "f1": 2 * self.sums["right"] / (self.sums["called"] + self.sums["true"] or 1),
            "fusions_found": share("found", "in_fusions"),
            "fusions_spill": share("spilt", "called_in_fusions"),
            "placed": share("placed", "known"),
            "sites_reached": by_term.select((pl.col("reached") / pl.col("proteins")).mean()).item(),
            "calls_on_site": by_term["on"].mean(),
            "score_error": calibration_error(calls["right"].to_numpy(), calls["score"].to_numpy()),
            "placement_error": calibration_error(placed["right"].to_numpy(), placed["placement"].to_numpy()),
        }


class CallTest:
    """The truth is all that curators state of the proteins that have an experiment in the aspect."""

    def __init__(self, proteome: Proteome, knowledge: Knowledge, aspect: str, seed: int) -> None:
        self.proteome, self.knowledge, self.seed = proteome, knowledge, seed
        ontology, accessions = knowledge.ontology, proteome.proteins["accession"]
        curated = make_labels(proteome, knowledge, ontology.ids, evidence="curated")
        bits = information_accretion(curated.stated.tocsr(), ontology)
        counted = informative_terms(ontology, [aspect])
        self.bits = ontology.terms.select(term="id", bits=bits).filter(counted)
        protein, term = curated.stated.nonzero()
        truth = pl.DataFrame(
            {"protein": accessions.gather(protein), "term": ontology.terms["id"].gather(term)}
        )
        self.truth = truth.join(self.bits, on="term")
        shown = make_labels(proteome, knowledge, self.bits["term"][:1], evidence="experimental")
        self.studied = shown.annotated_for(shown.terms[0])

    def tally(self, predictor: Predictor, scored: np.ndarray) -> Tally:
        """Score the studied proteins of a mask as a new genome's would be: with no curated feature."""
        nothing = self.knowledge.without(np.ones_like(scored))
        new = Batch(without_curated(self.proteome), nothing).subset(scored & self.studied)
        calls, tally = self._calls(predictor, new), Tally()
        truth = self.truth.filter(pl.col("protein").is_in(new.proteome.proteins["accession"].implode()))
        said = calls.group_by(*_CLAIM, "bits").agg(pl.max("score"))
        said = said.join(truth.select(*_CLAIM, right=True), on=_CLAIM, how="left").fill_null(False)
        tally.sums.update({"right": _bits(said.filter("right")), "called": _bits(said), "true": _bits(truth)})
        tally.calls.append(said.select("score", "right"))
        tally.on_sites.append(self._on_sites(calls, scored & self.studied))
        tally.sums.update(self._in_fusions(predictor, new))
        return tally

    def _calls(self, predictor: Predictor, proteins: Batch) -> pl.DataFrame:
        regions, annotations = proteins.proteome.regions, proteins.own.annotations
        stated = annotations.with_columns(
            protein=proteins.proteome.proteins["accession"].gather(annotations["protein"])
        )
        facts = Facts(
            self.knowledge.ontology,
            stated.with_columns(region=None).select(STATEMENTS.names()).cast(STATEMENTS),
        )
        scores = pl.concat(
            run_scores(predictor, batch, None) for batch in proteins.split(len(predictor.terms))
        )
        calls = reconcile(scores.with_columns(run=pl.lit("")), facts, thresholds_of(predictor)).predicted
        located = calls.cast({pl.Categorical: pl.String}).join(
            regions.select("start", "end", region="id"), on="region"
        )
        return located.join(self.bits, on="term")

    def _on_sites(self, calls: pl.DataFrame, scored: np.ndarray) -> pl.DataFrame:
        residues = self.knowledge.sites.filter(scored[self.knowledge.sites["protein"].to_numpy()])
        residues = residues.with_columns(
            protein=self.proteome.proteins["accession"].gather(residues["protein"])
        )
        holds = pl.col("position").is_between("start", "end")
        return (
            residues.join(calls, on=_CLAIM, how="left")
            .group_by(*_CLAIM, "region", "placement")
            .agg(right=holds.max())
            .select(*_CLAIM, "placement", "right")
        )

    def _in_fusions(self, predictor: Predictor, new: Batch) -> dict[str, float]:
        fusions = fuse(new.proteome, self.seed)
        halves = fusions.halves.join(self.truth.rename({"protein": "donor"}), on="donor")
        halves = halves.filter(pl.len().over(_CLAIM) == 1)
        unknown = Batch(fusions.proteome, new.own).aligned(predictor)
        sides = (
            halves.join(self._calls(predictor, unknown).drop("bits"), on=_CLAIM)
            .group_by(*_CLAIM, "bits")
            .agg(found=_IN_HALF.any(), spilt=~_IN_HALF.all())
        )
        donors = self.proteome.proteins["accession"].gather(self.knowledge.annotations["protein"])
        shown = self.knowledge.annotations.with_columns(donor=donors).filter(EVIDENCE["experimental"])
        known = halves.join(shown.select("donor", "term").unique(), on=["donor", "term"])
        told = known.select(
            row_numbers(fusions.proteome.proteins["accession"], known["protein"]),
            region=pl.lit(None, pl.Int32),
            term="term",
            evidence=pl.lit("EXP"),
            negated=False,
            curated=True,
        )
        placed = self._calls(predictor, replace(unknown, own=replace(new.own, annotations=told)))
        likeliest = placed.sort(pl.coalesce("placement", "score")).unique(_CLAIM, keep="last")
        return {
            "in_fusions": _bits(halves),
            "called_in_fusions": _bits(sides),
            "found": _bits(sides.filter("found")),
            "spilt": _bits(sides.filter("spilt")),
            "known": known.height,
            "placed": known.join(likeliest, on=_CLAIM).filter(_IN_HALF).height,
        }


def judge_calls(
    scorer: Scorer, settings: Settings, splits: list[Split], aspect: str, seed: int
) -> pl.DataFrame:
    """The figures of each split and of all together, from fits of the terms that `train` would choose."""
    proteome, knowledge = scorer.proteome, scorer.knowledge
    test, tallies = CallTest(proteome, knowledge, aspect, seed), {}
    for split in splits:
        terms = eligible_terms(
            proteome, knowledge, [aspect], held_out=split.held_out, evidence=settings.evidence
        )
        if (split.scored & test.studied).sum() < 2:
            raise InputError(f"Fewer than two proteins of {split.name} have an experiment to judge calls by.")
        with stage(f"Calling {split.name}"):
            tallies[split.name.removeprefix("fold ")] = test.tally(
                scorer.fit(settings, enough(terms), split)[0], split.scored
            )
    if len(tallies) > 1:
        tallies["all"] = sum(tallies.values(), Tally())
    return pl.DataFrame([{"fold": name} | tally.figures() for name, tally in tallies.items()])


def _bits(rows: pl.DataFrame) -> float:
    return float(rows["bits"].sum())
