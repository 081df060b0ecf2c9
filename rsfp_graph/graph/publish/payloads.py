"""The bytes of a run: what it needs to score again, and the scores that it gave, some proteins at a time."""

from collections.abc import Collection

import numpy as np
import polars as pl

from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.graph.publish.runs import Run, read_runs
from rsfp_graph.graph.store import Graph
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.predictions.bundle import FittedRun, TermModel
from rsfp_graph.predictions.scores import SCORES
from rsfp_graph.support.archives import packed, unpacked

_OF_RUN = "MATCH (:Run {name: $run})-[:HAS_PAYLOAD]->(payload)"
_ADD_TO_RUN = (
    "MATCH (run:Run {name: $run}) CREATE (run)-[:HAS_PAYLOAD]->(payload:Payload) SET payload = $payload"
)
_ADD_WEIGHTS = """
UNWIND $weights AS each MATCH (model:Model {id: $run + '/' + each.term})
CREATE (model)-[:HAS_PAYLOAD]->(:Payload {weights: each.weights})
"""
_WEIGHTS = """
MATCH (model:Model {run: $run})-[:HAS_PAYLOAD]->(payload) WHERE $terms IS NULL OR model.term IN $terms
RETURN [payload.weights] AS weights ORDER BY model.term
"""
_TERMS_PER_WRITE = 32


def add_predictor(graph: Graph, run: str, predictor: Predictor, features: pl.DataFrame) -> None:
    """The run's `Model` nodes must be there."""
    combination = predictor.combination.to_bytes() if predictor.combination else None
    shared = {"shared": predictor.shared_bytes(), "features": packed(features), "combination": combination}
    graph.write(_ADD_TO_RUN, run=run, payload=shared)
    for first in range(0, len(predictor.terms), _TERMS_PER_WRITE):
        terms = predictor.terms[first : first + _TERMS_PER_WRITE]
        weights = [{"term": term, "weights": predictor.term_bytes(term)} for term in terms]
        graph.write(_ADD_WEIGHTS, run=run, weights=weights)


def read_fitted(graph: Graph, models: pl.DataFrame) -> list[FittedRun]:
    """The runs of some rows of `MODELS`, oldest first, with all the weights that those rest on."""
    fitted = []
    for run in read_runs(graph):
        if (own := models.filter(run=run.name)).height:
            found = read_shared(graph, run, own)
            # The default model's terms lean on one another, even on one that a later run has taken over.
            fitted.append(
                found.with_weights(
                    read_weights(graph, run.name, None if found.combination else own["term"].to_list())
                )
            )
    return fitted


def read_shared(graph: Graph, run: Run, models: pl.DataFrame) -> FittedRun:
    """The run without any term's weights."""
    names = ["shared", "features", "combination"]
    # As a table, since the driver turns a row's bytes over one at a time.
    columns = ", ".join(f"[payload.{name}] AS {name}" for name in names)
    query = f"{_OF_RUN} WHERE payload.shared IS NOT NULL RETURN {columns}"
    shared, features, combination = graph.table(query, dict.fromkeys(names, pl.Binary), run=run.name).row(0)
    described = [TermModel(*row) for row in models["term", "scope", "threshold", "precision"].rows()]
    return FittedRun(
        run.name, run.release, shared, features, described, [], combination, run.aspects, run.region_rule
    )


def read_weights(graph: Graph, run: str, terms: Collection[str] | None) -> list[bytes]:
    found = graph.table(
        _WEIGHTS, {"weights": pl.Binary}, run=run, terms=None if terms is None else list(terms)
    )
    return found["weights"].to_list()


def add_scores(
    graph: Graph, run: str, scores: pl.DataFrame, proteome: Proteome, hits: pl.DataFrame | None = None
) -> None:
    """Store the `SCORES` of a proteome, with a digest of each protein as it was scored, and their hits."""
    digests, accessions = digests_of(proteome), proteome.proteins["accession"]
    rows = scores.join(digests, on="protein", maintain_order="left")
    payload = {
        "first": accessions[0],
        "last": accessions[-1],
        "scores": packed(rows),
        "scored": packed(digests),
        "hits": None if hits is None else packed(hits),
    }
    graph.write(_ADD_TO_RUN, run=run, payload=payload)


