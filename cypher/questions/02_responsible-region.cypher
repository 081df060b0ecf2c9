// Which part of a protein is responsible for a function, and by what lead?
//
// `lead` is the region's score less the best of the others. Scores are stored where the protein
// is called or annotated for the term, and are empty elsewhere.
//
// For: biologists
// $protein (protein): The protein.
// $term (term): The function.
// :param {protein: "P04386", term: "GO:0003677"}
MATCH (:GOTerm {id: $term})<-[:IS_A|PART_OF*0..]-(below:GOTerm)
WITH collect(DISTINCT below) AS terms
MATCH (:Protein {accession: $protein})-[:HAS_REGION]->(region:Region)
OPTIONAL MATCH (region)-[edge:PREDICTED|SCORED]->(term) WHERE term IN terms
WITH region, max(edge.score) AS score, 'PREDICTED' IN collect(type(edge)) AS called
ORDER BY score DESC
WITH collect({region: region, score: score, called: called}) AS rows, collect(score) AS best
UNWIND rows AS row
RETURN row.region.id AS region, row.region.kind AS kind, row.region.name AS name,
       row.score AS score, row.called AS called,
       round(row.score - best[CASE row.score WHEN best[0] THEN 1 ELSE 0 END], 4) AS lead
ORDER BY score IS NULL, score DESC, row.region.start
