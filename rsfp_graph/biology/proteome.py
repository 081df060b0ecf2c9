"""What a model reads: proteins with their regions and features, and, apart from them, what is known."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from rsfp_graph.biology.regions import CURATED_SOURCES, Rule, cut_regions, digests, features_in_regions


def row_numbers(keys: pl.Series, values: pl.Series) -> pl.Series:
    """The row of each value among the unique `keys`; null where it is not one of them."""
    rows = keys.to_frame("key").with_row_index("row")
    if 10 * len(values) < len(keys):  # the join would build its table from all the keys
        rows = rows.filter(pl.col("key").is_in(values.implode()))
    found = values.to_frame("key").join(rows, on="key", how="left", maintain_order="left")
    return found["row"].cast(pl.Int32).alias(values.name)


def renumbered(rows: pl.DataFrame, column: str, kept: np.ndarray) -> pl.DataFrame:
    """Drop the rows whose `column` is a row number outside the mask, and count the others within it."""
    old, places = pl.col(column), pl.Series(np.where(kept, np.cumsum(kept) - 1, -1), dtype=pl.Int32)
    return rows.with_columns(places.gather(rows[column]).alias(column)).filter(old.is_null() | (old >= 0))


@dataclass(frozen=True)
class Proteome:
    """Sequences, regions and features, with no labels. `protein`, `region` and `feature` are row numbers."""

    proteins: pl.DataFrame
    """accession, gene, taxon, sequence; in order of accession."""
    regions: pl.DataFrame
    """id, protein, start, end, kind, name, digest; in order of protein and start."""
    features: pl.DataFrame
    """id, source, type, name, entry; in order of id."""
    matches: pl.DataFrame
    """protein, feature, start, end."""
    rule: Rule = "default"
    """How the regions were cut."""

    @cached_property
    def region_features(self) -> pl.DataFrame:
        """region, feature, count."""
        return features_in_regions(self.regions, self.matches)

    @cached_property
    def offsets(self) -> np.ndarray:
        """Protein k owns the regions from `offsets[k]` up to `offsets[k + 1]`."""
        return np.searchsorted(self.regions["protein"].to_numpy(), np.arange(self.proteins.height + 1))

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.proteins["sequence"].str.len_bytes().to_numpy().astype(np.int64)

    @cached_property
    def unscanned(self) -> np.ndarray:
        """Which proteins have no match that a program found. Files cannot tell "none" from "not searched"."""
        curated = self.features["source"].is_in(CURATED_SOURCES).gather(self.matches["feature"])
        scanned = self.matches["protein"].filter(~curated)
        return ~np.isin(np.arange(self.proteins.height), scanned.to_numpy())

    def subset(self, kept: np.ndarray) -> Self:
        """The proteins of a mask."""
        regions, matches = (renumbered(rows, "protein", kept) for rows in (self.regions, self.matches))
        return replace(self, proteins=self.proteins.filter(kept), regions=regions, matches=matches)

    def without_matches(self) -> Self:
        """As if it had come as sequences alone."""
        bare = replace(self, matches=self.matches.clear())
        return bare.with_regions(cut_regions(self.lengths.tolist(), bare.features, bare.matches, self.rule))

    def digests(self) -> pl.Series:
        """A hash of all that a model may read of each protein: its sequence, its matches and its cut."""
        matches = self.matches.with_columns(id=self.features["id"].gather(self.matches["feature"]))
        stretches = pl.concat(
            rows.select("protein", text=pl.format("{}:{}-{}", "id", "start", "end"))
            for rows in (self.regions, matches)
        )
        texts = (
            stretches.group_by("protein").agg(pl.col("text").sort().str.join("\t")).sort("protein")["text"]
        )
        return digests(self.proteins["sequence"] + texts)

    @classmethod
    def uncut(cls, proteins: pl.DataFrame, features: pl.DataFrame, matches: pl.DataFrame) -> Self:
        """Put the loaders' tables in order and number their rows, leaving the regions empty."""
        proteins = proteins.select("accession", "gene", "taxon", "sequence").sort("accession")
        features = features.select("id", "source", "type", "name", "entry").sort("id")
        numbered = matches.select(
            row_numbers(proteins["accession"], matches["protein"]),
            row_numbers(features["id"], matches["feature"]),
            "start",
            "end",
        )
        numbered = numbered.drop_nulls().unique().sort("protein", "start", "end", "feature")
        return cls(proteins, pl.DataFrame(), features, numbered)

    @classmethod
    def cut(
        cls, proteins: pl.DataFrame, features: pl.DataFrame, matches: pl.DataFrame, rule: Rule = "default"
    ) -> Self:
        """Cut the loaders' proteins into regions."""
        whole = replace(cls.uncut(proteins, features, matches), rule=rule)
        return whole.with_regions(cut_regions(whole.lengths.tolist(), whole.features, whole.matches, rule))

    def with_regions(self, regions: pl.DataFrame) -> Self:
        """With these regions, as `cut_regions` gives them."""
        inside = features_in_regions(regions, self.matches)
        feature_lists = (
            inside.with_columns(id=self.features["id"].gather(inside["feature"]))
            .group_by("region")
            .agg(listed=pl.format("{}*{}", "id", "count").str.join("\t"))
        )
        start, end = pl.col("start"), pl.col("end")
        described = (
            regions.with_row_index("region")
            .cast({"region": pl.Int32})
            .join(feature_lists, on="region", how="left", maintain_order="left")
            .hstack(self.proteins[regions["protein"]])
            .select(
                id=pl.format("{}:{}-{}", "accession", start, end),
                content=pl.col("sequence").str.slice(start - 1, end - start + 1)
                + "\t"
                + pl.col("listed").fill_null(""),
            )
        )
        regions = regions.select(described["id"], pl.all(), digests(described["content"]))
        return replace(self, regions=regions)
