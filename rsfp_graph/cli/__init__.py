"""The `rsfp` command."""
