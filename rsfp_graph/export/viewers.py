"""Scripts for PyMOL and ChimeraX that colour one protein's predicted regions on its structure."""

import re
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import polars as pl

from rsfp_graph.errors import InputError
from rsfp_graph.export.calls import CALLS, Batches, Job

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["D55E00", "0072B2", "009E73", "E69F00", "CC79A7", "56B4E9", "F0E442"]
_BACKGROUND = "D0D0D0"


class Selection(NamedTuple):
    name: str
    caption: str
    spans: list[tuple[int, int]]
    colour: str


def pymol(batches: Batches, job: Job) -> Iterator[str]:
    heading, selections = _selections(batches, job)
    chain = f"polymer and chain {job.options.chain}"
    yield f"{heading}show_as cartoon, {chain}\ncolor 0x{_BACKGROUND}, {chain}\n"
    for name, caption, spans, colour in selections:
        residues = "+".join(f"{_pymol_number(start)}-{_pymol_number(end)}" for start, end in spans)
        yield f"# {caption}\nselect {name}, {chain} and resi {residues}\ncolor 0x{colour}, {name}\n"
    yield "deselect\n"


def chimerax(batches: Batches, job: Job) -> Iterator[str]:
    heading, selections = _selections(batches, job)
    chain = f"#1/{job.options.chain}"
    yield f"{heading}cartoon {chain}\ncolor {chain} #{_BACKGROUND} target c\n"
    for name, caption, spans, colour in selections:
        residues = ",".join(f"{start}-{end}" for start, end in spans)
        yield f"# {caption}\nname {name} {chain}:{residues}\ncolor {name} #{colour} target c\n"


def _pymol_number(number: int) -> str:
    """A bare minus sign would be read as a range."""
    return str(number) if number >= 0 else f"\\{number}"


def _selections(batches: Batches, job: Job) -> tuple[str, list[Selection]]:
    """A term a selection. Terms on the same residues share a colour, and the smallest is painted last."""
    calls = pl.concat([CALLS.to_frame(), *batches])
    if calls.is_empty():
        raise InputError("No prediction of this protein passes the filters, so there is nothing to colour.")
    terms = calls.group_by("term").agg(pl.first("term_name"), pl.max("score"), "start", "end")
    terms = terms.sort("score", "term", descending=[True, False])
    palette, colours, selections = cycle(_COLOURS), dict[tuple[int, ...], str](), []
    for term, term_name, score, starts, ends in terms.iter_rows():
        spans = [
            (start + job.options.offset, end + job.options.offset)
            for start, end in zip(starts, ends, strict=True)
        ]
        if tuple(starts) not in colours:
            colours[tuple(starts)] = next(palette)
        name = re.sub(r"[^A-Za-z0-9]+", "_", f"{term} {term_name or ''}")[:60].strip("_")
        selections.append(
            Selection(name, _comment(f"{term} {term_name}, score {score:.2f}"), spans, colours[tuple(starts)])
        )
    selections.sort(key=lambda selection: -sum(end - start + 1 for start, end in selection.spans))

    protein = " ".join(filter(None, calls.select("protein", "gene").row(0)))
    heading = (
        f"# Functions that rsfp-graph predicts for regions of {_comment(protein)}.\n"
        f"# Open the structure first. Its residue numbers must be the sequence's plus {job.options.offset}.\n"
    )
    return heading, selections


def _comment(text: str) -> str:
    """Both programs start a new command at a semicolon or a line break, so only plain words get through."""
    return re.sub(r"[^A-Za-z0-9 ,.:()+-]", " ", text)[:200]
