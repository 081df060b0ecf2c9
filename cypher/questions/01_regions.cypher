// What are the regions of a protein, and what is each predicted to do?
//
// One row for each region and most specific prediction, in sequence order.
//
// For: biologists
// $protein (protein): The protein.
// :param {protein: "P04386"}
MATCH (:Protein {accession: $protein})-[:HAS_REGION]->(region:Region)
OPTIONAL MATCH (region)-[call:PREDICTED {most_specific: true}]->(term:GOTerm)
OPTIONAL MATCH (region)-[review:REVIEWED]->(term)
RETURN region.id AS region, region.start AS start, region.end AS end, region.kind AS kind,
       region.name AS name, term.id AS term, term.name AS term_name, call.score AS score,
       call.novel AS novel, call.scope AS scope, review.verdict AS verdict
ORDER BY start, score DESC, term
