"""The `rsfp` command: gathers the subcommands and turns failures into one message."""

import errno
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from rsfp_graph.cli.commands import (
    db,
    demo,
    evaluate,
    explain,
    export,
    fetch,
    inspect,
    lists,
    load,
    predict,
    query,
    quickstart,
    releases,
    review,
    runs,
    serve,
    show,
    train,
)
from rsfp_graph.cli.output import printable
from rsfp_graph.cli.startup import collect_seldom
from rsfp_graph.cli.terminal import TerminalListener
from rsfp_graph.errors import InputError, RsfpError
from rsfp_graph.support.progress import listening

app = typer.Typer(
    help="Find which part of a protein does what. Start with: rsfp demo",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PANELS = {
    "Get data in": (demo, quickstart, fetch, inspect, load),
    "Train and predict": (train, predict),
    "Ask and explore": (serve, show, query, lists, explain, review, export),
    "Look after the database and its models": (db, releases, runs, evaluate),
}
for _panel, _modules in _PANELS.items():
    for _module in _modules:
        if _module.app.info.name:
            app.add_typer(_module.app, rich_help_panel=_panel)
        else:
            app.registered_commands += _module.app.registered_commands
            for _command in _module.app.registered_commands:
                _command.rich_help_panel = _panel


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"rsfp-graph {version('rsfp-graph')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input exits with 2 and other failures with 1."""
    collect_seldom()
    try:
        with listening(TerminalListener()):
            app(arguments, prog_name="rsfp")
    except Exception as error:
        if os.environ.get("RSFP_DEBUG"):
            raise
        print(f"Error: {printable(_describe(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def _describe(error: Exception) -> str:
    match error:
        case InputError() | RsfpError():
            return str(error)
        case OSError(errno=errno.ENOSPC):
            return "The disk is full. Free some space and run the same command again."
        case OSError(filename=str(filename), strerror=str(reason)):
            return f"{filename}: {reason}"
        case MemoryError():
            return "The machine ran out of memory."
    return f"{type(error).__name__}: {error}\nThis was not expected. RSFP_DEBUG=1 shows where it happened."
