"""What a run keeps of its annotated proteins, so that any other protein can be compared with them."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from rsfp_graph.biology.codes import BY_EXPERIMENT
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import EVIDENCE
from rsfp_graph.biology.proteome import Proteome, renumbered, row_numbers
from rsfp_graph.biology.sites import without_curated
from rsfp_graph.similarity.carried import cut_by_alignments, with_carried_domains
from rsfp_loaders.tables import FEATURES


def annotated_proteins(proteome: Proteome, knowledge: Knowledge) -> np.ndarray:
    """A mask of the proteins that are worth aligning to: those with a curated function or a site."""
    stated = knowledge.annotations.filter(pl.col("curated") | pl.col("negated"))
    rows = pl.concat([stated["protein"], knowledge.sites["protein"]])
    return np.isin(np.arange(proteome.proteins.height), rows.to_numpy())


@dataclass(frozen=True, eq=False)
class Reference:
    """`protein` is a row of `proteins`; features and terms are ids."""

    proteins: pl.DataFrame
    """accession, sequence, and a `label` such as "ARO1 (P08566)"."""
    annotations: pl.DataFrame
    """protein, term, negated, by_experiment."""
    matches: pl.DataFrame
    """protein, feature, start, end."""
    sites: pl.DataFrame
    """`SITE_RESIDUES`."""
    mappings: pl.DataFrame
    """feature, term."""
    features: pl.DataFrame = field(default_factory=lambda: FEATURES.to_frame().drop("parent"))
    """Those of the matches, as in a `Proteome`."""

    @classmethod
    def of(cls, proteome: Proteome, knowledge: Knowledge, evidence: str) -> Self:
        """`evidence` names the annotations that count, as in `make_labels`."""
        kept = annotated_proteins(proteome, knowledge)
        denies_protein = pl.col("negated") & pl.col("region").is_null()
        annotations = knowledge.annotations.filter(EVIDENCE[evidence] | denies_protein).select(
            "protein", "term", "negated", by_experiment=pl.col("evidence").is_in(BY_EXPERIMENT)
        )
        matches = without_curated(proteome).matches
        matches = matches.with_columns(feature=proteome.features["id"].gather(matches["feature"]))
        label = pl.coalesce(pl.format("{} ({})", "gene", "accession"), "accession")
        annotations, matches, sites = (
            renumbered(rows, "protein", kept).unique().sort(pl.all())
            for rows in (annotations, matches, knowledge.sites)
        )
        return cls(
            proteome.proteins.select("accession", "sequence", label=label).filter(kept),
            annotations,
            matches,
            sites,
            knowledge.mappings,
            proteome.features.filter(pl.col("id").is_in(matches["feature"].implode())),
        )

    def without(self, hidden: np.ndarray) -> Self:
        """As it would be if nothing were known of the proteins in a mask. Rows keep their numbers."""
        annotations, sites = (
            rows.filter(~hidden[rows["protein"].to_numpy()]) for rows in (self.annotations, self.sites)
        )
        return replace(self, annotations=annotations, sites=sites)

    def lend_domains(self, proteome: Proteome, hits: pl.DataFrame) -> Proteome:
        """The proteome with the domains that its unscanned proteins inherit along their hits on these."""
        return with_carried_domains(proteome, hits, self.matches, self.features)

    def lend_regions(self, proteome: Proteome, hits: pl.DataFrame) -> Proteome:
        """The proteome with its unscanned proteins cut by those domains, and by the hits' ends."""
        return cut_by_alignments(proteome, hits, self.matches, self.features, self.proteins["label"])

    def rows_of(self, proteome: Proteome) -> np.ndarray:
        """The row of each protein that is one of these, by accession and sequence; else −1."""
        ours, theirs = self.proteins, proteome.proteins
        rows = row_numbers(ours["accession"], theirs["accession"])
        same = ours["sequence"].gather(rows).eq_missing(theirs["sequence"]).to_numpy()
        return np.where(same, rows.fill_null(-1).to_numpy(), -1)
