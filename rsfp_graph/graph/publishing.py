"""Makes a set of models current, and the prediction edges what those models say.

The edges are a function of the current models' stored scores and of the release. Training, restoring a run
and loading a release all end here, and write only the edges that differ.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from rsfp_graph.calls import SCORES, STATEMENTS, Facts, accession_of, reconcile, score_rows
from rsfp_graph.graph.bulk import read_table
from rsfp_graph.graph.prediction_edges import LOCATES, PREDICTED, SCORED, add_parts, drop_idle_parts
from rsfp_graph.graph.reading import read_ontology
from rsfp_graph.graph.runs import read_models, read_runs, read_scores
from rsfp_graph.graph.store import Graph
from rsfp_graph.model.term_results import PARTS
from rsfp_graph.ontology import UNINFORMATIVE, Ontology
from rsfp_graph.progress import stage

# Terms are swapped in groups that write at most about this many nodes and edges, since the server holds a
# transaction in memory. A job too large for that many swaps has a larger server too.
WRITES_A_SWAP = 120_000
MOST_SWAPS = 60

_KINDS = (PREDICTED, SCORED, LOCATES)
_Edges = dict[str, pl.DataFrame]  # by type


@dataclass(frozen=True)
class _Output:
    """What one model said of the regions that are still as they were when it scored them."""

    term: str
    threshold: float | None
    """None if the model is not published."""
    scores: pl.DataFrame
    parts: pl.DataFrame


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
        stored = {kind.type: _with_protein(kind.read(graph, runs), "source") for kind in _KINDS}
    in_force = set(models.filter("current")["id"])
    swaps = _swaps(models.filter(pl.col("current") != pl.col("wanted")), outputs, facts.ontology)
    with stage("Writing predictions", len(swaps) or 1) as advance:
        for swap in swaps or [set()]:
            in_force ^= swap
            affected = _affected(swap, outputs, facts.ontology) if swap else pl.lit(True)
            wanted = _edges([outputs[model] for model in in_force], facts, affected)
            _write_swap(
                graph, swap, {kind: edges.filter(affected) for kind, edges in stored.items()}, wanted, runs
            )
            for kind, edges in stored.items():
                stored[kind] = pl.concat([edges.filter(~affected), wanted[kind].select(edges.columns)])
            advance(1)
    return stored[PREDICTED.type].height


def _affected(swap: set[str], outputs: dict[str, _Output], ontology: Ontology) -> pl.Expr:
    """The proteins that the swapped models scored, and those whose calls below them they may overrule."""
    terms = {outputs[model].term for model in swap}
    below = terms.union(*(ontology.descendants(term) for term in terms if term in ontology))
    proteins = pl.concat(
        (output.scores if model in swap else output.scores.filter("is_call"))["protein"]
        for model, output in outputs.items()
        if output.term in below
    )
    return pl.col("protein").is_in(proteins.unique().implode())


def _write_swap(graph: Graph, swap: set[str], stored: _Edges, wanted: _Edges, runs: list[str]) -> None:
    old_parts, new_parts = stored[LOCATES.type], wanted[LOCATES.type]
    with graph.transaction() as transaction:
        add_parts(transaction, new_parts.join(old_parts, on="source", how="anti"))
        for kind in _KINDS:
            kind.write(transaction, stored[kind.type], wanted[kind.type].select(kind.schema.names()), runs)
        drop_idle_parts(transaction, old_parts.join(new_parts, on="source", how="anti")["source"])
        transaction.write(
            "MATCH (m:Model) WHERE m.id IN $swap SET m.current = NOT m.current", swap=sorted(swap)
        )


def _with_protein(rows: pl.DataFrame, ids: str) -> pl.DataFrame:
    return rows.with_columns(protein=accession_of(ids).cast(pl.Categorical))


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
            model["term"],
            model["threshold"] if model["published"] else None,
            score_rows(unchanged, model["term"], model["threshold"], model["run"], model["scope"]),
            _part_rows(parts, model["term"]),
        )
    return outputs


def _part_rows(parts: pl.DataFrame, term: str) -> pl.DataFrame:
    source = pl.format("{}:{}-{}", "protein", "start", "end")
    rows = _with_protein(parts, "region").with_columns(source=source, term=pl.lit(term))
    return rows.cast({pl.String: pl.Categorical})


def _swaps(changing: pl.DataFrame, outputs: dict[str, _Output], ontology: Ontology) -> list[set[str]]:
    """Sets of models that change state together.

    Related terms go together, so that their ancestors' edges are seldom written twice. Children go first,
    so that a broad term finds most of its edges there already.
    """
    of_term = dict(changing.group_by("term").agg("id").iter_rows())
    above = {term: ontology.ancestors(term) if term in ontology else set() for term in of_term}
    breadth = {term: len(ontology.descendants(term)) for term in set().union(*above.values())}

    def branch(term: str) -> list[tuple[int, str]]:
        return [*sorted((-breadth[each], each) for each in above[term]), (0, term)]

    def writes(term: str, output: _Output) -> int:
        calls = int(output.scores["is_call"].sum())
        return output.scores.height + calls * len(above[term] - UNINFORMATIVE) + 2 * output.parts.height

    sizes = {term: max(writes(term, outputs[model]) for model in models) for term, models in of_term.items()}
    limit = max(WRITES_A_SWAP, sum(sizes.values()) // MOST_SWAPS)
    swaps: list[set[str]] = []
    size = 0
    for term in sorted(of_term, key=branch):
        if not swaps or size + sizes[term] > limit:
            swaps.append(set())
            size = 0
        swaps[-1].update(of_term[term])
        size += sizes[term]
    return swaps


def _edges(outputs: list[_Output], facts: Facts, affected: pl.Expr) -> _Edges:
    """The edges that the affected proteins should have. Those of `LOCATES` also describe their parts."""
    scores = pl.concat([SCORES.to_frame(), *(output.scores for output in outputs)]).filter(affected)
    thresholds = {output.term: output.threshold for output in outputs if output.threshold is not None}
    reconciled = reconcile(scores, replace(facts, statements=facts.statements.filter(affected)), thresholds)
    specific = reconciled.predicted.filter("most_specific").select("region", "term", "run")
    parts = pl.concat([_part_rows(PARTS.to_frame(), ""), *(output.parts for output in outputs)])
    return {
        PREDICTED.type: reconciled.predicted.rename({"region": "source"}),
        SCORED.type: reconciled.uncalled.filter("beside").rename({"region": "source"}),
        LOCATES.type: parts.filter(affected).join(specific, on=["region", "term"]),
    }
