"""Reads what a model needs from the graph, as it is now or as it was in an earlier release."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl

from rsfp_graph.biology.knowledge import ANNOTATION_PROPERTIES, Knowledge
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.biology.proteome import Proteome, row_numbers
from rsfp_graph.biology.regions import Rule
from rsfp_graph.errors import InputError
from rsfp_graph.graph.bulk import fields, read_table
from rsfp_graph.graph.read.sites import read_sites
from rsfp_graph.graph.store import Graph
from rsfp_loaders.tables import ANNOTATIONS, FEATURES, MATCHES, PROTEINS, TERMS

Keys = Sequence[str] | pl.Series

REGIONS = pl.Schema(
    {
        "id": pl.String,
        "start": pl.Int32,
        "end": pl.Int32,
        "kind": pl.String,
        "name": pl.String,
        "digest": pl.String,
    }
)
EACH_PROTEIN = "MATCH (p:Protein {accession: key})"
EACH_PROTEIN_EVER = "MATCH (p:Protein|RetiredProtein {accession: key})"
PROTEIN_KEY = {"protein": ("key", pl.String)}
WORDING = "WAS_WORDED_AS"
NEGATED = {
    "negated": (f"CASE type(e) WHEN '{WORDING}' THEN e.negated ELSE type(e) CONTAINS 'NOT_' END", pl.Boolean)
}
MATCH_COLUMNS = PROTEIN_KEY | {"feature": ("f.id", pl.String)} | fields("e", MATCHES, "start", "end")


def read_accessions(graph: Graph) -> pl.Series:
    return (
        read_table(graph, "MATCH (p:Protein)", fields("p", PROTEINS, "accession"))["accession"]
        .drop_nulls()
        .sort()
    )


def read_region_bounds(graph: Graph, accessions: Keys) -> pl.DataFrame:
    """The proteins' regions in order; `protein` is an accession."""
    match = f"{EACH_PROTEIN}-[:HAS_REGION]->(r:Region)"
    return read_table(graph, match, PROTEIN_KEY | fields("r", REGIONS), accessions).sort("protein", "start")


def read_features(graph: Graph) -> pl.DataFrame:
    return read_table(graph, "MATCH (f:Feature)", fields("f", FEATURES)).drop_nulls("id")


def read_matches(graph: Graph, accessions: Keys) -> pl.DataFrame:
    return read_table(graph, f"{EACH_PROTEIN}-[e:HAS_MATCH]->(f)", MATCH_COLUMNS, accessions)


def read_region_rule(graph: Graph) -> Rule:
    """How the regions are cut. A release that does not say was loaded when only the paper's rule existed."""
    latest = graph.rows("MATCH (r:Release) RETURN r.region_rule AS rule ORDER BY r.order DESC LIMIT 1")
    return (latest[0]["rule"] or "paper") if latest else "default"


def read_proteome(graph: Graph, accessions: Keys | None = None) -> Proteome:
    """All proteins, or those named, with their regions and features."""
    whole = accessions is None
    accessions = read_accessions(graph) if accessions is None else accessions
    regions = read_region_bounds(graph, accessions)
    accessions = regions["protein"].unique().sort()  # a node that a user made may have no regions
    proteins = read_table(
        graph, EACH_PROTEIN, fields("p", PROTEINS, "accession", "gene", "taxon", "sequence"), accessions
    )
    matches = read_matches(graph, accessions)
    if whole:
        features = read_features(graph)
    else:
        used = matches["feature"].drop_nulls().unique()
        features = read_table(graph, "MATCH (f:Feature {id: key})", fields("f", FEATURES), used)
    proteome = Proteome.uncut(proteins, features, matches)
    regions = regions.select("id", row_numbers(accessions, regions["protein"]), pl.exclude("id", "protein"))
    return replace(proteome, regions=regions, rule=read_region_rule(graph))


