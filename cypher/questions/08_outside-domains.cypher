// Which regions outside every known domain are predicted to have a function?
//
// These are the calls that no domain-to-GO mapping can make. Disordered regions count as outside.
// Each region is listed with its most specific terms that reach the score.
//
// For: biologists
// If empty: No call outside the known domains reaches the score.
// $min_score (fraction, default 0.5): The lowest score to list.
// :param {min_score: 0.5}
MATCH (region:Region)
WHERE NOT region.kind IN ['domain', 'family', 'signature']
  AND NOT EXISTS { (region)-[:HAS_FEATURE]->(known) WHERE known.type IN ['Domain', 'Homologous_superfamily', 'domain'] }
CALL (region) {
  MATCH (region)-[call:PREDICTED]->() WHERE call.score >= $min_score
  WITH collect(call) AS calls
  WITH calls, COLLECT {
    UNWIND calls AS finer WITH endNode(finer) AS child MATCH (child)-[:IS_A|PART_OF]->(parent) RETURN parent
  } AS implied
  UNWIND [call IN calls WHERE NOT endNode(call) IN implied AND call.scope <> 'unresolved'] AS call
  RETURN call, endNode(call) AS term
}
MATCH (region)<-[:HAS_REGION]-(protein)
RETURN region.id AS region, protein.gene AS gene, region.kind AS kind, term.id AS term,
       term.name AS term_name, call.score AS score, call.novel AS novel, call.scope AS scope,
       call.placement AS placement
ORDER BY score DESC, region, term
