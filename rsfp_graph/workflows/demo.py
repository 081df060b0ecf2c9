"""Everything from nothing, on a simulated release, in a database of its own."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rsfp_graph.graph.publish.runs import read_runs
from rsfp_graph.graph.read.calls import read_calls_of
from rsfp_graph.graph.store import Graph
from rsfp_graph.simulate.release import simulate
from rsfp_graph.support.progress import say, stage
from rsfp_graph.workflows.load import load
from rsfp_graph.workflows.train import train

PROTEINS = 3000
OLD_RELEASE, NEW_RELEASE = "simulated-2020", "simulated-2025"
DNA_BINDING = "GO:0003677"


@dataclass(frozen=True)
class Demo:
    """How the predictions compare with the planted truth, and a call that makes a good example."""

    planted: int
    found: int
    """Planted functions that are called on their own region."""
    calls: int
    """All calls of the planted terms, right or wrong."""
    protein: str
    region: str
    term: str


def build_demo(graph: Graph, folder: Path) -> Demo:
    """Write the simulated files into `folder`, load two releases and train. What is done is skipped."""
    with stage("Simulating a release"):
        simulated = simulate(folder, PROTEINS)
    latest = graph.latest_release()
    if latest is None or latest == (OLD_RELEASE, "loading"):
        say(f"Loading {PROTEINS:,} simulated proteins.")
        load(graph, OLD_RELEASE, simulated.old)
    if not any(run.state == "ready" for run in read_runs(graph)):
        train(graph)
    if graph.latest_release() in [(OLD_RELEASE, "ready"), (NEW_RELEASE, "loading")]:
        say("Loading the annotations of five simulated years later.")
        load(graph, NEW_RELEASE, simulated.new)

    truth = recovery(graph, simulated.truth)
    calls = read_calls_of(graph, truth["term"])
    called_regions = calls.group_by("protein").agg(called_regions=pl.col("region").n_unique())
    found = truth.filter("called").join(called_regions, on="protein")
    is_clear = (pl.col("called_regions") == 1) & pl.col("regions").is_between(3, 6)
    example = found.sort(is_clear, pl.col("term") == DNA_BINDING, "novel", "score", "region", descending=True)
    return Demo(truth.height, found.height, calls.height, *example.select("protein", "region", "term").row(0))


def recovery(graph: Graph, truth: pl.DataFrame) -> pl.DataFrame:
    """The planted truth, with whether each function is `called` on the region that holds its middle."""
    planted = truth.with_row_index("planted")
    middle = (pl.col("start") + pl.col("end")) // 2
    right = (
        planted.join(read_calls_of(graph, truth["term"]), on=["protein", "term"])
        .filter(middle.is_between("region_start", "region_end"))
        .select("planted", "region", "score", "novel", "regions")
    )
    joined = planted.join(right, on="planted", how="left", maintain_order="left")
    return joined.drop("planted").with_columns(called=pl.col("region").is_not_null())
