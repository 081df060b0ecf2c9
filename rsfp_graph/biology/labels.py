"""Which proteins and regions count as having a GO term, for training and for testing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from rsfp_graph.biology.codes import EXPERIMENTAL, UNINFORMATIVE
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.ontology import ASPECTS, Ontology
from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.errors import InputError
from rsfp_graph.support.matrices import indicator, owners

_PAPER_CODES = ("EXP", "IDA", "IMP", "IGI", "IEP", "TAS", "IC", "IPI")
MIN_POSITIVES = 20

# Which annotations are labels.
EVIDENCE = {
    "paper": ~pl.col("negated") & pl.col("evidence").is_in(_PAPER_CODES),
    "experimental": pl.col("curated") & pl.col("evidence").is_in(EXPERIMENTAL),
    "curated": pl.col("curated"),
}


@dataclass(frozen=True, eq=False)
class Labels:
    """Boolean matrices with a column for each term, propagated through the ontology."""

    terms: list[str]
    stated: sparse.csc_array
    """Proteins annotated with the term, on the evidence that counts: the truth for validation and tests."""
    regions: sparse.csc_array
    """Regions that a mapping or a region annotation gives the term."""
    proteins: sparse.csc_array
    """The positives for training: the stated ones, and the proteins of those regions."""
    annotated: np.ndarray
    """Proteins × ASPECTS: whether such evidence gave the protein any informative term there."""
    aspects: np.ndarray
    """Each term's column of `annotated`."""
    offsets: np.ndarray

    def annotated_for(self, term: str) -> np.ndarray:
        """The proteins that a test of this term counts, as positive or as negative."""
        return self.annotated[:, self.aspects[self.terms.index(term)]]

    def select(self, terms: Sequence[str] | np.ndarray) -> Self:
        """The labels of some of the terms, given by id or as an array of their columns."""
        columns = (
            terms if isinstance(terms, np.ndarray) else np.array([self.terms.index(t) for t in terms], int)
        )
        return replace(
            self,
            terms=[self.terms[column] for column in columns],
            stated=self.stated[:, columns],
            regions=self.regions[:, columns],
            proteins=self.proteins[:, columns],
            aspects=self.aspects[columns],
        )

    def subset(self, kept: np.ndarray) -> Self:
        """For `proteome.subset(kept)`."""
        return replace(
            self,
            stated=self.stated[kept],
            regions=self.regions[kept[owners(self.offsets)]],
            proteins=self.proteins[kept],
            annotated=self.annotated[kept],
            offsets=np.append(0, np.cumsum(np.diff(self.offsets)[kept])),
        )

    def without(self, hidden: np.ndarray) -> Self:
        """The labels as they would be if nothing were known of the proteins in a mask."""
        return replace(
            self,
            stated=_blank_rows(self.stated, hidden),
            regions=_blank_rows(self.regions, hidden[owners(self.offsets)]),
            proteins=_blank_rows(self.proteins, hidden),
            annotated=self.annotated & ~hidden[:, None],
        )


