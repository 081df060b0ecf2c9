"""A trained model that stands alone: it scores and explains any proteome, and is saved as plain arrays."""

import io
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
import polars as pl
from scipy import sparse, special

from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.errors import InputError
from rsfp_graph.model.base import PARTS, Contributions, Model, Weights
from rsfp_graph.model.default.combination import Combination
from rsfp_graph.model.default.learned import LinearScores
from rsfp_graph.model.linear.model import LinearModels
from rsfp_graph.model.paper import PaperModel, WholeProteinModel
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver.lanes import WIDTH
from rsfp_graph.model.training.calibration import calibrate
from rsfp_graph.model.training.metrics import Validation
from rsfp_graph.support.matrices import owners

MODEL_TYPES: dict[str, type[Model]] = {
    "default": LinearModels,
    "paper": PaperModel,
    "whole_protein": WholeProteinModel,
}


@dataclass(frozen=True, eq=False)
class TermFit(Validation):
    """One term's model. A region is called when its score is at least `threshold`."""

    term: str
    positives: int
    """Positive proteins in training, those with a region label included."""
    whole_protein: bool
    tuning: dict[str, float]
    calibration: np.ndarray
    packed: bytes
    """All this and the weights, as stored. Most weights are 0, so thousands of terms take little room."""

    @classmethod
    def of(cls, weights: Weights, calibration: np.ndarray, **facts: Any) -> Self:
        packed = _pack(facts | {"calibration": calibration.tolist()}, weights)
        return cls(**facts, calibration=calibration, packed=packed)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        facts = _unpack(packed, _FACTS)[0]
        facts["calibration"] = np.array(facts["calibration"])
        return cls(**facts, packed=packed)

    def for_term(self, term: str) -> Self:
        """As the model of another term, which has the same labels."""
        facts, weights = _unpack(self.packed, _FACTS)
        return replace(self, term=term, packed=_pack(facts | {"term": term}, weights))

    @cached_property
    def entries(self) -> dict[str, tuple[int, np.ndarray, np.ndarray]]:
        """For each array of weights: its length, and the places and values of those that are not 0."""
        arrays = _unpack(self.packed, _FACTS)[1]
        places = {
            name: np.flatnonzero(own).astype(np.min_scalar_type(len(own))) for name, own in arrays.items()
        }
        return {name: (len(own), places[name], own[places[name], 0]) for name, own in arrays.items()}

    def weights(self) -> Weights:
        return _side_by_side([self], self.entries)

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return calibrated(logits, self.calibration)


_FACTS = {field.name for field in fields(TermFit)} - {"packed"}


def _side_by_side(fits: Sequence[TermFit], names: Iterable[str]) -> Weights:
    weights = {name: np.zeros((fits[0].entries[name][0], len(fits)), np.float32) for name in names}
    for column, fit in enumerate(fits):
        for name, block in weights.items():
            _, places, values = fit.entries[name]
            block[places, column] = values
    return weights


