"""The proteins that a run is asked about, and the table that it answers with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.proteome import Proteome, renumbered
from rsfp_graph.model.default.assessment import THRESHOLD
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.similarity.alignment import align
from rsfp_graph.support.executor import Executor
from rsfp_loaders.tables import conform

__all__ = [
    "DECIMALS",
    "LOWEST_KEPT",
    "PART",
    "PROTEINS_PER_BATCH",
    "SCORE",
    "SCORES",
    "THRESHOLD",
    "Batch",
    "as_scores",
    "rounded",
]

DECIMALS = 6
# Scores from here up lift a called term's ancestors. Lower ones need not be kept.
LOWEST_KEPT = 0.05
PROTEINS_PER_BATCH = 3000
MOST_PAIRS_PER_BATCH = 4_000_000  # of a protein and a linear model
MOST_PARTS = 3
SHARE_OF_BEST_PART = 0.8

PART = pl.Struct({"start": pl.Int32, "end": pl.Int32, "score": pl.Float64})
SCORES = pl.Schema(
    {
        **dict.fromkeys(["protein", "region", "term"], pl.Categorical()),
        "raw_score": pl.Float64(),
        "stated": pl.Float64(),  # the least score that the protein's own annotation gives it; else null
        "placement": pl.Float64(),  # null from a model that scores each region on its own
        "is_call": pl.Boolean(),
        "scope": pl.Categorical(),
        **dict.fromkeys(["evidence", "reasons"], pl.List(pl.String)),
        "parts": pl.List(PART),
    }
)
"""A row for each region of a protein and a term. Only a call has evidence, reasons and parts."""
SCORE = pl.max_horizontal("raw_score", "stated")
"""The score that users see, from a row of `SCORES`."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Proteins to score, with what may be used of their own annotations and sites."""

    proteome: Proteome
    own: Knowledge
    hits: pl.DataFrame | None = None
    """On the run's reference, if they are at hand."""

    def aligned(self, predictor: Predictor, executor: Executor | None = None) -> "Batch":
        if self.hits is not None or predictor.combination is None:
            return self
        queries, targets = self.proteome.proteins, predictor.combination.reference.proteins
        hits = align(queries["sequence"].to_list(), targets["sequence"].to_list(), executor)
        return Batch(self.proteome, self.own, hits)

    def split(self, terms: int = 1, most: int = PROTEINS_PER_BATCH) -> Iterator["Batch"]:
        """In order, so that memory grows neither with the proteins nor with the `terms` that have a model."""
        size = min(most, MOST_PAIRS_PER_BATCH // max(terms, 1))
        number = np.arange(self.proteome.proteins.height) // size
        for batch in np.unique(number):
            yield self.subset(number == batch)

    def subset(self, kept: np.ndarray) -> "Batch":
        hits = None if self.hits is None else renumbered(self.hits, "query", kept)
        return Batch(self.proteome.subset(kept), self.own.subset(self.proteome, kept), hits)


def rounded(scores: np.ndarray | float) -> np.ndarray:
    """Scores and thresholds as they are stored, so that comparing them in Cypher gives our answer."""
    return np.round(np.asarray(scores, dtype=np.float64), DECIMALS)


def as_scores(rows: pl.DataFrame, parts: Sequence[pl.DataFrame], proteome: Proteome) -> pl.DataFrame:
    """`SCORES`, from some of its columns and from `PARTS` with their `term`. Both number their regions."""
    if parts:
        score, pair = pl.col("score"), ["region", "term"]
        best = (
            pl.concat(parts)
            .with_columns(score.cast(pl.Float64).round(DECIMALS))
            .filter(
                score >= SHARE_OF_BEST_PART * score.max().over(pair),
                score.rank("ordinal", descending=True).over(pair) <= MOST_PARTS,
            )
            .sort("score", "start", descending=[True, False])
            .group_by(pair)
            .agg(parts=pl.struct("start", "end", "score"))
        )
        rows = rows.cast({"region": pl.Int32}).join(best, on=pair, how="left", maintain_order="left")
    regions = proteome.regions.select("id", "protein")[rows["region"]]
    named = rows.with_columns(
        region=regions["id"],
        protein=proteome.proteins["accession"].gather(regions["protein"]),
    )
    return conform(named, SCORES)
