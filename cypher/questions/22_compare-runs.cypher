// For which terms does a run beat a baseline run, and for which does it lose?
//
// Covers the terms that both were evaluated on. Each run is scored on its own held-out proteins.
//
// For: developers
// If empty: The two runs have no evaluated term in common.
// $baseline_run (run): The run to compare with.
// $run (run, optional): The run; the current one if empty.
// $metric (metric, default "aupr"): aupr, f1, precision or recall.
// :param {baseline_run: "run-1", run: null, metric: "aupr"}
WITH coalesce($run, head(COLLECT {
  MATCH (run:Run)-[:FITTED]->(:Model {current: true}) RETURN run.name ORDER BY run.order DESC
})) AS run_name
MATCH (run:Run {name: run_name})
MATCH (baseline_run:Run {name: $baseline_run})
WITH run.models AS ids, baseline_run.models AS baseline_ids
UNWIND ids AS id
MATCH (model:Model {id: id})-[:FOR_TERM]->(term:GOTerm)
MATCH (term)<-[:FOR_TERM]-(other:Model) WHERE other.id IN baseline_ids
WITH term, model, model[$metric] AS value, other[$metric] AS baseline
WHERE value IS NOT NULL AND baseline IS NOT NULL
RETURN term.id AS term, term.name AS term_name,
       CASE WHEN value > baseline THEN 'wins' WHEN value < baseline THEN 'loses' ELSE 'ties' END AS outcome,
       value, baseline, round(value - baseline, 4) AS gain, model.test_positives AS test_positives
ORDER BY gain DESC, term