def make_labels(
    proteome: Proteome,
    knowledge: Knowledge,
    terms: Iterable[str],
    held_out: np.ndarray | None = None,
    evidence: str = "paper",
) -> Labels:
    """Labels for the terms. Held-out proteins (a mask) get none of any kind, mapped ones included."""
    ontology, annotations, terms = knowledge.ontology, knowledge.annotations, list(terms)
    if unknown := [term for term in terms if term not in ontology]:
        raise InputError(f"The ontology has no term {unknown[0]}.")
    columns = np.array([ontology.index[term] for term in terms], int)
    upwards, downwards = ontology.closure[:, columns], ontology.closure[columns].T
    proteins, regions = proteome.proteins.height, proteome.regions.height
    protein_of_region = indicator(np.arange(regions), owners(proteome.offsets), (regions, proteins)).astype(
        bool
    )

    def rows(condition: pl.Expr, subject: str, height: int) -> sparse.csr_array:
        return _by_term(annotations.filter(condition), subject, height, knowledge)

    located, negated = pl.col("region").is_not_null(), pl.col("negated")
    direct = rows(EVIDENCE[evidence], "protein", proteins)
    if evidence != "paper":  # a structure shows that a protein binds zinc, whether or not GO says so
        direct += _by_term(knowledge.sites.filter("solved"), "protein", proteins, knowledge)
    denied = rows(negated & ~located, "protein", proteins) @ downwards
    denied_regions = protein_of_region @ denied + rows(negated, "region", regions) @ downwards
    mapped = mapped_regions(proteome, knowledge, terms) > denied_regions
    region_labels = mapped + rows(~negated, "region", regions) @ upwards
    stated = direct @ upwards

    labels = Labels(
        terms,
        stated=stated.tocsc(),
        regions=region_labels.tocsc(),
        proteins=(stated + protein_of_region.T @ region_labels).tocsc(),
        annotated=np.column_stack(
            [direct @ informative_terms(knowledge.ontology, [aspect]) for aspect in ASPECTS]
        ),
        aspects=np.array([ASPECTS.index(ontology.aspect(term)) for term in terms], int),
        offsets=proteome.offsets,
    )
    if held_out is None:
        return labels
    if held_out.dtype != bool or held_out.shape != (proteins,):
        raise InputError(f"held_out must be a boolean mask over the {proteins} proteins.")
    return labels.without(held_out)


def mapped_regions(proteome: Proteome, knowledge: Knowledge, terms: Sequence[str]) -> sparse.csr_array:
    """Regions × terms: what external2go says of each region's matches, propagated up the ontology."""
    ontology, inside = knowledge.ontology, proteome.region_features
    mappings = knowledge.mappings.with_columns(
        row_numbers(proteome.features["id"], knowledge.mappings["feature"])
    )
    features = proteome.features.height
    matched = indicator(
        inside["region"].to_numpy(), inside["feature"].to_numpy(), (proteome.regions.height, features)
    )
    upwards = ontology.closure[:, np.array([ontology.index[term] for term in terms], int)]
    return matched.astype(bool) @ (_by_term(mappings, "feature", features, knowledge) @ upwards)


def eligible_terms(
    proteome: Proteome,
    knowledge: Knowledge,
    aspects: Iterable[str] = ("molecular_function",),
    min_positives: int = MIN_POSITIVES,
    held_out: np.ndarray | None = None,
    evidence: str = "paper",
) -> list[str]:
    """The informative terms of these aspects that enough proteins have, region labels included."""
    aspects = list(aspects)
    if unknown := [aspect for aspect in aspects if aspect not in ASPECTS]:
        raise InputError(f"There is no aspect {unknown[0]!r}. Choose from {', '.join(ASPECTS)}.")
    candidates = knowledge.ontology.terms["id"].filter(informative_terms(knowledge.ontology, aspects))
    positives = np.diff(make_labels(proteome, knowledge, candidates, held_out, evidence).proteins.indptr)
    return candidates.filter(positives >= max(min_positives, 1)).to_list()


def informative_terms(ontology: Ontology, aspects: list[str]) -> np.ndarray:
    """A mask over the ontology: the current terms of these aspects that say enough to count."""
    says_something = (
        pl.col("aspect").is_in(aspects) & ~pl.col("id").is_in(UNINFORMATIVE) & ~pl.col("obsolete")
    )
    return ontology.terms.select(says_something.fill_null(False)).to_series().to_numpy()


def _by_term(rows: pl.DataFrame, subject: str, height: int, knowledge: Knowledge) -> sparse.csr_array:
    """Subjects × all the ontology's terms, as the rows state them."""
    ids = knowledge.ontology.terms["id"]
    pairs = rows.select(subject, row_numbers(ids, rows["term"])).drop_nulls()
    return indicator(pairs[subject].to_numpy(), pairs["term"].to_numpy(), (height, len(ids))).astype(bool)


def _blank_rows(matrix: sparse.csc_array, hidden: np.ndarray) -> sparse.csc_array:
    kept = matrix.copy()
    kept.data &= ~hidden[kept.indices]
    kept.eliminate_zeros()
    return kept
