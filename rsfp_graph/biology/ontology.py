"""The Gene Ontology as a directed graph over `is_a` and `part_of`."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_loaders.terms import ASPECTS as ASPECTS
from rsfp_loaders.terms import current_ids


class Ontology:
    """Terms (the loaders' `TERMS` table) and their edges (`TERM_EDGES`), in order of id."""

    def __init__(self, terms: pl.DataFrame, edges: pl.DataFrame) -> None:
        self.terms = terms.sort("id")
        self.edges = edges
        self.ids: list[str] = self.terms["id"].to_list()
        self.index = {term: row for row, term in enumerate(self.ids)}

    def __contains__(self, term: object) -> bool:
        return term in self.index

    def name(self, term: str) -> str:
        return self.terms["name"][self.index[term]]

    def aspect(self, term: str) -> str:
        return self.terms["aspect"][self.index[term]]

    def parents(self, term: str) -> set[str]:
        return self._row(self._parents, term)

    def ancestors(self, term: str) -> set[str]:
        """The term and everything above it."""
        return self._row(self.closure, term)

    def descendants(self, term: str) -> set[str]:
        """The term and everything below it."""
        return self._row(self._below, term)

    def lineage(self, terms: pl.Series) -> pl.DataFrame:
        """(term, ancestor) as categories: each of the terms that it has, with itself and all above it."""
        ids = self.terms["id"]
        rows = np.flatnonzero(ids.is_in(terms.unique().cast(pl.String).implode()))
        term, ancestor = self.closure[rows].nonzero()
        return pl.DataFrame({"term": ids.gather(rows[term]), "ancestor": ids.gather(ancestor)}).cast(
            pl.Categorical
        )

    def cut_down(self, kept: pl.Expr) -> "Ontology":
        """Some of the terms, which must include their ancestors, without their long definitions."""
        terms = self.terms.filter(kept).with_columns(definition=pl.lit(None, pl.String))
        return Ontology(terms, self.edges.filter(pl.col("child").is_in(terms["id"].implode())))

    def resolve(self, term: str) -> str | None:
        """The current id for an id that may be an alternative or replaced one; None if it is unknown."""
        return self._current_ids.get(term)

    @cached_property
    def closure(self) -> sparse.csr_array:
        """Boolean, term by ancestor; every term is its own ancestor."""
        reach = sparse.eye_array(len(self.ids), dtype=bool, format="csr")
        frontier = reach
        while frontier.nnz:
            frontier = (frontier @ self._parents) > reach
            reach = reach + frontier
        reach.sort_indices()
        return reach

    @cached_property
    def _below(self) -> sparse.csr_array:
        return self.closure.T.tocsr()

    @cached_property
    def _parents(self) -> sparse.csr_array:
        rows = pl.col("child", "parent").cast(pl.Enum(self.ids), strict=False).to_physical()
        children, parents = self.edges.select(rows).drop_nulls().to_numpy().astype(np.int32).T
        size = len(self.ids)
        return sparse.csr_array((np.ones(len(children), dtype=bool), (children, parents)), shape=(size, size))

    @cached_property
    def _current_ids(self) -> dict[str, str]:
        return dict(current_ids(self.terms).select("stated_term", "term").iter_rows())

    def _row(self, matrix: sparse.csr_array, term: str) -> set[str]:
        row = self.index[term]
        return {self.ids[column] for column in matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]}
