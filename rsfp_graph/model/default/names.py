"""Evidence from names: a "Shikimate kinase" domain suggests "shikimate kinase activity", with no carrier."""

from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.ontology import ASPECTS
from rsfp_graph.biology.proteome import row_numbers
from rsfp_graph.biology.regions import CURATED_SOURCES
from rsfp_graph.features.vocabulary import inverse_frequency
from rsfp_graph.model.default.carriers import Terms
from rsfp_graph.model.default.evidence import Inputs, Line, Pairs, support, weights
from rsfp_graph.support.matrices import indicator

LEAST_SHARE = 0.25  # of a term's words, for a name to count at all
LEAST_COSINE = 0.6  # for the term to be weighed, and for the name to be given as a reason
_FILLERS = ["activity", "domain", "family", "superfamily", "protein", "like", "signature", "profile"]
_FILLERS += ["n", "c", "terminal"]


class Names(Line):
    name = "name"

    def suggested(self) -> sparse.csr_array:
        return self._matched @ (self._likeness[1] >= LEAST_COSINE)

    def whether(self, pairs: Pairs) -> Inputs:
        share, cosine = (support(self._matched, likeness, pairs).best for likeness in self._likeness)
        return {"name_share": share, "name_cosine": cosine}

    def where(self, pairs: Pairs) -> Inputs:
        return {"name_cosine": support(self._inside, self._likeness[1], pairs).best}

    def reasons(self, pairs: Pairs, regions: np.ndarray) -> pl.Series:
        telling = self._likeness[1].multiply(self._likeness[1] >= LEAST_COSINE).tocsr()
        best = support(
            self.subjects.nearest(self._matched, self._inside), telling, Pairs(regions, pairs.term)
        )
        phrase = pl.format('matches {}, which is named "{}"', "id", pl.col("name").str.strip_chars_end("."))
        return best.pick(self.subjects.proteome.features).select(phrase).to_series()

    @cached_property
    def _inside(self) -> sparse.csr_array:
        proteome = self.subjects.proteome
        shape = proteome.regions.height, proteome.features.height
        return weights(self.subjects.shares_of_regions(proteome.matches), "region", "feature", shape)

    @cached_property
    def _matched(self) -> sparse.csr_array:
        proteome = self.subjects.proteome
        shape = proteome.proteins.height, proteome.features.height
        return weights(proteome.matches.with_columns(share=1), "protein", "feature", shape)

    @cached_property
    def _likeness(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Features × terms: the share of the term's words in the feature's name, and the names' cosine."""
        features, terms = self.subjects.proteome.features, self.carriers.terms
        used = pl.int_range(pl.len()).is_in(self.subjects.proteome.matches["feature"].unique().implode())
        names = features.select(pl.when(used, ~pl.col("source").is_in(CURATED_SOURCES)).then("name"))["name"]
        words = _term_words(terms)
        term_words, term_size = words.of_terms
        feature_words, feature_size = words.vectors(_words(names), features.height)
        shared = sparse.coo_array(feature_words @ term_words.T)
        kept = shared.data >= LEAST_SHARE * term_size[shared.col]
        feature, term, overlap = shared.row[kept], shared.col[kept], shared.data[kept]
        share, cosine = (
            sparse.csr_array((overlap / size, (feature, term)), shared.shape)
            for size in (term_size[term], np.sqrt(term_size[term] * feature_size[feature]))
        )
        return share, cosine


class _TermWords:
    """The words of an aspect's names, each weighed by its rarity among them."""

    def __init__(self, terms: Terms) -> None:
        words = _words(terms.names)
        counts = words["word"].value_counts().sort("word")
        self.words, self.idf = counts["word"], inverse_frequency(counts["count"].to_numpy(), len(terms))
        self.of_terms = self.vectors(words, len(terms))

    def vectors(self, words: pl.DataFrame, height: int) -> tuple[sparse.csr_array, np.ndarray]:
        """Names as rows, and each row's squared length."""
        known = words.with_columns(row_numbers(self.words, words["word"])).drop_nulls()
        shape = height, len(self.idf)
        rows = indicator(known["row"].to_numpy(), known["word"].to_numpy(), shape) * self.idf
        return sparse.csr_array(rows), (rows**2).sum(axis=1)


_term_words = lru_cache(len(ASPECTS))(_TermWords)


def _words(names: pl.Series) -> pl.DataFrame:
    """(row, word), in the singular, and with the two spellings of "synthase" as one."""
    named = names.to_frame("word").with_row_index("row").drop_nulls()
    words = named.with_columns(pl.col("word").str.to_lowercase().str.extract_all(r"[\p{L}\p{N}]+"))
    word = pl.col("word").str.replace(r"(ase|er|or)s$", "$1").str.replace("synthetase", "synthase")
    plain = words.explode("word").with_columns(word)
    return plain.filter(~pl.col("word").is_in(_FILLERS)).unique()
