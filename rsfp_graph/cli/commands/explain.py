"""`rsfp explain`."""

import json
import math
from typing import TYPE_CHECKING, Annotated

import typer

from rsfp_graph.cli.name_options import OrganismOption
from rsfp_graph.cli.output import Format, FormatOption, console, print_rows, printable
from rsfp_graph.cli.startup import import_plain_driver

if TYPE_CHECKING:
    from rsfp_graph.workflows.explain import Explanation

app = typer.Typer()

_BAR_WIDTH = 20
_MOST_REFERENCES = 3


@app.command()
def explain(
    region: Annotated[str, typer.Argument(help="Such as P04386:1-50.")],
    term: Annotated[str, typer.Argument(help="A GO id or name.")],
    top: Annotated[int, typer.Option(min=1, help="How many features and neighbours to list.")] = 10,
    organism: OrganismOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Show why a region scores as it does for a term."""
    import_plain_driver()
    import polars as pl

    from rsfp_graph.workflows.database import connect
    from rsfp_graph.workflows.explain import explain

    with connect() as graph:
        found = explain(graph, region, term, organism=organism)
    if format == Format.json:
        print(json.dumps(vars(found), indent=2, default=pl.DataFrame.to_dicts))
    elif format == Format.tsv:
        print_rows(
            [*found.contributions.to_dicts(), {"feature": "baseline", "contribution": found.baseline}], format
        )
    else:
        print_explanation(found, top)


def print_explanation(found: "Explanation", top: int) -> None:
    _heading(f"{found.region} and {found.term} ({found.term_name})", gap=False)
    for sentence in _standing(found):
        console.print(printable(sentence), soft_wrap=True)
    if found.reasons:
        _heading("The evidence")
    for reason in found.reasons:
        console.print(printable(f"- {reason[0].upper()}{reason[1:]}"), soft_wrap=True)
    _heading("What raised and lowered the model's score, in log-odds")
    _print_contributions(found, top)
    _heading("Similar regions whose proteins have the term by experiment")
    _print_neighbours(found, top)
    _heading("The protein's regions")
    print_rows(found.regions.drop("start", "end", *(["placement"] if found.placement is None else [])))


def _heading(text: str, gap: bool = True) -> None:
    console.print("\n" * gap + printable(text), style="bold", soft_wrap=True)


def _standing(found: "Explanation") -> list[str]:
    news = "new for this protein" if found.novel else "already annotated on this protein"
    standing = f"called, and {news}." if found.called else "not called."
    if found.placement is None:
        sentences = [f"Score {found.score:.3f}: {standing}"]
    else:
        sentences = [
            f"The chance that the protein has this function is {found.score:.2f}, and that it then sits in "
            f"this region {found.placement:.2f}: {standing}"
        ]
    if found.scope == "unresolved":
        sentences.append("The regions cannot be told apart; this is only the likeliest.")
    if found.via != found.term:
        sentences.append(
            f"The call is inherited from {found.via} ({found.via_name}), which is explained here."
        )
    if not math.isclose(found.score, found.model_score, abs_tol=0.005):
        why = (
            "Without the protein's own annotations"
            if found.evidence[:1] == ["annotation"]
            else "Before the ontology has its say"
        )
        sentences.append(f"{why}, the model gives {found.model_score:.3f}.")
    if not found.published:
        sentences.append(
            f"This model of run {found.run} is no better than the term's frequency, and calls nothing."
        )
    elif found.precision is not None and found.recall is not None:
        sentences.append(
            f"Run {found.run} calls from {found.threshold:.2f} up. On proteins that it had not seen, "
            f"{found.precision:.0%} of this term's calls were annotated, "
            f"and {found.recall:.0%} of its carriers were called."
        )
    if found.denied:
        sentences.append("A NOT annotation of the protein rules the call out.")
    elif found.published and not found.called and found.model_score >= found.threshold:
        elsewhere = found.placement is not None and found.regions["called"].any()
        sentences.append(
            "It is called on another region."
            if elsewhere
            else "The call is withheld: a broader term's model disagrees, or the protein has changed since."
        )
    if found.scope == "protein":
        sentences.append("The term belongs to the whole protein, so the score says nothing of where it sits.")
    if found.parts.height:
        stretches = ", ".join(f"{start}-{end}" for start, end, _ in found.parts.iter_rows())
        sentences.append(f"Within the region it seems to sit at {stretches}.")
    if found.verdict:
        sentences.append(f"A curator has {found.verdict}ed it.")
    return sentences


def _print_contributions(found: "Explanation", top: int) -> None:
    listed, rest = found.contributions.head(top), found.contributions.slice(top)
    lines = listed.rows()
    if rest.height:
        lines.append((f"{rest.height} other features", rest["contribution"].sum()))
    largest = max((abs(value) for _, value in lines), default=0) or 1
    for feature, value in lines:
        bar = ("+" if value > 0 else "−") * round(_BAR_WIDTH * abs(value) / largest)
        console.print(f"{value:+7.2f}  {bar:{_BAR_WIDTH}}  {printable(feature)}", soft_wrap=True)
    total = found.baseline + sum(value for _, value in lines)
    console.print(f"{found.baseline:+7.2f}  {'':{_BAR_WIDTH}}  baseline")
    console.print(
        f"{total:+7.2f}  {'':{_BAR_WIDTH}}  in all, a score of {found.model_score:.3f}", style="bold"
    )


def _print_neighbours(found: "Explanation", top: int) -> None:
    import polars as pl

    if found.neighbours.is_empty():
        console.print("None.")
        return
    neighbours = found.neighbours.group_by("region", "gene", maintain_order=True).agg(
        pl.max("cosine"),
        pl.col("evidence").unique(maintain_order=True),
        references=pl.col("reference")
        .str.split("|")
        .list.last()
        .drop_nulls()
        .unique(maintain_order=True)
        .head(_MOST_REFERENCES),
    )
    print_rows(neighbours.head(top))
    if neighbours.height > top:
        console.print(f"and {neighbours.height - top} more")
