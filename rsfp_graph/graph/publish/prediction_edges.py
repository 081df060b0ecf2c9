"""Plans the writes that make some proteins' `PREDICTED`, `SCORED` and `LOCATES` edges what they should be.

Edges that stay are updated in place, so properties that users put on them survive. An edge whose `run` is
none of ours is the user's own, and is neither read nor touched.
"""

from dataclasses import dataclass

import polars as pl

from rsfp_graph.graph.bulk import (
    ChangedEdges,
    DeletedEdges,
    NewEdges,
    Statement,
    Write,
    by_protein,
    fields,
    read_table,
)
from rsfp_graph.graph.read.release import EACH_PROTEIN
from rsfp_graph.graph.store import ROWS_PER_BATCH, Graph
from rsfp_graph.predictions.calls import Reconciled

_TEXT, _NUMBER, _FLAG, _TEXTS = pl.String(), pl.Float64(), pl.Boolean(), pl.List(pl.String)
_KEY = ["protein", "source", "term"]
_DEAREST_FIRST = (
    ("evidence", "reasons"),
    ("most_specific", "novel", "known", "scope", "via"),
    ("score", "raw_score", "placement"),
    ("run",),
)

_ADD_PART = """
MATCH (region:Region {id: $region[i]})
MERGE (part:Part {id: $source[i]}) ON CREATE SET part.start = $start[i], part.end = $end[i]
MERGE (region)-[:HAS_PART]->(part)
"""
# Only if nothing hangs on it any more, ours or the user's.
_DROP_IDLE_PART = """
MATCH (part:Part {id: $source[i]})
WHERE COUNT { (part)--() } = COUNT { (part)<-[:HAS_PART]-() }
  AND labels(part) = ['Part'] AND size(keys(part)) = 3
DETACH DELETE part
"""


@dataclass(frozen=True)
class EdgeKind:
    """Edges from a region or a part to a term. Their table has the `_KEY` and the properties."""

    type: str
    label: str
    properties: dict[str, pl.DataType]

    def read(self, graph: Graph, accessions: pl.Series, runs: list[str]) -> pl.DataFrame:
        path = "-[:HAS_REGION]->()-[:HAS_PART]->" if self.label == "Part" else "-[:HAS_REGION]->"
        match = f"""{EACH_PROTEIN}{path}(source)
            CALL (source) {{ MATCH (source)-[edge:{self.type}]->(term) RETURN edge, term }}
            WITH * WHERE edge.run IN $runs"""
        key = {"protein": ("key", _TEXT), "source": ("source.id", _TEXT), "term": ("term.id", _TEXT)}
        columns = key | fields("edge", self.properties) | {"edge": ("elementId(edge)", _TEXT)}
        return read_table(graph, match, columns, accessions, runs=runs)

    def changes(self, stored: pl.DataFrame, wanted: pl.DataFrame) -> list[Write]:
        schema = stored.drop("edge").schema
        wanted = _without_empty_lists(wanted.select(schema.names()).cast(schema))
        both = wanted.join(_without_empty_lists(stored), on=_KEY, suffix="_stored")
        writes: list[Write] = [
            DeletedEdges(stored.join(wanted, on=_KEY, how="anti").select("protein", "edge"))
        ]
        # The server pays for each property that is set, changed or not, and most for lists.
        names = list(self.properties)
        for tier in _DEAREST_FIRST:
            if own := [name for name in tier if name in names]:
                differs = pl.any_horizontal(pl.col(name).ne_missing(pl.col(f"{name}_stored")) for name in own)
                writes.append(ChangedEdges(both.filter(differs).select("protein", "edge", *names)))
                both, names = both.filter(~differs), [name for name in names if name not in own]
        added = wanted.join(stored, on=_KEY, how="anti").sort(_KEY).rename({"term": "target"})
        return [*writes, NewEdges(self.label, self.type, "GOTerm", added)]


PREDICTED = EdgeKind(
    "PREDICTED",
    "Region",
    {
        **dict.fromkeys(["score", "raw_score", "placement"], _NUMBER),
        **dict.fromkeys(["most_specific", "novel", "known"], _FLAG),
        **dict.fromkeys(["scope", "run", "via"], _TEXT),
        **dict.fromkeys(["evidence", "reasons"], _TEXTS),
    },
)
SCORED = EdgeKind("SCORED", "Region", {"score": _NUMBER, "placement": _NUMBER, "run": _TEXT})
LOCATES = EdgeKind("LOCATES", "Part", {"score": _NUMBER, "run": _TEXT})


def edge_changes(
    graph: Graph, accessions: pl.Series, wanted: Reconciled, runs: list[str]
) -> list[list[Write]]:
    """The writes for these proteins, in transactions that each hold all of a protein's."""
    predicted = wanted.predicted.cast({pl.Categorical: pl.String})
    parts = (
        predicted.select("protein", "region", "term", "run", "parts")
        .explode("parts")
        .drop_nulls()
        .unnest("parts")
    )
    parts = parts.with_columns(source=pl.format("{}:{}-{}", "protein", "start", "end"))
    edges = [
        (PREDICTED, predicted.rename({"region": "source"})),
        (SCORED, wanted.uncalled.filter("beside").rename({"region": "source"})),
    ]
    old_parts = LOCATES.read(graph, accessions, runs)
    new_parts = parts.select("protein", "source", "region", "start", "end").unique().sort("source")
    writes = [
        *(write for kind, rows in edges for write in kind.changes(kind.read(graph, accessions, runs), rows)),
        Statement(_ADD_PART, new_parts.join(old_parts, on="source", how="anti")),
        *LOCATES.changes(old_parts, parts),
        Statement(
            _DROP_IDLE_PART,
            old_parts.select("protein", "source").unique().join(parts, on="source", how="anti"),
        ),
    ]
    sizes = pl.concat(write.frame["protein"] for write in writes).value_counts().sort("protein")
    firsts = sizes.filter((pl.col("count").cum_sum() // ROWS_PER_BATCH).is_first_distinct())["protein"]
    return list(by_protein(writes, firsts))


def count_predictions(graph: Graph) -> int:
    return graph.rows("MATCH ()-[call:PREDICTED]->() RETURN count(call) AS calls")[0]["calls"]


def _without_empty_lists(edges: pl.DataFrame) -> pl.DataFrame:
    lists = pl.col(_TEXTS)
    return edges.with_columns(pl.when(lists.list.len() > 0).then(lists).name.keep())
