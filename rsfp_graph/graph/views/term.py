"""What the pages of a GO term and of a feature show."""

from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from rsfp_graph.graph.read.fragments import VERDICT
from rsfp_graph.graph.store import Queries

_TERM = """MATCH (term:GOTerm {id: $term})
RETURN term {.id, .name, .aspect, .definition, .obsolete, .alt_ids, .replaced_by, .scope} AS term,
  COUNT { (term)<-[:PREDICTED]-() } AS regions,
  COLLECT {
    MATCH (term)-[edge:IS_A|PART_OF]->(parent)
    RETURN parent {.id, .name, relation: type(edge), regions: COUNT { (parent)<-[:PREDICTED]-() }} AS row
    ORDER BY row.name
  } AS parents,
  COLLECT {
    MATCH (term)<-[edge:IS_A|PART_OF]-(child)
    RETURN child {.id, .name, relation: type(edge), regions: COUNT { (child)<-[:PREDICTED]-() }} AS row
    ORDER BY row.regions DESC, row.name
  } AS children,
  head(COLLECT {
    MATCH (term)<-[:FOR_TERM]-(model:Model {current: true})
    RETURN model {
      .run, .published, .scope, .threshold, .precision, .recall, .aupr, .frequency,
      .positives, .test_positives, .top_features, .top_weights
    }
  }) AS model"""

_WEIGHED = """MATCH (run:Run {model: 'default'}) WHERE $aspect IN run.aspects
  AND EXISTS { (run)-[:FITTED]->({current: true}) }
RETURN run.name AS run"""
_CARRIERS = """MATCH (:GOTerm {id: $term})<-[:IS_A|PART_OF*0..]-(below)
WITH DISTINCT below
CALL (below) {
  MATCH (below)<-[fact:ANNOTATED_WITH]-()<-[:HAS_REGION*0..1]-(protein:Protein)
  WHERE fact.evidence <> 'ND'
    AND NOT coalesce(fact.qualifier, '') =~ '.*(acts_upstream_of|colocalizes_with).*'
  RETURN protein
  UNION
  MATCH (below)<-[:MAPS_TO]-()<-[:HAS_FEATURE]-()<-[:HAS_REGION]-(protein) RETURN protein
}
WITH DISTINCT protein LIMIT $most
RETURN count(protein) AS proteins"""

_CALLS = """MATCH (term:GOTerm {id: $term})<-[call:PREDICTED]-(region)<-[:HAS_REGION]-(protein)
WHERE (NOT $novel OR call.novel) AND ($taxon IS NULL OR protein.taxon = $taxon)
  AND (NOT $outside OR NOT region.kind IN ['domain', 'family', 'signature'] AND NOT EXISTS {
    (region)-[:HAS_FEATURE]->(known) WHERE known.type IN ['Domain', 'Homologous_superfamily', 'domain']
  })
RETURN region.id AS region, protein.accession AS protein, protein.gene AS gene,
       protein.organism AS organism, protein.taxon AS taxon, protein.length AS protein_length,
       region.start AS start, region.end AS end, region.kind AS kind, region.name AS name,
       call.score AS score, call.novel AS novel, call.scope AS scope,
       VERDICT AS verdict, call.placement AS placement, call.known AS known
ORDER BY score DESC, coalesce(placement, 0) DESC, region""".replace("VERDICT", VERDICT)
_CALL_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["region", "protein", "gene", "organism"], pl.String()),
        **dict.fromkeys(["taxon", "protein_length", "start", "end"], pl.Int64()),
        **dict.fromkeys(["kind", "name"], pl.String()),
        "score": pl.Float64(),
        "novel": pl.Boolean(),
        **dict.fromkeys(["scope", "verdict"], pl.String()),
        "placement": pl.Float64(),
        "known": pl.Boolean(),
    }
)

_FEATURE = """MATCH (feature:Feature {id: $feature})
RETURN feature {.id, .source, .type, .name, .entry} AS feature,
  COUNT { (feature)<-[:HAS_FEATURE]-() } AS regions,
  COLLECT {
    MATCH (feature)-[:MAPS_TO]->(term) RETURN DISTINCT term {.id, .name} AS row ORDER BY row.name
  } AS mappings,
  COLLECT {
    MATCH (feature)<-[:HAS_FEATURE]-()-[call:PREDICTED]->(term)
    WITH term, count(*) AS regions, count(CASE WHEN call.known THEN 1 END) AS known, avg(call.score) AS score
    // Of terms that the same number of regions have, the narrowest says the most.
    WITH *, COUNT { MATCH (term)-[:IS_A|PART_OF*]->(above) RETURN DISTINCT above } AS depth
    ORDER BY regions DESC, depth DESC, term.id
    RETURN term {.id, .name, regions, known, score, parents: [(term)-[:IS_A|PART_OF]->(parent) | parent.id]}
  } AS predictions"""
_FEATURE_CARRIERS = """MATCH (:Feature {id: $feature})<-[hit:HAS_MATCH]-(protein)
WITH protein, hit ORDER BY hit.start
RETURN protein.accession AS protein, protein.gene AS gene, protein.organism AS organism,
       protein.description AS description, protein.length AS length,
       collect(hit.start + '-' + hit.end) AS spans
ORDER BY toLower(gene), protein"""
_CARRIER_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["protein", "gene", "organism", "description"], pl.String()),
        "length": pl.Int64(),
        "spans": pl.List(pl.String),
    }
)


@dataclass(frozen=True)
class RegionFilter:
    """Which of a term's predicted regions to list."""

    term: str
    novel: bool = False
    outside: bool = False
    taxon: int | None = None


def read_term(graph: Queries, term: str) -> dict[str, Any]:
    """The term with its parents, children and current model."""
    return graph.rows(_TERM, term=term)[0]


def is_weighed(graph: Queries, aspect: str) -> bool:
    """Whether a run in force weighs every term of the aspect, with a model of its own or not."""
    return bool(graph.rows(_WEIGHED, aspect=aspect))


def count_carriers(graph: Queries, term: str, most: int) -> int:
    """The proteins that an annotation or a mapping gives the term, counted up to `most`."""
    return graph.rows(_CARRIERS, term=term, most=most)[0]["proteins"]


def read_predicted_regions(graph: Queries, wanted: RegionFilter) -> pl.DataFrame:
    """Best first."""
    return pl.DataFrame(graph.rows(_CALLS, **asdict(wanted)), schema=_CALL_COLUMNS)


def read_feature(graph: Queries, feature: str) -> dict[str, Any]:
    """The feature with its mappings, and every term that is called on its regions."""
    return graph.rows(_FEATURE, feature=feature)[0]


def read_feature_carriers(graph: Queries, feature: str) -> pl.DataFrame:
    return pl.DataFrame(graph.rows(_FEATURE_CARRIERS, feature=feature), schema=_CARRIER_COLUMNS)
