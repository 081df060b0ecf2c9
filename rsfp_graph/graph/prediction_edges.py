"""Reads `PREDICTED`, `SCORED` and `LOCATES` edges as tables, and writes the difference between two.

Edges that stay are updated in place, so properties that users put on them survive. An edge whose `run` is
none of ours is the user's own, and is neither read nor touched.
"""

from dataclasses import dataclass

import polars as pl

from rsfp_graph.graph.bulk import NewEdges, fields, read_table
from rsfp_graph.graph.store import Graph, Queries

_TEXT, _NUMBER = pl.Categorical(), pl.Float64()
_KEY = ["source", "term"]


@dataclass(frozen=True)
class EdgeKind:
    """Edges from a region or a part to a term. Their table has `source`, `term` and the properties."""

    type: str
    label: str
    properties: dict[str, pl.DataType]

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({"source": _TEXT, "term": _TEXT, **self.properties})

    def read(self, graph: Graph, runs: list[str]) -> pl.DataFrame:
        """A term at a time, which bounds the server's memory."""
        terms = graph.rows(f"MATCH (t:GOTerm) WHERE EXISTS {{ (t)<-[:{self.type}]-() }} RETURN t.id AS id")
        match = (
            f"MATCH (:GOTerm {{id: $term}})<-[edge:{self.type}]-(source:{self.label}) WHERE edge.run IN $runs"
        )
        columns = {"source": ("source.id", _TEXT), **fields("edge", self.properties)}
        tables = [
            read_table(graph, match, columns, term=term["id"], runs=runs).with_columns(
                term=pl.lit(term["id"], _TEXT)
            )
            for term in terms
        ]
        return pl.concat([self.schema.to_frame(), *tables], how="diagonal")

    def write(self, graph: Queries, stored: pl.DataFrame, wanted: pl.DataFrame, runs: list[str]) -> None:
        differing = wanted.join(stored, on=self.schema.names(), how="anti", nulls_equal=True)
        existing = f"""
            MATCH (source:{self.label} {{id: $source[i]}})
            CALL (source, i) {{ MATCH (source)-[edge:{self.type}]->(term) RETURN edge, term }}
            WITH edge, i WHERE term.id = $term[i] AND edge.run IN $runs"""
        values = ", ".join(f"{name}: ${name}[i]" for name in self.properties)
        removed = stored.select(_KEY).join(wanted, on=_KEY, how="anti").sort(_KEY)
        graph.write_table(f"{existing} DELETE edge", removed, runs=runs)
        changed = differing.join(stored, on=_KEY, how="semi").sort(_KEY)
        graph.write_table(f"{existing} SET edge += {{{values}}}", changed, runs=runs)
        added = differing.join(stored, on=_KEY, how="anti").sort(_KEY).cast({pl.Categorical: pl.String})
        NewEdges(self.label, self.type, "GOTerm", added.rename({"term": "target"})).write(graph)


PREDICTED = EdgeKind(
    "PREDICTED",
    "Region",
    {
        "score": _NUMBER,
        "raw_score": _NUMBER,
        "most_specific": pl.Boolean(),
        "novel": pl.Boolean(),
        "scope": _TEXT,
        "run": _TEXT,
        "via": _TEXT,
    },
)
SCORED = EdgeKind("SCORED", "Region", {"score": _NUMBER, "run": _TEXT})
LOCATES = EdgeKind("LOCATES", "Part", {"score": _NUMBER, "run": _TEXT})


def add_parts(graph: Queries, parts: pl.DataFrame) -> None:
    """Make sure of the parts (source, region, start, end)."""
    graph.write_table(
        """MATCH (region:Region {id: $region[i]})
        MERGE (part:Part {id: $source[i]}) ON CREATE SET part.start = $start[i], part.end = $end[i]
        MERGE (region)-[:HAS_PART]->(part)""",
        parts.select("source", "region", "start", "end").unique().sort("source"),
    )


def drop_idle_parts(graph: Queries, ids: pl.Series) -> None:
    """Delete those of the parts on which nothing hangs any more, ours or the user's."""
    graph.write_table(
        """MATCH (part:Part {id: $id[i]})
        WHERE COUNT { (part)--() } = COUNT { (part)<-[:HAS_PART]-() }
          AND labels(part) = ['Part'] AND size(keys(part)) = 3
        DETACH DELETE part""",
        ids.unique().to_frame("id"),
    )
