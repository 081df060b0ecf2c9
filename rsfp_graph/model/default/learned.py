"""Evidence from the linear models that each common term has, and from how common the term is."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import logit

from rsfp_graph.biology.proteome import row_numbers
from rsfp_graph.model.default.evidence import Inputs, Line, Pairs, Subjects
from rsfp_graph.similarity.carried import ALIGNED
from rsfp_graph.support.matrices import indicator, owners, spans

LEAST_SUGGESTED = 0.02
LEAST_SAID = 0.2
OF_LINEAR_MODELS = ["chance", "log_odds", "best_region"]
_NAMED_KINDS = ["domain", "family", "signature", ALIGNED]


@dataclass(frozen=True, eq=False)
class LinearScores:
    """What the linear models say of some proteins, with a column for each of `terms`, all of one aspect."""

    terms: list[str]
    proteins: np.ndarray
    """Calibrated chances."""
    regions: np.ndarray
    """Logits from each region's own features, without its protein's."""

    def muted(self, proteins: np.ndarray) -> "LinearScores":
        """With nothing to say of whether the proteins in a mask have a term."""
        return replace(self, proteins=self.proteins * ~proteins[:, None])


class Learned(Line):
    name = "learned"

    def __init__(self, subjects: Subjects, scores: LinearScores) -> None:
        super().__init__(subjects)
        terms = row_numbers(self.carriers.terms.ids, pl.Series(scores.terms, dtype=pl.String))
        self.scores, self._terms = scores, terms.to_numpy()
        self._column = np.full(len(self.carriers.terms), -1)
        self._column[self._terms] = np.arange(len(self._terms))

    def has_model(self, terms: np.ndarray) -> np.ndarray:
        return self._column[terms] >= 0

    def suggested(self) -> sparse.csr_array:
        protein, column = np.nonzero(self.scores.proteins >= LEAST_SUGGESTED)
        return indicator(protein, self._terms[column], (len(self.scores.proteins), len(self._column)))

    def whether(self, pairs: Pairs) -> Inputs:
        carriers, modelled = self.carriers, self.has_model(pairs.term)
        chance, best = self._values(self.scores.proteins, pairs), self._best_regions(pairs)
        own = self.subjects.counted_as_carrier(pairs)
        own_shown = self.subjects.counted_as_carrier(pairs, carriers.shown)
        others = carriers.counts[pairs.term] - own
        frequency = (others + 0.5) / (carriers.annotated.sum() + 1)
        return {
            "chance": chance,
            "log_odds": modelled * logit(chance.clip(1e-4, 1 - 1e-4)),
            "best_region": modelled * (best - np.log(frequency)),
            "carriers": np.log1p(others),
            "carriers_shown": (carriers.shown.sum(axis=0)[pairs.term] - own_shown + 0.5) / (others + 1),
            "constant": np.ones(len(chance)),
        }

    def where(self, pairs: Pairs) -> Inputs:
        regions = self.subjects.proteome.regions
        starts = self._stand_ins.indptr
        entries, offsets = spans(starts[pairs.term], np.diff(starts)[pairs.term])
        pair = owners(offsets)
        logits = self.scores.regions[pairs.row[pair], self._stand_ins.indices[entries]]
        return {
            "logit": np.bincount(pair, self._stand_ins.data[entries] * logits, len(pairs.row)),
            "length": np.log((regions["end"] - regions["start"] + 1).to_numpy())[pairs.row],
            "named": regions["kind"].is_in(_NAMED_KINDS).to_numpy()[pairs.row],
        }

    def reasons(self, pairs: Pairs, regions: np.ndarray) -> pl.Series:
        chance = pl.col("chance")
        phrase = pl.format("the term's own model, learned from whole proteins, gives {}", chance.round(2))
        chances = pl.DataFrame({"chance": self._values(self.scores.proteins, pairs)})
        return chances.select(pl.when(chance >= LEAST_SAID).then(phrase)).to_series()

    def _values(self, scores: np.ndarray, pairs: Pairs) -> np.ndarray:
        """0 for a term with no model."""
        values, modelled = np.zeros(len(pairs.row), np.float32), self.has_model(pairs.term)
        values[modelled] = scores[pairs.row[modelled], self._column[pairs.term[modelled]]]
        return values

    def _best_regions(self, pairs: Pairs) -> np.ndarray:
        on_regions, starts = pairs.on_regions(self.subjects.proteome.offsets)
        return np.maximum.reduceat(self._values(self.scores.regions, on_regions), starts[:-1])

    @cached_property
    def _stand_ins(self) -> sparse.csr_array:
        """Terms × models. A term with no model is placed by those above it, the narrowest most."""
        above = self.carriers.terms.above[:, self._terms] * (1 / (self.carriers.counts[self._terms] + 1))
        shares = above * ((self._column < 0) / above.sum(axis=1).clip(1e-9))[:, None]
        own = indicator(self._terms, np.arange(len(self._terms)), shares.shape)
        return sparse.csr_array(shares + own).sorted_indices()
