"""Results on standard output, as a table for people or TSV and JSON for programs."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

if TYPE_CHECKING:
    import polars as pl

# Names come from users' files, so nothing in them may be read as markup.
console = Console(markup=False, highlight=False, emoji=False)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Beyond this many rows, laying out a boxed table takes longer than the query did.
_MOST_ROWS_TO_WRAP = 300


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    json = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", help="How to print the rows.", case_sensitive=False)
]


def printable(text: str) -> str:
    """Text with nothing in it that could steer a terminal."""
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def print_rows(
    rows: "Sequence[Mapping[str, Any]] | pl.DataFrame",
    format: Format = Format.table,
    columns: Sequence[str] = (),
) -> None:
    """Print rows; `columns` gives the header where there may be no row to take it from."""
    if not isinstance(rows, Sequence):
        rows, columns = rows.to_dicts(), rows.columns
    columns = columns or (list(rows[0]) if rows else [])
    if format == Format.json:
        sys.stdout.write(json.dumps(rows, indent=2, default=str) + "\n")
    elif format == Format.tsv:
        _print_tsv(rows, columns)
    else:
        _print_table(rows, columns)


def _print_tsv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    import polars as pl

    from rsfp_graph.spreadsheet import spreadsheet_safe

    cells = {column: [_text(row[column], ".7g") or None for row in rows] for column in columns}
    frame = pl.DataFrame(cells, schema=dict.fromkeys(columns, pl.String))
    sys.stdout.write(spreadsheet_safe(frame).write_csv(separator="\t"))


def _print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    from rich import box
    from rich.table import Table

    if not rows:
        console.print("No rows.", style="dim")
        return
    cells = [[_text(row[column], ".3g") for column in columns] for row in rows]
    numeric = [all(isinstance(row[column], int | float | None) for row in rows) for column in columns]
    if not console.is_terminal or len(rows) > _MOST_ROWS_TO_WRAP:
        lines = [list(map(printable, columns)), *cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        layout = "  ".join(
            f"{{:{'>' if right else '<'}{w}}}" for w, right in zip(widths, numeric, strict=True)
        )
        sys.stdout.writelines(layout.format(*line).rstrip() + "\n" for line in lines)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, right, values in zip(columns, numeric, zip(*cells, strict=True), strict=True):
        one_word = all(" " not in value and len(value) <= 24 for value in values)
        table.add_column(
            printable(column), justify="right" if right else "left", no_wrap=one_word, overflow="fold"
        )
    for line in cells:
        table.add_row(*line)
    console.print(table)


def _text(value: Any, float_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return format(value, float_format if abs(value) < 1000 else ".2f")
        case list() | tuple():
            return "; ".join(_text(item, float_format) for item in value)
        case dict():
            return ", ".join(f"{printable(key)}: {_text(item, float_format)}" for key, item in value.items())
    return printable(str(value))
