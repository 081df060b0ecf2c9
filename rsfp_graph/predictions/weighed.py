"""`SCORES` from a run of the default model, which weighs all its lines of evidence together."""

from collections.abc import Collection, Iterator

import numpy as np
import polars as pl

from rsfp_graph.model.base import PARTS
from rsfp_graph.model.default.assessment import Assessment
from rsfp_graph.model.default.evidence import Subjects
from rsfp_graph.model.default.learned import LEAST_SUGGESTED
from rsfp_graph.model.default.lines import Lines
from rsfp_graph.model.default.parts import ranked_parts
from rsfp_graph.model.default.placement import Placement
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.predictions.scores import Batch, as_scores, rounded
from rsfp_graph.support.matrices import indicator, owners

LEAST_PLACEMENT = 0.5  # of the best region, or the regions cannot be told apart


def assess(
    predictor: Predictor, batch: Batch, asked: Collection[str] = (), only: Collection[str] | None = None
) -> Iterator[Assessment]:
    """One assessment for each of the run's aspects. The terms `asked` are weighed for every protein.

    If `only` some terms matter, none is weighed but those and the ones below them.
    """
    combination, proteome, hits = predictor.combination, batch.proteome, batch.aligned(predictor).hits
    assert combination is not None and hits is not None
    unscanned, reference = proteome.unscanned, combination.reference
    others = hits["target"].to_numpy() != reference.rows_of(proteome)[hits["query"].to_numpy()]
    proteome = reference.lend_domains(proteome, hits.filter(others))
    for aspect, carriers in combination.carriers.items():
        combiner = combination.combiners[aspect]
        ids, proteins = carriers.terms.ids, proteome.proteins.height
        weighed = carriers.terms.above @ ids.is_in(list(ids if only is None else only)).to_numpy()
        linear = predictor.linear_scores(proteome, ids.filter(ids.is_in(predictor.terms)).to_list())
        columns = np.flatnonzero(ids.is_in(list(asked)))
        pairs = np.repeat(np.arange(proteins), len(columns)), np.tile(columns, proteins)
        wanted = indicator(*pairs, (proteins, len(ids))).astype(bool)
        lines = Lines(Subjects(proteome, carriers, hits), linear.muted(unscanned & bool(combiner.unscanned)))
        yield Assessment(lines, combiner, batch.own, wanted, unscanned, weighed)


def weighed_scores(
    predictor: Predictor, batch: Batch, terms: Collection[str] | None, lowest: float
) -> Iterator[pl.DataFrame]:
    """The pairs that reach `lowest` or are called: of these terms, or of all in the run's aspects."""
    for assessment in assess(predictor, batch, predictor.terms if lowest < LEAST_SUGGESTED else (), terms):
        wanted = assessment.called | (assessment.chance >= lowest)
        if terms is not None:
            wanted &= assessment.terms.ids.is_in(list(terms)).to_numpy()[assessment.pairs.term]
        yield scores_of(predictor, assessment, np.flatnonzero(wanted), with_narrower=terms is None)


def scores_of(
    predictor: Predictor, assessment: Assessment, chosen: np.ndarray, with_narrower: bool
) -> pl.DataFrame:
    placed = assessment.placed(chosen, with_narrower)
    pair, terms = owners(placed.starts), assessment.terms.ids.gather(placed.pairs.term)
    whole = terms.is_in(list(predictor.settings.whole_protein_terms)).to_numpy()
    called = assessment.called[chosen][pair]
    is_call = called & (placed.carries | whole)
    best = np.maximum.reduceat(placed.placement, placed.starts[:-1])[pair]
    rows = pl.DataFrame(
        {
            "region": placed.pairs.row,
            "term": terms,
            "raw_score": rounded(assessment.chance[chosen])[pair],
            "stated": pl.Series(rounded(assessment.stated[chosen])[pair]).replace(0, None),
            "placement": pl.Series(np.where(whole, np.nan, rounded(placed.placement))).fill_nan(None),
            "is_call": is_call,
            "scope": pl.Series(["unresolved", "region", "protein"]).gather(
                np.where(whole, 2, best >= LEAST_PLACEMENT)
            ),
        }
    )
    of_row = pl.Series(np.where(is_call, np.cumsum(is_call) - 1, -1)).replace(-1, None)
    reasons = assessment.reasons(chosen[pair[is_call]], placed.pairs.row[is_call]).select(
        pl.all().gather(of_row)
    )
    parts = parts_of(predictor, assessment, chosen, placed, is_call & ~whole & ~placed.has_narrower_call)
    return as_scores(rows.hstack(reasons), [parts], assessment.lines.subjects.proteome)


def parts_of(
    predictor: Predictor, assessment: Assessment, chosen: np.ndarray, placed: Placement, wanted: np.ndarray
) -> pl.DataFrame:
    """`PARTS`, with their `term`, of the placed regions in the mask whose terms have a linear model."""
    rows, terms = placed.pairs
    regions = pl.DataFrame({"region": rows, "term": terms}).cast(pl.Int32)
    chance = assessment.chance[chosen][owners(placed.starts)]
    regions = regions.with_columns(chance=chance, placement=placed.placement).filter(wanted)
    parts = predictor.part_logits(
        assessment.lines.subjects.proteome,
        regions.with_columns(id=assessment.terms.ids.gather(regions["term"])),
    )
    return ranked_parts(parts, assessment).select(*PARTS, term="id")
