"""The graph browser."""
