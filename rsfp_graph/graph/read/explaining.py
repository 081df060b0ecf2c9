"""What the graph holds about one region and term: the call, the neighbours and the rest of the protein."""

from typing import Any

import polars as pl

from rsfp_graph.biology.codes import EXPERIMENTAL
from rsfp_graph.graph.read.fragments import VERDICT
from rsfp_graph.graph.store import Graph
from rsfp_graph.predictions.scores import PART

NEIGHBOURS = pl.Schema(
    {
        **dict.fromkeys(["region", "protein", "gene", "space"], pl.String()),
        "cosine": pl.Float64(),
        **dict.fromkeys(["term", "evidence", "reference"], pl.String()),
    }
)
REGIONS = pl.Schema(
    {
        "region": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "kind": pl.String(),
        "name": pl.String(),
        "score": pl.Float64(),
        "called": pl.Boolean(),
        "placement": pl.Float64(),
    }
)

_CALL = """
MATCH (protein:Protein)-[:HAS_REGION]->(region:Region {id: $region}), (term:GOTerm {id: $term})
OPTIONAL MATCH (region)-[call:PREDICTED]->(term) WHERE call.via IS NOT NULL
WITH protein, region, term, call, coalesce(call.via, term.id) AS via
MATCH (modelled:GOTerm {id: via})
OPTIONAL MATCH (model:Model {term: via, current: true})
RETURN protein.accession AS protein, term.name AS term_name, call IS NOT NULL AS called, call.novel AS novel,
       call.raw_score AS raw_score, coalesce(call.known, false) AS known, call.scope AS scope, via,
       modelled.name AS via_name, modelled.aspect AS aspect, model.id AS model,
       VERDICT AS verdict,
       EXISTS {
         UNWIND [protein, region] AS subject
         MATCH (subject)-[:NOT_ANNOTATED_WITH]->(above) WHERE EXISTS { (term)-[:IS_A|PART_OF*0..]->(above) }
       } AS denied
""".replace("VERDICT", VERDICT)
_NEIGHBOURS = """
MATCH (own:Protein)-[:HAS_REGION]->(:Region {id: $region})-[similar:SIMILAR_TO]-(other:Region)
      <-[:HAS_REGION]-(protein:Protein)
WHERE protein <> own
UNWIND [protein, other] AS subject
MATCH (subject)-[annotation:ANNOTATED_WITH]->(term:GOTerm)
WHERE annotation.evidence IN $experimental
  AND $term IN COLLECT { MATCH (term)-[:IS_A|PART_OF*0..]->(above) RETURN DISTINCT above.id }
RETURN DISTINCT other.id AS region, protein.accession AS protein, protein.gene AS gene,
       similar.space AS space, similar.cosine AS cosine, term.id AS term,
       annotation.evidence AS evidence, annotation.reference AS reference
ORDER BY cosine DESC, region, term, evidence, reference, space
"""
_REGIONS = """
MATCH (:Protein {accession: $protein})-[:HAS_REGION]->(region:Region), (term:GOTerm {id: $term})
RETURN region.id AS region, region.start AS start, region.end AS end, region.kind AS kind,
       region.name AS name, head([(region)-[edge:PREDICTED|SCORED]->(term) | edge.score]) AS score,
       EXISTS { (region)-[:PREDICTED]->(term) } AS called,
       head([(region)-[edge:PREDICTED|SCORED]->(term) | edge.placement]) AS placement
ORDER BY start
"""
_PARTS = """
MATCH (:Region {id: $region})-[:HAS_PART]->(part:Part)-[located:LOCATES]->(term:GOTerm)
WHERE $term IN COLLECT { MATCH (term)-[:IS_A|PART_OF*0..]->(above) RETURN DISTINCT above.id }
RETURN part.start AS start, part.end AS end, max(located.score) AS score ORDER BY score DESC, start
"""


def read_call(graph: Graph, region: str, term: str) -> dict[str, Any]:
    """Whether the term is called on the region, and the current model (or null) that answers for it."""
    return graph.rows(_CALL, region=region, term=term)[0]


def read_neighbours(graph: Graph, region: str, term: str) -> pl.DataFrame:
    """Similar regions of other proteins that have the term by experiment; one row for each annotation."""
    rows = graph.rows(_NEIGHBOURS, region=region, term=term, experimental=sorted(EXPERIMENTAL))
    return pl.DataFrame(rows, schema=NEIGHBOURS)


def read_region_scores(graph: Graph, protein: str, term: str) -> pl.DataFrame:
    return pl.DataFrame(graph.rows(_REGIONS, protein=protein, term=term), schema=REGIONS)


def read_parts(graph: Graph, region: str, term: str) -> pl.DataFrame:
    return pl.DataFrame(graph.rows(_PARTS, region=region, term=term), schema=PART.to_schema())
