"""From a proteome and what is known of it to a Predictor."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import Labels, make_labels
from rsfp_graph.biology.ontology import ASPECTS
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.errors import InputError
from rsfp_graph.model.default.carriers import Carriers, Terms
from rsfp_graph.model.default.combination import Combination
from rsfp_graph.model.default.learned import LinearScores
from rsfp_graph.model.default.reference import Reference, annotated_proteins
from rsfp_graph.model.default.training import Fold, fit_combiner
from rsfp_graph.model.predictor import MODEL_TYPES, Encoder, Predictor, TermFit
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver.coupling import Coupling
from rsfp_graph.model.training.validation import Job, fit_terms
from rsfp_graph.similarity.alignment import hits_among, proteome_hits
from rsfp_graph.similarity.cosine import Edges, similar_pairs
from rsfp_graph.similarity.homology import deal_groups, homology_groups
from rsfp_graph.support.executor import Executor, given_or_local
from rsfp_graph.support.matrices import owners, text_hashes
from rsfp_graph.support.progress import stage

# The combiner learns from proteins with an experiment, whose annotations are the most complete.
FEWEST_JUDGES, MOST_JUDGES = 200, 6000
MOST_JUDGED_PAIRS = 7_000_000  # of a judge and a linear model, so that memory does not grow with the terms


def region_edges(proteome: Proteome, settings: Settings, executor: Executor | None = None) -> Edges:
    """The similarity edges that these settings train with."""
    vectors = MODEL_TYPES[settings.model].similarity_vectors(proteome, settings)
    return similar_pairs(
        vectors, proteome.regions["id"], top_k=settings.top_k, seed=settings.seed, executor=executor
    )


def unread_proteins(proteome: Proteome, knowledge: Knowledge, settings: Settings) -> np.ndarray:
    """The proteins that linear models do not learn from: unscanned ones would pass for having no domain.

    They teach by alignment instead. A language model reads them, and so must a release with few others.
    """
    scanned = annotated_proteins(proteome, knowledge) & ~proteome.unscanned
    applies = settings.model == "default" and not settings.embeddings and scanned.sum() >= FEWEST_JUDGES
    return proteome.unscanned & applies


def fit(
    proteome: Proteome,
    knowledge: Knowledge,
    terms: Iterable[str],
    settings: Settings,
    *,
    edges: Edges | None = None,
    hits: pl.DataFrame | None = None,
    held_out: np.ndarray | None = None,
    executor: Executor | None = None,
) -> Predictor:
    """Fit a model for each term and, for the default model, a combiner for each of their aspects.

    Proteins in the `held_out` mask give the fit nothing but their features. `hits` are those of every protein
    on the `annotated_proteins` that are not held out.
    """
    labels = make_labels(proteome, knowledge, dict.fromkeys(terms), held_out, settings.evidence)
    if not labels.terms:
        raise InputError("There is no term to fit.")
    held_out = np.zeros(proteome.proteins.height, bool) if held_out is None else held_out
    knowledge = knowledge.without(held_out)
    with given_or_local(executor) as pool:
        with stage("Encoding regions"):
            model_type = MODEL_TYPES[settings.model]
            unlabelled = knowledge.without(np.ones_like(held_out))
            encoder = Encoder(model_type(settings, model_type.learn(proteome, unlabelled, settings)))
            inputs = encoder(proteome)
        coupling = None
        if settings.edge_space:
            coupling = Coupling.of(edges or region_edges(proteome, settings, pool), proteome.regions.height)
        if hits is None:
            with stage("Aligning"):
                hits = proteome_hits(proteome, annotated_proteins(proteome, knowledge), pool)
        groups = homology_groups(hits, proteome.lengths)
        dealt = deal_groups(groups, settings.validation_folds, settings.seed, labels.annotated.max(axis=1))
        folds = np.where(held_out, -1, dealt)
        unread = unread_proteins(proteome, knowledge, settings)
        labels, read = labels.without(unread), knowledge.without(unread)
        models = [model for model in (encoder.model.seed_model(), encoder.model) if model]
        job = Job(models, inputs, coupling, labels, folds, read.sites, np.zeros_like(held_out))
        if settings.model == "default":
            fits, combination = _fit_aspects(job, proteome, knowledge, read, hits, pool)
        else:
            fits, combination = fit_terms(job, pool)[0], None
    split = proteome.proteins.select("accession", fold=pl.Series(folds, dtype=pl.Int32))
    return Predictor(encoder, split, fits, combination)


def _fit_aspects(
    job: Job, proteome: Proteome, knowledge: Knowledge, read: Knowledge, hits: pl.DataFrame, pool: Executor
) -> tuple[list[TermFit], Combination]:
    """In turn, so that one aspect's scores are held at a time. The linear models learn from `read`."""
    settings, labels, folds = job.models[-1].settings, job.labels, job.folds
    reference, targets = (
        Reference.of(proteome, knowledge, settings.evidence),
        annotated_proteins(proteome, knowledge),
    )
    judges, protein = _judges(proteome, read, labels), owners(proteome.offsets)
    ontology = knowledge.ontology.cut_down(pl.col("aspect").is_in(list(judges)))

    def fold(scores: LinearScores, scored: np.ndarray, number: int) -> Fold:
        chosen = scored & (folds == number)
        linear = replace(
            scores,
            proteins=scores.proteins[chosen[scored]],
            regions=scores.regions[chosen[protein][scored[protein]]],
        )
        some = proteome.subset(chosen), knowledge.subset(proteome, chosen), hits_among(hits, chosen, targets)
        return Fold(*some, linear, folds[targets] == number)

    fits: dict[str, TermFit] = {}
    combiners, figures = {}, []
    for aspect, own in judges.items():
        of_aspect = labels.select(np.flatnonzero(labels.aspects == ASPECTS.index(aspect)))
        found, scores = fit_terms(replace(job, labels=of_aspect, judges=own), pool)
        with stage("Weighing the evidence"):
            judged = [fold(scores, own, number) for number in np.unique(folds[own])]
            del scores
            carriers = Carriers(reference, Terms(ontology, aspect))
            combiners[aspect], held_out = fit_combiner(
                carriers, judged, pool, reads_sequences=bool(settings.embeddings)
            )
        fits |= {fit.term: fit for fit in found}
        figures.append(held_out)
    return [fits[term] for term in labels.terms], Combination(
        ontology, reference, combiners, pl.concat(figures)
    )


def _judges(proteome: Proteome, knowledge: Knowledge, labels: Labels) -> dict[str, np.ndarray]:
    """For each aspect of the terms, a mask of the proteins that its combiner learns from."""
    studied = make_labels(proteome, knowledge, [], evidence="experimental").annotated
    order, judges = np.argsort(text_hashes(proteome.proteins["accession"], 0)), {}
    for aspect in np.unique(labels.aspects):
        able = (
            studied[:, aspect] if studied[:, aspect].sum() >= FEWEST_JUDGES else labels.annotated[:, aspect]
        )
        most = min(MOST_JUDGES, MOST_JUDGED_PAIRS // np.count_nonzero(labels.aspects == aspect))
        judges[ASPECTS[aspect]] = np.isin(np.arange(len(order)), order[able[order]][:most])
    return judges
