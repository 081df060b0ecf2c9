"""`rsfp demo`."""

import os
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from rsfp_graph.cli.output import console, print_rows

if TYPE_CHECKING:
    from pathlib import Path

    from rsfp_graph.workflows.database import Graph
    from rsfp_graph.workflows.demo import Demo

app = typer.Typer()

_ROWS = 5


@app.command()
def demo(
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not offer to open the browser.")] = False,
) -> None:
    """Simulate a release, load it, train on it and ask it some questions, in a database of its own."""
    from rsfp_graph.workflows.database import connect, demo_home, start_in_background

    home = demo_home()
    starting = start_in_background(home)
    from rsfp_graph.workflows.demo import build_demo

    starting.result()
    with connect(home) as graph:
        built = build_demo(graph, home / "files")
        _show_answers(graph, built)
        _show_next_steps(built, home)
        can_ask = not no_open and sys.stdin.isatty() and sys.stdout.isatty()
        if can_ask and typer.confirm("\nExplore the demo in your browser now?", default=True):
            from rsfp_graph.web.server import serve

            serve(graph, open_browser=True)


def _heading(text: str) -> None:
    console.print(f"\n{text}", style="bold", soft_wrap=True)


def _show_answers(graph: "Graph", built: "Demo") -> None:
    from rsfp_graph.cli.protein_drawing import print_protein
    from rsfp_graph.workflows.ask import ask
    from rsfp_graph.workflows.show import describe_protein

    console.print(
        "Everything here is SIMULATED: invented proteins, with real GO terms planted in known regions.\n"
        "Trained on labels of whole proteins and some binding sites, "
        f"the model finds {built.found:,} of the {built.planted:,} "
        f"planted functions ({built.found / built.planted:.0%}) in their own region, "
        f"with {built.calls:,} calls in all.",
        soft_wrap=True,
    )
    _heading(f"What does each region of {built.protein} do?")
    print_protein(describe_protein(graph, built.protein), False)
    _heading(f"Why is {built.term} predicted for {built.region}?")
    print_rows(
        ask(graph, "why", region=built.region, term=built.term).filter(kind="reason").select(reason="name")
    )
    _heading("Which regions outside every known domain have a function?")
    print_rows(ask(graph, "outside-domains").head(_ROWS))
    _heading("Which new predictions did the experiments of the next five years confirm?")
    print_rows(ask(graph, "confirmed-predictions").head(_ROWS))


def _show_next_steps(built: "Demo", home: "Path") -> None:
    _heading("What to try next")
    setting = (
        f"$env:RSFP_HOME = '{home}'"
        if sys.platform == "win32"
        else f"export RSFP_HOME={shlex.quote(str(home))}"
    )
    steps = [
        (setting, "use the demo's database in this shell"),
        ("rsfp serve", "explore it in a browser"),
        (f"rsfp explain {built.region} {built.term}", "why this score"),
        ("rsfp query", "list the questions that you can ask"),
        ("rsfp train --model paper", "the paper's model; then: rsfp runs diff run-1 run-2"),
        ("rsfp db stop", "stop the demo's database"),
    ]
    if os.environ.get("NEO4J_URI"):
        unset = "Remove-Item Env:NEO4J_URI" if sys.platform == "win32" else "unset NEO4J_URI"
        steps.insert(0, (unset, "leave your own server alone"))
    for command, purpose in steps:
        console.print(f"  {command:44}  # {purpose}", soft_wrap=True)
    console.print("For real data, start in a new shell with: rsfp fetch yeast", soft_wrap=True)
