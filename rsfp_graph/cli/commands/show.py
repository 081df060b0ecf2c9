"""`rsfp show`: a protein drawn in the terminal."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rsfp_graph.cli.name_options import OrganismOption
from rsfp_graph.cli.output import Format, FormatOption, print_rows
from rsfp_graph.cli.startup import import_plain_driver

app = typer.Typer()


@app.command()
def show(
    protein: Annotated[str, typer.Argument(help="An accession or a gene name.", show_default=False)],
    every_term: Annotated[
        bool, typer.Option("--all", help="Also list the broader terms that the predictions imply.")
    ] = False,
    organism: OrganismOption = None,
    figure: Annotated[Path | None, typer.Option(help="Also draw it in this SVG, PDF or PNG file.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Draw a protein's regions, with what each is predicted to do."""
    import_plain_driver()
    from rsfp_graph.cli.protein_drawing import print_protein
    from rsfp_graph.workflows.database import connect
    from rsfp_graph.workflows.show import describe_protein

    with connect() as graph:
        view = describe_protein(graph, protein, organism=organism)
    if figure:
        view.save_figure(figure)
    if format == Format.json:
        typer.echo(json.dumps(asdict(view), indent=2))
    elif format == Format.tsv:
        columns = [
            "region",
            "start",
            "end",
            "term",
            "term_name",
            "score",
            "novel",
            "scope",
            "verdict",
            "placement",
            "known",
        ]
        print_rows([call for call in view.predictions if every_term or call["notable"]], format, columns)
    else:
        print_protein(view, every_term)
