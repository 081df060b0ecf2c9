"""`Run` and `Model` nodes. Bulky data hangs off them in `Payload` nodes, so that they stay quick to read."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

import polars as pl

from rsfp_graph.biology.regions import Rule
from rsfp_graph.graph.store import Graph, Queries

State = Literal["fitting", "publishing", "withdrawing", "ready"]

MODELS = pl.Schema(
    {
        **dict.fromkeys(["id", "run", "term", "name"], pl.String()),
        "current": pl.Boolean(),
        "published": pl.Boolean(),
        "scope": pl.String(),
        "positives": pl.Int64(),
        "test_positives": pl.Int64(),
        **dict.fromkeys(["frequency", "aupr", "threshold", "precision", "recall"], pl.Float64()),
        "calls": pl.Int64(),
    }
)

_MODELS = """
OPTIONAL MATCH (m)-[:FOR_TERM]->(term)
WITH m, term ORDER BY m.term, m.id
RETURN collect(m {.id, .run, .term, .current, .published, .scope, .positives, .test_positives, .frequency,
                  .aupr, .threshold, .precision, .recall, .calls, name: term.name}) AS models
"""
_ADD_MODELS = """
MATCH (run:Run {name: $run}) UNWIND $models AS properties
MATCH (term:GOTerm {id: properties.term})
CREATE (run)-[:FITTED]->(model:Model)-[:FOR_TERM]->(term)
SET model = properties, model.id = $run + '/' + term.id, model.run = $run, model.current = false
"""
_MODELS_PER_WRITE = 200
_EVERY_NODE_OF_RUN = "MATCH (:Run {name: $name})-[:FITTED|HAS_SPLIT|HAS_PAYLOAD*0..2]->(node)\n"
_FORGET_MODELS = """
MATCH (run:Run)
SET run.models = [id IN run.models |
  CASE id WHEN $name + '/' + split(id, '/')[-1] THEN split(id, '/')[-1] ELSE id END]
"""
_FOREIGN_EDGES = """
MATCH (node)-[edge]-() WHERE NOT type(edge) IN ['FITTED', 'HAS_SPLIT', 'HAS_PAYLOAD', 'FOR_TERM']
RETURN DISTINCT type(edge) AS type
"""


@dataclass(frozen=True)
class Run:
    name: str
    order: int
    state: State
    """While `publishing` or `withdrawing`, some proteins have their old predictions and some their new."""
    release: str
    settings: str
    """`Settings`, as JSON."""
    created: str = ""
    code_version: str = ""
    request: str = ""
    """A hash of all that `train` was asked, by which it knows its own interrupted job."""
    aspects: list[str] = field(default_factory=list)
    """Those whose every term it stands for; none if terms were named."""
    region_rule: Rule = "paper"
    similarity_threshold: float | None = None
    mean_aupr: float | None = None
    models: list[str] = field(default_factory=list)
    """The ids of those in force once it was published: its own, and those that it left alone."""

    def properties(self) -> dict[str, Any]:
        """With the main settings spelt out, for Cypher."""
        settings = json.loads(self.settings)
        return asdict(self) | {
            name: settings.get(name) for name in ("model", "space", "top_k", "seed", "embeddings")
        }


def read_runs(graph: Graph) -> list[Run]:
    """Oldest first."""
    stored = (row["run"] for row in graph.rows("MATCH (run:Run) RETURN run ORDER BY run.order"))
    return [Run(**{each.name: run[each.name] for each in fields(Run) if each.name in run}) for run in stored]


def write_run(graph: Graph, run: Run) -> None:
    graph.write("MERGE (run:Run {name: $run.name}) SET run += $run", run=run.properties())


def read_models(graph: Graph, ids: Sequence[str] | None = None) -> pl.DataFrame:
    """`MODELS`, in order of term: those of every run, or those named."""
    which = "MATCH (m:Model)" + ("" if ids is None else " WHERE m.id IN $ids")
    [row] = graph.rows(which + _MODELS, ids=list(ids or ()))
    return pl.DataFrame(row["models"], schema=MODELS)


def count_models(graph: Graph) -> pl.DataFrame:
    """run, and how many `terms` it has a model for, how many are `published`, and how many `current`."""
    rows = graph.rows(
        """MATCH (m:Model) RETURN m.run AS run, count(*) AS terms,
        sum(toInteger(m.published)) AS published, sum(toInteger(m.current)) AS current"""
    )
    return pl.DataFrame(
        rows, {"run": pl.String, **dict.fromkeys(["terms", "published", "current"], pl.UInt32)}
    )


def names_in_force(graph: Graph) -> list[str]:
    """The runs that have a current model."""
    query = "MATCH (run:Run) WHERE EXISTS { (run)-[:FITTED]->({current: true}) } RETURN run.name AS name"
    return [row["name"] for row in graph.rows(query)]


def add_models(graph: Graph, run: str, models: pl.DataFrame) -> None:
    """Each row is a model's properties. No reader takes one for current until it is published."""
    for some in models.iter_slices(_MODELS_PER_WRITE):
        graph.write(_ADD_MODELS, run=run, models=some.to_dicts())


def add_splits(graph: Graph, run: str, split: pl.DataFrame) -> None:
    """`split` has accession and fold, which is −1 for a held-out protein."""
    role = pl.when(pl.col("fold") < 0).then(pl.lit("held_out")).otherwise(pl.lit("validation"))
    splits = split.group_by("fold").agg(proteins="accession").with_columns(role=role).sort("fold")
    graph.write(
        """MATCH (run:Run {name: $run})
        FOREACH (properties IN $splits | CREATE (run)-[:HAS_SPLIT]->(split:Split) SET split = properties)""",
        run=run,
        splits=splits.to_dicts(),
    )


def set_state(graph: Queries, name: str, state: State) -> None:
    """Publishing rewrites every protein, so it also mends what an interrupted run left half done."""
    graph.write(
        """MATCH (run:Run) WHERE run.name = $name OR run.state IN ['publishing', 'withdrawing']
        SET run.state = CASE run.name WHEN $name THEN $state ELSE 'ready' END""",
        name=name,
        state=state,
    )


def make_current(graph: Queries, ids: Sequence[str]) -> None:
    graph.write("MATCH (m:Model {current: true}) SET m.current = false")
    graph.write("UNWIND $ids AS id MATCH (m:Model {id: id}) SET m.current = true", ids=list(ids))


def foreign_edges(graph: Graph, name: str) -> list[str]:
    """The types of the edges that users have hung on a run or its models."""
    return sorted(row["type"] for row in graph.rows(_EVERY_NODE_OF_RUN + _FOREIGN_EDGES, name=name))


def remove_run(graph: Graph, name: str) -> None:
    """Later runs keep only the term of a model that they relied on, as the name may be used again."""
    with graph.transaction() as transaction:
        transaction.write(_FORGET_MODELS, name=name)
        transaction.write(_EVERY_NODE_OF_RUN + "DETACH DELETE node", name=name)
