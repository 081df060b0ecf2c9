"""Fits the models on the current release, and publishes their predictions."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import version
from itertools import tee

import numpy as np
import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import MIN_POSITIVES, eligible_terms
from rsfp_graph.biology.ontology import ASPECTS
from rsfp_graph.biology.proteome import Proteome, renumbered
from rsfp_graph.errors import InputError
from rsfp_graph.graph.ask.names import find_term
from rsfp_graph.graph.ask.protein_names import find_proteins
from rsfp_graph.graph.publish import payloads, runs
from rsfp_graph.graph.publish.publisher import Scope, publish, read_facts
from rsfp_graph.graph.publish.scopes import whole_protein_terms
from rsfp_graph.graph.read.release import read_knowledge, read_proteome
from rsfp_graph.graph.read.verdicts import read_reviews
from rsfp_graph.graph.store import Graph
from rsfp_graph.model.default.reference import annotated_proteins
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.training.fitting import fit, unread_proteins
from rsfp_graph.predictions.calls import Facts, reconcile
from rsfp_graph.predictions.per_term import thresholds_of
from rsfp_graph.predictions.run_scores import run_scores
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.predictions.term_models import term_models
from rsfp_graph.support.executor import Executor, given_or_local, open_executor
from rsfp_graph.support.progress import say, stage
from rsfp_graph.workflows.alignment import current_hits
from rsfp_graph.workflows.runs import delete_run, restore_run
from rsfp_graph.workflows.similarity import current_edges

# With fewer, some fold has no positive to choose a threshold on.
MIN_POSITIVES_OF_NAMED_TERM = 5
LONGEST_NAME = 100


@dataclass(frozen=True)
class TrainingReport:
    run: str
    release: str
    models: pl.DataFrame
    """One row for each term that was fitted or called: its threshold, held-out figures and calls."""
    predictions: int
    """The `PREDICTED` edges now in the graph, ancestors and other runs' terms included."""


def train(
    graph: Graph,
    settings: Settings | None = None,
    *,
    terms: Iterable[str] = (),
    aspects: Iterable[str] = (),
    name: str | None = None,
    hold_out: Iterable[str] = (),
    organism: str | None = None,
    verdicts: bool = False,
    min_positives: int = MIN_POSITIVES,
    scopes: bool = False,
    scheduler: str | None = None,
) -> TrainingReport:
    """Fit `terms`, or else all of molecular function and of `aspects`.

    A term with `min_positives` gets a model of its own; the default model calls rarer ones too. The new
    predictions replace the earlier ones, and other terms keep theirs. The proteins in `hold_out` are scored,
    but none of their annotations and sites is used. With `scopes`, terms that `evaluate_scopes` found to
    belong to whole proteins are called on every region. An interrupted run is finished, or cleared away if it
    had published nothing. With `verdicts`, what curators accepted or rejected counts as an annotation.
    """
    settings = settings or Settings()
    graph.require_loaded()
    with graph.writing():
        release = graph.require_loaded()
        named = sorted({find_term(graph, term) for term in terms})
        hidden = sorted(find_proteins(graph, list(hold_out), organism))
        all_of = _whole_aspects(aspects, named)
        if scopes:
            settings = replace(
                settings, whole_protein_terms=(*settings.whole_protein_terms, *whole_protein_terms(graph))
            )
        job = [
            release,
            settings.to_json(),
            named,
            all_of,
            hidden,
            min_positives,
            name,
            *["verdicts"] * verdicts,
        ]
        request = sha256(json.dumps(job).encode()).hexdigest()
        if finished := _finish_interrupted(graph, request):
            return finished
        earlier = runs.read_runs(graph)
        order = max((run.order for run in earlier), default=0) + 1
        name = _new_name(name, order, {run.name for run in earlier})

        with stage("Reading the graph"):
            proteome = read_proteome(graph)
            held_out = proteome.proteins["accession"].is_in(hidden).to_numpy()
            knowledge = read_knowledge(graph, proteome)
            if verdicts:
                knowledge = knowledge.with_verdicts(proteome, read_reviews(graph).filter(~pl.col("outdated")))
            knowledge = knowledge.without(held_out)
        unread = held_out | unread_proteins(proteome, knowledge, settings)
        chosen = _choose_terms(proteome, knowledge, named, all_of, min_positives, unread, settings.evidence)
        created = datetime.now(UTC).isoformat(timespec="seconds")
        run = runs.Run(
            name,
            order,
            "fitting",
            release,
            settings.to_json(),
            created,
            version("rsfp-graph"),
            request,
            all_of,
            proteome.rule,
        )
        with open_executor(scheduler) as executor:
            edges = current_edges(graph, proteome, settings, executor)[0] if settings.edge_space else None
            targets = annotated_proteins(proteome, knowledge)
            hits = current_hits(graph, proteome, targets, executor)
            run = replace(run, similarity_threshold=edges.threshold if edges else None)
            runs.write_run(graph, run)
            predictor = fit(
                proteome,
                knowledge,
                chosen,
                settings,
                edges=edges,
                hits=hits,
                held_out=held_out,
                executor=executor,
            )
            facts = read_facts(graph, knowledge.ontology)
            proteins = Batch(
                proteome, knowledge, renumbered(hits, "target", targets) if predictor.combination else None
            )
            # Only this machine has the language model's vectors.
            with given_or_local(None if settings.embeddings else executor) as pool:
                _store(graph, _Scoring(run, predictor.apart(), facts), proteins, pool)

        models = runs.read_models(graph)
        fitted = models.filter(run=name)
        # A term of a whole aspect that the run no longer calls loses its model too.
        replaced = [*chosen, *knowledge.ontology.terms.filter(pl.col("aspect").is_in(all_of))["id"]]
        left_alone = models.filter("current", ~pl.col("term").is_in(replaced))
        mean_aupr = fitted.filter(pl.col("term").is_in(chosen)).select(pl.mean("aupr")).item()
        run = replace(
            run, state="publishing", models=sorted([*fitted["id"], *left_alone["id"]]), mean_aupr=mean_aupr
        )
        runs.write_run(graph, run)
        scope = Scope(payloads.digests_of(proteome), facts)
        if named:
            scope = scope.for_terms(graph, named, {name, *models.filter("current")["run"]})
        return _report(graph, run, publish(graph, name, run.models, scope=scope))


