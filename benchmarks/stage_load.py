"""`load`, `import`, `update` and `read`: moving a release into Neo4j and its matrices out again."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks.graphs import census, fresh_graph, planned_writes
from benchmarks.harness import YEASTS, Data, Measurement, in_turn, timed
from benchmarks.next_release import with_changed_proteins
from rsfp_graph.graph.bulk import NewEdges, NewNodes, Write, key_of
from rsfp_graph.graph.load import importer
from rsfp_graph.graph.read.release import read_accessions, read_annotations, read_matches
from rsfp_graph.graph.schema import ensure_schema
from rsfp_graph.graph.store import Graph
from rsfp_graph.support.progress import Advance, Listener, listening
from rsfp_graph.workflows.load import load

_BEFORE_WRITING = ("Reading the files", "Comparing them with the graph")


class Stopwatch(Listener):
    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()

    @contextmanager
    def stage(self, description: str, total: int | None) -> Iterator[Advance]:
        started = time.perf_counter()
        yield lambda steps: None
        self.seconds[description] += time.perf_counter() - started


def measure(data: Data) -> list[Measurement]:
    return list(_measure(data.scratch, YEASTS, data.files(YEASTS))) if YEASTS in data.releases else []


def _measure(scratch: Path, release: str, files: list[Path]) -> Iterator[Measurement]:
    with fresh_graph(scratch) as graph:
        with listening(stopwatch := Stopwatch()):
            first_load, _ = timed(lambda: load(graph, "first", files))
        print(dict(stopwatch.seconds))
        writing = first_load - sum(stopwatch.seconds[name] for name in _BEFORE_WRITING)
        ours = census(graph)
        yield _measure_read(graph, release)
        following = with_changed_proteins(files, scratch, share=0.05)
        with listening(stopwatch := Stopwatch()):
            update, report = timed(lambda: load(graph, "second", following))
        print(dict(stopwatch.seconds), report.changes.rows())
        yield Measurement("update", release, "our own first load", first_load, update, 4)

    with fresh_graph(scratch) as graph:
        writes = planned_writes(graph, files)
        merging, _ = timed(lambda: _merge(graph, writes))
        assert census(graph) == ours
    yield Measurement("load", release, "UNWIND … MERGE over lists of maps", merging, writing, 3)

    with fresh_graph(scratch) as graph:
        importing = _offline_import(graph, writes)
        assert census(graph) == ours
    yield Measurement("import", release, "neo4j-admin import of ready files", importing, writing, 0.5)


def _merge(graph: Graph, writes: Sequence[Write]) -> None:
    """The usual recipe: constraints first, then 10,000 maps a transaction."""
    ensure_schema(graph, search=False)
    for write in writes:
        if isinstance(write, NewNodes):
            key = key_of(write.label)
            query = f"MERGE (n:{write.label} {{{key}: row.{key}}}) SET n += row"
            rows = write.frame
        else:
            assert isinstance(write, NewEdges)
            properties = write.frame.drop("source", "target")
            # Parallel edges differ in their properties, and MERGE cannot take a null one.
            parallel = write.frame.select("source", "target").is_duplicated().any()
            rows = write.frame.select("source", "target")
            rows = rows.with_columns(properties.to_struct("values")) if properties.width else rows
            rows = rows.with_row_index("number") if parallel else rows
            query = f"""
                MATCH (a:{write.source_label} {{{key_of(write.source_label)}: row.source}})
                MATCH (b:{write.target_label} {{{key_of(write.target_label)}: row.target}})
                MERGE (a)-[e:{write.type} {"{number: row.number}" if parallel else ""}]->(b)
                {"SET e += row.values" if properties.width else ""}
            """
        for batch in rows.iter_slices(10_000):
            graph.write(f"UNWIND $rows AS row {query}", rows=batch.to_dicts())
    ensure_schema(graph)


def _offline_import(graph: Graph, writes: Sequence[Write]) -> float:
    """From ready CSV files and a stopped server to a graph that answers indexed queries."""
    server = graph.server
    workspace = server.fresh_workspace()
    files = importer.write_import_files(workspace, writes)
    server.stop()

    def import_and_open() -> None:
        importer.run_importer(workspace, files)
        server.adopt(workspace)
        graph.reconnect()
        ensure_schema(graph)

    return timed(import_and_open)[0]


def _measure_read(graph: Graph, release: str) -> Measurement:
    """The two largest matrices that training reads: features by protein, and labels by protein."""

    def ours() -> list[pl.DataFrame]:
        accessions = read_accessions(graph)
        labels = read_annotations(graph, accessions, properties=["evidence"])
        return [read_matches(graph, accessions), labels.select("protein", "term", "negated", "evidence")]

    def record_by_record(query: str) -> pl.DataFrame:
        with graph.driver.session(database=graph.database, fetch_size=-1) as session:
            result = session.run(query)
            return pl.DataFrame([tuple(record) for record in result], schema=result.keys(), orient="row")

    queries = [
        """MATCH (p:Protein)-[e:HAS_MATCH]->(f)
           RETURN p.accession AS protein, f.id AS feature, e.start AS start, e.end AS end""",
        """MATCH (p:Protein)-[e:ANNOTATED_WITH|NOT_ANNOTATED_WITH]->(t)
           RETURN p.accession AS protein, t.id AS term, type(e) <> 'ANNOTATED_WITH' AS negated,
                  e.evidence AS evidence""",
    ]
    (peer_seconds, theirs), (our_seconds, tables) = in_turn(
        lambda: [record_by_record(query) for query in queries], ours, rounds=3
    )
    for table, expected in zip(tables, theirs, strict=True):
        assert_frame_equal(table, expected, check_row_order=False, check_dtypes=False)
    return Measurement("read", release, "one record per edge", peer_seconds, our_seconds, 5)
