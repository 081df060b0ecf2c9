"""Keeps text from being run as a formula when a table is opened in a spreadsheet."""

import polars as pl

# A lone "-" and negative numbers are harmless, and common in data.
_FORMULA_START = r"^\s*[=+@-]"
_HARMLESS = r"^[+-]?(\d+\.?\d*([eE][+-]?\d+)?)?$"


def spreadsheet_safe(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before every text cell that a spreadsheet would evaluate."""
    text = pl.col(pl.String)
    risky = text.str.contains(_FORMULA_START) & ~text.str.contains(_HARMLESS)
    return frame.with_columns(pl.when(risky).then(text.str.replace("^", "'")).otherwise(text).name.keep())
