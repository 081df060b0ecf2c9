"""Domains and regions for proteins that were never scanned, carried over along their alignments."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl

from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.biology.regions import cut_regions
from rsfp_graph.biology.spans import UNASSIGNED, Span, with_unassigned
from rsfp_graph.similarity.alignment import carry_over

LEAST_ALIGNED = 0.5  # of a domain, for it to be carried over
MOST_SHARED = 0.5  # of a hit with a better one, for it to speak of another stretch
SHORTEST_ALIGNED_REGION = 50
ALIGNED = "aligned"


def with_carried_domains(
    proteome: Proteome, hits: pl.DataFrame, matches: pl.DataFrame, features: pl.DataFrame
) -> Proteome:
    """Give each stretch of an unscanned protein the domains of its best scanned homologue. Regions stay.

    `matches` are the targets', with ids of `features`. What predictors say, such as a signal peptide, is
    not inherited.
    """
    hits = hits.filter(proteome.unscanned[hits["query"].to_numpy()])
    if hits.is_empty():
        return proteome
    modelled = features.filter((pl.col("type") == "signature") | (pl.col("source") == "InterPro"))
    theirs = matches.join(modelled, left_on="feature", right_on="id", how="semi").select(
        "feature", target="protein", first="start", last="end"
    )
    donors = leading(hits.join(theirs, on="target", how="semi"))
    first, last = pl.max_horizontal("first", "target_start"), pl.min_horizontal("last", "target_end")
    rows = (
        donors.join(theirs, on="target")
        .filter(last - first + 1 >= LEAST_ALIGNED * (pl.col("last") - pl.col("first") + 1))
        .with_columns(first=first, last=last)
    )
    if rows.is_empty():
        return proteome
    carried = rows.select("query", "hit", "feature", first=_ours(rows, "first"), last=_ours(rows, "last"))
    middle = (pl.col("first") + pl.col("last")) // 2
    outvoted = carried.join(donors.select("query", "start", "end", better="hit"), on="query").filter(
        pl.col("better") < pl.col("hit"), middle.is_between("start", "end")
    )
    carried = carried.join(outvoted, on=carried.columns, how="anti").filter(pl.col("first") <= pl.col("last"))

    own = proteome.matches.with_columns(feature=proteome.features["id"].gather(proteome.matches["feature"]))
    added = features.filter(pl.col("id").is_in(carried["feature"].implode()))
    described = pl.concat([proteome.features, added]).unique("id", keep="first").sort("id")
    joined = pl.concat([own, carried.select(protein="query", feature="feature", start="first", end="last")])
    joined = joined.with_columns(row_numbers(described["id"], joined["feature"]))
    return replace(
        proteome, features=described, matches=joined.unique().sort("protein", "start", "end", "feature")
    )


def cut_by_alignments(
    proteome: Proteome, hits: pl.DataFrame, matches: pl.DataFrame, features: pl.DataFrame, labels: pl.Series
) -> Proteome:
    """Cut the unscanned proteins at their carried domains and, where none is carried, at alignments' ends.

    The matches stay as they are, so the proteins still count as unscanned. `labels` name the targets.
    """
    hits = hits.filter(proteome.unscanned[hits["query"].to_numpy()])
    if hits.is_empty():
        return proteome
    carried, lengths = with_carried_domains(proteome, hits, matches, features), proteome.lengths.tolist()
    inherited = carried.matches.filter(proteome.unscanned[carried.matches["protein"].to_numpy()])
    domains = (
        cut_regions(lengths, carried.features, inherited, proteome.rule)
        .filter(pl.col("kind") != UNASSIGNED)
        .with_columns(name=pl.concat_str("name", pl.lit("(carried over)"), separator=" ", ignore_nulls=True))
    )
    units = {protein: [Span(*row[1:]) for row in rows] for protein, rows in _by_protein(domains)}
    best = leading(hits)
    stretches = best.select("query", "start", "end", name="like " + labels.gather(best["target"]))
    cut = []
    for protein, rows in _by_protein(stretches):
        own = units.get(protein, [])
        regions = with_unassigned(lengths[protein], own)
        for _, start, end, name in rows:
            if any(2 * unit.overlap(Span(start, end)) > unit.length for unit in own):
                continue  # the rest of this stretch lies between domains
            pieces = (
                Span(start, end, ALIGNED, name).within(region.start, region.end)
                for region in regions
                if region.kind == UNASSIGNED
            )
            assigned = [region for region in regions if region.kind != UNASSIGNED]
            assigned += [piece for piece in pieces if piece.length >= SHORTEST_ALIGNED_REGION]
            regions = with_unassigned(lengths[protein], sorted(assigned))
        cut += [(protein, *region) for region in regions]
    fresh = pl.DataFrame(cut, schema=domains.schema, orient="row")
    kept = proteome.regions.select(domains.columns).join(fresh, on="protein", how="anti")
    return proteome.with_regions(pl.concat([kept, fresh]).sort("protein", "start"))


def leading(hits: pl.DataFrame) -> pl.DataFrame:
    """The best hit on each stretch of each query. `hit` numbers them, the better first."""
    hits = hits.sort("query", -pl.col("bits"), "target", "start").with_row_index("hit")
    spans, start, end = hits.select("query", "hit", "start", "end"), pl.col("start"), pl.col("end")
    shared = pl.min_horizontal(end, "end_right") - pl.max_horizontal(start, "start_right") + 1
    beaten = spans.join(spans, on="query").filter(
        pl.col("hit_right") < pl.col("hit"), shared > MOST_SHARED * (end - start + 1)
    )
    return hits.join(beaten, on="hit", how="anti", maintain_order="left")


def _ours(hits: pl.DataFrame, column: str) -> pl.Series:
    """The query's position for each of the target's. One that lies in a gap is placed by proportion."""
    theirs, ours = hits[column].to_numpy(), carry_over(hits, hits[column].to_numpy())
    start, end, first, last = hits.select("start", "end", "target_start", "target_end").to_numpy().T
    estimate = start + (theirs - first) / np.maximum(last - first, 1) * (end - start)
    return pl.Series(np.where(ours > 0, ours, estimate).astype(np.int32))


def _by_protein(rows: pl.DataFrame) -> groupby:
    return groupby(rows.iter_rows(), key=itemgetter(0))
