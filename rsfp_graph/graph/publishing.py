"""Makes a set of models current, and the prediction edges what those models say.

The edges are a function of the current models' stored scores and of the release. Training, restoring a run
and loading a release all end here, and write only the edges that differ. Scores and edges wait on shelves
and are settled a share of the proteins at a time, so memory does not grow with the number of terms.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from rsfp_graph.calls import SCORES, STATEMENTS, Facts, accession_of, reconcile, score_rows
from rsfp_graph.executor import open_executor
from rsfp_graph.graph.bulk import Write, read_table
from rsfp_graph.graph.prediction_edges import LOCATES, PREDICTED, SCORED, add_parts, drop_idle_parts
from rsfp_graph.graph.reading import read_ontology
from rsfp_graph.graph.runs import read_models, read_runs, read_scores
from rsfp_graph.graph.store import Graph
from rsfp_graph.graph.swaps import ModelSize, plan_swaps
from rsfp_graph.model.term_results import PARTS
from rsfp_graph.ontology import Ontology
from rsfp_graph.progress import stage
from rsfp_graph.shelves import Shelves

CALLS_A_SHARE = 300_000

_KINDS = (PREDICTED, SCORED, LOCATES)
_TEXT = pl.Categorical()
_SHELVES = {
    "scores": pl.Schema({**SCORES, "model": _TEXT}),
    "parts": pl.Schema({**PARTS, **dict.fromkeys(["protein", "region", "source", "term", "model"], _TEXT)}),
    **{kind.type: pl.Schema({**kind.schema, "protein": _TEXT}) for kind in _KINDS},
}


@dataclass(frozen=True)
class _Job:
    shelves: Shelves
    facts: Facts
    runs: list[str]


@dataclass(frozen=True)
class _Step:
    """One share of one swap."""

    share: int
    in_force: pl.DataFrame
    """The models that are current once the swap is done."""
    affects: pl.Expr | None
    """The scores whose proteins must be settled again; None stands for every protein."""


def read_facts(graph: Graph, ontology: Ontology, *, only_denials: bool = False) -> Facts:
    types = "NOT_ANNOTATED_WITH" if only_denials else "NOT_ANNOTATED_WITH|ANNOTATED_WITH"
    columns = {
        "protein": ("subject.accession", pl.String),
        "region": ("subject.id", pl.String),
        "term": ("term.id", pl.String),
        "negated": ("edge:NOT_ANNOTATED_WITH", pl.Boolean),
    }
    rows = read_table(graph, f"MATCH (subject:Protein|Region)-[edge:{types}]->(term:GOTerm)", columns)
    rows = rows.with_columns(pl.col("protein").fill_null(accession_of("region")))
    return Facts(ontology, rows.cast(STATEMENTS).unique())


def refresh_after_load(graph: Graph) -> None:
    """Bring the predictions in line with a new release's annotations, ontology and regions."""
    current = read_models(graph).filter("current")["id"]
    if len(current):
        publish(graph, current)


