"""`rsfp query`: the question library, and Cypher of one's own."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rsfp_graph.cli.name_options import OrganismOption
from rsfp_graph.cli.output import Format, FormatOption, console, print_rows
from rsfp_graph.cli.startup import import_plain_driver
from rsfp_graph.errors import InputError
from rsfp_graph.support.progress import say

if TYPE_CHECKING:
    from rsfp_graph.workflows.ask import Answer, Question

app = typer.Typer()

_ROWS_ON_A_TERMINAL = 100


@app.command()
def query(
    name: Annotated[
        str | None, typer.Argument(help="A question's name or number.", show_default=False)
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option(
            "-p",
            "--param",
            metavar="KEY=VALUE",
            help="A parameter. A list of proteins is A,B,C or @FILE. With --cypher, values are read as JSON.",
        ),
    ] = None,
    cypher: Annotated[str | None, typer.Option(metavar="TEXT", help="Run this Cypher instead.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Let --cypher change the graph.")] = False,
    source: Annotated[
        bool, typer.Option("--source", help="Print the question's Cypher and parameters.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, max=10**9, help="The most rows to print; 0 for all. A terminal gets 100."),
    ] = None,
    organism: OrganismOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Ask a question of the library, or run Cypher. With neither, list the questions."""
    import_plain_driver()
    from rsfp_graph.workflows.ask import find_question

    if name is not None and cypher is not None:
        raise InputError("Give a question's name or --cypher, not both.")
    if write and cypher is None:
        raise InputError("--write goes with --cypher: the library's questions only read.")
    if organism and name is None:
        raise InputError("--organism goes with a question: Cypher's parameters are not looked up.")
    if name is None and (source or (parameters and cypher is None)):
        raise InputError("Name a question; `rsfp query` lists them.")
    if limit is None and format == Format.table and console.is_terminal:
        limit = _ROWS_ON_A_TERMINAL
    given = _split(parameters or [])
    if cypher is not None:
        _print(_run_cypher(cypher, given, write, limit or None), format)
    elif name is None:
        _list_questions(format)
    elif source:
        typer.echo(find_question(name).cypher, nl=False)
    else:
        _print(_ask(find_question(name), {"organism": organism} | given, limit or None), format)


def _ask(question: "Question", given: dict[str, Any], limit: int | None) -> "Answer":
    from rsfp_graph.workflows.ask import Limits, answer
    from rsfp_graph.workflows.database import connect
    from rsfp_graph.workflows.parameters import check_names

    try:
        check_names(question, given)
    except InputError as error:
        raise InputError(f"{error}\nFor example: {_example(question)}") from None
    for parameter in question.parameters:
        if parameter.kind == "proteins" and given.get(parameter.name, "").startswith("@"):
            given[parameter.name] = Path(given[parameter.name][1:]).expanduser()
    with connect() as graph:
        return answer(graph, question, given, Limits(rows=limit))[0]


def _run_cypher(cypher: str, given: dict[str, str], write: bool, limit: int | None) -> "Answer":
    from rsfp_graph.workflows.ask import Limits, NotReadOnlyError, run_cypher
    from rsfp_graph.workflows.database import connect

    values = {key: _json_or_text(value) for key, value in given.items()}
    with connect() as graph:
        try:
            return run_cypher(graph, cypher, values, write=write, limits=Limits(rows=limit))
        except NotReadOnlyError as error:
            raise InputError(f"{error} Add --write to run it all the same.") from None


def _print(answer: "Answer", format: Format) -> None:
    if answer.columns or format == Format.json:
        print_rows(answer.rows, format, answer.columns)
    if answer.note:
        say(answer.note)
    if answer.changes:
        say(", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in answer.changes.items()))
    if answer.truncated:
        say(f"These are the first {len(answer.rows)} rows; --limit 0 prints all.")


def _list_questions(format: Format) -> None:
    from rsfp_graph.workflows.ask import questions

    if format != Format.table:
        rows = [
            {
                "number": question.number,
                "name": question.name,
                "audience": question.audience,
                "question": question.title,
                "parameters": [parameter.name for parameter in question.parameters],
                "example": _example(question),
            }
            for question in questions()
        ]
        print_rows(rows, format)
        return
    for audience in dict.fromkeys(question.audience for question in questions()):
        console.print(f"For {audience}", style="bold")
        for question in (question for question in questions() if question.audience == audience):
            names = " ".join(each.name if each.required else f"[{each.name}]" for each in question.parameters)
            console.print(f"{question.number:>4}  {question.name}", style="cyan", end="  ")
            console.print(names, style="dim")
            console.print(f"      {question.title}", soft_wrap=True)
        console.print()
    console.print(f"Ask one: {_example(questions()[1])}\nRead one: rsfp query NAME --source")


def _example(question: "Question") -> str:
    examples = {each.name: each.example for each in question.parameters if each.required}
    options = (
        f"-p {name}={','.join(value) if isinstance(value, list) else value}"
        for name, value in examples.items()
    )
    return " ".join(["rsfp query", question.name, *options])


def _split(pairs: list[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        key = key.strip().removeprefix("$")
        if not (key and equals):
            raise InputError(f"Write a parameter as -p KEY=VALUE, not {pair!r}.")
        if key in given:
            raise InputError(f"The parameter {key} is given twice. Write a list as {key}=A,B,C.")
        given[key] = value
    return given


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
