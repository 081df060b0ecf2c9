"""File formats in, typed tables out."""