def publish(
    graph: Graph, model_ids: Iterable[str], facts: Facts | None = None, regions: pl.DataFrame | None = None
) -> int:
    """Make exactly these models current, one for each term. Returns the number of `PREDICTED` edges.

    A group of terms is swapped in one transaction, together with every edge that its calls affect. If this is
    interrupted, each term has its old model or its new one, and calling it again finishes the job.
    A caller that has already read the `facts`, or the `regions` (id, digest), may pass them.
    """
    facts = facts or read_facts(graph, read_ontology(graph))
    models = read_models(graph).with_columns(wanted=pl.col("id").is_in(list(model_ids)))
    models = models.filter(pl.col("current") | pl.col("wanted"))
    changing = set(models.filter(pl.col("current") != pl.col("wanted"))["id"])
    runs = [run["name"] for run in read_runs(graph)]
    with closing(Shelves(_SHELVES, 1 + int(models["calls"].sum()) // CALLS_A_SHARE)) as shelves:
        with stage("Reading predictions"):
            sizes = [size for size in _shelve_outputs(graph, models, regions, shelves) if size.id in changing]
            for kind in _KINDS:
                for edges in kind.read(graph, runs):
                    shelves.add(kind.type, _with_protein(edges, "source"))
        _write_swaps(graph, _Job(shelves, facts, runs), models, plan_swaps(sizes, facts.ontology) or [set()])
        return sum(shelves.read(PREDICTED.type, share).height for share in shelves.shares)


def _write_swaps(graph: Graph, job: _Job, models: pl.DataFrame, swaps: list[set[str]]) -> None:
    shares = len(job.shelves.shares)
    # One thread works out the next steps, in order, while the server stores the last.
    with open_executor(threads=1) as ahead, stage("Writing predictions", len(swaps) * shares) as advance:
        planned = ahead.map(_plan_step, _steps(job, models, swaps), job)
        for swap in swaps:
            with graph.transaction() as transaction:
                for writes in islice(planned, shares):
                    for write in writes:
                        write.write(transaction)
                    advance(1)
                transaction.write(
                    "MATCH (m:Model) WHERE m.id IN $swap SET m.current = NOT m.current", swap=sorted(swap)
                )


def _steps(job: _Job, models: pl.DataFrame, swaps: list[set[str]]) -> Iterator[_Step]:
    """A swap affects the proteins that its models scored, and those whose calls they may overrule."""
    ontology, in_force = job.facts.ontology, set(models.filter("current")["id"])
    for swap in swaps:
        in_force ^= swap
        terms = models.filter(pl.col("id").is_in(swap))["term"]
        below = set().union(*(ontology.descendants(term) for term in terms if term in ontology))
        affects = pl.col("model").is_in(swap) | (pl.col("is_call") & pl.col("term").is_in(below))
        for share in job.shelves.shares:
            yield _Step(share, models.filter(pl.col("id").is_in(in_force)), affects if swap else None)


def _plan_step(job: _Job, step: _Step) -> list[Write]:
    """The writes that a step needs. The shelves are left as the graph will be after them."""
    scores, parts = (job.shelves.read(name, step.share) for name in ("scores", "parts"))
    affected = pl.lit(True)
    if step.affects is not None:
        affected = pl.col("protein").is_in(scores.filter(step.affects)["protein"].unique().implode())
    counting = affected & pl.col("model").is_in(step.in_force["id"].to_list())
    facts = replace(job.facts, statements=job.facts.statements.filter(affected))
    thresholds = dict(step.in_force.filter("published").select("term", "threshold").iter_rows())
    wanted = _edges(scores.filter(counting).drop("model"), parts.filter(counting), facts, thresholds)

    stored = {}
    for name, edges in wanted.items():
        shelved = job.shelves.read(name, step.share)
        stored[name] = shelved.filter(affected)
        job.shelves.replace(
            name, step.share, pl.concat([shelved.filter(~affected), edges.select(shelved.columns)])
        )
    old_parts, new_parts = stored[LOCATES.type], wanted[LOCATES.type]
    return [
        add_parts(new_parts.join(old_parts, on="source", how="anti")),
        *(write for kind in _KINDS for write in kind.changes(stored[kind.type], wanted[kind.type], job.runs)),
        drop_idle_parts(old_parts.join(new_parts, on="source", how="anti")["source"]),
    ]


def _edges(
    scores: pl.DataFrame, parts: pl.DataFrame, facts: Facts, thresholds: dict[str, float]
) -> dict[str, pl.DataFrame]:
    """The edges that these scores give, by type. Those of `LOCATES` also describe their parts."""
    reconciled = reconcile(scores, facts, thresholds)
    specific = reconciled.predicted.filter("most_specific").select("region", "term", "run")
    return {
        PREDICTED.type: reconciled.predicted.rename({"region": "source"}),
        SCORED.type: reconciled.uncalled.filter("beside").rename({"region": "source"}),
        LOCATES.type: parts.join(specific, on=["region", "term"]),
    }


def _shelve_outputs(
    graph: Graph, models: pl.DataFrame, regions: pl.DataFrame | None, shelves: Shelves
) -> Iterator[ModelSize]:
    """Shelve what each model said of the regions that are still as they were when it scored them."""
    columns = {"region": ("key", pl.String), "digest": ("region.digest", pl.String)}
    digests = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    if regions is not None:
        digests = regions.select(region="id", digest="digest")
    for model in models.iter_rows(named=True):
        scores, parts = read_scores(graph, model["id"])
        unseen = scores.join(digests, on="region", how="anti")["region"]
        digests = digests.vstack(read_table(graph, "MATCH (region:Region {id: key})", columns, unseen))
        unchanged = scores.join(digests, on=["region", "digest"], how="semi")
        scores = score_rows(unchanged, model["term"], model["threshold"], model["run"], model["scope"])
        shelves.add("scores", scores.with_columns(model=pl.lit(model["id"], _TEXT)))
        parts = _with_protein(parts, "region").with_columns(
            source=pl.format("{}:{}-{}", "protein", "start", "end"),
            term=pl.lit(model["term"]),
            model=pl.lit(model["id"]),
        )
        shelves.add("parts", parts.cast({pl.String: _TEXT}))
        yield ModelSize(model["id"], model["term"], scores.height, int(scores["is_call"].sum()), parts.height)


def _with_protein(rows: pl.DataFrame, ids: str) -> pl.DataFrame:
    return rows.with_columns(protein=accession_of(ids).cast(_TEXT))
