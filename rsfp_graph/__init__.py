"""Region-specific prediction of protein function in a Neo4j graph."""
