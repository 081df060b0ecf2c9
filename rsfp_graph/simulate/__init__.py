"""Simulated releases, with functions planted in known regions."""
