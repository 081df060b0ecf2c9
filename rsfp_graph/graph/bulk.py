"""Large reads and writes as tables: few records, each of parallel lists."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import polars as pl

from rsfp_graph.graph.store import ROWS_PER_BATCH, Graph, Queries
from rsfp_graph.support.executor import Executor

KEYS = {"Protein": "accession", "Release": "name"}
"""The unique property of each label; for the others it is `id`."""

_KEYS_PER_READ = 5_000
_READERS = 2  # one query runs in the server while the other's reply is decoded
WRITERS = min(os.cpu_count() or 1, 4)
_HOLDING_AND_LINKING = Lock()


def key_of(label: str) -> str:
    return KEYS.get(label, "id")


def fields(variable: str, schema: Mapping[str, Any], *names: str) -> dict[str, tuple[str, Any]]:
    """Columns for `read_table` that are properties of one node or edge: those named, or all in `schema`."""
    return {name: (f"{variable}.{name}", schema[name]) for name in names or schema}


def read_table(
    graph: Graph,
    match: str,
    columns: Mapping[str, tuple[str, Any]],
    keys: Sequence[str] | pl.Series | None = None,
    **parameters: Any,
) -> pl.DataFrame:
    """One row for each row of `match`; `columns` maps a name to its Cypher expression and polars type.

    Given `keys`, `match` runs for each `key`, a batch at a time, which bounds the server's memory.
    """
    schema = pl.Schema({name: dtype for name, (_, dtype) in columns.items()})
    stand_ins = {name: _stand_in(dtype) for name, dtype in schema.items()}
    collected = (f"collect(coalesce({columns[name][0]}, {stand_ins[name]!r})) AS `{name}`" for name in schema)
    query = f"{match}\nRETURN {', '.join(collected)}"
    if keys is None:
        frame = graph.table(query, schema, **parameters)
    else:

        def read(start: int) -> pl.DataFrame:
            batch = list(keys[start : start + _KEYS_PER_READ])
            return graph.table(f"UNWIND $keys AS key\n{query}", schema, keys=batch, **parameters)

        with ThreadPoolExecutor(_READERS) as pool:
            frame = pl.concat(
                [schema.to_frame(), *pool.map(read, range(0, len(keys), _KEYS_PER_READ))], rechunk=True
            )
    nullable = [name for name, stand_in in stand_ins.items() if stand_in in ("", -1)]
    return frame.with_columns(pl.when(pl.col(name) != stand_ins[name]).then(name) for name in nullable)


def _stand_in(dtype: pl.DataType) -> object:
    """What travels for a null, which `collect` would drop. Absent lists and flags stay empty and false."""
    if dtype == pl.List:
        return []
    if dtype == pl.Boolean:
        return False
    return -1 if dtype.is_numeric() else ""


def _stored(frame: pl.DataFrame) -> pl.DataFrame:
    """An empty list is no property, as with the offline importer."""
    lists = [name for name, dtype in frame.schema.items() if dtype == pl.List]
    return frame.with_columns(pl.when(pl.col(name).list.len() > 0).then(name) for name in lists)


def _property_map(columns: Sequence[str]) -> str:
    return "{" + ", ".join(f"{column}: ${column}[i]" for column in columns) + "}"


@dataclass(frozen=True)
class NewNodes:
    """Nodes to create; each column is a property."""

    label: str
    frame: pl.DataFrame

    def write(self, graph: Queries) -> None:
        graph.write_table(f"CREATE (:{self.label} {_property_map(self.frame.columns)})", _stored(self.frame))


@dataclass(frozen=True)
class ChangedNodes:
    """New values for the properties of nodes that exist; other properties and labels stay."""

    label: str
    frame: pl.DataFrame

    def write(self, graph: Queries) -> None:
        key = key_of(self.label)
        values = _property_map([column for column in self.frame.columns if column != key])
        graph.write_table(
            f"MATCH (n:{self.label} {{{key}: ${key}[i]}}) SET n += {values}", _stored(self.frame)
        )


@dataclass(frozen=True)
class NewEdges:
    """Edges to create: `source` and `target` hold the nodes' keys, and other columns are properties."""

    source_label: str
    type: str
    target_label: str
    frame: pl.DataFrame

    def write(self, graph: Queries) -> None:
        # Each distinct node of a batch is looked up once, and edges name it by its place in that list.
        query = f"""
            WITH {_looked_up(self.source_label, "sources")}, {_looked_up(self.target_label, "targets")}
            UNWIND range(0, size($source) - 1) AS i
            WITH i, sources[$source[i]] AS a, targets[$target[i]] AS b
            CREATE (a)-[:{self.type} {_property_map(self.frame.drop("source", "target").columns)}]->(b)
        """
        for batch in self.frame.iter_slices(ROWS_PER_BATCH):
            ends = {f"{end}s": batch[end].unique().sort().to_list() for end in ("source", "target")}
            places = batch.with_columns(pl.col("source", "target").rank("dense") - 1)
            graph.write(query, **ends, **places.to_dict(as_series=False))


