"""Runs a method on held-out proteins, and keeps each finished fit's scores so that a study can resume."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

import rsfp_graph
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import make_labels, mapped_regions
from rsfp_graph.biology.proteome import Proteome, renumbered, row_numbers
from rsfp_graph.biology.sites import without_sites
from rsfp_graph.evaluation import baselines
from rsfp_graph.evaluation.methods import Method
from rsfp_graph.evaluation.predictions import PARTS, Predictions, zeros_on_disk
from rsfp_graph.evaluation.protocols.sites import LIGANDS
from rsfp_graph.model.default.reference import annotated_proteins
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.training.fitting import fit, region_edges
from rsfp_graph.predictions.ranks import region_ranks
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.similarity.alignment import align_rows, proteome_hits
from rsfp_graph.similarity.cosine import Edges
from rsfp_graph.support.executor import Executor
from rsfp_graph.support.files import atomic_output
from rsfp_graph.support.progress import stage

_PROTEINS_PER_BATCH = 1000  # every region is placed for every term


@dataclass(frozen=True)
class Split:
    """Two masks over proteins: those whose annotations the fit may not see, and those that it then scores."""

    name: str
    held_out: np.ndarray
    scored: np.ndarray


class Scorer:
    """Scores one proteome from one release's knowledge. Given a `folder`, it does no fit twice."""

    def __init__(
        self,
        proteome: Proteome,
        knowledge: Knowledge,
        *,
        folder: Path | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.proteome, self.knowledge = proteome, knowledge
        self.folder, self.executor = folder, executor
        self.recalled = 0
        """How many fits were found in the folder."""
        self._edges: dict[Settings, Edges] = {}
        self._hits: dict[bytes, pl.DataFrame] = {}

    def predict(self, method: Method, terms: list[str], splits: Sequence[Split]) -> Predictions:
        """Each protein is scored by the fit of the split that scores it."""
        proteins, regions = (
            zeros_on_disk(rows.height, len(terms)) for rows in (self.proteome.proteins, self.proteome.regions)
        )
        parts = []
        for split in splits:
            with stage(f"{method.label}, {split.name}"):
                scores = self._recall_or_score(method, terms, split)
            proteins[split.scored], regions[self._regions_of(split)] = scores["proteins"], scores["regions"]
            parts.append(pl.DataFrame({name: scores[name] for name in PARTS}, schema=PARTS))
        scored = np.any([split.scored for split in splits], axis=0)
        return Predictions(terms, scored, proteins, regions, pl.concat(parts))

    def _recall_or_score(self, method: Method, terms: list[str], split: Split) -> dict[str, np.ndarray]:
        path = self._path(method, terms, split)
        if path and path.exists():
            self.recalled += 1
            with np.load(path) as saved:
                return dict(saved)
        if method.settings:
            proteins, regions, parts = self._model(method.settings, terms, split)
        else:
            regions, parts = self._baseline(method.name, terms, split), PARTS.to_frame()
            proteins = np.maximum.reduceat(regions, self.proteome.offsets[:-1])[split.scored]
            regions = regions[self._regions_of(split)]
        scores = {
            "proteins": proteins.astype(np.float32, copy=False),
            "regions": regions.astype(np.float32, copy=False),
            **{column.name: column.to_numpy() for column in parts},
        }
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(path) as partial:
                np.savez(partial, allow_pickle=False, **scores)
        return scores

    def fit(self, settings: Settings, terms: list[str], split: Split) -> tuple[Predictor, Batch]:
        """A fit that knows nothing of the held-out proteins, and the scored ones as new proteins."""
        proteome, knowledge = self.proteome, self.knowledge.without(split.held_out)
        if (
            settings.model == "default"
        ):  # curated sites are its labels, so they must not reach the edges either
            proteome = without_sites(proteome)
        if settings.edge_space and settings not in self._edges:
            self._edges[settings] = region_edges(proteome, settings, self.executor)
        targets = annotated_proteins(proteome, knowledge)
        if (key := targets.tobytes()) not in self._hits:
            with stage("Aligning"):
                self._hits[key] = proteome_hits(proteome, targets, self.executor)
        edges, hits = self._edges.get(settings), self._hits[key]
        predictor = fit(
            proteome,
            knowledge,
            terms,
            settings,
            edges=edges,
            hits=hits,
            held_out=split.held_out,
            executor=self.executor,
        )
        unknown = knowledge.without(split.scored)
        return predictor, Batch(proteome, unknown, renumbered(hits, "target", targets)).subset(split.scored)

    def _model(
        self, settings: Settings, terms: list[str], split: Split
    ) -> tuple[np.ndarray, np.ndarray, pl.DataFrame]:
        """The scores of the scored proteins and of their regions, and their `PARTS`."""
        predictor, scored = self.fit(settings, terms, split)
        proteins, regions = (
            zeros_on_disk(rows.height, len(terms))
            for rows in (scored.proteome.proteins, scored.proteome.regions)
        )
        rows, first, parts = np.flatnonzero(split.scored), 0, [PARTS.to_frame()]
        for batch in scored.split(len(terms), _PROTEINS_PER_BATCH):
            # Parts outnumber regions several times, and only a ligand's term has a truth to judge them by.
            ranks, found = region_ranks(predictor, batch, terms, [term for term in terms if term in LIGANDS])
            last, offsets = first + batch.proteome.proteins.height, scored.proteome.offsets
            regions[offsets[first] : offsets[last]] = ranks
            if settings.model == "whole_protein":
                blocks = predictor.score(_one_region_each(batch.proteome))
                proteins[first:last] = np.hstack([block.regions for block in blocks])
            else:
                proteins[first:last] = np.maximum.reduceat(ranks, batch.proteome.offsets[:-1])
            protein = rows[first:last][batch.proteome.regions["protein"].gather(found["region"])]
            column = row_numbers(pl.Series(terms), found["term"])
            parts.append(found.with_columns(protein=protein, column=column).select(PARTS.names()).cast(PARTS))
            first = last
        return proteins, regions, pl.concat(parts)

    def _regions_of(self, split: Split) -> np.ndarray:
        return split.scored[self.proteome.regions["protein"].to_numpy()]

    def _baseline(self, name: str, terms: list[str], split: Split) -> np.ndarray:
        if name == "length":
            return baselines.region_length(self.proteome, terms)
        if name == "external2go":
            return mapped_regions(self.proteome, self.knowledge, terms).toarray()
        training = make_labels(self.proteome, self.knowledge, terms, split.held_out)
        if name == "frequency":
            return baselines.term_frequency(self.proteome, training)
        hits = align_rows(self.proteome, split.scored, training.stated.sum(axis=1) > 0, self.executor)
        return baselines.best_identity(self.proteome, training, hits)

    def _path(self, method: Method, terms: list[str], split: Split) -> Path | None:
        """Named by everything that the scores depend on, so a saved file is never stale."""
        if self.folder is None:
            return None
        settings = method.settings
        kind, how = (settings.model, settings.to_json()) if settings else (method.name, "")
        digest = hashlib.sha256(self._data_digest + " ".join([how, *terms]).encode())
        digest.update(split.held_out.tobytes() + split.scored.tobytes())
        return self.folder / _code_digest() / f"{kind}-{digest.hexdigest()[:24]}.npz"

    @cached_property
    def _data_digest(self) -> bytes:
        proteome, knowledge = self.proteome, self.knowledge
        tables = (proteome.proteins, proteome.regions, proteome.features, proteome.matches)
        digest = hashlib.sha256()
        for table in (
            *tables,
            knowledge.annotations,
            knowledge.mappings,
            knowledge.sites,
            knowledge.ontology.edges,
        ):
            digest.update(table.hash_rows().sort().to_numpy().tobytes())
        return digest.digest()


def _one_region_each(proteome: Proteome) -> Proteome:
    """Whole-protein regression judges a protein by all its features, those that span regions too."""
    firsts = proteome.regions[proteome.offsets[:-1]]
    whole = firsts.with_columns(start=pl.lit(1, pl.Int32), end=pl.Series(proteome.lengths, dtype=pl.Int32))
    return replace(proteome, regions=whole)


@cache
def _code_digest() -> str:
    """Changes with the code, since people who evaluate a method also edit it."""
    sources = sorted(Path(rsfp_graph.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
