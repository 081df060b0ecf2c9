"""Evidence from the annotated proteins that the protein aligns with."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.model.default.evidence import Inputs, Line, Pairs, Support, support, weights

CLOSE_BITS = 190  # about 30% identity over 400 residues
_BITS = pl.col("bits")
_VOTE, _SHARP_VOTE = _BITS / pl.col("rivals"), _BITS**3 / pl.col("rivals_cubed")


class Homologues(Line):
    name = "homologue"

    @cached_property
    def hits(self) -> pl.DataFrame:
        """Each hit's rivals are those on the same stretch, so that every domain has a vote of its own."""
        hits = self.subjects.hits.drop("cigar")
        targets = self.carriers.reference.proteins.select("label", length=pl.col("sequence").str.len_bytes())
        hits = (
            hits.hstack(targets[hits["target"]])
            .filter(self.carriers.annotated[hits["target"].to_numpy()])
            .with_columns(coverage=(pl.col("target_end") - pl.col("target_start") + 1) / pl.col("length"))
            .rename({"query": "protein"})
            .with_row_index("hit")
        )
        start, end = pl.col("start"), pl.col("end")
        shared = pl.min_horizontal(end, "end_right") - pl.max_horizontal(start, "start_right") + 1
        spans = hits.select("hit", "protein", "start", "end", _BITS.cast(pl.Float64))
        rivals = (
            spans.join(spans.drop("hit"), on="protein")
            .select("hit", bits=pl.col("bits_right") * (shared / (end - start + 1)).clip(0))
            .group_by("hit")
            .agg(rival=_BITS.max(), rivals=_BITS.sum(), rivals_cubed=(_BITS**3).sum())
        )
        return hits.join(rivals, on="hit", maintain_order="left")

    def close(self) -> np.ndarray:
        """Which proteins have a close annotated homologue."""
        proteins = self.hits.filter(_BITS >= CLOSE_BITS)["protein"]
        return np.isin(np.arange(len(self.subjects.itself)), proteins.to_numpy())

    def suggested(self) -> sparse.csr_array:
        return self._weighed(pl.lit(1)) @ self._of_targets(self.carriers.has)

    def whether(self, pairs: Pairs) -> Inputs:
        carriers = self.carriers
        best = self._support(_BITS, carriers.has, pairs)
        of_best = best.pick(self.hits.select("identity", "coverage", lead=_BITS / pl.col("rival")))
        return {
            "vote": self._support(_VOTE, carriers.has, pairs).total.clip(0, 1),
            "vote_sharp": self._support(_SHARP_VOTE, carriers.has, pairs).total.clip(0, 1),
            "vote_stated": self._support(_VOTE, carriers.stated, pairs).total.clip(0, 1),
            "vote_shown": self._support(_VOTE, carriers.shown, pairs).total.clip(0, 1),
            "vote_against": self._support(_SHARP_VOTE, carriers.lacks, pairs).total.clip(0, 1),
            "bits": np.log1p(best.best / 30),
            **{column.name: column.fill_null(0).to_numpy() for column in of_best},
        }

    def where(self, pairs: Pairs) -> Inputs:
        inside = self.subjects.shares_of_regions(self.hits).with_columns(share=pl.col("filled") * _VOTE)
        voters = weights(inside, "region", "hit", (self.subjects.proteome.regions.height, self.hits.height))
        vote = support(voters, self._of_targets(self.carriers.has), pairs).total.clip(0, 1)
        # Any region may align with some carrier of a common term, but hardly with one of a rare term.
        rarity = np.log((self.carriers.annotated.sum() + 1) / (self.carriers.counts[pairs.term] + 1))
        return {"vote": vote, "vote_rare": np.sqrt(vote) * rarity}

    def reasons(self, pairs: Pairs, regions: np.ndarray) -> pl.Series:
        """The best homologue that has the term, or one nearly as good that has it by experiment."""
        has, shown = map(self._of_targets, (self.carriers.has, self.carriers.shown))
        best = support(self._weighed(_BITS), has.astype(np.float32) + shown, pairs)
        described = best.pick(self.hits).with_columns(is_shown=pl.Series(best.best) > 1.5 * _BITS)
        grounds = pl.when("is_shown").then(pl.lit("shown by experiment")).otherwise(pl.lit("inferred"))
        percent = (100 * pl.col("identity")).round().cast(pl.Int32)
        phrase = pl.format(
            "aligns with {} at {}-{}, {}% identity, {}", "label", "start", "end", percent, grounds
        )
        return described.select(phrase).to_series()

    def _support(self, weight: pl.Expr, of_proteins: sparse.csr_array, pairs: Pairs) -> Support:
        return support(self._weighed(weight), self._of_targets(of_proteins), pairs)

    def _weighed(self, weight: pl.Expr) -> sparse.csr_array:
        shape = len(self.subjects.itself), self.hits.height
        return weights(self.hits.with_columns(share=weight), "protein", "hit", shape)

    def _of_targets(self, of_proteins: sparse.csr_array) -> sparse.csr_array:
        return of_proteins[self.hits["target"].to_numpy()]
