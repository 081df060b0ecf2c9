"""Everything that the graph holds about one protein, for `rsfp show` and the protein page."""

from dataclasses import dataclass
from typing import Any

from rsfp_graph.biology.codes import BY_EXPERIMENT, UNINFORMATIVE
from rsfp_graph.graph.read.fragments import VERDICT
from rsfp_graph.graph.store import Queries

Rows = list[dict[str, Any]]
LIKELY = 0.5

_PROTEIN = """MATCH (protein:Protein {accession: $protein})
WITH protein, [(protein)-[:HAS_REGION]->()-[:PREDICTED]->(term) | term] AS called
RETURN protein {.accession, .name, .gene, .description, .organism, .taxon, .length, .sequence} AS protein,
  COLLECT {
    MATCH (protein)-[:HAS_REGION]->(region)
    RETURN region {.id, .start, .end, .kind, .name} ORDER BY region.start
  } AS regions,
  COLLECT {
    MATCH (protein)-[hit:HAS_MATCH]->(feature)
    RETURN feature {.id, .source, .type, .name, start: hit.start, end: hit.end} ORDER BY hit.start, feature.id
  } AS matches,
  COLLECT {
    MATCH (protein)-[:HAS_SITE]->(site)
    RETURN site {.term, .ligand, .chain, .identity, .residues} ORDER BY site.ligand, site.chain
  } AS sites,
  COLLECT {
    MATCH (protein)-[:HAS_REGION]->(region)-[call:PREDICTED]->(term)
    RETURN call {
      .score, .placement, .known, .evidence, .reasons, .most_specific, .novel, .scope, .via,
      region: region.id, start: region.start, end: region.end,
      term: term.id, term_name: term.name, aspect: term.aspect, verdict: VERDICT,
      // Worth showing first: the most specific calls, and the most specific of the likely ones.
      notable: call.most_specific OR call.score >= $likely AND NOT EXISTS {
        (region)-[finer:PREDICTED]->()-[:IS_A|PART_OF]->(term) WHERE finer.score >= $likely
      }
    } ORDER BY call.score DESC, term.id, region.start
  } AS predictions,
  COLLECT {
    MATCH (protein)-[:HAS_REGION]->(region)-[:HAS_PART]->(part)-[call:LOCATES]->(term)
    RETURN part {.start, .end, region: region.id, term: term.id, score: call.score}
    ORDER BY part.start, term.id
  } AS parts,
  COLLECT {
    MATCH (protein)-[:HAS_REGION*0..1]->(holder)-[fact:ANNOTATED_WITH|NOT_ANNOTATED_WITH]->(term)
    RETURN fact {
      .evidence, .qualifier, .reference, .assigned_by, .start, .end, region: holder.id,
      term: term.id, term_name: term.name, aspect: term.aspect,
      negated: type(fact) = 'NOT_ANNOTATED_WITH', experimental: fact.evidence IN $experimental,
      informative: NOT term.id IN $uninformative,
      // The called terms that this annotation implies.
      supports: COLLECT {
        MATCH (term)-[:IS_A|PART_OF*0..]->(above) WITH DISTINCT above WHERE above IN called
        RETURN above.id ORDER BY above.id
      }
    } ORDER BY term.name, fact.evidence, fact.reference
  } AS annotations,
  COLLECT {
    MATCH (protein)-[:HAS_REGION*0..1]->(region)-[review:REVIEWED]->(term)
    RETURN review {
      .verdict, .by, .note, .date, region: region.id, term: term.id, term_name: term.name,
      outdated: coalesce(review.digest <> region.digest, false)
    } ORDER BY review.date DESC
  } AS reviews""".replace("VERDICT", VERDICT)


@dataclass(frozen=True)
class ProteinView:
    """A protein's own properties, and one list of rows for each kind of fact about it."""

    protein: dict[str, Any]
    regions: Rows
    matches: Rows
    sites: Rows
    predictions: Rows
    parts: Rows
    annotations: Rows
    reviews: Rows


def read_protein(graph: Queries, accession: str) -> ProteinView:
    [row] = graph.rows(
        _PROTEIN,
        protein=accession,
        likely=LIKELY,
        experimental=list(BY_EXPERIMENT),
        uninformative=sorted(UNINFORMATIVE),
    )
    return ProteinView(**row)


def protein_length(graph: Queries, accession: str) -> int:
    query = "MATCH (p:Protein {accession: $accession}) RETURN p.length AS length"
    return graph.rows(query, accession=accession)[0]["length"]
