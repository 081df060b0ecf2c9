"""Two columns, a protein and one of its most specific terms, as enrichment tools read them."""

from collections.abc import Iterator

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.export.annotations import most_specific
from rsfp_graph.export.calls import Batches, Job, tab_lines


def gene2go(batches: Batches, job: Job) -> Iterator[str]:
    """One pair a row, since the tools disagree on how to separate several terms."""
    for calls in batches:
        pairs = calls.filter(~pl.col("term").is_in(list(UNINFORMATIVE))).select("protein", "term").unique()
        yield tab_lines(job.tally.counted(most_specific(pairs, job.ontology())).sort("protein", "term"))
