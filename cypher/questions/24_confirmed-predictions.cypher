// Which new predictions of a run did a later release confirm by experiment, or deny?
//
// A call is new if its protein had no annotation to the term, or one below it, when the run was trained.
// Confirming it takes a paper that no annotation of the protein cited then. An experiment on the whole
// protein confirms the function, not the place. Every row gives the run's confirmed and new calls in all;
// the others are mostly untested, not wrong.
//
// For: developers
// If empty: No release loaded since the run confirms or denies one of its new calls.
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
WITH run, COLLECT { MATCH (later:Release) WHERE later.order > trained_on.order RETURN later.name } AS unseen,
     COLLECT { MATCH (later:Release) WHERE trained_on.order < later.order <= release.order RETURN later.name } AS later
WHERE size(later) > 0
UNWIND run.models AS id
MATCH (model:Model {id: id})-[:FOR_TERM]->(term:GOTerm)
WITH unseen, later, term, model.call_regions AS regions, model.call_scores AS scores,
     reduce(now = term, merge IN range(1, 5) | CASE WHEN now.obsolete AND size(now.replaced_by) = 1
       THEN coalesce(head(COLLECT { MATCH (next:GOTerm {id: now.replaced_by[0]}) RETURN next }), now)
       ELSE now END) AS successor
WITH *, COLLECT { MATCH (successor)<-[:IS_A|PART_OF*0..]-(below) RETURN DISTINCT below } AS below,
     COLLECT { MATCH (successor)-[:IS_A|PART_OF*0..]->(above) RETURN DISTINCT above } AS above,
     COLLECT {
       UNWIND [term, successor] AS top
       MATCH (top)<-[:IS_A|PART_OF|WAS_IS_A|WAS_PART_OF*0..]-(ever_below) WITH DISTINCT ever_below
       MATCH (ever_below)<-[fact:ANNOTATED_WITH|WAS_ANNOTATED_WITH]-(holder)
       WHERE NOT coalesce(fact.since, '') IN unseen AND (fact.until IS NULL OR fact.until IN unseen)
       RETURN DISTINCT coalesce(holder.accession, left(holder.id, size(holder.id) - size(last(split(holder.id, ':'))) - 1))
     } AS known
UNWIND range(0, size(regions) - 1) AS i
WITH *, regions[i] AS region, last(split(regions[i], ':')) AS bounds
WITH *, left(region, size(region) - size(bounds) - 1) AS accession, toIntegerList(split(bounds, '-')) AS span
WHERE NOT accession IN known
MATCH (protein:Protein {accession: accession})
CALL (protein, span, unseen, later, below, above) {
  MATCH (protein)-[:HAS_REGION*0..1]->(holder)
  MATCH (holder)-[fact:ANNOTATED_WITH|WAS_ANNOTATED_WITH|NOT_ANNOTATED_WITH|WAS_NOT_ANNOTATED_WITH]->(stated)
  WHERE fact.since IN later AND (fact.until IS NULL OR NOT fact.until IN later)
    AND (holder = protein OR (coalesce(fact.start, holder.start) <= span[1] AND span[0] <= coalesce(fact.end, holder.end)))
  WITH fact, stated, type(fact) CONTAINS 'NOT_' AS denies
  WHERE CASE WHEN denies THEN stated IN above
        ELSE fact.evidence IN ['EXP', 'IDA', 'IPI', 'IMP', 'IGI', 'IEP', 'TAS', 'IC', 'HTP', 'HDA', 'HMP', 'HGI', 'HEP'] AND stated IN below END
  WITH fact, denies, [source IN split(fact.reference, '|') WHERE NOT source STARTS WITH 'GO_REF:'] AS papers
  WHERE denies OR NOT EXISTS {
    (protein)-[:HAS_REGION|HAD_REGION*0..1]->()-[old:ANNOTATED_WITH|WAS_ANNOTATED_WITH]->()
    WHERE NOT old.since IN unseen AND any(source IN split(old.reference, '|') WHERE source IN papers)
  }
  WITH denies, fact.evidence + coalesce(' ' + fact.reference, '') AS source ORDER BY source
  WITH CASE WHEN denies THEN 'denied' ELSE 'confirmed' END AS outcome, collect(DISTINCT source) AS evidence
  RETURN collect({outcome: outcome, evidence: evidence}) AS findings
}
WITH count(*) AS new_calls, count(CASE WHEN 'confirmed' IN [each IN findings | each.outcome] THEN 1 END) AS confirmed,
     collect(CASE WHEN findings <> [] THEN
       {region: region, gene: protein.gene, term: term, score: scores[i], findings: findings} END) AS judged
UNWIND judged AS call
UNWIND call.findings AS finding
RETURN call.region AS region, call.gene AS gene, call.term.id AS term, call.term.name AS term_name,
       call.score AS score, finding.outcome AS outcome, finding.evidence AS evidence, confirmed, new_calls
ORDER BY outcome, score DESC, region, term
