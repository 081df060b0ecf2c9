"""Predictions as files for other tools."""
