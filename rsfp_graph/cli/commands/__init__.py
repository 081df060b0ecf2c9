"""One module a command group: each parses, calls a workflow and prints."""
