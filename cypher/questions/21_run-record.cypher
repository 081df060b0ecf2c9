// Which release, features, settings, seed and code produced a run, and what did it score?
//
// The scores are means over the terms that the run fitted, on held-out proteins.
//
// For: developers
// $run (run, optional): The run; the current one if empty.
// :param {run: null}
WITH coalesce($run, head(COLLECT {
  MATCH (run:Run)-[:FITTED]->(:Model {current: true}) RETURN run.name ORDER BY run.order DESC
})) AS run_name
MATCH (run:Run {name: run_name})
OPTIONAL MATCH (run)-[:FITTED]->(fitted:Model)
WITH run, count(fitted) AS terms, count(CASE WHEN fitted.published THEN 1 END) AS published,
     avg(fitted.aupr) AS aupr, avg(fitted.precision) AS precision, avg(fitted.recall) AS recall
RETURN run.name AS run, run.release AS release, run.model AS model, run.space AS space,
       run.top_k AS top_k, run.seed AS seed, run.code_version AS code_version, run.created AS created,
       terms, published, round(aupr, 4) AS mean_aupr, round(precision, 4) AS mean_precision,
       round(recall, 4) AS mean_recall, run.settings AS settings
