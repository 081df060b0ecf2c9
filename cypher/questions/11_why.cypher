// Why was this term predicted for this region?
//
// The weights of the features and the rest add up to the log-odds of the calling model's score.
// Neighbours are similar regions whose protein has the term by experiment; their weight is the cosine.
//
// For: curators
// $region (region): The region.
// $term (term): The predicted function.
// :param {region: "P04386:1-49", term: "GO:0003677"}
MATCH (region:Region {id: $region})-[call:PREDICTED]->(term:GOTerm {id: $term})
CALL (region, call, term) {
  MATCH (:GOTerm {id: call.via})<-[:FOR_TERM]-(model:Model {current: true})
  WITH model, model.call_regions AS called
  WITH model, head([i IN range(0, size(called) - 1) WHERE called[i] = $region]) AS i
  // The five largest contributions of call i are in slots 5i to 5i + 4.
  UNWIND [slot IN [k IN range(0, 4) | 5 * i + k] | {
    kind: 'feature', name: model.reason_names[model.call_reasons[slot]], weight: model.call_contributions[slot]
  }] + {kind: 'rest', name: 'baseline and all other features', weight: model.call_rest[i]} AS reason
  WITH reason WHERE reason.weight <> 0
  RETURN reason.kind AS kind, reason.name AS name, reason.weight AS weight, [] AS evidence
  UNION ALL
  MATCH (region)-[similar:SIMILAR_TO]-(neighbour)<-[:HAS_REGION]-(protein)
  MATCH (protein)-[:HAS_REGION*0..1]->()-[annotation:ANNOTATED_WITH]->(shown)
  WHERE annotation.evidence IN ['EXP', 'IDA', 'IPI', 'IMP', 'IGI', 'IEP', 'TAS', 'IC']
    AND shown.aspect = term.aspect
  WITH neighbour, similar, annotation, shown
  WHERE term IN COLLECT { MATCH (shown)-[:IS_A|PART_OF*0..]->(above) RETURN DISTINCT above }
  WITH neighbour, similar, annotation.evidence + coalesce(' ' + annotation.reference, '') AS source ORDER BY source
  RETURN 'neighbour' AS kind, neighbour.id AS name, max(similar.cosine) AS weight, collect(DISTINCT source) AS evidence
}
RETURN kind, name, weight, evidence
ORDER BY kind = 'neighbour', kind, weight DESC, name
