"""Whole jobs, each joining files, graph and model."""
