"""Evaluating methods on the releases in the graph. Nothing here changes the published predictions."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import polars as pl

from rsfp_graph.errors import InputError
from rsfp_graph.evaluation.bootstrap import MAX_ROUNDS, ROUNDS
from rsfp_graph.evaluation.folds import fold_table, make_folds, read_folds, read_terms
from rsfp_graph.evaluation.methods import BASELINES, Method, line_up
from rsfp_graph.evaluation.predictions import Predictions, write_tsv
from rsfp_graph.evaluation.scoring import Scorer
from rsfp_graph.evaluation.sites import ligands_of
from rsfp_graph.evaluation.study import Evaluation, enough, evaluate
from rsfp_graph.evaluation.temporal import Holdout
from rsfp_graph.executor import open_executor
from rsfp_graph.files import atomic_output
from rsfp_graph.graph.loading import Loader
from rsfp_graph.graph.names import find_release, find_term
from rsfp_graph.graph.reading import read_knowledge, read_proteome
from rsfp_graph.graph.releases import read_releases
from rsfp_graph.graph.scopes import write_scopes
from rsfp_graph.graph.sites import read_sites
from rsfp_graph.graph.store import Graph
from rsfp_graph.labels import eligible_terms, make_labels
from rsfp_graph.model.settings import MODELS, Settings
from rsfp_graph.ontology import ASPECTS
from rsfp_graph.progress import say, stage
from rsfp_graph.spaces import SPACES
from rsfp_loaders import read_release

File = str | PathLike[str]
Methods = Sequence[Method | Settings | str]
"""Models' settings, or names: default, paper, whole_protein, blast, external2go, length, frequency."""


@dataclass(frozen=True)
class Protocol:
    """How to evaluate, whatever the methods are."""

    folds: int | File = 3
    """A table of protein and fold, or the number of folds to make, with homologues kept together."""
    terms: Sequence[str] | File = ()
    """Ids or names, or a table of ids. By default, all of `aspect` that have enough positives."""
    aspect: str = "molecular_function"
    rounds: int = ROUNDS
    seed: int = 0
    """For the folds and the bootstrap. A model's own seed is in its settings."""
    report: File | None = None
    """A folder for the report, its tables and figures, and each finished fit, from which a rerun resumes."""
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.aspect not in ASPECTS:
            raise InputError(f"There is no aspect {self.aspect!r}. Choose from {', '.join(ASPECTS)}.")
        if not 20 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"The bootstrap takes 20 to {MAX_ROUNDS:,} rounds, not {self.rounds:,}.")


_USUAL = Protocol()


def evaluate_folds(
    graph: Graph,
    methods: Methods = ("default",),
    protocol: Protocol = _USUAL,
    *,
    predictions: File | None = None,
    save_folds: File | None = None,
    release: str | None = None,
) -> Evaluation:
    """Cross-validate on proteins, and on regions and residues too if binding sites are loaded.

    `predictions` gets the first method's out-of-fold score for every region and term, and `save_folds`
    the folds.
    """
    with atomic_output(Path(predictions)) if predictions else nullcontext() as partial:
        job = _Job(graph, release, methods, protocol)
        terms, folds = job.terms(), job.folds()
        if save_folds:
            write_tsv(fold_table(job.proteome, folds), Path(save_folds))
        return job.run(terms=terms, folds=folds, sites=read_sites(graph), predictions=partial)


def evaluate_temporal(
    graph: Graph, old: str, new: str, methods: Methods = MODELS + BASELINES, protocol: Protocol = _USUAL
) -> Evaluation:
    """Train on the release `old`, and test on the proteins that gained annotations by `new`."""
    job = _Job(graph, old, methods, protocol, new)
    return job.run(terms=job.named_terms)


def evaluate_sites(
    graph: Graph,
    file: File | None = None,
    methods: Methods = MODELS + BASELINES,
    protocol: Protocol = _USUAL,
    *,
    release: str | None = None,
) -> Evaluation:
    """Judge out-of-fold scores of DNA, RNA, magnesium and zinc binding by a file's sites, or the graph's."""
    sites = _sites(graph, file)
    job = _Job(graph, release, methods, protocol)
    if not (ligands := job.ligands(sites)):
        raise InputError(
            "There is no DNA, RNA, magnesium or zinc site on a protein of the graph. "
            "Name a BioLiP file or a table of binding sites that has some."
        )
    return job.run(terms=list(dict.fromkeys(ligands + job.named_terms)), folds=job.folds(), sites=sites)


def evaluate_scopes(
    graph: Graph, settings: Settings | None = None, protocol: Protocol = _USUAL, *, release: str | None = None
) -> Evaluation:
    """Sort terms into region-specific, whole-protein and undecided, and store that on their nodes."""
    paper = replace(settings or Settings(), model="paper")
    job = _Job(graph, release, [paper, replace(paper, model="whole_protein", optimiser="lbfgs")], protocol)
    return job.store_scopes(job.run(terms=job.terms(), folds=job.folds()))


