"""One method's scores for every protein and region, and the table that they are written as."""

import gzip
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np
import polars as pl

from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.support.files import atomic_output, cache_folder
from rsfp_graph.support.spreadsheet import spreadsheet_safe

PARTS = pl.Schema(
    {"protein": pl.Int32, "start": pl.Int32, "end": pl.Int32, "column": pl.Int32, "score": pl.Float32}
)
_ROWS_A_WRITE = 2_000_000


@dataclass(frozen=True)
class Predictions:
    """Matrices have a column for each term, and hold zeros for the proteins outside the mask `scored`."""

    terms: list[str]
    scored: np.ndarray
    proteins: np.ndarray
    regions: np.ndarray
    parts: pl.DataFrame
    """`PARTS`: stretches within regions, if the method can tell where in a region a term sits."""

    def write(self, proteome: Proteome, path: Path) -> None:
        """A TSV, gzipped if its name says so, of protein, start, end, term and score."""
        accessions = spreadsheet_safe(proteome.proteins.select("accession"))["accession"]
        terms = pl.Series("term", self.terms)
        with gzip.open(path, "wb", compresslevel=1) if path.suffix == ".gz" else path.open("wb") as file:
            for number, rows in enumerate(self._batches(proteome)):
                protein, term = (
                    accessions.gather(rows["protein"]).alias("protein"),
                    terms.gather(rows["column"]),
                )
                named = rows.select(protein, "start", "end", term, "score")
                file.write(named.write_csv(separator="\t", include_header=number == 0).encode())

    def _batches(self, proteome: Proteome) -> Iterator[pl.DataFrame]:
        spans, terms = proteome.regions.select("protein", "start", "end"), len(self.terms)
        scored = np.flatnonzero(self.scored[spans["protein"].to_numpy()])
        for rows in np.array_split(scored, len(scored) * terms // _ROWS_A_WRITE + 1):
            columns = np.tile(np.arange(terms), len(rows))
            yield spans[np.repeat(rows, terms)].with_columns(column=columns, score=self.regions[rows].ravel())
        yield from self.parts.iter_slices(_ROWS_A_WRITE)


def zeros_on_disk(rows: int, terms: int) -> np.ndarray:
    """Scores for every term would outgrow the memory, so they lie in a file that goes with the array."""
    if not rows * terms:
        return np.zeros((rows, terms), np.float32)
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=cache_folder()) as file:  # the usual folder may itself be in memory
        # Written, not left as a hole, so that a full disk is an error now and not a crash later.
        file.writelines(repeat(bytes(4 * terms), rows))
        return np.asarray(np.memmap(file, np.float32, "r+", shape=(rows, terms)))


def write_tsv(table: pl.DataFrame, path: Path) -> None:
    with atomic_output(path) as partial:
        spreadsheet_safe(table).write_csv(partial, separator="\t")