def _whole_aspects(aspects: Iterable[str], named: Sequence[str]) -> list[str]:
    """The aspects whose every eligible term is fitted."""
    asked = set(aspects)
    if unknown := asked - set(ASPECTS):
        raise InputError(f"There is no aspect {min(unknown)!r}. Choose from {', '.join(ASPECTS)}.")
    if named and asked:
        raise InputError("Give terms or aspects, not both: terms are fitted alone, whatever their aspect.")
    return [] if named else [aspect for aspect in ASPECTS if aspect in asked | {ASPECTS[0]}]


def _finish_interrupted(graph: Graph, request: str) -> TrainingReport | None:
    """Deal with what a dead command left. Returns its report if it was asked what we are asked now."""
    for run in runs.read_runs(graph):
        if run.state == "fitting":
            say(f"Run {run.name} was interrupted before it published anything; fitting afresh.")
            runs.remove_run(graph, run.name)
        elif run.state == "withdrawing":
            say(f"Run {run.name} was interrupted while being deleted; finishing that.")
            delete_run(graph, run.name, force=True)
        elif run.state == "publishing":
            say(f"Run {run.name} was interrupted while publishing; finishing it.")
            report = _report(graph, run, restore_run(graph, run.name))
            if run.request == request:
                return report
    return None


def _new_name(name: str | None, order: int, taken: set[str]) -> str:
    folded = {each.casefold() for each in taken}
    if name is None:
        while f"run-{order}" in folded:
            order += 1
        return f"run-{order}"
    if not 0 < len(name) <= LONGEST_NAME or name != name.strip() or not name.isprintable():
        raise InputError(
            f"A run's name is 1 to {LONGEST_NAME} printable characters, with no space at its ends."
        )
    if name.casefold() in folded:
        raise InputError(
            f"There is already a run called {name}. Choose another name, or `rsfp runs delete` it."
        )
    return name


def _choose_terms(
    proteome: Proteome,
    knowledge: Knowledge,
    named: list[str],
    aspects: list[str],
    min_positives: int,
    held_out: np.ndarray,
    evidence: str,
) -> list[str]:
    if not named:
        if chosen := eligible_terms(proteome, knowledge, aspects, min_positives, held_out, evidence):
            return chosen
        raise InputError(
            f"No term has the {min_positives} annotated proteins that training needs. Load curated "
            "annotations, or a larger set beside your own (`rsfp fetch reference`)."
        )
    ontology = knowledge.ontology
    of_aspects = sorted({ontology.aspect(term) for term in named})
    possible = set(
        eligible_terms(proteome, knowledge, of_aspects, MIN_POSITIVES_OF_NAMED_TERM, held_out, evidence)
    )
    for term in named:
        if term in UNINFORMATIVE:
            raise InputError(
                f"{term} ({ontology.name(term)}) says too little to predict. Name a term below it."
            )
        if term not in possible:
            raise InputError(
                f"{term} ({ontology.name(term)}) has fewer than {MIN_POSITIVES_OF_NAMED_TERM} annotated "
                "proteins to learn from. Try a term above it."
            )
    return named


@dataclass(frozen=True)
class _Scoring:
    run: runs.Run
    predictor: Predictor
    facts: Facts

    def score(self, batch: Batch) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The batch's `SCORES`, and the calls that they come to."""
        predictor = self.predictor.apart()
        scores = run_scores(predictor, batch, None if self.run.aspects else predictor.terms)
        of_run = scores.with_columns(run=pl.lit(self.run.name))
        return scores, reconcile(of_run, self.facts, thresholds_of(predictor)).predicted[
            "region", "term", "score"
        ]


def _store(graph: Graph, scoring: _Scoring, proteins: Batch, pool: Executor) -> None:
    """Score and store some proteins at a time, and then the models, which list their calls."""
    run, predictor, calls = scoring.run, scoring.predictor, []
    batches, ahead = tee(proteins.split(len(predictor.terms)))
    with stage("Scoring", proteins.proteome.proteins.height) as advance:
        for (scores, called), batch in zip(pool.map(_Scoring.score, ahead, scoring), batches, strict=True):
            payloads.add_scores(graph, run.name, scores, batch.proteome, batch.hits)
            calls.append(called)
            advance(batch.proteome.proteins.height)
    with stage("Storing the models"):
        runs.add_models(graph, run.name, term_models(predictor, pl.concat(calls), bool(run.aspects)))
        runs.add_splits(graph, run.name, predictor.split)
        payloads.add_predictor(graph, run.name, predictor, proteins.proteome.features)


def _report(graph: Graph, run: runs.Run, predictions: int) -> TrainingReport:
    models = runs.read_models(graph).filter(run=run.name).drop("id", "run", "current")
    return TrainingReport(run.name, run.release, models, predictions)