def run_study(
    graph: Graph,
    old: str | None = None,
    new: str | None = None,
    methods: Methods | None = None,
    protocol: Protocol = _USUAL,
    *,
    sites: File | None = None,
) -> Evaluation:
    """The paper's whole evaluation, by default with every model, feature space and baseline.

    Everything is trained on `old`. The temporal holdout needs `new`, and the region level needs `sites` or
    loaded ones. The terms' scopes are stored as by `evaluate_scopes`.
    """
    table = _sites(graph, sites)
    job = _Job(graph, old, methods or line_up(MODELS + BASELINES, SPACES), protocol, new)
    if not (ligands := job.ligands(table)):
        say("There are no DNA, RNA, magnesium or zinc sites, so the study leaves out the region level.")
    if new is None:
        say("No later release was named, so the study leaves out the temporal holdout.")
    terms = list(dict.fromkeys(job.terms() + ligands))
    return job.store_scopes(job.run(terms=terms, folds=job.folds(), sites=table))


def _sites(graph: Graph, file: File | None) -> pl.DataFrame:
    graph.require_ready()
    if file is None:
        return read_sites(graph)
    content = read_release([file], Loader(graph).known)
    for source in content.sources:
        for reason, count in source.skipped.items():
            say(f"{source.path}: skipped {count:,} of {source.records:,} records: {reason}")
    if content.sites.is_empty():
        raise InputError(f"{file} holds no binding site of a protein in the graph.")
    return content.sites


class _Job:
    """Reads and checks everything that an evaluation needs, before the first fit."""

    def __init__(
        self, graph: Graph, release: str | None, methods: Methods, protocol: Protocol, new: str | None = None
    ) -> None:
        graph.require_ready()
        self.graph, self.protocol, self.methods = graph, protocol, Method.each_of(methods)
        self.release, self.new = find_release(graph, release), new and find_release(graph, new)
        self.releases = read_releases(graph)
        order = [record.name for record in self.releases]
        if self.new and order.index(self.new) <= order.index(self.release):
            raise InputError(
                f"Name the older release first. They were loaded in this order: {', '.join(order)}."
            )
        with stage("Reading the graph"):
            self.proteome = read_proteome(graph)
            self.knowledge = read_knowledge(graph, self.proteome, self.release)
            later = read_knowledge(graph, self.proteome, self.new) if self.new else None
        if read_releases(graph) != self.releases:
            raise InputError("A release was loaded while the graph was being read. Run the command again.")
        self.holdout = later and Holdout(self.proteome, self.knowledge, later, protocol.aspect)

    @cached_property
    def named_terms(self) -> list[str]:
        named, ontology = self.protocol.terms, self.knowledge.ontology
        if isinstance(named, str | PathLike):
            source, stated = f"{named}: ", read_terms(Path(named))
        else:
            source, stated = "", [text if text in ontology else find_term(self.graph, text) for text in named]
        terms = [ontology.resolve(term) for term in stated]
        for term, current in zip(stated, terms, strict=True):
            if current is None or ontology.terms["obsolete"][ontology.index[current]]:
                raise InputError(
                    f"{source}{term} is {'obsolete' if current else 'unknown'} in release {self.release}."
                )
        return list(dict.fromkeys(filter(None, terms)))

    def terms(self) -> list[str]:
        return self.named_terms or enough(
            eligible_terms(self.proteome, self.knowledge, [self.protocol.aspect])
        )

    def ligands(self, sites: pl.DataFrame) -> list[str]:
        return [term for term in ligands_of(sites) if term in self.knowledge.ontology]

    def folds(self) -> pl.Series:
        if not isinstance(self.protocol.folds, int):
            return read_folds(Path(self.protocol.folds), self.proteome)
        labels = make_labels(self.proteome, self.knowledge, [])
        return make_folds(self.proteome, labels, self.protocol.folds, self.protocol.seed)

    def run(
        self,
        terms: list[str],
        folds: pl.Series | None = None,
        sites: pl.DataFrame | None = None,
        predictions: Path | None = None,
    ) -> Evaluation:
        protocol = self.protocol
        folder = Path(protocol.report) if protocol.report else None
        if folder:
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file: name a folder for the report.")
            folder.mkdir(parents=True, exist_ok=True)

        def write(method: Method, made: Predictions) -> None:
            if predictions and method == self.methods[0]:
                with stage("Writing the predictions"):
                    made.write(self.proteome, predictions)

        with open_executor(protocol.scheduler) as executor:
            scorer = Scorer(
                self.proteome, self.knowledge, folder=folder and folder / "fits", executor=executor
            )
            evaluation = evaluate(
                scorer,
                self.methods,
                folds=folds,
                terms=terms,
                sites=sites,
                holdout=self.holdout,
                rounds=protocol.rounds,
                seed=protocol.seed,
                on_predictions=write,
            )
        if scorer.recalled:
            say(f"Reused {scorer.recalled} finished fits from {scorer.folder}.")
        if folder:
            from rsfp_graph.evaluation.report import Provenance, write_report  # matplotlib is slow to import

            order = [record.name for record in self.releases]
            loaded = pl.DataFrame(self.releases[: order.index(self.new or self.release) + 1])
            provenance = Provenance(
                self.release, self.new, loaded, self.methods, scorer.aligner, protocol.rounds, protocol.seed
            )
            with stage("Drawing the report"):
                write_report(evaluation, self.proteome, provenance, folder)
        return evaluation

    def store_scopes(self, evaluation: Evaluation) -> Evaluation:
        if evaluation.scopes.height:
            write_scopes(self.graph, evaluation.terms["term"].to_list(), evaluation.scopes, self.release)
        return evaluation
