"""Training runs: what there is, what changed between two, and going back to an earlier one.

A run stands for all the models that were in force once it was published: its own, and those it left alone.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rsfp_graph.errors import InputError
from rsfp_graph.graph.ask.library import find_question
from rsfp_graph.graph.ask.names import find_run
from rsfp_graph.graph.publish import runs
from rsfp_graph.graph.publish.payloads import read_fitted
from rsfp_graph.graph.publish.publisher import publish, read_facts
from rsfp_graph.graph.read.release import read_ontology
from rsfp_graph.graph.store import Graph
from rsfp_graph.predictions.bundle import Bundle
from rsfp_graph.predictions.scores import DECIMALS
from rsfp_graph.support.files import check_output

_LISTED = pl.Schema(
    {
        **dict.fromkeys(["name", "state", "created", "release", "model", "space"], pl.String()),
        "embeddings": pl.String(),
        "seed": pl.Int64(),
        "mean_aupr": pl.Float64(),
    }
)
_CHANGED = pl.Schema(
    {
        **dict.fromkeys(["term", "name", "region", "change"], pl.String()),
        **dict.fromkeys(["score_a", "score_b"], pl.Float64()),
    }
)


@dataclass(frozen=True)
class RunDiff:
    """What changed from run `a` to run `b`."""

    a: str
    b: str
    settings: pl.DataFrame
    """setting, a, b: those that differ."""
    terms: pl.DataFrame
    """term, name, aupr_a, aupr_b, gain, calls_a, calls_b, appeared, vanished, moved: if the models differ."""
    calls: pl.DataFrame
    """term, name, region, change (appeared, vanished or moved), score_a, score_b."""


def list_runs(graph: Graph) -> pl.DataFrame:
    """Every run, oldest first, with how many terms it fitted, published, and is still `current` for.

    A state other than `ready` means that the run is still going, or was interrupted.
    """
    listed = pl.DataFrame([run.properties() for run in runs.read_runs(graph)], schema=_LISTED)
    counts = runs.count_models(graph)
    joined = listed.join(counts, left_on="name", right_on="run", how="left", maintain_order="left")
    return joined.with_columns(pl.col("terms", "published", "current").fill_null(0))


def diff_runs(graph: Graph, a: str, b: str, *, delta: float = 0.1) -> RunDiff:
    """Compare two runs. A call has moved if its score changed by more than `delta`."""
    first, second = _fitted_run(graph, a), _fitted_run(graph, b)
    shared = set(first.models) & set(second.models)
    models_a, models_b = (
        runs.read_models(graph, sorted(set(run.models) - shared)) for run in (first, second)
    )
    names = pl.concat([models_a, models_b]).select("term", "name").unique("term")
    values = {"run_a": first.name, "run_b": second.name, "delta": delta}
    changed = graph.rows(
        find_question("changed-predictions").cypher, **values, term=None, protein=None, change=None
    )
    calls = pl.DataFrame([row | {"name": row["term_name"]} for row in changed], schema=_CHANGED).sort(
        "term", "change", "region"
    )
    kinds = ("appeared", "vanished", "moved")
    counts = calls.group_by("term").agg((pl.col("change") == kind).sum().alias(kind) for kind in kinds)
    terms = (
        names.join(models_a.select("term", aupr_a="aupr", calls_a="calls"), on="term", how="left")
        .join(models_b.select("term", aupr_b="aupr", calls_b="calls"), on="term", how="left")
        .join(counts, on="term", how="left")
        .with_columns(pl.col(kinds).fill_null(0), gain=(pl.col("aupr_b") - pl.col("aupr_a")).round(DECIMALS))
        .select("term", "name", "aupr_a", "aupr_b", "gain", "calls_a", "calls_b", *kinds)
        .sort("gain", "term", descending=[True, False], nulls_last=True)
    )
    return RunDiff(first.name, second.name, _differing_settings(first, second), terms, calls)


def _differing_settings(*pair: runs.Run) -> pl.DataFrame:
    a, b = (
        {"release": run.release, "code_version": run.code_version, **json.loads(run.settings)} for run in pair
    )
    rows = [(key, str(a.get(key)), str(b.get(key))) for key in a | b if a.get(key) != b.get(key)]
    return pl.DataFrame(rows, schema=dict.fromkeys(["setting", "a", "b"], pl.String), orient="row")


def restore_run(graph: Graph, name: str) -> int:
    """Publish an earlier run again, without training. Returns the number of `PREDICTED` edges.

    Proteins that have changed since get none of its predictions, and today's NOT annotations hold.
    """
    with graph.writing():
        graph.require_loaded()
        run = _fitted_run(graph, name)
        models = runs.read_models(graph)
        restored = models.filter(pl.col("id").is_in(run.models))
        # Where the run relied on a model that was deleted since, the term keeps the model it has.
        lost_terms = [model.rpartition("/")[2] for model in set(run.models) - set(restored["id"])]
        kept = models.filter("current", pl.col("term").is_in(lost_terms))
        return publish(graph, run.name, [*restored["id"], *kept["id"]])


def delete_run(graph: Graph, name: str, *, force: bool = False) -> None:
    """Delete a run and its models. One that is current needs `force`, which withdraws its predictions."""
    with graph.writing():
        run = _run(graph, name)
        name = run.name
        if foreign := runs.foreign_edges(graph, name):
            raise InputError(f"Your own {', '.join(foreign)} edges hang on run {name}. Delete them first.")
        current = runs.read_models(graph).filter("current")
        in_use = current.filter(run=name).height
        if in_use and not force:
            raise InputError(
                f"Run {name} gives the current predictions of {in_use} terms. Restore another run first, "
                "or add --force to withdraw them."
            )
        if in_use or run.state in ("publishing", "withdrawing"):
            graph.require_loaded()
            publish(graph, name, current.filter(pl.col("run") != name)["id"], "withdrawing")
        runs.remove_run(graph, name)


def save_run(graph: Graph, path: Path, name: str | None = None) -> int:
    """Write a run, by default the current one, to a file for `predict`. Returns the number of its terms."""
    check_output(path)
    bundle = read_bundle(graph, name)
    bundle.save(path)
    return sum(len(run.models) for run in bundle.runs)


def read_bundle(graph: Graph, name: str | None = None) -> Bundle:
    """The published models of a run, by default the current one, with all they need to score proteins."""
    graph.require_ready()
    if name is None:
        models = runs.read_models(graph).filter("current", "published")
    else:
        models = runs.read_models(graph, _fitted_run(graph, name).models).filter("published")
    if models.is_empty():
        raise InputError("No term has a published model. Run `rsfp train` first.")
    facts = read_facts(graph, read_ontology(graph).cut_down(pl.lit(True)), only_denials=True)
    return Bundle(read_fitted(graph, models), facts)


def _run(graph: Graph, name: str) -> runs.Run:
    name = find_run(graph, name)
    return next(run for run in runs.read_runs(graph) if run.name == name)


def _fitted_run(graph: Graph, name: str) -> runs.Run:
    run = _run(graph, name)
    if run.state == "fitting":
        raise InputError(
            f"Run {run.name} is still fitting, or was interrupted. If so, run `rsfp train` again."
        )
    return run
