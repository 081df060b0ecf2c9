// Which predictions are new to their protein, or more specific than its annotations?
//
// These are worth a literature check. `refines` lists the protein's broader annotations; it is
// empty where the function is wholly new. Regions keep their most specific terms that reach the score.
//
// For: curators
// If empty: No new call reaches the score.
// $min_score (fraction, default 0.5): The lowest score to list.
// :param {min_score: 0.5}
MATCH (region:Region)
CALL (region) {
  // Every term below a new one is new too.
  MATCH (region)-[call:PREDICTED {novel: true}]->() WHERE call.score >= $min_score
  WITH collect(call) AS calls
  WITH calls, COLLECT {
    UNWIND calls AS finer WITH endNode(finer) AS child MATCH (child)-[:IS_A|PART_OF]->(parent) RETURN parent
  } AS implied
  UNWIND [call IN calls WHERE NOT endNode(call) IN implied] AS call
  RETURN call, endNode(call) AS term
}
WITH term, collect(call) AS calls
WITH term, calls, COLLECT {
  MATCH (term)-[:IS_A|PART_OF*]->(above)
  WHERE NOT above.id IN ['GO:0003674', 'GO:0008150', 'GO:0005575', 'GO:0005488', 'GO:0005515']
  RETURN DISTINCT above
} AS broader
UNWIND calls AS call
WITH term, broader, call, startNode(call) AS region
MATCH (region)<-[:HAS_REGION]-(protein)
RETURN region.id AS region, protein.gene AS gene, term.id AS term, term.name AS term_name,
       call.score AS score, call.scope AS scope,
       COLLECT {
         MATCH (protein)-[:HAS_REGION*0..1]->()-[:ANNOTATED_WITH]->(known) WHERE known IN broader
         RETURN DISTINCT known.name AS name ORDER BY name
       } AS refines, call.placement AS placement, call.evidence AS evidence
ORDER BY score DESC, region, term
