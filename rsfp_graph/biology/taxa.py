"""The tree of life, and the terms that an organism cannot have."""

import difflib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import polars as pl

from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.errors import InputError
from rsfp_loaders.tables import TAXA, TAXON_LINKS, UNION

if TYPE_CHECKING:
    import networkx as nx

BACTERIA, ARCHAEA = 2, 2157
KINGDOMS = (BACTERIA, ARCHAEA, 4751, 33090, 33208)  # and fungi, plants, animals
UNSEEN = "UNSEEN_IN_TAXON"
# An organism with this many studied proteins shows how common a term is.
FEWEST_STUDIED = 150
# For a term's absence to count: a kingdom's studied proteins, and the carriers expected among them. Labs
# choose what to study, so a term that several kingdoms share needs far more than chance would ask.
IF_IN_ONE_KINGDOM, IF_SHARED = (500, 10), (2000, 50)
# Machines that only eukaryotes have, on whose many rare terms GO's tables are silent.
_EUKARYOTIC = r"RNA polymerase I{1,3}\b|spliceosom|\bsnRNA\b"
_RULES = pl.Schema({"taxon": pl.Int64(), "ancestor": pl.Categorical(), "is_strict": pl.Boolean()})


def _id(taxon: int) -> str:
    return f"NCBITaxon:{taxon}"


