"""Local alignments for the BLAST baseline: by DIAMOND or BLAST+ where installed, else by pyopal."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numba
import polars as pl

from rsfp_graph.errors import RsfpError
from rsfp_graph.evaluation import smith_waterman

HITS = pl.Schema(
    {"query": pl.Int32, "target": pl.Int32, "identity": pl.Float32, "start": pl.Int32, "end": pl.Int32}
)
MAX_EVALUE = 1e-3
_MOST_HITS = 500
_FIELDS = ["6", "qseqid", "sseqid", "pident", "qstart", "qend"]


def installed_aligner() -> str:
    if shutil.which("diamond"):
        return "DIAMOND"
    return "BLAST+" if shutil.which("blastp") and shutil.which("makeblastdb") else "pyopal"


def align(queries: Sequence[str], targets: Sequence[str], aligner: str) -> pl.DataFrame:
    """Significant hits: the two sequences' positions, identity from 0 to 1, and the stretch of the query."""
    if not queries or not targets:
        return HITS.to_frame()
    if aligner == "pyopal":
        return pl.DataFrame(smith_waterman.search(queries, targets, MAX_EVALUE), schema=HITS, orient="row")
    with tempfile.TemporaryDirectory(prefix="rsfp-") as name:
        folder = Path(name)
        for file, sequences in (("queries.faa", queries), ("targets.faa", targets)):
            (folder / file).write_text("".join(f">{row}\n{text}\n" for row, text in enumerate(sequences)))
        for command in _commands(aligner):
            finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if finished.returncode:
                raise RsfpError(f"{command[0]} failed: {finished.stderr.strip()[-500:]}")
        hits = pl.read_csv(
            folder / "hits.tsv", separator="\t", has_header=False, schema=HITS, raise_if_empty=False
        )
    return hits.with_columns(pl.col("identity") / 100)


def _commands(aligner: str) -> list[list[str]]:
    threads = numba.config.NUMBA_NUM_THREADS
    if aligner == "DIAMOND":
        search = (
            "diamond blastp --query queries.faa --db targets.faa --out hits.tsv --sensitive "
            f"--ignore-warnings --evalue {MAX_EVALUE} --max-target-seqs {_MOST_HITS} --threads {threads}"
        )
        return [[*search.split(), "--outfmt", *_FIELDS]]
    make = "makeblastdb -in targets.faa -dbtype prot -out targets"
    search = (
        "blastp -query queries.faa -db targets -out hits.tsv "
        f"-evalue {MAX_EVALUE} -max_target_seqs {_MOST_HITS} -num_threads {threads} -outfmt"
    )
    return [make.split(), [*search.split(), " ".join(_FIELDS)]]
