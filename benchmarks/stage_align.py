"""The aligner against `diamond blastp --sensitive -e 1e-3`, on the same sequences and threads.

Both go from sequences in memory to a table. It fails if we find under 90% of DIAMOND's best hits.
"""

import polars as pl

from benchmarks.harness import LARGE, YEASTS, Data, Measurement, in_turn
from rsfp_graph.similarity.alignment import align
from rsfp_graph.support.executor import Executor, open_executor
from tests.similarity.diamond import best_hits_found, diamond_hits, fold_and_others, read_sequences

LEAST_FOUND = 0.9
ORGANISMS = {YEASTS: ("yeast", "pombe"), LARGE: ("yeast", "pombe", "human", "reference")}


def measure(data: Data) -> list[Measurement]:
    cases = (
        {f"{YEASTS}, one fold against the others": fold_and_others(data.real, 2)}
        if YEASTS in data.releases
        else {}
    )
    for name in data.releases:
        sequences = read_sequences(data.real, *ORGANISMS[name])["sequence"].to_list()
        cases[f"{name}, all against all"] = sequences, sequences
    with open_executor() as executor:
        return [_compare(name, *sequences, data, executor) for name, sequences in cases.items()]


def _compare(
    name: str, queries: list[str], targets: list[str], data: Data, executor: Executor
) -> Measurement:
    align(queries[:10], queries[:10], executor)  # compiles the kernels
    (peer_seconds, theirs), (our_seconds, ours) = in_turn(
        lambda: diamond_hits(queries, targets, data.scratch, executor.threads),
        lambda: align(queries, targets, executor),
        data.rounds,
    )
    if queries is targets:
        ours, theirs = (hits.filter(pl.col("query") != pl.col("target")) for hits in (ours, theirs))
    found = best_hits_found(ours, theirs)
    print(
        f"{name}: {found.mean():.1%} of DIAMOND's {len(found):,} best hits found; "
        f"{ours['query'].n_unique():,} proteins have a hit, in {ours.height:,} alignments"
    )
    if found.mean() < LEAST_FOUND:
        raise AssertionError(f"{name}: too few of DIAMOND's best hits were found")
    return Measurement("align", name, "diamond blastp --sensitive", peer_seconds, our_seconds, 1)
