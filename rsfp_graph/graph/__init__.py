"""The only code that speaks Bolt: the local server, the schema, reads and writes."""
