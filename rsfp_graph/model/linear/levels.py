"""One linear model's inputs: proteins, regions or parts as rows, grouped by protein."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from rsfp_graph.model.solver.design import Design
from rsfp_graph.support.matrices import distinct_rows, owners, spans


class Coefficients(NamedTuple):
    """One term's weights, split like a level's columns."""

    tokens: np.ndarray
    context: np.ndarray
    dense: np.ndarray
    intercept: float

    @classmethod
    def split(cls, weights: np.ndarray, tokens: int, context: int) -> Self:
        column = weights[:, 0]
        return cls(
            column[:tokens], column[tokens : tokens + context], column[tokens + context : -1], column[-1]
        )


@dataclass(frozen=True, eq=False)
class Level:
    """Protein k owns rows offsets[k]:offsets[k + 1], and row k of `context` is added to each of them."""

    tokens: sparse.csr_array
    dense: np.ndarray
    offsets: np.ndarray
    context: sparse.csr_array | None = None

    @cached_property
    def design(self) -> Design:
        return Design(self.tokens, self.offsets, self.context, self.dense)

    @cached_property
    def merged(self) -> tuple[Design, sparse.csr_array]:
        """A design with fewer columns and the same minimum, and the basis that maps its weights to ours."""
        tokens = _merging(self.tokens)
        context = None if self.context is None else _merging(self.context)
        design = Design(
            self.tokens @ tokens,
            self.offsets,
            None if context is None else self.context @ context,
            self.dense,
        )
        rest = sparse.eye_array(self.dense.shape[1] + 1, dtype=np.float32)
        return design, sparse.block_diag(
            [each for each in (tokens, context, rest) if each is not None], "csr"
        )

    def of_proteins(self, proteins: np.ndarray) -> "Level":
        rows, offsets = spans(self.offsets[proteins], np.diff(self.offsets)[proteins])
        context = None if self.context is None else self.context[proteins]
        return Level(self.tokens[rows], self.dense[rows], offsets, context)

    def one_row_each(self) -> "Level":
        """The same rows, each a group of its own."""
        context = None if self.context is None else self.context[owners(self.offsets)]
        return Level(self.tokens, self.dense, np.arange(len(self.dense) + 1), context)

    def followed_by(self, other: "Level") -> "Level":
        return Level(
            sparse.vstack([self.tokens, other.tokens], "csr"),
            np.vstack([self.dense, other.dense]),
            np.append(self.offsets, self.offsets[-1] + other.offsets[1:]),
            None if self.context is None else sparse.vstack([self.context, other.context], "csr"),
        )


def _merging(rows: sparse.csr_array) -> sparse.csr_array:
    """Columns × sets of proportional ones, orthonormal. Penalised weights keep those proportions anyway.

    The words of a rare family's name always come together, and many words occur in no row at all.
    """
    columns = sparse.csr_array(rows.T)
    used = np.flatnonzero(np.diff(columns.indptr))
    columns = columns[used]
    sizes = columns.data[columns.indptr[:-1]]
    columns.data = (columns.data / sizes[owners(columns.indptr)]).astype(np.float16).astype(np.float32)
    firsts, sets = distinct_rows(columns)
    shares = sizes / np.sqrt(np.bincount(sets, sizes**2))[sets]
    return sparse.csr_array((shares, (used, sets)), (rows.shape[1], len(firsts)), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Scaler:
    """Centres dense columns and gives their rows a mean square length of 1, like the rows of tokens."""

    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def learn(cls, values: np.ndarray) -> Self:
        spread = np.sqrt(values.var(axis=0, dtype=np.float64).sum())
        return cls(
            values.mean(axis=0, dtype=np.float64).astype(np.float32),
            np.array([max(spread, 1e-3)], np.float32),
        )

    def __call__(self, values: np.ndarray, weight: float) -> np.ndarray:
        return (values - self.centre) * np.float32(weight / self.spread)
