"""Reads curators' verdicts, which are about a region or about a whole protein."""

import polars as pl

from rsfp_graph.graph.bulk import fields, read_table
from rsfp_graph.graph.store import Graph

_TEXT = pl.String()
_TERM = {"term": ("t.id", _TEXT)}


def read_reviews(graph: Graph) -> pl.DataFrame:
    """Each verdict as it was given. A protein's has no `region`; an `outdated` one's has changed."""
    return read_table(
        graph,
        "MATCH (holder)-[e:REVIEWED]->(t:GOTerm) MATCH (holder)<-[:HAS_REGION*0..1]-(p:Protein)",
        {"protein": ("p.accession", _TEXT), "region": ("CASE WHEN holder:Region THEN holder.id END", _TEXT)}
        | _TERM
        | fields("e", dict.fromkeys(["verdict", "note", "by", "date"], _TEXT))
        | {"outdated": ("e.digest <> holder.digest", pl.Boolean())},
    )


def read_verdicts(graph: Graph) -> pl.DataFrame:
    """region, term and verdict. A protein's verdict holds for each of its regions."""
    match = "MATCH (holder)-[e:REVIEWED]->(t:GOTerm) MATCH (holder)-[:HAS_REGION*0..1]->(r:Region)"
    verdicts = read_table(
        graph, match, {"region": ("r.id", _TEXT)} | _TERM | {"verdict": ("e.verdict", _TEXT)}
    )
    return verdicts.group_by("region", "term").agg(pl.max("verdict"))
