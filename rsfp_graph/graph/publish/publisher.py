"""Makes a set of models current, and the prediction edges what those models say.

The edges are a function of the current models' stored scores and of the release. Training, restoring a run
and loading a release all end here. Only edges that differ are written, and a protein's change together.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

import polars as pl

from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.graph.bulk import Write, read_table, write_side_by_side
from rsfp_graph.graph.publish import runs
from rsfp_graph.graph.publish.payloads import digests_of, proteins_scored_for, read_scores
from rsfp_graph.graph.publish.prediction_edges import count_predictions, edge_changes
from rsfp_graph.graph.read.release import read_ontology, read_proteome
from rsfp_graph.graph.read.taxa import read_organisms, read_taxa
from rsfp_graph.graph.store import Graph
from rsfp_graph.predictions.calls import ORGANISMS, STATEMENTS, Facts, accession_of, reconcile
from rsfp_graph.predictions.scores import PROTEINS_PER_BATCH, SCORES
from rsfp_graph.support.executor import Executor
from rsfp_graph.support.progress import stage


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
    taxa = read_taxa(graph, ontology)
    return Facts(ontology, rows.cast(STATEMENTS).unique(), taxa, read_organisms(graph, taxa).cast(ORGANISMS))


@dataclass(frozen=True)
class Scope:
    """The proteins whose edges may have to change, as `digests_of` gives them, and what is known today."""

    digests: pl.DataFrame
    facts: Facts

    def for_terms(self, graph: Graph, terms: Iterable[str], run_names: Collection[str]) -> "Scope":
        """If only these terms' models change, only a protein with a score at or below one of them can."""
        below = set().union(*map(self.facts.ontology.descendants, terms))
        scored = proteins_scored_for(graph, run_names, below)
        return Scope(self.digests.filter(pl.col("protein").is_in(scored.implode())), self.facts)


def _everything(graph: Graph) -> Scope:
    return Scope(digests_of(read_proteome(graph)), read_facts(graph, read_ontology(graph)))


def refresh_after_load(graph: Graph) -> None:
    """Bring the predictions in line with a new release's annotations, ontology and proteins."""
    if (current := runs.read_models(graph).filter("current")).height:
        _write_edges(graph, current, _everything(graph))


def publish(
    graph: Graph,
    run: str,
    model_ids: Iterable[str],
    state: runs.State = "publishing",
    scope: Scope | None = None,
) -> int:
    """Make exactly these models current, one for each term. Returns the number of `PREDICTED` edges.

    Until that is done the run has the `state`, which tells every reader. If this is interrupted, calling it
    again with no `scope` finishes the job.
    """
    models = runs.read_models(graph).filter(pl.col("id").is_in(list(model_ids)))
    runs.set_state(graph, run, state)
    _write_edges(graph, models, scope or _everything(graph))
    with graph.transaction() as transaction:
        runs.make_current(transaction, models["id"].to_list())
        runs.set_state(transaction, run, "ready")
    return count_predictions(graph)


@dataclass(frozen=True)
class _Plan:
    graph: Graph
    models: pl.DataFrame
    facts: Facts
    run_names: list[str]

    def transactions(self, digests: pl.DataFrame) -> list[list[Write]]:
        tables = [SCORES.to_frame().with_columns(run=pl.lit(None, pl.Categorical))]
        for (run,), own in self.models.group_by("run"):
            scores = read_scores(self.graph, str(run), digests).filter(
                pl.col("term").is_in(own["term"].to_list())
            )
            tables.append(scores.with_columns(run=pl.lit(run, pl.Categorical)))
        thresholds = dict(self.models.filter("published").select("term", "threshold").iter_rows())
        wanted = reconcile(pl.concat(tables), self.facts, thresholds)
        return edge_changes(self.graph, digests["protein"].cast(pl.String), wanted, self.run_names)


def _write_edges(graph: Graph, models: pl.DataFrame, scope: Scope) -> None:
    plan = _Plan(graph, models, scope.facts, [run.name for run in runs.read_runs(graph)])
    batches = list(scope.digests.iter_slices(PROTEINS_PER_BATCH))
    # One thread plans the next proteins while the server stores the last.
    with closing(Executor(1)) as ahead, stage("Writing predictions", len(batches)) as advance:

        def transactions() -> Iterator[list[Write]]:
            for planned in ahead.map(_Plan.transactions, batches, plan):
                yield from planned
                advance(1)

        for _ in write_side_by_side(graph, transactions()):
            pass
