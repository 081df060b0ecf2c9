"""The similarity edges in the form that the cost reads fastest."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import sparse

from rsfp_graph.model.solver.design import Design
from rsfp_graph.similarity.cosine import Edges
from rsfp_graph.support.matrices import neighbours_together


@dataclass(eq=False)
class Coupling:
    """The similarity term's 2 W(i, j) / N², once for each pair.

    `matrix` is an upper triangle over `members`: those of the `size` rows that have an edge, ordered so that
    neighbours lie close together in memory.
    """

    size: int
    members: np.ndarray
    matrix: sparse.csr_array
    _merged: "tuple[Design, Coupling] | None" = field(default=None, repr=False)

    @classmethod
    def of(cls, edges: Edges, rows: int) -> Self:
        """Capped edges are a sample of the pairs above the threshold, so N² is ordered pairs / share."""
        strengths = edges.cosine * np.float32(edges.share / max(len(edges.cosine), 1))
        return cls.between(edges.first, edges.second, strengths, rows)

    @classmethod
    def between(cls, first: np.ndarray, second: np.ndarray, strengths: np.ndarray, size: int) -> Self:
        """Pairs in any order. Repeated pairs add up."""
        pairs = _upper_triangle(first, second, strengths, size).tocoo(copy=False)
        members, place = neighbours_together(pairs.row, pairs.col, size)
        matrix = _upper_triangle(place[pairs.row], place[pairs.col], pairs.data, len(members))
        return cls(size, members.astype(np.uint32), matrix)

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """First rows, second rows and strengths."""
        pairs = self.matrix.tocoo(copy=False)
        return self.members[pairs.row], self.members[pairs.col], pairs.data

    def among(self, kept: np.ndarray) -> "Coupling":
        """The term on the rows of a mask. Their edges stand for all, so the total strength stays."""
        first, second, strengths = self.pairs()
        inside, place = kept[first] & kept[second], np.cumsum(kept) - 1
        scale = np.float32(len(inside) / max(inside.sum(), 1))
        return Coupling.between(
            place[first[inside]], place[second[inside]], scale * strengths[inside], int(kept.sum())
        )

    def on_points(self, design: Design) -> "Coupling":
        """The same term between the design's points. Edges between equal rows cost nothing, and vanish."""
        if self.size != design.rows:
            raise ValueError(f"The edges join {self.size} rows, but there are {design.rows}.")
        if not design.merges_rows:
            return self
        merged = self._merged
        if merged is None or merged[0] is not design:
            first, second, strengths = self.pairs()
            ends = design.point_of_row[first], design.point_of_row[second]
            merged = self._merged = design, Coupling.between(*ends, strengths, design.points)
        return merged[1]


def _upper_triangle(first: np.ndarray, second: np.ndarray, values: np.ndarray, size: int) -> sparse.csr_array:
    apart = first != second
    first, second = first[apart].astype(np.int32, copy=False), second[apart].astype(np.int32, copy=False)
    ends = np.minimum(first, second), np.maximum(first, second)
    return sparse.csr_array((values[apart].astype(np.float32, copy=False), ends), (size, size))
