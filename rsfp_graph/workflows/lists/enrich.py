"""The functions and domains that a list of proteins has more often than chance would give."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.enrichment import folded_into, over_representation
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.errors import InputError
from rsfp_graph.export.calls import OWN_SCORE
from rsfp_graph.figures.drawable import Drawable
from rsfp_graph.graph.ask.names import find_run
from rsfp_graph.graph.ask.protein_names import accessions_of, describe_problems, look_up
from rsfp_graph.graph.read.lists import read_described, read_domains, read_genomes
from rsfp_graph.graph.read.release import read_annotations, read_ontology
from rsfp_graph.graph.store import Graph
from rsfp_graph.support.progress import say
from rsfp_graph.workflows.curation.standing import standing_calls
from rsfp_graph.workflows.lists.find import listed_names
from rsfp_loaders.formats.user.lists import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SOURCES = ("known", "predicted", "both")
_COLUMNS = [
    *["kind", "id", "name", "in_list", "in_background", "fold", "p", "fdr", "genes", "proteins", "regions"],
    "folded_into",
]


@dataclass(frozen=True)
class Enrichment(Drawable):
    """In a notebook it shows as its plot, which `save_figure` writes to a file."""

    tested: pl.DataFrame
    """Every term and domain that the list has, best first. `kind` is a GO aspect, or "domain"."""
    proteins: list[str]
    background_size: int
    source: str
    max_fdr: float

    @property
    def hits(self) -> pl.DataFrame:
        """Those within the FDR, less the ones that a better hit accounts for."""
        standing = self.tested.filter(pl.col("fdr") <= self.max_fdr, pl.col("folded_into").is_null())
        return standing.drop("folded_into")

    def _draw(self) -> "Figure":
        from rsfp_graph.figures.enrichment import draw_hits

        source = "known and predicted" if self.source == "both" else self.source
        return draw_hits(
            self.hits, f"{len(self.proteins):,} of {self.background_size:,} proteins; {source} functions"
        )


def enrich(
    graph: Graph,
    proteins: Listing,
    *,
    background: Listing | None = None,
    organism: str | None = None,
    source: str = "known",
    min_score: float = 0.5,
    max_fdr: float = 0.05,
    skip_unknown: bool = False,
) -> Enrichment:
    """Test a list of proteins against `background` or, without one, against all of their organism.

    Each is a list of names or a file's path. `source` is "known" (annotations), "predicted" (calls that reach
    `min_score` without the protein's own annotations) or "both". `skip_unknown` leaves out unknown names.
    """
    if source not in SOURCES:
        raise InputError(f"The source is one of {', '.join(SOURCES)}, not {source!r}.")
    if not (0 <= min_score <= 1 and 0 < max_fdr <= 1):
        raise InputError("The lowest score and the highest FDR lie between 0 and 1.")
    graph.require_ready()
    if source != "known":
        find_run(graph)
    listed = _accessions(graph, proteins, organism, skip_unknown)
    everyone = (
        _genome_of(graph, listed)
        if background is None
        else _accessions(graph, background, organism, skip_unknown)
    )
    if outside := sorted(set(listed) - set(everyone)):
        raise InputError(f"The background must hold the whole list, but it lacks {', '.join(outside)}.")

    ontology = read_ontology(graph)
    functions = _functions(graph, ontology, everyone, source, min_score)
    placed = standing_calls(graph, listed).filter(pl.col("score") >= min_score, scope="region")
    terms = _tested(functions, placed.rename({"term": "id"}), listed, len(everyone)).join(
        ontology.terms.select("id", "name", kind="aspect"), on="id"
    )
    matched = read_domains(graph, everyone)
    domains = _tested(matched, read_domains(graph, listed, by_region=True), listed, len(everyone)).join(
        matched.select("id", "name", kind=pl.lit("domain")).unique(), on="id"
    )
    tested = pl.concat([_fold_terms(terms, ontology, max_fdr), _fold_domains(domains, max_fdr)])
    genes = read_described(graph, listed, "gene").select("protein", pl.coalesce("gene", "protein"))
    genes_of = pl.col("proteins").list.eval(pl.element().replace(genes["protein"], genes["gene"]))
    tested = tested.with_columns(genes=genes_of).sort("fdr", "p", "id").select(_COLUMNS)
    return Enrichment(tested, listed, len(everyone), source, max_fdr)


def _accessions(graph: Graph, source: Listing, organism: str | None, skip_unknown: bool) -> list[str]:
    names = look_up(graph, listed_names(graph, source), organism)
    if problems := describe_problems(graph, names):
        if isinstance(source, str | PathLike):
            problems = f"{source}: {problems}"
        if any(len(name.candidates) > 1 for name in names) or not accessions_of(names):
            raise InputError(problems)
        if not skip_unknown:
            raise InputError(f"{problems}\nCorrect them, or leave them out with --skip-unknown.")
        say(f"{problems}\nThey are left out.")
    return accessions_of(names)


def _genome_of(graph: Graph, listed: list[str]) -> list[str]:
    everyone = read_genomes(graph)
    genomes = everyone.filter(pl.col("protein").is_in(listed)).group_by("taxon", "id_prefix").agg("protein")
    if genomes.height > 1:
        counts = "; ".join(
            f"{len(proteins)} of taxon {taxon}, such as {min(proteins)}"
            for taxon, _, proteins in genomes.sort("taxon", "id_prefix").iter_rows()
        )
        raise InputError(f"The list mixes genomes ({counts}). Give --organism, or a --background.")
    return everyone.join(genomes, on=["taxon", "id_prefix"], how="semi", nulls_equal=True)[
        "protein"
    ].to_list()


def _functions(
    graph: Graph, ontology: Ontology, proteins: list[str], source: str, min_score: float
) -> pl.DataFrame:
    """(protein, id), with every term's ancestors."""
    stated = []
    if source != "predicted":
        stated.append(read_annotations(graph, proteins).filter(~pl.col("negated")).select("protein", "term"))
    if source != "known":
        stated.append(
            standing_calls(graph, proteins).filter(min_score <= OWN_SCORE).select("protein", "term")
        )
    pairs = pl.concat(stated).unique()
    lineage = ontology.lineage(pairs["term"]).cast(pl.String)
    in_use = ontology.terms.filter(~pl.col("obsolete"), ~pl.col("id").is_in(UNINFORMATIVE))
    return pairs.join(lineage, on="term").select("protein", id="ancestor").join(in_use, on="id", how="semi")