def calibrated(logits: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """Scores as they are stored and compared with thresholds: in float32."""
    return calibrate(logits.astype(np.float64), calibration).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Scores:
    """Regions × terms of calibrated probabilities."""

    terms: list[str]
    regions: np.ndarray


class Encoder:
    """Keeps the inputs of the last proteome, so that block after block of terms can share them."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._last: tuple[Proteome, Any] | None = None

    def __call__(self, proteome: Proteome) -> Any:
        last = self._last
        if last is None or last[0] is not proteome:
            last = self._last = proteome, self.model.encode(proteome)
        return last[1]


class Predictor:
    """Some terms' fits, with all they need. A protein's scores depend on no other protein."""

    def __init__(
        self,
        encoder: Encoder,
        split: pl.DataFrame,
        fits: Iterable[TermFit],
        combination: Combination | None = None,
    ) -> None:
        self.encoder, self.model, self.settings = encoder, encoder.model, encoder.model.settings
        self.split = split
        """accession and fold: the validation fold of each protein, or −1 if it was held out altogether."""
        self.fits = {fit.term: fit for fit in fits}
        self.combination = combination
        """The default model's other evidence. Without it, each term's own model is all that counts."""

    @property
    def terms(self) -> list[str]:
        return list(self.fits)

    def held_out(self, proteome: Proteome) -> np.ndarray:
        """A mask of the proteins whose own annotations and sites this run must not see."""
        return (
            proteome.proteins["accession"].is_in(self.split.filter(fold=-1)["accession"].implode()).to_numpy()
        )

    def score(self, proteome: Proteome, terms: Sequence[str] | None = None) -> Iterator[Scores]:
        """Every region's scores by the terms' own models, a block of terms at a time."""
        for block, weights in self._blocks(terms):
            logits = self.model.logits(self.encoder(proteome), weights)
            scores = np.empty(logits.shape, np.float32, order="F")
            for column, fit in enumerate(block):
                own = logits[:, column]
                scores[:, column] = fit.probabilities(
                    own[_best_regions(own, proteome)] if fit.whole_protein else own
                )
            yield Scores([fit.term for fit in block], scores)

    def linear_scores(self, proteome: Proteome, terms: Sequence[str]) -> LinearScores:
        """What the combiner reads of these terms' own models."""
        inputs, first = self.encoder(proteome), 0
        proteins, regions = (
            np.empty((rows.height, len(terms)), np.float32) for rows in (proteome.proteins, proteome.regions)
        )
        names = ["whether", "where", "bare"] if self.settings.embeddings else ["whether", "where"]
        for block, weights in self._blocks(terms, *names):
            columns = slice(first, first + WIDTH)
            logits = self.model.protein_logits(inputs, weights, proteome.offsets)
            proteins[:, columns] = calibrated(logits, np.transpose([fit.calibration for fit in block]))
            regions[:, columns] = self.model.region_logits(inputs, weights)
            first += WIDTH
        return LinearScores(list(terms), proteins, regions)

    def part_logits(self, proteome: Proteome, pairs: pl.DataFrame) -> pl.DataFrame:
        """Each row of `pairs` (region, and a term's `id`) for each of its `PARTS`, by the model of parts."""
        assert isinstance(self.model, LinearModels)
        pairs = pairs.filter(pl.col("id").is_in(self.terms))
        terms = pairs["id"].unique().sort()
        parts, design = self.model.divided(self.encoder(proteome), np.unique(pairs["region"]))
        rows = pairs.join(parts.with_row_index("part"), on="region", maintain_order="left_right")
        part, column = rows["part"].to_numpy(), row_numbers(terms, rows["id"]).to_numpy()
        logits = np.empty(rows.height, np.float32)
        for number, (_, weights) in enumerate(self._blocks(terms.to_list(), "parts")):
            own = np.flatnonzero(column // WIDTH == number)
            logits[own] = design.logits(weights["parts"])[part[own], column[own] % WIDTH]
        return rows.drop("part").with_columns(score=logits)

    def parts(self, proteome: Proteome, term: str, regions: np.ndarray) -> pl.DataFrame:
        """`PARTS`: where in these regions the term sits, if the model can tell."""
        fit = self._fit(term)
        parts = PARTS.to_frame()
        if not fit.whole_protein:
            parts = self.model.parts(self.encoder(proteome), fit.weights(), np.asarray(regions, int))
        return parts.with_columns(score=fit.probabilities(parts["score"].to_numpy()))

    def contributions(self, proteome: Proteome, term: str, regions: np.ndarray) -> Contributions:
        """What raised and lowered these regions' scores, on the scale of the calibrated log-odds."""
        fit, inputs, regions = self._fit(term), self.encoder(proteome), np.asarray(regions, int)
        if fit.whole_protein:
            regions = _best_regions(self.model.logits(inputs, fit.weights())[:, 0], proteome)[regions]
        raw = self.model.contributions(inputs, fit.weights(), regions)
        evidence = raw.values.sum(axis=1, dtype=np.float64)
        baseline, total = (
            special.logit(np.clip(calibrate(logits.astype(np.float64), fit.calibration), 1e-15, 1 - 1e-15))
            for logits in (raw.baseline, raw.baseline + evidence)
        )
        # Calibration stretches the way from the baseline to the score, and each feature's share of it alike.
        stretch = np.divide(total - baseline, evidence, out=np.ones(len(regions)), where=abs(evidence) > 1e-9)
        return Contributions(raw.names, sparse.csr_array(raw.values * stretch[:, None]), baseline)

    def top_features(self, term: str, count: int = 20) -> pl.DataFrame:
        """feature and weight, of the features that speak most for the term."""
        names, weights = self.model.feature_weights(self._fit(term).weights())
        raising = np.flatnonzero(weights > 0)
        top = raising[np.argsort(-weights[raising], kind="stable")[:count]]
        return pl.DataFrame(
            {"feature": pl.Series(names[top].tolist(), dtype=pl.String), "weight": weights[top]}
        )

    def shared_bytes(self) -> bytes:
        """The part that all terms share."""
        facts = {"settings": self.settings.to_json(), "split": self.split.to_dict(as_series=False)}
        return _pack(facts, self.model.state)

    def term_bytes(self, term: str) -> bytes:
        return self._fit(term).packed

    @classmethod
    def from_bytes(cls, shared: bytes, terms: Iterable[bytes] = (), combination: bytes | None = None) -> Self:
        """Read arrays, tables and JSON only, never pickles: a colleague's file cannot run code."""
        facts, state = _unpack(shared, {"settings", "split"})
        settings = Settings.from_json(facts["settings"])
        split = pl.DataFrame(facts["split"], schema={"accession": pl.String, "fold": pl.Int32})
        try:
            combined = Combination.from_bytes(combination) if combination else None
        except (BadZipFile, KeyError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
            raise InputError(f"The saved model is damaged: {error}") from error
        return cls(Encoder(MODEL_TYPES[settings.model](settings, state)), split, [], combined).with_terms(
            terms
        )

    def with_terms(self, terms: Iterable[bytes]) -> Self:
        """The same run with these terms' linear models."""
        return type(self)(self.encoder, self.split, map(TermFit.from_bytes, terms), self.combination)

    def apart(self) -> Self:
        """The same run with nothing of the last proteome, to score another beside it or far away."""
        return type(self)(Encoder(self.model), self.split, self.fits.values(), self.combination)

    def _blocks(self, terms: Sequence[str] | None, *names: str) -> Iterator[tuple[list[TermFit], Weights]]:
        fits = [self._fit(term) for term in (self.terms if terms is None else terms)]
        for start in range(0, len(fits), WIDTH):
            block = fits[start : start + WIDTH]
            yield block, _side_by_side(block, names or block[0].entries)

    def _fit(self, term: str) -> TermFit:
        if term not in self.fits:
            raise InputError(f"This run has no model for {term}.")
        return self.fits[term]


def _best_regions(logits: np.ndarray, proteome: Proteome) -> np.ndarray:
    """For each region, the first best region of its protein."""
    protein, firsts = owners(proteome.offsets), proteome.offsets[:-1]
    is_best = logits == np.maximum.reduceat(logits, firsts)[protein]
    return np.minimum.reduceat(np.where(is_best, np.arange(len(logits)), len(logits)), firsts)[protein]


def _pack(facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    text = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    np.savez_compressed(buffer, allow_pickle=False, _facts=text, **arrays)
    return buffer.getvalue()


def _unpack(data: bytes, expected: set[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False))
        facts = dict(json.loads(arrays.pop("_facts").tobytes()))
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"The saved model is damaged: {error}") from error
    if set(facts) != expected:
        raise InputError("The saved model was not written by this version of rsfp.")
    return facts, arrays