def _looked_up(label: str, keys: str) -> str:
    node = f"(n:{label} {{{key_of(label)}: key}})"
    return f"COLLECT {{ UNWIND ${keys} AS key OPTIONAL MATCH {node} RETURN n }} AS {keys}"


@dataclass(frozen=True)
class ChangedEdges:
    """New values for the properties of the edges whose element ids are in `edge`."""

    frame: pl.DataFrame

    def write(self, graph: Queries) -> None:
        values = _property_map(self.frame.drop("edge").columns)
        graph.write_table(f"MATCH ()-[e]->() WHERE elementId(e) = $edge[i] SET e += {values}", self.frame)


@dataclass(frozen=True)
class DeletedEdges:
    """The edges whose element ids are in `edge`."""

    frame: pl.DataFrame

    def write(self, graph: Queries) -> None:
        graph.write_table("MATCH ()-[e]->() WHERE elementId(e) = $edge[i] DELETE e", self.frame)


@dataclass(frozen=True)
class Statement:
    """A query to run for each row of a frame, as `write_table` does."""

    query: str
    frame: pl.DataFrame
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def write(self, graph: Queries) -> None:
        graph.write_table(self.query, self.frame, **self.parameters)


Write = NewNodes | ChangedNodes | NewEdges | ChangedEdges | DeletedEdges | Statement


def rows_in(writes: Iterable[Write]) -> int:
    return sum(write.frame.height for write in writes)


def by_protein(writes: Sequence[Write], firsts: pl.Series) -> Iterator[list[Write]]:
    """Cut the writes by their extra column `protein`, into groups that begin at these accessions."""
    frames = [write.frame.sort("protein", maintain_order=True) for write in writes]
    cuts = [[*frame["protein"].search_sorted(firsts, side="left"), frame.height] for frame in frames]
    for chunk in range(len(firsts)):
        yield [
            replace(write, frame=frame[cut[chunk] : cut[chunk + 1]].drop("protein"))
            for write, frame, cut in zip(writes, frames, cuts, strict=True)
        ]


def write_together(graph: Graph, writes: Sequence[Write]) -> int:
    """Store all the writes or none. Returns their rows."""

    def work(transaction: Queries) -> None:
        for write in writes:
            write.write(transaction)

    # An edge is linked in beside others, so two transactions that also hold edges would keep deadlocking.
    kinds = {type(write) for write in writes if write.frame.height}
    with _HOLDING_AND_LINKING if len(kinds) > 1 and kinds & {ChangedEdges, DeletedEdges} else nullcontext():
        graph.contending(work)
    return rows_in(writes)


def write_side_by_side(graph: Graph, transactions: Iterable[Sequence[Write]]) -> Iterator[int]:
    """Store several transactions at a time; they should seldom share a node. Yields the rows of each."""
    with closing(Executor(WRITERS)) as writers:
        yield from writers.map(write_together, transactions, graph)
