"""The matches that a scan of the invented proteins would find."""

import numpy as np
import polars as pl

from rsfp_graph.simulate.families import Catalogue, invented_words, zipf
from rsfp_graph.simulate.proteins import Population

_PATTERNS = 1300
_DISORDER = ("MobiDBLite", "mobidb-lite", "consensus disorder prediction")
# The kind of segment, the share of them that is found, and the analysis, signature and description.
_PREDICTORS = (
    ("signal", 1.0, "SignalP_EUK", "SignalP-noTM", "SignalP-noTM"),
    ("helix", 1.0, "TMHMM", "TMhelix", "Membrane-embedded region"),
    ("spacer", 0.45, *_DISORDER),
    ("motif", 0.5, *_DISORDER),
    ("spacer", 0.25, "Coils", "Coil", "Coil"),
)


def matches(population: Population, catalogue: Catalogue, rng: np.random.Generator) -> pl.DataFrame:
    """protein, start, end, analysis, signature, description, entry, entry_name."""
    segments = population.segments
    found = [
        _family_hits(segments, catalogue, rng),
        _whole_families(population),
        _conserved_stretches(segments),
        _chance_hits(segments, rng),
    ]
    for kind, share, analysis, signature, description in _PREDICTORS:
        possible = segments.filter(kind=kind)
        named = {
            "analysis": pl.lit(analysis),
            "signature": pl.lit(signature),
            "description": pl.lit(description),
        }
        found.append(possible.filter(rng.random(possible.height) < share).with_columns(**named))
    columns = ["protein", "start", "end", "analysis", "signature", "description", "entry", "entry_name"]
    return pl.concat(found, how="diagonal").select(columns).sort("protein", "start", "signature")


def _family_hits(segments: pl.DataFrame, catalogue: Catalogue, rng: np.random.Generator) -> pl.DataFrame:
    hits = segments.join(catalogue.signatures, on="family").sort("protein", "start", "signature")
    return hits.with_columns(
        start=pl.col("start") + rng.integers(0, 4, hits.height),
        end=pl.col("end") - rng.integers(0, 4, hits.height),
    ).filter(rng.random(hits.height) < 0.92)


def _whole_families(population: Population) -> pl.DataFrame:
    membranous = population.segments.filter(kind="helix")
    members = population.proteins.filter(pl.col("group") % 5 > 0).join(membranous, on="protein", how="anti")
    family = members["group"].to_numpy() // 4
    return members.select(
        "protein",
        start=pl.lit(1, dtype=pl.Int64),
        end="length",
        analysis=pl.lit("PANTHER"),
        signature=pl.format("PTHR{}", pl.Series(family + 9_000_000)),
        description=invented_words(family).str.to_titlecase() + " family protein",
    )


def _conserved_stretches(segments: pl.DataFrame) -> pl.DataFrame:
    """Homologues share stretches of no known function, which give most regions some keyword."""
    conserved = segments.filter(pl.col("kind") == "spacer", (pl.col("group") + pl.col("start")) % 5 < 3)
    stretch = (conserved["group"] // 4 * 3 + conserved["start"] % 3).to_numpy()
    return conserved.with_columns(
        analysis=pl.lit("PRINTS"),
        signature=pl.format("PR{}", pl.Series(stretch + 9_000_000)),
        description=invented_words(stretch // 3) + " signature",
    )


def _chance_hits(segments: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Short patterns match by chance, so that even homologues seldom have the very same features."""
    hosts = segments.filter(pl.col("end") - pl.col("start") > 25)
    hosts = hosts.filter(rng.random(hosts.height) < 0.42)
    pattern = rng.choice(_PATTERNS, hosts.height, p=zipf(_PATTERNS, 0.8, 10))
    return hosts.with_columns(
        start=pl.col("start") + 10,
        end=pl.col("start") + 20,
        analysis=pl.lit("ProSitePatterns"),
        signature=pl.format("PS{}", pl.Series(pattern + 800_000)),
        description=invented_words(pattern + 200_000) + " site",
    )
