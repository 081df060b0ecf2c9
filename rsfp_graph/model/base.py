"""What the trainer and the predictor ask of a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import Labels
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver.coupling import Coupling
from rsfp_graph.similarity.neighbours import Vectors

State = dict[str, np.ndarray]
"""What a model learns without labels and all terms share, such as a vocabulary."""
Weights = dict[str, np.ndarray]
"""What it learns from labels. The last axis of each array runs over terms, even when there is one."""
Tuning = dict[str, np.ndarray]
"""A grid point's values, one for each term."""

PARTS = pl.Schema({"region": pl.Int32, "start": pl.Int32, "end": pl.Int32, "score": pl.Float32})
"""Stretches within regions, which are given by their rows. A score only ranks the parts."""


@dataclass(frozen=True, eq=False)
class Contributions:
    """For some regions and one term: the baseline and a region's row of values add up to its log-odds."""

    names: np.ndarray
    values: sparse.csr_array
    baseline: np.ndarray


class Model(ABC):
    """A way to score regions. It keeps no weights, so one instance serves every term, fold and thread.

    `inputs` is whatever `encode` returned. Models and inputs are pickled for cluster workers.
    """

    def __init__(self, settings: Settings, state: State) -> None:
        self.settings, self.state = settings, state

    @classmethod
    @abstractmethod
    def learn(cls, proteome: Proteome, knowledge: Knowledge, settings: Settings) -> State:
        """The trainer passes the ontology and the mappings, but no annotation."""

    @abstractmethod
    def encode(self, proteome: Proteome) -> Any:
        """The proteome as matrices. A protein's rows must not depend on the other proteins."""

    @classmethod
    @abstractmethod
    def similarity_vectors(cls, proteome: Proteome, settings: Settings) -> Vectors:
        """Regions as unit vectors in `settings.space`."""

    @abstractmethod
    def grid(self) -> list[dict[str, float]]:
        """The points that each term chooses from. The first wins a tie."""

    def seed_model(self) -> "Model | None":
        """A model on the same inputs whose grid is searched first; its choices join this one's tuning."""
        return None

    @abstractmethod
    def fit(
        self,
        inputs: Any,
        labels: Labels,
        coupling: Coupling | None,
        tuning: Tuning,
        seen: float = 1.0,
        start: Weights | None = None,
    ) -> Weights:
        """Fit up to 16 terms on the share `seen` of the training proteins, perhaps from earlier weights."""

    def narrowed(self, inputs: Any, proteins: np.ndarray) -> Any | None:
        """What `fit` reads of these proteins alone, or None if it learns from unlabelled ones too."""
        return None

    def fit_parts(self, inputs: Any, labels: Labels, sites: pl.DataFrame) -> Weights:
        """Further weights that only `parts` reads, so that validation need not fit them."""
        return {}

    @abstractmethod
    def logits(self, inputs: Any, weights: Weights) -> np.ndarray:
        """Regions × terms."""

    def protein_logits(self, inputs: Any, weights: Weights, offsets: np.ndarray) -> np.ndarray:
        """Proteins × terms: what validation and calibration look at."""
        return np.maximum.reduceat(self.logits(inputs, weights), offsets[:-1])

    def region_logits(self, inputs: Any, weights: Weights) -> np.ndarray:
        """Regions × terms, with nothing in them of the rest of each protein."""
        return self.logits(inputs, weights)

    def parts(self, inputs: Any, weights: Weights, regions: np.ndarray) -> pl.DataFrame:
        """`PARTS` of these regions for one term, with logits for scores."""
        return PARTS.to_frame()

    @abstractmethod
    def contributions(self, inputs: Any, weights: Weights, regions: np.ndarray) -> Contributions:
        """One term's logits on these regions, taken apart."""

    @abstractmethod
    def feature_weights(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Readable names, and one term's weight for each."""
