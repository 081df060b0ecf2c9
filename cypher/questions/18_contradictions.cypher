// Which predictions of a run contradict a NOT annotation, or use an obsolete term?
//
// Checks the calls as the run made them against what the release says. A NOT annotation also
// denies every more specific term.
//
// For: curators
// If empty: No call of the run contradicts the release.
// $run (run, optional): The run; the current one if empty.
// $release (release, optional): The release; the current one if empty.
// :param {run: null, release: null}
WITH coalesce($run, head(COLLECT {
  MATCH (run:Run)-[:FITTED]->(:Model {current: true}) RETURN run.name ORDER BY run.order DESC
})) AS run_name
MATCH (run:Run {name: run_name})
MATCH (release:Release {name: coalesce($release, head(COLLECT {
  MATCH (loaded:Release {state: 'ready'}) RETURN loaded.name ORDER BY loaded.order DESC
}))})
WITH run, COLLECT { MATCH (earlier:Release) WHERE earlier.order <= release.order RETURN earlier.name } AS so_far
UNWIND run.models AS id
MATCH (model:Model {id: id})-[:FOR_TERM]->(term:GOTerm)
WITH so_far, term, model.call_regions AS regions, model.call_scores AS scores
CALL (so_far, term, regions) {
  MATCH (term)-[:IS_A|PART_OF*0..]->(denied)
  WITH DISTINCT denied
  MATCH (denied)<-[denial:NOT_ANNOTATED_WITH|WAS_NOT_ANNOTATED_WITH]-(holder)
  WHERE denial.since IN so_far AND (denial.until IS NULL OR NOT denial.until IN so_far)
  UNWIND [i IN range(0, size(regions) - 1)
          WHERE regions[i] STARTS WITH holder.accession + ':' OR regions[i] = holder.id] AS i
  RETURN i, 'NOT ' + denied.id AS problem, denial.reference AS reference
  UNION
  // An obsolete term is one that has no parent in that release's ontology.
  WITH * WHERE NOT EXISTS {
    (term)-[parent:IS_A|WAS_IS_A]->()
    WHERE parent.since IN so_far AND (parent.until IS NULL OR NOT parent.until IN so_far)
  }
  UNWIND range(0, size(regions) - 1) AS i
  RETURN i, 'obsolete term' AS problem, null AS reference
}
RETURN regions[i] AS region, term.id AS term, term.name AS term_name, scores[i] AS score, problem, reference
ORDER BY score DESC, region, term, problem, reference