@dataclass(frozen=True, eq=False)
class Taxa:
    """The loaders' `TAXA` and `TAXON_LINKS`. Taxa are given by NCBI's numbers, and may be whole clades."""

    names: pl.DataFrame = field(default_factory=TAXA.to_frame)
    links: pl.DataFrame = field(default_factory=TAXON_LINKS.to_frame)

    def __contains__(self, taxon: int | None) -> bool:
        return taxon is not None and _id(taxon) in self._tree

    def name(self, taxon: int) -> str:
        return next(iter(self.names.filter(id=_id(taxon))["name"]), f"taxon {taxon}")

    def kingdom(self, taxon: int) -> int | None:
        above = self._above(taxon)
        return next((kingdom for kingdom in KINGDOMS if _id(kingdom) in above), None)

    def find(self, text: str) -> int | None:
        """By number or scientific name. A species that the tree lacks is taken for its genus."""
        number = text.strip().lower().removeprefix("ncbi").removeprefix("taxon:")
        if number.isdecimal():
            return int(number) if int(number) in self else None
        words = text.casefold().split()
        shorter = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        return next((self._numbers[name] for name in shorter if name in self._numbers), None)

    def of(self, proteins: pl.DataFrame) -> pl.Series:
        """Each one's place in the tree, by its `taxon` or else its `organism`; null if it has none."""
        stated = proteins.select("taxon", "organism")
        distinct = stated.unique()
        found = [taxon if taxon in self else self.find(name or "") for taxon, name in distinct.rows()]
        distinct = distinct.with_columns(found=pl.Series(found, dtype=pl.Int64))
        return stated.join(distinct, on=stated.columns, nulls_equal=True, maintain_order="left")["found"]

    def require(self, text: str) -> int:
        if not len(self._tree):
            raise InputError(
                "This run knows no taxonomy. Load GO's taxonomy and taxon constraints, which `rsfp fetch` "
                "brings, and save the run again; there is no need to train again."
            )
        if (taxon := self.find(text)) is None:
            near = difflib.get_close_matches(text.casefold(), self._numbers, n=1, cutoff=0.8)
            raise InputError(
                f"GO's cut of the taxonomy has no taxon {text[:80]!r}. "
                + (f"Did you mean {self.name(self._numbers[near[0]])}? " if near else "")
                + "Name a group that holds the organism, such as Ascomycota, Insecta or Bacteria."
            )
        return taxon

    def ruled_out(self, taxa: pl.Series) -> pl.DataFrame:
        """(taxon, ancestor, is_strict): terms that each cannot have, with all below. An absence is lax."""
        import networkx as nx  # slow to import, and `explain` never needs it

        tables = [_RULES.to_frame()]
        relation, other = pl.col("relation"), pl.col("taxon")
        for taxon in filter(self.__contains__, taxa.unique()):
            above = self._above(taxon)
            # For a clade, "only in" rules out nothing that some of its members may have.
            members = nx.ancestors(self._tree, _id(taxon))
            overlapping = above.union(members, *(nx.descendants(self._tree, each) for each in members))
            apart = other.is_in(list(self._tree)) & ~other.is_in(list(overlapping))
            broken = self.links.filter(
                (relation.is_in(["NEVER_IN_TAXON", UNSEEN]) & other.is_in(list(above)))
                | ((relation == "ONLY_IN_TAXON") & apart)
            )
            rules = broken.with_columns(taxon=taxon, ancestor="source", is_strict=relation != UNSEEN)
            tables.append(rules.select(_RULES.names()).cast(_RULES))
        return pl.concat(tables)

    def with_unseen(self, ontology: Ontology, annotations: pl.DataFrame) -> Self:
        """Add the terms that are common in one kingdom, and absent from another in which they would show.

        `annotations` has protein, taxon, term and `shown`. Only experiments tell how common a term is, as
        organisms differ in what else is annotated; any evidence shows that it is present.
        """
        taxa = annotations["taxon"].unique().drop_nulls()
        kingdoms = pl.DataFrame([taxa, pl.Series("kingdom", map(self.kingdom, taxa), pl.Int64)])
        rows = annotations.join(kingdoms.drop_nulls(), on="taxon").cast({"term": pl.Categorical})
        aspects = ontology.terms.select("aspect", ancestor=pl.col("id").cast(pl.Categorical))
        rows = rows.join(ontology.lineage(rows["term"]), on="term").join(aspects, on="ancestor")
        shown, proteins = rows.filter("shown"), pl.col("protein").n_unique()
        studied = shown.group_by("kingdom", "taxon", "aspect").agg(studied=proteins)
        carriers = shown.group_by("taxon", "ancestor").agg(carriers=proteins)
        rates = (
            studied.filter(pl.col("studied") >= FEWEST_STUDIED)
            .join(aspects.join(carriers, on="ancestor", how="semi"), on="aspect")
            .join(carriers, on=["taxon", "ancestor"], how="left")
            .group_by("kingdom", "aspect", "ancestor")
            .agg(rate=(pl.col("carriers").fill_null(0) / pl.col("studied")).median())
        )
        present, studied_there = rows.select("kingdom", "ancestor").unique(), pl.col("studied")
        confined, shared = (
            (studied_there >= fewest) & (pl.col("rate") * studied_there >= expected)
            for fewest, expected in (IF_IN_ONE_KINGDOM, IF_SHARED)
        )
        unseen = (
            rates.drop("kingdom")
            .join(studied.group_by("kingdom", "aspect").agg(pl.sum("studied")), on="aspect")
            .join(present.group_by("ancestor").agg(kingdoms=pl.len()), on="ancestor")
            .filter(shared | (confined & (pl.col("kingdoms") == 1)))
            .join(present, on=["kingdom", "ancestor"], how="anti")
            .select("kingdom", pl.col("ancestor").cast(pl.String), relation=pl.lit(UNSEEN))
        )
        eukaryotic = ontology.terms.filter(pl.col("name").str.contains(_EUKARYOTIC)).select(ancestor="id")
        prokaryotes = pl.DataFrame({"kingdom": [BACTERIA, ARCHAEA]}).join(eukaryotic, how="cross")
        links = pl.concat([unseen, prokaryotes.with_columns(relation=pl.lit("NEVER_IN_TAXON"))]).select(
            source="ancestor", relation="relation", taxon=pl.format("NCBITaxon:{}", "kingdom")
        )
        return replace(self, links=pl.concat([self.links, links.unique().sort(pl.all())]))

    @cached_property
    def _tree(self) -> "nx.DiGraph":
        """Edges lead up."""
        import networkx as nx

        return nx.DiGraph(self.links.filter(relation="WITHIN").select("source", "taxon").rows())

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """By name, without what NCBI adds to tell namesakes apart: "Bacillus <firmicutes>"."""
        named = self.names.drop_nulls().filter(~pl.col("id").str.starts_with(UNION))
        plain = named.select(
            pl.col("name").str.replace(r"\s*<.*>", "").str.to_lowercase(),
            pl.col("id").str.extract(r":(\d+)").cast(pl.Int64),
        )
        return dict(plain.unique("name", keep="none").rows())

    def _above(self, taxon: int) -> set[str]:
        import networkx as nx

        return {_id(taxon), *nx.descendants(self._tree, _id(taxon))} if taxon in self else set()