def read_hits(graph: Graph, run: str, protein: Proteome) -> pl.DataFrame | None:
    """One protein's hits on the run's reference, if the run scored it as it is now."""
    digest = digests_of(protein)
    query = f"""{_OF_RUN} WHERE payload.first IN $firsts AND payload.hits IS NOT NULL
        RETURN [payload.scored] AS scored, [payload.hits] AS hits"""
    columns = dict.fromkeys(["scored", "hits"], pl.Binary)
    for scored, hits in graph.table(query, columns, run=run, firsts=_batches_with(graph, run, digest)).rows():
        for row in unpacked(scored).with_row_index().join(digest, on=digest.columns)["index"]:
            return unpacked(hits).filter(query=row).with_columns(query=pl.lit(0, pl.Int32))
    return None


def was_scored(graph: Graph, run: str, proteome: Proteome) -> np.ndarray:
    """Which proteins the run has scored as they are now, with or without a call."""
    query = f"""{_OF_RUN} WHERE payload.scores IS NOT NULL
        RETURN [coalesce(payload.scored, payload.scores)] AS scored"""
    digests, stored = digests_of(proteome), graph.table(query, {"scored": pl.Binary}, run=run)["scored"]
    seen = pl.concat([digests.clear(), *(unpacked(rows).select(digests.columns).unique() for rows in stored)])
    return digests.select(pl.struct(pl.all()).is_in(seen.to_struct().implode())).to_series().to_numpy()


def proteins_scored_for(graph: Graph, runs: Collection[str], terms: Collection[str]) -> pl.Series:
    """The proteins that one of the runs has a score for, of one of the terms."""
    found = [SCORES.to_frame()["protein"]]
    for run in runs:
        query = f"{_OF_RUN} WHERE payload.scores IS NOT NULL RETURN [payload.scores] AS scores"
        for stored in graph.table(query, {"scores": pl.Binary}, run=run)["scores"]:
            found.append(
                unpacked(stored, "protein", "term").filter(pl.col("term").is_in(list(terms)))["protein"]
            )
    return pl.concat(found).unique()


def read_scores(graph: Graph, run: str, digests: pl.DataFrame) -> pl.DataFrame:
    """The run's `SCORES` for those of the proteins that are still, in every part, as it scored them."""
    firsts = _batches_with(graph, run, digests)
    query = f"{_OF_RUN} WHERE payload.first IN $firsts RETURN [payload.scores] AS scores"
    stored = graph.table(query, {"scores": pl.Binary}, run=run, firsts=firsts)["scores"]
    unchanged = (
        unpacked(rows).join(digests, on=digests.columns, how="semi").drop("digest") for rows in stored
    )
    return pl.concat([SCORES.to_frame(), *unchanged])


def _batches_with(graph: Graph, run: str, digests: pl.DataFrame) -> list[str]:
    """The first accessions of the stored batches that may hold one of these proteins."""
    accessions = digests["protein"].cast(pl.String)
    # Cypher orders text by UTF-16, and polars by UTF-8, so ranges are compared here.
    ranges = graph.rows(
        f"{_OF_RUN} WHERE payload.first IS NOT NULL RETURN payload.first AS first, payload.last AS last",
        run=run,
    )
    return [
        row["first"]
        for row in ranges
        if accessions.is_between(pl.lit(row["first"]), pl.lit(row["last"])).any()
    ]


def digests_of(proteome: Proteome) -> pl.DataFrame:
    """protein and digest: by these, scores are known to be of a protein as it is now."""
    return proteome.proteins.select(
        protein=pl.col("accession").cast(pl.Categorical), digest=proteome.digests()
    )
