"""Pasted sequences, scored as `predict` scores a FASTA file and described like the graph's proteins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from rsfp_graph.errors import InputError
from rsfp_graph.graph.store import Graph
from rsfp_graph.graph.views.protein import LIKELY, ProteinView
from rsfp_graph.predictions.annotator import Annotator
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.workflows.browse import state_of
from rsfp_graph.workflows.predict import Genome
from rsfp_graph.workflows.runs import read_bundle

MOST_SEQUENCES = 100
MOST_RESIDUES = 200_000
_SCORED_TOGETHER = 25
_SOURCE = "The pasted text"


@dataclass(frozen=True)
class Pasted:
    annotator: Annotator
    proteins: Batch
    notes: list[str]
    """What was skipped or mended in reading them."""

    def __len__(self) -> int:
        return self.proteins.proteome.proteins.height

    def scored(self) -> Iterator[list[ProteinView]]:
        """A few proteins at a time, in order of name."""
        for batch in self.proteins.split(most=_SCORED_TOGETHER):
            yield list(_views(self.annotator, self.annotator.prepared(batch)))


def read_pasted(graph: Graph, text: str) -> Pasted:
    """FASTA text, or one sequence with no header."""
    if not text.strip():
        raise InputError("Paste a protein sequence first.")
    if (sequences := text.count("\n>") + text.startswith(">")) > MOST_SEQUENCES:
        raise InputError(
            f"These are {sequences:,} sequences, and the page takes {MOST_SEQUENCES}. Use `rsfp predict`."
        )
    annotator = _annotator(graph, state_of(graph))
    with TemporaryDirectory() as folder:
        path = Path(folder, "pasted.fasta")
        path.write_text(text if ">" in text else f">pasted\n{text}", "utf-8", "replace")
        try:
            genome = Genome(annotator, [path])
        except InputError as error:
            raise InputError(str(error).replace(str(path), _SOURCE)) from error
    proteins, notes = genome.batch, genome.notes
    if (residues := proteins.proteome.lengths.sum()) > MOST_RESIDUES:
        raise InputError(
            f"These are {residues:,} residues, and the page takes {MOST_RESIDUES:,}. Use `rsfp predict`."
        )
    return Pasted(
        annotator, proteins, [note.replace(str(path), _SOURCE) for note in notes if str(path) in note]
    )


@lru_cache(maxsize=1)
def _annotator(graph: Graph, state: str) -> Annotator:
    return Annotator(read_bundle(graph))


def _views(annotator: Annotator, batch: Batch) -> Iterator[ProteinView]:
    proteome = batch.proteome
    calls = _calls(annotator, batch)
    parts = calls.select("protein", "region", "term", "parts").explode("parts").drop_nulls().unnest("parts")
    features = proteome.features.select("id", "source", "type", "name")
    matches = proteome.matches.hstack(features[proteome.matches["feature"]]).sort("start", "id")
    for row, protein in enumerate(proteome.proteins.iter_rows(named=True)):
        yield ProteinView(
            protein=protein | {"length": len(protein["sequence"])},
            regions=proteome.regions.filter(protein=row).drop("protein", "digest").to_dicts(),
            matches=matches.filter(protein=row).drop("protein", "feature").to_dicts(),
            predictions=calls.filter(protein=protein["accession"]).drop("protein", "parts").to_dicts(),
            parts=parts.filter(protein=protein["accession"]).drop("protein").to_dicts(),
            sites=[],
            annotations=[],
            reviews=[],
        )


def _calls(annotator: Annotator, batch: Batch) -> pl.DataFrame:
    ontology = annotator.bundle.facts.ontology
    calls = annotator.reconciled(batch).predicted.cast({pl.Categorical: pl.String})
    likely = pl.col("score") >= LIKELY
    above_likely = calls.filter(likely).join(ontology.edges, left_on="term", right_on="child")
    return (
        calls.join(
            above_likely.select("region", term="parent", implied=True).unique(),
            on=["region", "term"],
            how="left",
        )
        .with_columns(notable=pl.col("most_specific") | (likely & pl.col("implied").is_null()), novel=False)
        .drop("implied")
        .join(batch.proteome.regions.select("start", "end", region="id"), on="region")
        .join(ontology.terms.select("aspect", term="id", term_name="name"), on="term")
        .sort("score", "term", "start", descending=[True, False, False])
    )
