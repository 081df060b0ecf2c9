"""From the runs' scores to predictions that agree with the ontology and with what is known today.

Every protein is reconciled on its own, so these functions may be given any subset of the proteins.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.biology.taxa import Taxa
from rsfp_graph.predictions.scores import LOWEST_KEPT, SCORE, THRESHOLD

# `region` is null where the whole protein is meant.
STATEMENTS = pl.Schema(
    {**dict.fromkeys(["protein", "region", "term"], pl.Categorical()), "negated": pl.Boolean()}
)
ORGANISMS = pl.Schema({"protein": pl.Categorical(), "taxon": pl.Int64()})
_PAIR = ["region", "term"]
_CLAIM = ["protein", "term"]


def accession_of(region_id: str) -> pl.Expr:
    """The protein in a column of ids such as `P04386:1-50`."""
    return pl.col(region_id).cast(pl.String).str.replace(r":[^:]*$", "")


@dataclass(frozen=True)
class Facts:
    """The ontology, and the annotations (`STATEMENTS`) of whatever evidence on proteins or their regions."""

    ontology: Ontology
    statements: pl.DataFrame = field(default_factory=STATEMENTS.to_frame)
    taxa: Taxa = field(default_factory=Taxa)
    organisms: pl.DataFrame = field(default_factory=ORGANISMS.to_frame)

    def lineage(self, terms: pl.Series) -> pl.DataFrame:
        """(term, ancestor): each of the terms that is still in use, with itself and all worth predicting."""
        in_use = self.ontology.terms.filter(~pl.col("obsolete"))["id"].cast(pl.Categorical)
        pairs = self.ontology.lineage(terms.filter(terms.is_in(in_use.implode())))
        return pairs.filter(~pl.col("ancestor").is_in(list(UNINFORMATIVE)))

    def annotated(self, proteins: pl.Series) -> pl.DataFrame:
        """(protein, term) where one of the proteins is annotated with the term or one below it."""
        stated = self.statements.filter(~pl.col("negated"), pl.col("protein").is_in(proteins.implode()))
        above = stated.join(self.ontology.lineage(stated["term"]), on="term")
        return above.select("protein", term="ancestor").unique()

    def permitted(self, scores: pl.DataFrame) -> pl.DataFrame:
        """The rows (protein, region, term…) that no NOT annotation of the term or one above it denies."""
        stated = self.statements.filter("negated").rename({"term": "ancestor"})
        denials = stated.join(self.ontology.lineage(scores["term"]), on="ancestor")
        of_proteins = denials.filter(pl.col("region").is_null())
        return scores.join(of_proteins, on=_CLAIM, how="anti").join(denials, on=_PAIR, how="anti")

    def possible(self, scores: pl.DataFrame, annotated: pl.DataFrame) -> pl.DataFrame:
        """The rows that the protein's organism can have. An annotation or a mapping overrules an absence."""
        organisms = self.organisms.join(scores, on="protein", how="semi")
        rules = self.taxa.ruled_out(organisms["taxon"]).join(
            self.ontology.lineage(scores["term"]), on="ancestor"
        )
        broken = (
            scores.select(_CLAIM).unique().join(organisms, on="protein").join(rules, on=["taxon", "term"])
        )
        mapped = scores.filter(pl.col("evidence").list.contains("mapping"))
        vouched = pl.concat([annotated.select(_CLAIM), mapped.select(_CLAIM)])
        upheld = pl.concat([broken.filter("is_strict"), broken.join(vouched, on=_CLAIM, how="anti")])
        return scores.join(upheld, on=_CLAIM, how="anti")


@dataclass(frozen=True)
class Reconciled:
    predicted: pl.DataFrame
    """protein, region, term, and the properties of `PREDICTED`, with `parts`."""
    uncalled: pl.DataFrame
    """`SCORES` with a `score`, `known`, and `beside`: its protein is called or annotated."""


