"""Reads the taxonomy, the taxon constraints, and what the annotations add to them."""

import polars as pl

from rsfp_graph.biology.codes import EXPERIMENTAL
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.biology.taxa import Taxa
from rsfp_graph.graph.bulk import fields, read_table
from rsfp_graph.graph.store import Graph
from rsfp_loaders.tables import TAXA

LINKS = "MATCH (a)-[e:WITHIN|ONLY_IN_TAXON|NEVER_IN_TAXON]->(b:Taxon) WHERE e.since IS NOT NULL"
LINK_COLUMNS = {
    "source": ("a.id", pl.String),
    "relation": ("type(e)", pl.String),
    "taxon": ("b.id", pl.String),
}
_ORGANISM = {"protein": ("p.accession", pl.String), "taxon": ("p.taxon", pl.Int64)}


def read_taxon_names(graph: Graph) -> pl.DataFrame:
    return read_table(graph, "MATCH (t:Taxon)", fields("t", TAXA)).drop_nulls("id")


def read_taxa(graph: Graph, ontology: Ontology) -> Taxa:
    if (links := read_table(graph, LINKS, LINK_COLUMNS)).is_empty():
        return Taxa()
    columns = _ORGANISM | {"term": ("t.id", pl.String), "shown": ("e.evidence IN $shown", pl.Boolean)}
    match = "MATCH (p:Protein)-[e:ANNOTATED_WITH]->(t)"
    annotations = read_table(graph, match, columns, shown=list(EXPERIMENTAL)).unique()
    return Taxa(read_taxon_names(graph), links).with_unseen(ontology, annotations)


def read_organisms(graph: Graph, taxa: Taxa) -> pl.DataFrame:
    """protein, taxon: of those that have a place in the tree."""
    proteins = read_table(graph, "MATCH (p:Protein)", _ORGANISM | {"organism": ("p.organism", pl.String)})
    return proteins.select("protein", taxon=taxa.of(proteins)).drop_nulls()
