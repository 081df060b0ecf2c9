// Which proteins have one function on one region, and a second function on another?
//
// One row for each protein, with its best pair of regions.
//
// For: biologists
// $term_a (term): The first function.
// $term_b (term): The second function.
// :param {term_a: "GO:0003677", term_b: "GO:0016887"}
MATCH (:GOTerm {id: $term_b})<-[:IS_A|PART_OF*0..]-(below:GOTerm)
WHERE EXISTS { (below)<-[:PREDICTED]-() }
WITH collect(DISTINCT below) AS terms_b
MATCH (:GOTerm {id: $term_a})<-[:IS_A|PART_OF*0..]-(term_a:GOTerm)
WITH DISTINCT terms_b, term_a
MATCH (term_a)<-[call:PREDICTED]-(a) WHERE call.scope <> 'protein'
WITH terms_b, a, max(call.score) AS score_a
MATCH (a)<-[:HAS_REGION]-(protein)-[:HAS_REGION]->(b)-[call:PREDICTED]->(term_b)
WHERE term_b IN terms_b AND call.scope <> 'protein'
WITH protein, a, score_a, b, max(call.score) AS score_b
ORDER BY score_a * score_b DESC, a.start, b.start
WITH protein, head(collect({a: a.id, score_a: score_a, b: b.id, score_b: score_b})) AS best
RETURN protein.accession AS protein, protein.gene AS gene, best.a AS region_a,
       best.score_a AS score_a, best.b AS region_b, best.score_b AS score_b
ORDER BY score_a * score_b DESC, protein
