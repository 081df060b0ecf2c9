"""What is known of the scored proteins themselves. It is placed, and never learned from here."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.codes import EXPERIMENTAL
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.model.default.carriers import SiteTable
from rsfp_graph.model.default.evidence import Pairs, Subjects, support, weights


class OwnFacts:
    """Matrices are boolean, with a column for each term."""

    def __init__(self, subjects: Subjects, knowledge: Knowledge) -> None:
        self.subjects, self.terms, self.sites = subjects, subjects.carriers.terms, knowledge.sites
        shown = pl.col("evidence").is_in(EXPERIMENTAL)
        self.denials = knowledge.annotations.filter("negated", pl.col("region").is_null())
        self.annotations = knowledge.annotations.filter("curated").sort(~shown, "evidence")
        self.curated = self._propagated(self.annotations, "protein", len(subjects.itself))
        self.shown = self._propagated(self.annotations.filter(shown), "protein", len(subjects.itself))

    @cached_property
    def with_site(self) -> sparse.csr_array:
        """Proteins that have a binding or active site for the term."""
        return self._propagated(self.sites, "protein", len(self.subjects.itself))

    def located(self, pairs: Pairs) -> np.ndarray:
        """Whether each region is itself annotated with the term."""
        rows, regions = self.annotations.drop_nulls("region"), self.subjects.proteome.regions.height
        return pairs.values_in(self._propagated(rows, "region", regions))

    def site_shares(self, pairs: Pairs, sites: SiteTable) -> np.ndarray:
        """The largest share of one of these sites for the term that lies in each region."""
        shares = (
            self.subjects.shares_of_regions(sites.residues.with_columns(start="position", end="position"))
            .group_by("region", "site")
            .agg(share=pl.len() / pl.first("size"))
        )
        shape = self.subjects.proteome.regions.height, sites.terms.shape[0]
        return support(weights(shares, "region", "site", shape), sites.terms, pairs).best

    def site_table(self, which: pl.Expr) -> SiteTable:
        return SiteTable(self.sites.filter(which), self.terms, self.curated)

    def reasons(self, pairs: Pairs) -> pl.Series:
        """The best evidence: an experiment if there is one."""
        rows = self.annotations.with_row_index("row")
        preference = rows.with_columns(share=1 + 1 / (1 + pl.col("row").rank().over("protein")))
        shape = len(self.subjects.itself), rows.height
        above = self._propagated(rows, "row", rows.height)
        best = support(weights(preference, "protein", "row", shape), above, pairs).pick(rows)
        return best.select(pl.format("the protein is annotated with it ({})", "evidence")).to_series()

    def narrower_denials(self, pairs: Pairs) -> pl.Series:
        denied = self.terms.stated(self.denials["protein"], self.denials["term"], len(self.subjects.itself))
        found = support(denied, self.terms.above, pairs).pick(self.terms.names.to_frame("name"))
        return found.select(pl.format("but a NOT annotation denies {}", "name")).to_series()

    def _propagated(self, rows: pl.DataFrame, subject: str, height: int) -> sparse.csr_array:
        return self.terms.stated(rows[subject], rows["term"], height) @ self.terms.above
