"""The Cypher files, installed as `rsfp_cypher`."""