def _tested(carried: pl.DataFrame, placed: pl.DataFrame, listed: list[str], size: int) -> pl.DataFrame:
    """The tests of what the list has, with the proteins and the regions behind each."""
    carried = carried.select("protein", "id").unique()
    behind = (
        carried.filter(pl.col("protein").is_in(listed))
        .join(placed.select("protein", "id", "region"), on=["protein", "id"], how="left")
        .group_by("id")
        .agg(proteins=pl.col("protein").unique().sort(), regions=pl.col("region").drop_nulls().sort())
    )
    return over_representation(carried, listed, size).join(behind, on="id")


def _fold_terms(terms: pl.DataFrame, ontology: Ontology, max_fdr: float) -> pl.DataFrame:
    """A term is folded into a narrower one."""
    above = {term: ontology.ancestors(term) for term in terms.filter(pl.col("fdr") <= max_fdr)["id"]}
    depth = pl.col("id").replace_strict({term: len(each) for term, each in above.items()}, default=0)
    hits = terms.filter(pl.col("fdr") <= max_fdr).sort("p", -depth, "id")
    into = folded_into(hits, lambda better, term: term in above[better])
    return terms.join(hits.select("id", into), on="id", how="left")


def _fold_domains(domains: pl.DataFrame, max_fdr: float) -> pl.DataFrame:
    """An entry is folded into one that lies on all the same regions."""
    hits = domains.filter(pl.col("fdr") <= max_fdr).sort("p", "id")
    regions = {entry: set(each) for entry, each in hits.select("id", "regions").iter_rows()}
    into = folded_into(hits, lambda better, entry: bool(regions[entry]) and regions[entry] <= regions[better])
    return domains.join(hits.select("id", into), on="id", how="left")
