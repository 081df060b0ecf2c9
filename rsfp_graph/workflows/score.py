"""Scores the graph's new and changed proteins with the current run, and publishes their predictions."""

from dataclasses import replace

import numpy as np
import polars as pl

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.errors import InputError
from rsfp_graph.graph.publish import payloads, runs
from rsfp_graph.graph.publish.publisher import publish
from rsfp_graph.graph.read.release import read_knowledge, read_ontology, read_proteome
from rsfp_graph.graph.store import Graph
from rsfp_graph.predictions.bundle import described_as_in
from rsfp_graph.predictions.run_scores import run_scores
from rsfp_graph.predictions.scores import SCORE, Batch
from rsfp_graph.predictions.term_models import term_models
from rsfp_graph.support.archives import unpacked
from rsfp_graph.support.progress import stage


def score_new_proteins(graph: Graph) -> int:
    """Score the proteins that were loaded or changed since training, and return their number.

    The run learns nothing from them, and the other proteins keep their predictions.
    """
    graph.require_loaded()
    with graph.writing():
        graph.require_ready()
        current = runs.read_models(graph).filter("current")
        if current.is_empty():
            raise InputError("There is no trained run to score with. Run `rsfp train` first.")
        in_force = [run for run in runs.read_runs(graph) if run.name in current["run"]]
        with stage("Reading the graph"):
            proteome, terms = read_proteome(graph), read_ontology(graph).terms
        scored, ids = np.zeros(proteome.proteins.height, bool), current["id"].to_list()
        for number, run in enumerate(in_force):
            aspects = set(run.aspects).difference(*(later.aspects for later in in_force[number + 1 :]))
            its_own = terms.filter(pl.col("aspect").is_in(list(aspects)))["id"]
            unclaimed = its_own.filter(~its_own.is_in(current["term"].implode()))
            if (pending := ~payloads.was_scored(graph, run.name, proteome)).any():
                some = proteome.subset(pending)
                _score(graph, run, current, some, read_knowledge(graph, some), unclaimed)
                scored |= pending
            added = runs.read_models(graph).filter(pl.col("term").is_in(unclaimed.implode()), run=run.name)
            runs.write_run(graph, replace(run, models=sorted({*run.models, *added["id"]})))
            ids += added["id"].to_list()
        publish(graph, in_force[-1].name, ids)
    return int(scored.sum())


def _score(
    graph: Graph,
    run: runs.Run,
    current: pl.DataFrame,
    proteome: Proteome,
    own: Knowledge,
    unclaimed: pl.Series,
) -> None:
    """A rare term that the run has not called before gets its model now, since only those are published."""
    [fitted] = payloads.read_fitted(graph, current.filter(run=run.name))
    predictor = fitted.predictor()
    proteome = replace(proteome, features=described_as_in(unpacked(fitted.features), proteome.features))
    with stage("Scoring", proteome.proteins.height) as advance:
        for batch in Batch(proteome, own.without(predictor.held_out(proteome))).split(len(predictor.terms)):
            batch = batch.aligned(predictor)
            scores = run_scores(predictor, batch, None if run.aspects else predictor.terms)
            modelled = runs.read_models(graph).filter(run=run.name)["term"]
            new = pl.col("term").is_in(list(set(unclaimed) - set(modelled)))
            calls = scores.filter("is_call", new).select("region", "term", score=SCORE)
            if calls.height:
                runs.add_models(
                    graph, run.name, term_models(predictor, calls, whole_aspects=True).filter(new)
                )
            payloads.add_scores(graph, run.name, scores, batch.proteome, batch.hits)
            advance(batch.proteome.proteins.height)
