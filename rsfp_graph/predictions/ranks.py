"""One number for every region and term, by which an evaluation can rank them all."""

import numpy as np
import polars as pl

from rsfp_graph.biology.proteome import row_numbers
from rsfp_graph.model.base import PARTS
from rsfp_graph.model.predictor import Predictor
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.predictions.weighed import assess, parts_of
from rsfp_graph.support.matrices import owners


def region_ranks(
    predictor: Predictor, batch: Batch, terms: list[str], with_parts: list[str]
) -> tuple[np.ndarray, pl.DataFrame]:
    """Regions × terms, and `PARTS` with their `term` for the terms `with_parts`.

    With the default model a protein's likeliest region has its score, and the others less by their placement.
    """
    proteome, parts = batch.proteome, [PARTS.to_frame().with_columns(term=pl.lit(""))]
    if predictor.combination is None:
        regions = np.arange(proteome.regions.height)
        parts += [
            predictor.parts(proteome, term, regions).with_columns(term=pl.lit(term)) for term in with_parts
        ]
        return np.hstack([block.regions for block in predictor.score(proteome, terms)]), pl.concat(parts)
    ranks = np.zeros((proteome.regions.height, len(terms)), np.float32)
    for assessment in assess(predictor, batch, terms, only=terms):
        columns = row_numbers(pl.Series(terms), assessment.terms.ids).fill_null(-1).to_numpy()
        chosen = np.flatnonzero(columns[assessment.pairs.term] >= 0)
        placed = assessment.placed(chosen, with_narrower=False)
        pair, best = owners(placed.starts), np.maximum.reduceat(placed.placement, placed.starts[:-1])
        share = (placed.placement / best[pair]) ** (
            ~assessment.terms.ids.is_in(list(predictor.settings.whole_protein_terms))
        ).to_numpy()[placed.pairs.term]
        ranks[placed.pairs.row, columns[placed.pairs.term]] = assessment.chance[chosen][pair] * share
        wanted = assessment.terms.ids.is_in(with_parts).to_numpy()[placed.pairs.term]
        parts.append(parts_of(predictor, assessment, chosen, placed, wanted))
    return ranks, pl.concat(parts)