def reconcile(
    scores: pl.DataFrame, facts: Facts, thresholds: Mapping[str, float] | None = None
) -> Reconciled:
    """Drop what is denied or impossible, carry calls up the ontology, and let no child outscore its parent.

    `scores` is `SCORES` with a `run`. A called term lifts its ancestors to its score; an uncalled one is held
    down to theirs instead. Given the `thresholds` of all the models, a weak call must not contradict theirs.
    """
    lineage = facts.lineage(scores["term"])
    annotated = facts.annotated(scores["protein"].unique()).with_columns(novel=False)
    allowed = facts.possible(facts.permitted(scores.join(lineage, on="term", how="semi")), annotated)
    allowed = _without_withdrawn(allowed.join(annotated, on=_CLAIM, how="left")).with_columns(
        score=SCORE, known=pl.col("stated").is_not_null()
    )
    calls = _upheld(allowed.filter("is_call"), thresholds or {}, lineage)
    predicted = _with_scores(_with_ancestors(calls, lineage), allowed, lineage)
    predicted = predicted.join(annotated, on=_CLAIM, how="left").with_columns(pl.col("novel").fill_null(True))

    uncalled = allowed.join(predicted, on=_PAIR, how="anti")
    every_score = pl.concat([predicted.select(*_PAIR, "score"), uncalled.select(*_PAIR, "score")])
    ceilings = (
        uncalled.lazy()
        .select(_PAIR)
        .join(lineage.lazy(), on="term")
        .join(every_score.lazy().rename({"term": "ancestor"}), on=["region", "ancestor"])
        .group_by(_PAIR)
        .agg(pl.min("score"))
        .collect()
    )
    of_interest = pl.concat([predicted.select(_CLAIM), annotated.select(_CLAIM)]).unique()
    uncalled = uncalled.drop("score").join(ceilings, on=_PAIR)
    uncalled = uncalled.join(of_interest.with_columns(beside=True), on=_CLAIM, how="left")
    return Reconciled(predicted, uncalled.with_columns(pl.col("beside").fill_null(False)))


def _without_withdrawn(scores: pl.DataFrame) -> pl.DataFrame:
    """An annotation that a later release took back no longer supports its call, whose first reason it was."""
    withdrawn = pl.col("stated").is_not_null() & pl.col("novel").is_null()
    return scores.with_columns(
        *(
            pl.when(withdrawn).then(pl.col(name).list.slice(1)).otherwise(name)
            for name in ("evidence", "reasons")
        ),
        is_call=pl.col("is_call") & (~withdrawn | (pl.col("raw_score") >= THRESHOLD)),
        stated=pl.when(~withdrawn).then("stated"),
    ).drop("novel")


def _upheld(calls: pl.DataFrame, thresholds: Mapping[str, float], lineage: pl.DataFrame) -> pl.DataFrame:
    """The calls that every modelled ancestor bears out: by its own call, or as they pass its threshold too.

    The paper's rule gives a rare term a low threshold. Its weak calls would otherwise flood the terms
    above it, which have better models that disagree.
    """
    bars = pl.DataFrame(
        list(thresholds.items()), schema={"ancestor": pl.Categorical(), "bar": pl.Float64()}, orient="row"
    )
    overruled = (
        calls.select(*_PAIR, "score")
        .join(lineage.join(bars, on="ancestor"), on="term")
        .filter(pl.col("score") < pl.col("bar"))
        .join(calls, left_on=["region", "ancestor"], right_on=_PAIR, how="anti")
    )
    return calls.join(overruled, on=_PAIR, how="anti")


def _with_ancestors(calls: pl.DataFrame, lineage: pl.DataFrame) -> pl.DataFrame:
    """Each called pair, with the model that it is owed to: the term's own, or else the best descendant's."""
    described = calls.select(*_PAIR, "evidence", "reasons", "parts")
    return (
        calls.drop("evidence", "reasons", "parts")
        .join(lineage, on="term")
        .with_columns(is_own=pl.col("term") == pl.col("ancestor"))
        .sort("is_own", "score", "term", descending=True)
        .group_by("region", "ancestor")
        .agg(pl.first("protein", "scope", "run"), via=pl.first("term"), most_specific=pl.all("is_own"))
        .rename({"ancestor": "term"})
        .join(described, on=_PAIR, how="left")
        .with_columns(pl.when("most_specific").then("parts"))
    )


def _with_scores(called: pl.DataFrame, allowed: pl.DataFrame, lineage: pl.DataFrame) -> pl.DataFrame:
    counting = allowed.filter(pl.col("is_call") | (pl.col("score") >= LOWEST_KEPT))
    own = counting.select(*_PAIR, "raw_score", "score", "placement", "known").join(
        called, on=_PAIR, how="semi"
    )
    lifted = (
        own.join(lineage, on="term")
        .group_by("region", term="ancestor")
        .agg(pl.max("score", "placement"), pl.any("known"))
    )
    return called.join(own.select(*_PAIR, "raw_score"), on=_PAIR, how="left").join(lifted, on=_PAIR)
