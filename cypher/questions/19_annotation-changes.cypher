// Which annotations were added, withdrawn or given different evidence between two releases?
//
// For: curators
// $proteins (proteins): The proteins.
// $old_release (release): The earlier release.
// $new_release (release, optional): The later release; the current one if empty.
// :param {proteins: ["P04386", "P00546"], old_release: "2017", new_release: null}
MATCH (release:Release {name: coalesce($new_release, head(COLLECT {
  MATCH (loaded:Release {state: 'ready'}) RETURN loaded.name ORDER BY loaded.order DESC
}))})
MATCH (old:Release {name: $old_release})
WITH COLLECT { MATCH (earlier:Release) WHERE earlier.order <= old.order RETURN earlier.name } AS by_old,
     COLLECT { MATCH (earlier:Release) WHERE earlier.order <= release.order RETURN earlier.name } AS by_new
MATCH (protein:Protein) WHERE protein.accession IN $proteins
MATCH (protein)-[:HAS_REGION*0..1]->(holder)
MATCH (holder)-[fact:ANNOTATED_WITH|WAS_ANNOTATED_WITH|NOT_ANNOTATED_WITH|WAS_NOT_ANNOTATED_WITH]->(term)
WITH protein, holder, term, type(fact) CONTAINS 'NOT_' AS negated, fact.evidence AS evidence,
     fact.since IN by_old AND (fact.until IS NULL OR NOT fact.until IN by_old) AS in_old,
     fact.since IN by_new AND (fact.until IS NULL OR NOT fact.until IN by_new) AS in_new
ORDER BY evidence
WITH protein, holder, term, negated,
     collect(DISTINCT CASE WHEN in_old THEN evidence END) AS old_evidence,
     collect(DISTINCT CASE WHEN in_new THEN evidence END) AS new_evidence
WHERE old_evidence <> new_evidence
RETURN protein.accession AS protein, protein.gene AS gene, holder.id AS region, term.id AS term,
       term.name AS term_name, negated,
       CASE WHEN old_evidence = [] THEN 'added' WHEN new_evidence = [] THEN 'withdrawn'
            ELSE 'evidence changed' END AS change,
       old_evidence, new_evidence
ORDER BY protein, change, term, region, negated
