// What are the best leads for proteins whose function is unknown?
//
// One row for each protein that has no molecular function from an experiment or a curator, with its best
// new call: one that not even an electronic annotation makes. Rejected calls are left out.
//
// For: biologists
// If empty: No protein of unknown function has a new call that reaches the score.
// $min_score (fraction, default 0.5): The lowest score to list.
// $taxon (taxon, optional): Only this organism.
// :param {min_score: 0.5, taxon: 559292}
MATCH (protein:Protein)
WHERE ($taxon IS NULL OR protein.taxon = $taxon) AND NOT EXISTS {
  (protein)-[:HAS_REGION*0..1]->()-[annotation:ANNOTATED_WITH]->(known {aspect: 'molecular_function'})
  WHERE annotation.evidence <> 'IEA'
    AND NOT known.id IN ['GO:0003674', 'GO:0008150', 'GO:0005575', 'GO:0005488', 'GO:0005515']
}
CALL (protein) {
  MATCH (protein)-[:HAS_REGION]->(region)-[call:PREDICTED {novel: true}]->(term)
  WHERE call.score >= $min_score AND term.aspect = 'molecular_function'
  RETURN region, call, term
}
WITH protein, region, call, term
WHERE (call.most_specific OR NOT EXISTS {
  (region)-[finer:PREDICTED]->()-[:IS_A|PART_OF]->(term) WHERE finer.score >= $min_score
}) AND NOT EXISTS {
  (region)<-[:HAS_REGION*0..1]-()-[:REVIEWED {verdict: 'reject'}]->(rejected)
  WHERE EXISTS { (term)-[:IS_A|PART_OF*0..]->(rejected) }
}
WITH protein, region, call, term ORDER BY call.score DESC, term.id, call.placement DESC, region.start
WITH protein, head(collect({region: region, call: call, term: term})) AS best
RETURN protein.accession AS protein, protein.gene AS gene, protein.description AS description,
       best.term.id AS term, best.term.name AS term_name, best.call.score AS score,
       best.region.id AS region, best.call.scope AS scope, best.call.reasons AS reasons
ORDER BY score DESC, protein
