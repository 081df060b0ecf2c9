"""Pieces of Cypher that several queries hold."""

VERDICT = """head(COLLECT {
  MATCH (region)<-[:HAS_REGION*0..1]-()-[review:REVIEWED]->(judged)
  WHERE judged = term OR review.verdict = 'reject' AND EXISTS { (term)-[:IS_A|PART_OF*]->(judged) }
  RETURN review.verdict ORDER BY review.verdict DESC
})"""
"""Cypher for the verdict on `term` at `region`. A rejection covers narrower terms, and wins."""
