"""Write the current predictions to a file for other tools."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike
from pathlib import Path

import polars as pl

from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.errors import InputError, RsfpError
from rsfp_graph.export.calls import CALLS, Job, Options, Tally
from rsfp_graph.export.verdicts import without_rejected
from rsfp_graph.export.writers import FORMATS, VIEWERS, write
from rsfp_graph.graph.ask import names
from rsfp_graph.graph.ask.organisms import find_taxon
from rsfp_graph.graph.ask.protein_names import find_proteins
from rsfp_graph.graph.read import exporting
from rsfp_graph.graph.read.release import read_annotations, read_ontology
from rsfp_graph.graph.read.verdicts import read_verdicts
from rsfp_graph.graph.store import Graph
from rsfp_graph.support.executor import Executor
from rsfp_graph.support.files import check_output
from rsfp_graph.support.progress import stage

PROTEINS_A_BATCH = 2000


@dataclass
class Export(Tally):
    """What went into the file: its `rows`, not counting headers, and their `proteins`."""

    path: Path = Path()
    predictions: int = 0
    """Those that passed the filters. Per-protein formats write fewer rows."""
    rejected: int = 0
    """Predictions that passed the filters, but were left out because of a curator's rejection."""


def export_predictions(
    graph: Graph,
    format: str,
    path: str | PathLike[str],
    *,
    proteins: Sequence[str] = (),
    terms: Sequence[str] = (),
    organism: str | None = None,
    min_score: float = 0.0,
    novel: bool = False,
    most_specific: bool = False,
    accepted: bool = False,
    **options: str | int,
) -> Export:
    """Write predictions as tsv, parquet, gff3, gaf, gpad, gene2go, cafa, pymol, chimerax or molviewspec.

    Proteins, terms and the organism may be given by name. `novel`, `most_specific` and `accepted` (by a
    curator) each keep only such predictions; rejected ones are always left out. `options` are `reference`,
    `assigned_by` and `database` for GAF and GPAD, and `chain`, `offset` and `structure` for the viewers.
    """
    format = format.lower()
    proteins, terms = ([given] if isinstance(given, str) else given for given in (proteins, terms))
    result = Export(path=Path(path))
    job = Job(
        Options(**options),  # type: ignore[arg-type]
        cache(lambda: read_ontology(graph)),
        partial(read_annotations, graph, properties=("evidence", "qualifier")),
        min_score,
        result,
    )
    check_request(format, proteins, min_score)
    check_output(path)
    graph.require_ready()
    names.find_run(graph)

    term_ids = [names.find_term(graph, term) for term in terms]
    taxon = None if organism is None else find_taxon(graph, str(organism))
    wanted = [pl.col("score") >= min_score]
    if term_ids:
        wanted.append(pl.col("term").is_in(term_ids))
    if taxon is not None:
        wanted.append(pl.col("taxon") == taxon)
    if novel:
        wanted.append(pl.col("novel"))
    if accepted:
        wanted.append(pl.col("verdict") == "accept")
    if most_specific or (format in VIEWERS and not (term_ids or accepted)):
        wanted.append(pl.col("most_specific"))

    accessions = (
        sorted(find_proteins(graph, proteins, organism))
        if proteins
        else exporting.predicted_proteins(graph, term_ids, taxon).to_list()
    )
    batches = _batches(graph, accessions, term_ids, pl.all_horizontal(wanted), job.ontology, result)
    write(format, batches, job, result.path)
    return result


def check_request(format: str, proteins: Sequence[str], min_score: float) -> None:
    """What can be refused without a database."""
    if format not in FORMATS:
        raise InputError(f"There is no export format {format!r}. The formats are: {', '.join(FORMATS)}.")
    if format in VIEWERS and len(proteins) != 1:
        raise InputError(f"A {format} file colours one structure: name exactly one protein with --protein.")
    if not 0 <= min_score <= 1:
        raise InputError(f"Scores lie between 0 and 1, so a lowest score of {min_score} cannot be meant.")


def _batches(
    graph: Graph,
    accessions: list[str],
    terms: list[str],
    wanted: pl.Expr,
    ontology: Callable[[], Ontology],
    result: Export,
) -> Iterator[pl.DataFrame]:
    before = exporting.published_state(graph)
    verdicts = read_verdicts(graph)
    rejected = verdicts.filter(verdict="reject")["region"].unique().to_list()
    batches = [
        accessions[start : start + PROTEINS_A_BATCH] for start in range(0, len(accessions), PROTEINS_A_BATCH)
    ]

    def read(_: None, batch: list[str]) -> pl.DataFrame:
        return exporting.read_calls(graph, batch, terms, rejected)

    # The server gathers one batch while another is decoded and written.
    with closing(Executor(2)) as ahead, stage("Exporting", len(accessions)) as advance:
        for batch, unreviewed in zip(batches, ahead.map(read, batches, None), strict=True):
            calls = without_rejected(unreviewed, verdicts, ontology)
            lost = unreviewed.join(calls, on=["region", "term"], how="anti")
            result.rejected += lost.with_columns(verdict=pl.lit("reject")).filter(wanted).height
            calls = calls.filter(wanted).sort("protein", "start", -pl.col("score"), "term")
            result.predictions += calls.height
            if calls.height:
                yield calls.select(CALLS.names())
            advance(len(batch))
    if exporting.published_state(graph) != before:
        raise RsfpError("Another command changed the predictions during the export. Run it again.")