class AsOf:
    """Cypher for the edges that held in one release, or (for None) that hold now."""

    def __init__(self, graph: Graph, release: str | None) -> None:
        names = [
            row["name"] for row in graph.rows("MATCH (r:Release) RETURN r.name AS name ORDER BY r.order")
        ]
        if release is not None and release not in names:
            raise InputError(
                f"There is no release {release!r}. The releases are: {', '.join(names) or 'none'}."
            )
        self.later = names[names.index(release) + 1 :] if release is not None else []
        """The releases loaded after it. Pass it as the parameter `later`."""

    def edge(self, *types: str) -> str:
        """A pattern that binds `e`."""
        if not self.later:
            return f"[e:{'|'.join(types)}]"
        past = [f"WAS_{name}" for name in types] + [WORDING] * ("ANNOTATED_WITH" in types)
        either = "|".join([*types, *past])
        begun = "NOT coalesce(e.worded_since, e.since, '') IN $later"
        not_ended = "(e.until IS NULL OR e.until IN $later)"
        return f"[e:{either} WHERE {begun} AND {not_ended}]"


def read_ontology(graph: Graph, release: str | None = None) -> Ontology:
    """The terms and their edges. Names are today's whatever the release, and definitions are left out."""
    as_of = AsOf(graph, release)
    still_in_use = "coalesce(t.until, '') IN $later"
    not_yet_revived = "t.was_obsolete_until IN $later AND NOT t.was_obsolete_since IN $later"
    terms = read_table(
        graph,
        "MATCH (t:GOTerm) WHERE NOT coalesce(t.since, '') IN $later",
        fields("t", TERMS)
        | {
            "definition": ("null", pl.String),
            "obsolete": (f"(t.obsolete AND NOT {still_in_use}) OR ({not_yet_revived})", pl.Boolean),
            "replaced_by": (f"CASE WHEN NOT {still_in_use} THEN t.replaced_by END", TERMS["replaced_by"]),
        },
        later=as_of.later,
    )
    edges = read_table(
        graph,
        f"MATCH (child:GOTerm)-{as_of.edge('IS_A', 'PART_OF')}->(parent:GOTerm)",
        {
            "child": ("child.id", pl.String),
            "parent": ("parent.id", pl.String),
            "relation": ("replace(type(e), 'WAS_', '')", pl.String),
        },
        later=as_of.later,
    )
    return Ontology(terms.drop_nulls("id"), edges)


def read_annotations(
    graph: Graph, accessions: Keys, release: str | None = None, properties: Sequence[str] = ()
) -> pl.DataFrame:
    """protein, term, negated, start, end and the edge properties named, for proteins and their regions."""
    as_of = AsOf(graph, release)
    edge = as_of.edge("ANNOTATED_WITH", "NOT_ANNOTATED_WITH")
    columns = (
        PROTEIN_KEY
        | {"term": ("t.id", pl.String)}
        | NEGATED
        | {name: (f"e.{name}", ANNOTATIONS[name]) for name in properties}
    )
    stretch = {name: (f"coalesce(e.{name}, r.{name})", pl.Int32) for name in ("start", "end")}
    proteins = EACH_PROTEIN_EVER if as_of.later else EACH_PROTEIN
    on_proteins = read_table(graph, f"{proteins}-{edge}->(t)", columns, accessions, later=as_of.later)
    match = f"{proteins}-[:HAS_REGION|HAD_REGION]->(r)-{edge}->(t)"
    on_regions = read_table(graph, match, columns | stretch, accessions, later=as_of.later)
    return pl.concat([on_proteins, on_regions.unique(maintain_order=True)], how="diagonal")


def read_mappings(graph: Graph, release: str | None = None) -> pl.DataFrame:
    as_of = AsOf(graph, release)
    columns = {"feature": ("f.id", pl.String), "term": ("t.id", pl.String)}
    return read_table(graph, f"MATCH (f)-{as_of.edge('MAPS_TO')}->(t)", columns, later=as_of.later)


def read_knowledge(graph: Graph, proteome: Proteome, release: str | None = None) -> Knowledge:
    """The ontology, annotations and mappings that hold now, or that held in `release`."""
    accessions = proteome.proteins["accession"]
    with ThreadPoolExecutor(1) as beside:
        ontology = beside.submit(read_ontology, graph, release)
        annotations = read_annotations(graph, accessions, release, ANNOTATION_PROPERTIES)
        mappings, sites = read_mappings(graph, release), read_sites(graph)
    return Knowledge.of(proteome, ontology.result(), annotations, mappings, sites)
