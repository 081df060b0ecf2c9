"""What UniProt's and InterProScan's GFF3 have in common."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from rsfp_loaders.reading import Reading
from rsfp_loaders.rows import block_rows, position
from rsfp_loaders.text import Block

_COLUMNS = ["id", "source", "type", "start", "end", None, None, None, "attributes"]


class GffBlock(NamedTuple):
    """Feature rows, and the `id` and `length` of each `##sequence-region`."""

    rows: pl.DataFrame
    lengths: pl.DataFrame


def gff_rows(file: Reading, tail: list[str] | None = None) -> Iterator[GffBlock]:
    """The rows above `##FASTA`. The text below it is added to `tail`."""
    in_tail = False
    for block in file.blocks():
        text = block.text
        if not in_tail:
            above, marker, text = ("\n" + text).partition("\n##FASTA")
            in_tail = bool(marker)
            above = above[1:] + "\n" * in_tail
            rows = block_rows(file, Block(above, block.first_line), _COLUMNS, width=9, comments=["#"])
            regions = pl.Series([above]).str.extract_all(r"##sequence-region[^\n]*").explode()
            lengths = regions.str.extract_groups(r"\s(?<id>\S+)\s+1\s+(?<length>[0-9]+)").struct.unnest()
            yield GffBlock(
                rows.with_columns(position("start"), position("end"), _decoded(pl.col("id"))),
                lengths.with_columns(position("length"), _decoded(pl.col("id"))).drop_nulls(),
            )
        if in_tail and tail is not None:
            tail.append(text)


def attribute(key: str) -> pl.Expr:
    """An attribute's value. It runs to the next `;key=`, since old InterProScan left `;` unescaped."""
    value = pl.col("attributes").str.extract(rf"(?:^|;){key}=(.*?)(?:;[A-Za-z_][A-Za-z0-9_]*=|;?$)")
    return _decoded(value)


def _decoded(text: pl.Expr) -> pl.Expr:
    def decode(values: pl.Series) -> pl.Series:
        escaped = values.filter(values.str.contains("%", literal=True)).unique()
        return values.replace({value: unquote(value) for value in escaped}) if escaped.len() else values

    return text.map_batches(decode, return_dtype=pl.String)
