// Which new predictions of a run did a later release confirm by experiment, or deny?
//
// Covers the calls that were new to their protein when the run made them.
//
// For: developers
// $run (run, optional): The run; the current one if empty.
// $release (release, optional): The later release; the current one if empty.
// :param {run: null, release: null}
WITH coalesce($run, head(COLLECT {
  MATCH (run:Run)-[:FITTED]->(:Model {current: true}) RETURN run.name ORDER BY run.order DESC
})) AS run_name
MATCH (run:Run {name: run_name})
MATCH (release:Release {name: coalesce($release, head(COLLECT {
  MATCH (loaded:Release {state: 'ready'}) RETURN loaded.name ORDER BY loaded.order DESC
}))})
MATCH (trained_on:Release {name: run.release})
WITH run, COLLECT {
  MATCH (later:Release) WHERE trained_on.order < later.order <= release.order RETURN later.name
} AS later
WHERE size(later) > 0
MATCH (model:Model)-[:FOR_TERM]->(term:GOTerm) WHERE model.id IN run.models
WITH later, term, model.call_regions AS regions, model.call_scores AS scores, model.call_novel AS novel,
     COLLECT { MATCH (term)<-[:IS_A|PART_OF*0..]-(below) RETURN DISTINCT below } AS below,
     COLLECT { MATCH (term)-[:IS_A|PART_OF*0..]->(above) RETURN DISTINCT above } AS above
UNWIND [i IN range(0, size(regions) - 1) WHERE novel[i]] AS i
WITH later, term, below, above, regions[i] AS region, scores[i] AS score
MATCH (protein:Protein {accession: left(region, size(region) - size(last(split(region, ':'))) - 1)})
MATCH (protein)-[:HAS_REGION*0..1]->(holder)
MATCH (holder)-[fact:ANNOTATED_WITH|WAS_ANNOTATED_WITH|NOT_ANNOTATED_WITH|WAS_NOT_ANNOTATED_WITH]->(known)
WHERE fact.since IN later AND (fact.until IS NULL OR NOT fact.until IN later)
  AND CASE WHEN type(fact) CONTAINS 'NOT_' THEN known IN above
           ELSE known IN below AND fact.evidence IN ['EXP', 'IDA', 'IPI', 'IMP', 'IGI', 'IEP', 'TAS', 'IC'] END
WITH region, protein, term, score, CASE WHEN type(fact) CONTAINS 'NOT_' THEN 'denied' ELSE 'confirmed' END AS outcome,
     fact.evidence + coalesce(' ' + fact.reference, '') AS source
ORDER BY source
RETURN region, protein.gene AS gene, term.id AS term, term.name AS term_name, score, outcome,
       collect(DISTINCT source) AS evidence
ORDER BY outcome, score DESC, region, term
