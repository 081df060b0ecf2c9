"""`rsfp inspect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rsfp_graph.cli.output import Format, FormatOption, print_rows
from rsfp_graph.cli.sources import print_sources

app = typer.Typer()


@app.command()
def inspect(
    files: Annotated[list[Path], typer.Argument(help="Files of any supported formats, or folders of them.")],
    format: FormatOption = Format.table,
) -> None:
    """Say what files hold and what is wrong with them. Needs no database."""
    from rsfp_graph.workflows.inspect import inspect

    sources = inspect(files)
    if format == Format.table:
        print_sources(sources, detailed=True)
        return
    rows = [asdict(source) for source in sources]
    print_rows(rows, format, ["path", "format", "version", "records", "skipped", "counts", "sha256"])
