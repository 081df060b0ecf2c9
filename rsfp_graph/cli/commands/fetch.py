"""`rsfp fetch`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rsfp_graph.cli.output import console, printable

app = typer.Typer()


@app.command()
def fetch(
    what: Annotated[
        str,
        typer.Argument(
            metavar="ORGANISM",
            help="yeast, human, fly or another common organism; a UniProt proteome id such as UP000002311; "
            "or reference, for all Swiss-Prot proteins with an experimental annotation.",
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder to fill. Default: the organism's name.")
    ] = None,
    reviewed: Annotated[
        bool | None,
        typer.Option(
            "--reviewed/--all", help="Swiss-Prot entries only, or all. Default: only for human and mouse."
        ),
    ] = None,
) -> None:
    """Download a release from UniProt, InterPro and GO. Run it again to resume."""
    from rsfp_graph.workflows.fetch import fetch_release

    download = fetch_release(what, output, reviewed=reviewed)
    lines = [f"{download.folder}: {download.proteins:,} proteins in {len(download.files)} files."]
    if download.was_complete:
        lines.append(
            f"They were downloaded on {download.date}. For today's release, give a new folder with -o."
        )
    lines += [f"Note: {note}" for note in download.notes]
    lines += [
        "Next:",
        f"  {shlex.join(['rsfp', 'load', download.release, str(download.folder)])}",
        "  rsfp train",
    ]
    console.print(printable("\n".join(lines)), soft_wrap=True)
