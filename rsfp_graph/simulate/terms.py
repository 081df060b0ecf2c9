"""The real GO terms that the simulation uses. Ids, names and links are the GO Consortium's (CC BY 4.0)."""

from functools import cache
from pathlib import Path

import polars as pl


@cache
def terms() -> pl.DataFrame:
    """id, name, aspect, is_a, part_of; and for a plantable function, its `words` and what it `implies`."""
    table = pl.read_csv(Path(__file__).with_name("terms.tsv"), separator="\t", quote_char=None)
    lists = pl.col("is_a", "part_of", "words", "implies").str.split(" ").fill_null([])
    return table.with_columns(lists)


def functions() -> pl.DataFrame:
    """The terms that are planted, commonest first."""
    return terms().filter(pl.col("words").list.len() > 0)


def obo_text() -> str:
    stanzas = ["format-version: 1.2\ndata-version: simulated\nontology: go\n"]
    for term in terms().sort("id").iter_rows(named=True):
        lines = ["[Term]", f"id: {term['id']}", f"name: {term['name']}", f"namespace: {term['aspect']}"]
        lines += [f"is_a: {parent}" for parent in term["is_a"]]
        lines += [f"relationship: part_of {whole}" for whole in term["part_of"]]
        stanzas.append("\n".join(lines) + "\n")
    return "\n".join(stanzas)
