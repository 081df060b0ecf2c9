"""Regions and residues judged against the binding sites of solved structures."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.evaluation.methods import Method
from rsfp_graph.evaluation.predictions import Predictions
from rsfp_graph.evaluation.statistics.bootstrap import ROUNDS
from rsfp_graph.evaluation.statistics.comparison import Cases, Comparison, compare
from rsfp_graph.evaluation.statistics.coverage import regions_with_interpro
from rsfp_graph.support.matrices import owners, spans

LIGANDS = {"GO:0003677": "DNA", "GO:0003723": "RNA", "GO:0000287": "Magnesium", "GO:0008270": "Zinc"}
REGIONS, WITH_INTERPRO, WITHOUT_INTERPRO = "regions", "regions with InterPro", "regions without InterPro"
RESIDUES = "residues"

_RESIDUES_NEEDED = {"DNA": 4, "RNA": 4, "Magnesium": 1, "Zinc": 1}
_MIN_COVERAGE = 0.8
_NEAR = 10


class SiteScores(NamedTuple):
    regions: np.ndarray
    residues: np.ndarray


def sites_among(proteome: Proteome, sites: pl.DataFrame, scored: np.ndarray) -> pl.DataFrame:
    """The sites (the loaders' `SITES`) of the proteins in a mask, with `protein` as a row number."""
    numbered = sites.with_columns(row_numbers(proteome.proteins["accession"], sites["protein"]))
    return numbered.filter(pl.col("protein").is_in(np.flatnonzero(scored).tolist()))


def ligands_of(sites: pl.DataFrame) -> list[str]:
    return [term for term in LIGANDS if term in sites["term"]]


class SiteTruth:
    """The residues of all proteins that have a structure, laid end to end, with what each binds.

    The structures of all ligands are pooled. Among one ligand's proteins alone every protein has a
    positive region, and the longest region wins.
    """

    def __init__(self, proteome: Proteome, sites: pl.DataFrame, terms: list[str]) -> None:
        """`sites` comes from `sites_among`, and `terms` are some of `LIGANDS`."""
        self.proteome, self.terms = proteome, terms
        self._solved = np.isin(np.arange(proteome.proteins.height), sites["protein"])
        lengths = proteome.proteins["sequence"].str.len_bytes().to_numpy().astype(np.int64) * self._solved
        self._offsets = np.concatenate([[0], np.cumsum(lengths)])
        self._covered = self._mask(sites.select("protein", "covered_start", "covered_end").to_numpy())

        binding, near = [], []
        for term in terms:
            residues = sites.filter(term=term).select("protein", "residues").explode("residues").drop_nulls()
            protein, place = residues.to_numpy().astype(np.int64).T
            binding.append(self._mask(np.column_stack([protein, place, place])))
            around = np.maximum(place - _NEAR, 1), np.minimum(place + _NEAR, lengths[protein])
            near.append(self._mask(np.column_stack([protein, *around])))
        self.near = np.column_stack(near)[self._covered]
        """Covered residues x terms."""

        self._spans = proteome.regions.select("protein", "start", "end").to_numpy()
        self._solved_regions = np.flatnonzero(self._solved[self._spans[:, 0]])
        places, offsets = self._places(self._spans[self._solved_regions])
        covered = np.add.reduceat(self._covered[places], offsets[:-1], dtype=np.int64)
        bound = np.add.reduceat(np.column_stack(binding)[places], offsets[:-1], dtype=np.int64)
        kept = covered >= _MIN_COVERAGE * np.diff(offsets)
        self.regions = self._solved_regions[kept]
        """The rows of the regions that structures cover."""
        self.binds = bound[kept] >= [_RESIDUES_NEEDED[LIGANDS[term]] for term in terms]
        """Those regions x terms."""

    def scores_of(self, predictions: Predictions) -> SiteScores:
        columns = [predictions.terms.index(term) for term in self.terms]
        residues = [self._residue_scores(predictions, column) for column in columns]
        return SiteScores(
            predictions.regions[np.ix_(self.regions, np.array(columns, int))], np.column_stack(residues)
        )

    def compare(
        self, scores: Mapping[Method, SiteScores], *, rounds: int = ROUNDS, seed: int = 0
    ) -> Comparison:
        """All covered regions, those with and without an InterPro match, and covered residues."""
        matched = regions_with_interpro(self.proteome)[self.regions]
        proteins = self._spans[self.regions, 0]
        tests = []
        for test, kept in {
            REGIONS: matched | ~matched,
            WITH_INTERPRO: matched,
            WITHOUT_INTERPRO: ~matched,
        }.items():
            cases = Cases(test, self.terms, proteins[kept], self.binds[kept], np.ones_like(self.binds[kept]))
            tests.append((cases, {method: made.regions[kept] for method, made in scores.items()}))
        cases = Cases(
            RESIDUES, self.terms, owners(self._offsets)[self._covered], self.near, np.ones_like(self.near)
        )
        tests.append((cases, {method: made.residues for method, made in scores.items()}))
        return Comparison.of_all([compare(*test, rounds=rounds, seed=seed) for test in tests])

    def _residue_scores(self, predictions: Predictions, column: int) -> np.ndarray:
        """Each covered residue takes the score of the smallest stretch that holds it; a linker gets 0."""
        parts = predictions.parts.filter(column=column)
        parts = parts.filter(self._solved[parts["protein"].to_numpy()])
        stretches = np.vstack(
            [self._spans[self._solved_regions], parts["protein", "start", "end"].to_numpy()]
        )
        scores = np.concatenate(
            [predictions.regions[self._solved_regions, column], parts["score"].to_numpy()]
        )
        longest_first = np.argsort(stretches[:, 1] - stretches[:, 2], kind="stable")
        places, offsets = self._places(stretches[longest_first])
        holder = np.full(len(self._covered), -1)
        np.maximum.at(holder, places, owners(offsets))
        return np.append(scores[longest_first], np.float32(0))[holder[self._covered]]

    def _places(self, stretches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        protein, start, end = stretches.astype(np.int64).T
        return spans(self._offsets[protein] + start - 1, end - start + 1)

    def _mask(self, stretches: np.ndarray) -> np.ndarray:
        mask = np.zeros(self._offsets[-1], dtype=bool)
        mask[self._places(stretches)[0]] = True
        return mask
