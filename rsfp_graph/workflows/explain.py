"""Why a region scores as it does for a term."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.knowledge import ANNOTATION_PROPERTIES, Knowledge
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.errors import InputError
from rsfp_graph.graph.ask.names import find_region, find_term
from rsfp_graph.graph.publish import payloads, runs
from rsfp_graph.graph.read import explaining
from rsfp_graph.graph.read.release import read_annotations, read_proteome
from rsfp_graph.graph.read.sites import read_sites
from rsfp_graph.graph.store import Graph
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.predictions.bundle import described_as_in
from rsfp_graph.predictions.scores import THRESHOLD, Batch
from rsfp_graph.predictions.workings import workings
from rsfp_graph.support.archives import unpacked
from rsfp_loaders.tables import MAPPINGS, TERM_EDGES, TERMS


@dataclass(frozen=True)
class Explanation:
    """`baseline` and the `contributions` add up to the log-odds of `model_score`.

    That is the score by the model of `via`: the term itself, or the descendant whose call it inherits.
    `score` is the published one, which an annotation or the ontology may have changed.
    """

    region: str
    term: str
    term_name: str
    via: str
    via_name: str
    run: str
    score: float
    raw_score: float | None
    model_score: float
    called: bool
    novel: bool | None
    denied: bool
    """Whether a NOT annotation forbids the call."""
    verdict: str | None
    published: bool
    scope: str
    threshold: float
    precision: float | None
    recall: float | None
    baseline: float
    contributions: pl.DataFrame
    """feature, contribution: the largest first, whether it raises or lowers."""
    neighbours: pl.DataFrame
    """region, protein, gene, space, cosine, term, evidence, reference: those known by experiment."""
    regions: pl.DataFrame
    """region, start, end, kind, name, score, called, placement: the whole protein."""
    parts: pl.DataFrame
    """start, end, score: where in the region the function, or a more specific one, seems to sit."""
    placement: float | None
    known: bool
    evidence: list[str]
    reasons: list[str]
    """The evidence in words."""


def explain(graph: Graph, region: str, term: str, *, organism: str | None = None) -> Explanation:
    """Explain a region's score for a term, whether or not it is called."""
    graph.require_ready()
    region, term = find_region(graph, region, organism), find_term(graph, term)
    call = explaining.read_call(graph, region, term)
    run, model = _answering(graph, call, region)
    predictor, protein = _prepared(graph, run, call["via"], call["protein"])
    row = protein.proteome.regions["id"].index_of(region)
    assert row is not None
    worked = workings(predictor, protein, call["via"], row)
    regions, model_score = (
        explaining.read_region_scores(graph, call["protein"], term),
        worked.regions["raw_score"][row],
    )
    if call["via"] == term:
        regions = regions.with_columns(
            pl.col(name).fill_null(worked.regions[name]) for name in ("score", "placement")
        )
    return Explanation(
        region=region,
        term=term,
        run=run.name,
        score=regions["score"][row],
        placement=regions["placement"][row],
        raw_score=model_score if call["via"] == term else call["raw_score"],
        model_score=model_score,
        scope=call["scope"] or model["scope"],
        **{
            name: call[name]
            for name in ("term_name", "via", "via_name", "called", "novel", "known", "denied", "verdict")
        },
        **{name: model[name] for name in ("published", "threshold", "precision", "recall")},
        **{name: getattr(worked, name) for name in ("baseline", "contributions", "evidence", "reasons")},
        neighbours=explaining.read_neighbours(graph, region, term),
        regions=regions,
        parts=explaining.read_parts(graph, region, term),
    )


def _answering(graph: Graph, call: dict[str, Any], region: str) -> tuple[runs.Run, dict[str, Any]]:
    """The term's run and its row of `MODELS`. A default run also stands for terms that it never called."""
    every, term = runs.read_runs(graph), call["via"]
    if call["model"]:
        model = runs.read_models(graph, [call["model"]]).row(0, named=True)
        return next(run for run in every if run.name == model["run"]), model
    if term in UNINFORMATIVE:
        raise InputError(f"{term} ({call['term_name']}) says too little to predict. Name a term below it.")
    in_force = runs.names_in_force(graph)
    for run in [run for run in every if run.name in in_force and call["aspect"] in run.aspects][-1:]:
        combination = _opened(graph, run)[0].combination
        if combination and term in combination.carriers[call["aspect"]].terms.ids:
            return run, {
                "published": True,
                "scope": "region",
                "threshold": THRESHOLD,
                "precision": None,
                "recall": None,
            }
    raise InputError(
        f"{term} ({call['term_name']}) has no model, and {region} inherits no call for it. "
        f"Fit one with `rsfp train --term {term}`."
    )


def _prepared(graph: Graph, run: runs.Run, term: str, accession: str) -> tuple[Predictor, Batch]:
    """The run with the linear models that bear on the term, and the protein as that run may see it."""
    (bare, features), related = _opened(graph, run), {term}
    ontology, mappings = Ontology(TERMS.to_frame(), TERM_EDGES.to_frame()), MAPPINGS.to_frame()
    if bare.combination:
        ontology, mappings = bare.combination.ontology, bare.combination.reference.mappings
        related = set(ontology.lineage(pl.Series(list(ontology.descendants(term))))["ancestor"].unique())
    predictor = bare.apart().with_terms(payloads.read_weights(graph, run.name, related))

    protein = read_proteome(graph, [accession])
    protein = replace(protein, features=described_as_in(features, protein.features))
    annotations = read_annotations(graph, [accession], properties=ANNOTATION_PROPERTIES)
    own = Knowledge.of(protein, ontology, annotations, mappings, read_sites(graph, accession))
    hits = payloads.read_hits(graph, run.name, protein)
    return predictor, Batch(protein, own.without(predictor.held_out(protein)), hits)


def _opened(graph: Graph, run: runs.Run) -> tuple[Predictor, pl.DataFrame]:
    """The run with no term's weights, and its features. The last one is kept, as a run never changes."""
    key, last = (run.name, run.created, run.request), graph.kept.get("run")
    if last is None or last[0] != key:
        fitted = payloads.read_shared(graph, run, runs.MODELS.to_frame())
        last = graph.kept["run"] = key, (fitted.predictor(), unpacked(fitted.features))
    return last[1]
