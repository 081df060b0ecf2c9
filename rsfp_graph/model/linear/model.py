"""One linear model says whether a protein has a term, and two more say where.

    whether(k)   logistic regression on protein k, from annotations only
    where(i)     the group-instance cost on regions, with log loss, soft pooling and the similarity edges
    logit(i)   = where(i) + WHETHER_SHARE × (whether(k) − the best where among k's regions)

So a protein's best region scores a mean of the two, and its other regions trail as `where` has them. A third
model, the same cost on parts of about 20 residues, ranks the parts within a region.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.labels import Labels
from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.biology.sites import without_sites
from rsfp_graph.features.spaces import EMBEDDINGS
from rsfp_graph.features.vocabulary import Vocabulary
from rsfp_graph.model.base import Contributions, Model, State, Tuning, Weights
from rsfp_graph.model.linear.contributions import Reasons
from rsfp_graph.model.linear.inputs import Inputs, Reader
from rsfp_graph.model.linear.levels import Level
from rsfp_graph.model.linear.parts import cut_parts
from rsfp_graph.model.linear.profiles import Embedded, Projection, Stretches
from rsfp_graph.model.settings import Settings
from rsfp_graph.model.solver import lbfgs
from rsfp_graph.model.solver.cost import UNUSED, Cost, Objective, Targets
from rsfp_graph.model.solver.coupling import Coupling
from rsfp_graph.model.solver.design import Design
from rsfp_graph.similarity.neighbours import Vectors
from rsfp_graph.support.matrices import owners, scramble

WHETHER_SHARE = 0.4
PART_SHARE = 0.7  # of a part's logit; the rest is its region's
SHARPNESS = 0.6  # of the pooling over regions: below 1, every region of a protein answers for its label
# Penalties weigh against the summed loss, and a region label against one protein's loss.
TUNING = {"protein_penalty": 0.07, "penalty": 0.4, "similarity": 30.0, "region": 0.1}
GRID_STRENGTHS = (1.0, 0.3, 3.0)
PART_PENALTY = 0.7
# The model of parts reads this many proteins with the term, and ten times as many without, within bounds.
MOST_POSITIVES, NEGATIVES_EACH, FEWEST_NEGATIVES, MOST_NEGATIVES = 400, 10, 400, 1500
TOLERANCE = 1e-2  # fitting more closely hardly moves the held-out figures
SITE_REACH = 2  # a site's residue this close to a part makes it a positive example


class LinearModels(Model):
    @classmethod
    def learn(cls, proteome: Proteome, knowledge: Knowledge, settings: Settings) -> State:
        return Reader.learn(without_sites(proteome), knowledge, settings.embeddings) | {
            "skips_sites": np.array(True)
        }

    @classmethod
    def similarity_vectors(cls, proteome: Proteome, settings: Settings) -> Vectors:
        if settings.space != EMBEDDINGS or not settings.embeddings:
            return Vocabulary.learn(proteome, settings.space).regions(proteome)
        sequences = proteome.proteins["sequence"].to_list()
        embedded = Embedded.read(
            sequences, settings.embeddings, Projection.learn(sequences, settings.embeddings)
        )
        vectors = embedded.of(Stretches.of(proteome.regions))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.state, self.settings.embeddings)

    def encode(self, proteome: Proteome) -> Inputs:
        # Runs of format 1 learned with curated sites among their keywords.
        return self.reader.read(without_sites(proteome) if "skips_sites" in self.state else proteome)

    def grid(self) -> list[dict[str, float]]:
        return [
            TUNING
            | {name: strength * TUNING[name] for name in ("protein_penalty", "penalty")}
            | self.settings.fixed_weights
            for strength in GRID_STRENGTHS[: None if self.settings.grid else 1]
        ]

    def fit(
        self,
        inputs: Inputs,
        labels: Labels,
        coupling: Coupling | None,
        tuning: Tuning,
        seen: float = 1.0,
        start: Weights | None = None,
    ) -> Weights:
        # A validation fit sees fewer proteins. Its penalties shrink to match, or its logits would be smaller
        # than the final fit's, and a calibration learned from them would make that one overconfident.
        protein_penalty, penalty = seen * tuning["protein_penalty"], seen * tuning["penalty"]
        start, everything = start or {}, Targets.of(labels)
        # Mapped terms are among the features of `whether`: as labels too, they would only be copied.
        stated = Targets(Targets.of(replace(labels, proteins=labels.stated)).proteins)
        objective = Objective(
            loss="log",
            sharpness=SHARPNESS,
            similarity=tuning["similarity"],
            region=tuning["region"] * np.diff(labels.regions.indptr) / everything.counted,
            penalty=penalty / everything.counted,
        )
        weights = {
            "whether": regress(inputs.proteins, stated, protein_penalty, start.get("whether")),
            "where": _minimise(inputs.regions, everything, objective, start.get("where"), coupling),
        }
        if self.settings.embeddings:
            # The same blend as with matches, so that one calibration suits both kinds of protein.
            whether = regress(inputs.sequences, stated, protein_penalty)
            where = regress(inputs.sequences, Targets(everything.proteins), penalty / 3)
            where[-1] -= _pooling_gap(inputs.regions, weights["where"], everything)
            weights["bare"] = WHETHER_SHARE * whether + (1 - WHETHER_SHARE) * where
        return weights

    def narrowed(self, inputs: Inputs, proteins: np.ndarray) -> Inputs:
        levels = {name: getattr(inputs, name).of_proteins(proteins) for name in ("proteins", "regions")}
        return replace(inputs, **levels)

    def fit_parts(self, inputs: Inputs, labels: Labels, sites: pl.DataFrame) -> Weights:
        """A protein's label is that of its best parts. Where its site is known, each part has a label too."""
        targets, bias = _bounded_sample(Targets.of(labels).proteins)
        proteins = np.flatnonzero((targets != UNUSED).any(axis=1))
        level, targets = self.reader.parts(inputs, inputs.parts_of(proteins)), targets[proteins]
        sites = sites.with_columns(row_numbers(pl.Series(labels.terms), sites["term"])).drop_nulls()
        if sites.height:
            parts = inputs.parts_of(np.unique(sites["protein"]))
            level = level.followed_by(self.reader.parts(inputs, parts).one_row_each())
            targets = np.vstack([targets, _site_labels(parts, sites, len(labels.terms))])
        weights = regress(level, Targets(targets), PART_PENALTY)
        weights[-1] -= bias
        return {"parts": weights}

    def logits(self, inputs: Inputs, weights: Weights) -> np.ndarray:
        return self._blend(inputs.proteins, inputs.regions, inputs.bare, weights)

    def _blend(self, proteins: Level, regions: Level, bare: np.ndarray, weights: Weights) -> np.ndarray:
        logits, protein = regions.design.logits(weights["where"]), owners(regions.offsets)
        best = np.maximum.reduceat(logits, regions.offsets[:-1])
        logits += (WHETHER_SHARE * (proteins.design.logits(weights["whether"]) - best))[protein]
        if bare.any():
            rows = bare[protein]
            logits[rows] = proteins.dense[protein[rows]] @ weights["bare"][:-1] + weights["bare"][-1]
        return logits

    def region_logits(self, inputs: Inputs, weights: Weights) -> np.ndarray:
        own, keywords = weights["where"].copy(), len(self.reader.keywords.tokens)
        own[keywords : 2 * keywords] = 0
        return inputs.regions.design.logits(own)

    def divided(self, inputs: Inputs, regions: np.ndarray) -> tuple[pl.DataFrame, Design]:
        """The regions' `PARTS`, with no score, and their rows. A region too short to divide has none."""
        regions = regions[np.diff(cut_parts(inputs.stretches.take(regions))[1]) > 1]
        parts, offsets = cut_parts(inputs.stretches.take(regions))
        places = {"region": regions[owners(offsets)], "start": parts.start, "end": parts.end}
        return pl.DataFrame(places).cast(pl.Int32), self.reader.parts(inputs, parts).design

    def parts(self, inputs: Inputs, weights: Weights, regions: np.ndarray) -> pl.DataFrame:
        """A part never outscores its region."""
        parts, design = self.divided(inputs, regions)
        parts = parts.with_columns(score=design.logits(weights["parts"])[:, 0])
        if parts.is_empty():
            return parts
        some = inputs.around(parts["region"].to_numpy())
        parent = self._blend(some.proteins, some.regions, some.bare, weights)[some.rows, 0]
        blend = PART_SHARE * parts["score"].to_numpy() + (1 - PART_SHARE) * parent
        return parts.with_columns(score=-np.logaddexp(-parent, -blend))  # a smooth minimum

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.reader, WHETHER_SHARE)

    def contributions(self, inputs: Inputs, weights: Weights, regions: np.ndarray) -> Contributions:
        return self.reasons.contributions(inputs.around(regions), weights)

    def feature_weights(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        return self.reasons.token_weights(weights)


def regress(
    level: Level, targets: Targets, penalty: float | np.ndarray, start: np.ndarray | None = None
) -> np.ndarray:
    """Minimise Σ log loss + penalty × ‖θ‖², pooling the rows of each protein."""
    objective = Objective(loss="log", sharpness=1.0, penalty=penalty / targets.counted)
    return _minimise(level, targets, objective, start)


def _minimise(
    level: Level,
    targets: Targets,
    objective: Objective,
    start: np.ndarray | None,
    coupling: Coupling | None = None,
) -> np.ndarray:
    design, basis = level.merged
    cost = Cost(design, targets, objective, coupling)
    return basis @ lbfgs.minimise(cost, None if start is None else basis.T @ start, tolerance=TOLERANCE)


def _pooling_gap(regions: Level, weights: np.ndarray, targets: Targets) -> np.ndarray:
    """How far the best region of a positive protein lies below the protein's pooled logit, on average."""
    logits, firsts = regions.design.logits(weights), regions.offsets[:-1]
    behind = logits - np.maximum.reduceat(logits, firsts)[owners(regions.offsets)]
    gaps = np.log(np.add.reduceat(np.exp(SHARPNESS * behind), firsts)) / SHARPNESS
    positive = targets.proteins == 1
    return (gaps * positive).sum(axis=0, dtype=np.float64) / np.maximum(positive.sum(axis=0), 1)


def _bounded_sample(targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each term's targets, thinned in a fixed order, and how far that raises its log-odds."""
    order = np.argsort(scramble(np.arange(len(targets))))
    shuffled, kept_share = targets[order], {}
    negatives = np.clip(NEGATIVES_EACH * (targets == 1).sum(axis=0), FEWEST_NEGATIVES, MOST_NEGATIVES)
    for label, most in enumerate([negatives, MOST_POSITIVES]):
        seen = np.cumsum(shuffled == label, axis=0, dtype=np.int32)
        shuffled[(shuffled == label) & (seen > most)] = UNUSED
        kept_share[label] = most / np.maximum(seen[-1], most)
    return shuffled[np.argsort(order)], np.log(kept_share[1] / kept_share[0])


def _site_labels(parts: Stretches, sites: pl.DataFrame, terms: int) -> np.ndarray:
    """Parts × terms: whether each is near a residue of the protein's site; UNUSED if that has none."""
    near = pl.col("position").is_between(pl.col("start") - SITE_REACH, pl.col("end") + SITE_REACH)
    rows = pl.DataFrame(parts._asdict()).with_row_index("part")
    found = (
        rows.join(sites.cast({"protein": pl.Int64}), on="protein").group_by("part", "term").agg(near.any())
    )
    part, term, is_near = (column.to_numpy() for column in found)
    labels = np.full((rows.height, terms), UNUSED, np.int8)
    labels[part, term] = is_near
    return labels
