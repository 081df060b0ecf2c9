// Which predictions appeared, vanished or moved between two runs?
//
// Compares each term's predictions as its run made them, those that a narrower term implies included.
//
// For: developers
// If empty: No such prediction differs between the two runs.
// $run_a (run): The earlier run.
// $run_b (run, optional): The later run; the current one if empty.
// $delta (fraction, default 0.1): A score has moved when it changed by more than this.
// $term (term, optional): Only this term.
// $protein (protein, optional): Only this protein.
// $change (change, optional): Only what appeared, vanished or moved.
// :param {run_a: "run-1", run_b: null, delta: 0.1, term: null, protein: null, change: null}
WITH coalesce($run_b, head(COLLECT {
  MATCH (run:Run)-[:FITTED]->(:Model {current: true}) RETURN run.name ORDER BY run.order DESC
})) AS run_name
MATCH (a:Run {name: $run_a}), (b:Run {name: run_name})
UNWIND [id IN a.models | [id, true]] + [id IN b.models | [id, false]] AS listed
WITH listed[0] AS id, collect(listed[1]) AS sides WHERE size(sides) = 1
MATCH (model:Model {id: id})-[:FOR_TERM]->(term:GOTerm) WHERE $term IS NULL OR term.id = $term
WITH term, sides[0] AS in_a, model.call_regions AS regions, model.call_scores AS scores
UNWIND range(0, size(regions) - 1) AS i
WITH * WHERE $protein IS NULL OR regions[i] STARTS WITH $protein + ':'
WITH term, regions[i] AS region,
     max(CASE WHEN in_a THEN scores[i] END) AS score_a, max(CASE WHEN NOT in_a THEN scores[i] END) AS score_b
WHERE score_a IS NULL OR score_b IS NULL OR abs(score_b - score_a) > $delta
WITH *, CASE WHEN score_a IS NULL THEN 'appeared' WHEN score_b IS NULL THEN 'vanished' ELSE 'moved' END AS change
WHERE $change IS NULL OR change = $change
RETURN region, term.id AS term, term.name AS term_name, change, score_a, score_b
ORDER BY abs(coalesce(score_b, 0) - coalesce(score_a, 0)) DESC, region, term
