"""Makes a set of models current, and the prediction edges what those models say.

The edges are a function of the current models' stored scores and of the release. Training, restoring a run
and loading a release all end here, and write only the edges that differ.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from rsfp_graph.calls import SCORES, STATEMENTS, Facts, accession_of, reconcile, score_rows
from rsfp_graph.graph.bulk import read_table
from rsfp_graph.graph.prediction_edges import LOCATES, PREDICTED, SCORED, EdgeKind, add_parts, drop_idle_parts
from rsfp_graph.graph.reading import read_ontology
from rsfp_graph.graph.runs import read_models, read_runs, read_scores
from rsfp_graph.graph.store import Graph
from rsfp_graph.model.term_results import PARTS
from rsfp_graph.ontology import Ontology
from rsfp_graph.progress import stage

# Terms are swapped in groups of about this many stored scores, which bounds a transaction's memory.
SCORES_A_SWAP = 200_000

_KINDS = (PREDICTED, SCORED, LOCATES)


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


def publish(graph: Graph, model_ids: Iterable[str], facts: Facts | None = None) -> int:
    """Make exactly these models current, one for each term. Returns the number of `PREDICTED` edges.

    A group of terms is swapped in one transaction, together with every edge that its calls affect. If this is
    interrupted, each term has its old model or its new one, and calling it again finishes the job.
    """
    facts = facts or read_facts(graph, read_ontology(graph))
    models = read_models(graph).with_columns(wanted=pl.col("id").is_in(list(model_ids)))
    models = models.filter(pl.col("current") | pl.col("wanted"))
    runs = [run["name"] for run in read_runs(graph)]
    with stage("Reading predictions"):
        outputs = _read_outputs(graph, models)
        stored = {kind.type: kind.read(graph, runs) for kind in _KINDS}
    in_force = set(models.filter("current")["id"])
    swaps = list(_swaps(models.filter(pl.col("current") != pl.col("wanted")), outputs, facts.ontology))
    with stage("Writing predictions", len(swaps)) as advance:
        for swap in swaps:
            in_force ^= swap
            wanted, parts = _edges([outputs[model] for model in in_force], facts)
            old_parts, new_parts = stored[LOCATES.type]["source"], parts["source"]
            with graph.transaction() as transaction:
                add_parts(transaction, parts.filter(~new_parts.is_in(old_parts.implode())))
                for kind in _KINDS:
                    kind.write(transaction, stored[kind.type], wanted[kind.type], runs)
                drop_idle_parts(transaction, old_parts.filter(~old_parts.is_in(new_parts.implode())))
                transaction.write(
                    "MATCH (m:Model) WHERE m.id IN $swap SET m.current = NOT m.current", swap=sorted(swap)
                )
            stored = wanted
            advance(1)
    return stored[PREDICTED.type].height


@dataclass(frozen=True)
class _Output:
    """What one model said of the regions that are still as they were when it scored them."""

    scores: pl.DataFrame
    parts: pl.DataFrame


def _read_outputs(graph: Graph, models: pl.DataFrame) -> dict[str, _Output]:
    columns = {"region": ("key", pl.String), "digest": ("region.digest", pl.String)}
    digests = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    outputs = {}
    for model in models.iter_rows(named=True):
        scores, parts = read_scores(graph, model["id"])
        unseen = scores.join(digests, on="region", how="anti")["region"]
        digests = digests.vstack(read_table(graph, "MATCH (region:Region {id: key})", columns, unseen))
        unchanged = scores.join(digests, on=["region", "digest"], how="semi")
        outputs[model["id"]] = _Output(
            score_rows(unchanged, model["term"], model["threshold"], model["run"], model["scope"]),
            _part_rows(parts, model["term"]),
        )
    return outputs


def _part_rows(parts: pl.DataFrame, term: str) -> pl.DataFrame:
    source = pl.format("{}:{}-{}", accession_of("region"), "start", "end")
    return parts.with_columns(source=source, term=pl.lit(term)).cast({pl.String: pl.Categorical})


def _swaps(changing: pl.DataFrame, outputs: dict[str, _Output], ontology: Ontology) -> Iterator[set[str]]:
    """Sets of models that change state together; at least one, so that the edges are always checked.

    Related terms go together, so that their ancestors' edges are seldom written twice.
    """

    def branch(term: str) -> list[tuple[int, str]]:
        above = ontology.ancestors(term) if term in ontology else {term}
        return sorted((-len(ontology.descendants(each)) if each in ontology else 0, each) for each in above)

    of_term = dict(changing.group_by("term").agg("id").iter_rows())
    swap: set[str] = set()
    size = 0
    for term in sorted(of_term, key=branch):
        scores = max(outputs[model].scores.height for model in of_term[term])
        if swap and size + scores > SCORES_A_SWAP:
            yield swap
            swap, size = set(), 0
        swap.update(of_term[term])
        size += scores
    yield swap


def _edges(outputs: list[_Output], facts: Facts) -> tuple[dict[str, pl.DataFrame], pl.DataFrame]:
    """The table of each kind of edge, and the parts that `LOCATES` starts from."""
    reconciled = reconcile(pl.concat([SCORES.to_frame(), *(output.scores for output in outputs)]), facts)
    own_calls = reconciled.predicted.filter(pl.col("term") == pl.col("via")).select("region", "term", "run")
    parts = pl.concat([_part_rows(PARTS.to_frame(), ""), *(output.parts for output in outputs)])
    parts = parts.join(own_calls, on=["region", "term"])

    def table(kind: EdgeKind, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.select(kind.schema.names())

    return {
        PREDICTED.type: table(PREDICTED, reconciled.predicted.rename({"region": "source"})),
        SCORED.type: table(SCORED, reconciled.uncalled.filter("beside").rename({"region": "source"})),
        LOCATES.type: table(LOCATES, parts),
    }, parts
