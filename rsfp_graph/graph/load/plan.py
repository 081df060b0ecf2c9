"""The writes that take the graph to a new release, and the pieces that every part of a plan shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import polars as pl

from rsfp_graph.biology.regions import Rule
from rsfp_graph.errors import InputError
from rsfp_graph.graph.bulk import Statement, Write, by_protein, rows_in
from rsfp_graph.graph.store import ROWS_PER_BATCH

Mode = Literal["ask", "add", "replace"]

EDGE_ID = {"edge": ("elementId(e)", pl.String)}
_PROTEINS_PER_TRANSACTION = 1_000
_SHARE_THAT_MUST_REMAIN = 0.5


@dataclass
class LoadPlan:
    """Worked out from what the graph holds, so that planning again after a crash yields just what is left.

    That rests on the order: `first` adds what proteins will point at, each protein then changes in one
    transaction, and `last` alters the terms and features whose old values showed which proteins to visit.
    """

    release: str
    mode: Mode
    amending: bool
    """Whether the release is already loaded, so that what it withdraws may leave no history."""
    rule: Rule
    recutting: bool
    """Whether any protein may be cut by another rule, so that all are cut again."""
    first: list[Write] = field(default_factory=list)
    by_protein: list[Write] = field(default_factory=list)
    """Each frame has an extra column, `protein`, that says which transaction a row belongs to."""
    last: list[Write] = field(default_factory=list)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def count(self, what: str, *, added: int = 0, changed: int = 0, withdrawn: int = 0) -> None:
        self.counts.update(
            {(what, "added"): added, (what, "changed"): changed, (what, "withdrawn"): withdrawn}
        )

    @property
    def rows(self) -> int:
        return rows_in(self.first + self.by_protein + self.last)

    def writes(self) -> list[Write]:
        of_proteins = [replace(write, frame=write.frame.drop("protein")) for write in self.by_protein]
        return [write for write in self.first + of_proteins + self.last if write.frame.height]

    def transactions(self) -> Iterator[list[Write]]:
        """The writes, in groups that must each be stored whole."""
        yield from _batches(self.first)
        proteins = pl.concat([write.frame["protein"].unique() for write in self.by_protein]).unique().sort()
        yield from by_protein(self.by_protein, proteins.gather_every(_PROTEINS_PER_TRANSACTION))
        yield from _batches(self.last)

    def check_replacement(self, what: str, *, stored: int, incoming: int, withdrawn: int) -> None:
        """Stop a load that looks more like an addition than a successor, unless the user chose."""
        if self.mode != "ask" or not withdrawn:
            return
        choice = "Give --add to keep them and add the new ones, or --replace to withdraw them"
        if self.amending:
            raise InputError(
                f"Release {self.release} is already loaded, and these files would withdraw "
                f"{withdrawn:,} {what} from it. {choice}, or load the files under a new release name. "
                "Nothing was changed."
            )
        if incoming < _SHARE_THAT_MUST_REMAIN * stored:
            raise InputError(
                f"These files would replace {stored:,} {what} with only {incoming:,}. {choice}. "
                "Nothing was changed."
            )

    def withdrawal(self, edge_type: str, edges: pl.DataFrame) -> Statement:
        """Turn edges (`edge` holds their ids) into history. One born in this very release just goes."""
        query = f"""
            MATCH (a)-[e:{edge_type}]->(b) WHERE elementId(e) = $edge[i]
            FOREACH (_ IN CASE WHEN e.since <> $release[i] THEN [1] ELSE [] END |
                CREATE (a)-[was:WAS_{edge_type}]->(b) SET was = properties(e), was.until = $release[i])
            DELETE e
        """
        return Statement(query, edges.with_columns(release=pl.lit(self.release)))

    def dated(self, frame: pl.DataFrame) -> pl.DataFrame:
        return frame.with_columns(since=pl.lit(self.release))


def _batches(writes: list[Write]) -> Iterator[list[Write]]:
    for write in writes:
        yield from ([replace(write, frame=batch)] for batch in write.frame.iter_slices(ROWS_PER_BATCH))


def without(frame: pl.DataFrame, other: pl.DataFrame, on: Sequence[str]) -> pl.DataFrame:
    """The rows of `frame` that `other` lacks."""
    return frame.join(other.select(on), on=on, how="anti", nulls_equal=True, maintain_order="left")


def within(frame: pl.DataFrame, other: pl.DataFrame, on: Sequence[str]) -> pl.DataFrame:
    """The rows of `frame` that `other` has too."""
    return frame.join(other.select(on), on=on, how="semi", nulls_equal=True, maintain_order="left")


def new_and_changed(
    wanted: pl.DataFrame, stored: pl.DataFrame, key: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    return without(wanted, stored, [key]), without(within(wanted, stored, [key]), stored, wanted.columns)


def overlay(incoming: pl.DataFrame, stored: pl.DataFrame, key: str) -> pl.DataFrame:
    """`incoming`, with what it leaves unsaid filled in from `stored`."""
    joined = incoming.join(stored.select(incoming.columns), on=key, how="left", maintain_order="left")
    return joined.select(
        key, *(pl.coalesce(name, f"{name}_right") for name in incoming.columns if name != key)
    )


def checksums(rows: pl.DataFrame) -> pl.DataFrame:
    """(protein, origin, checksum) of each protein's rows from each origin.

    They only spare a load from reading proteins that did not change. If the hash function changes, the
    next load compares the rows themselves and is slower, not wrong.
    """
    hashed = rows.select("protein", "origin", hash=rows.select(sorted(rows.columns)).hash_rows() // 2**24)
    sums = hashed.group_by("protein", "origin").agg(pl.col("hash").sum())
    return sums.select("protein", "origin", checksum=pl.format("{}:{}", "origin", "hash"))


def differing(scope: pl.DataFrame, incoming: pl.DataFrame, stored_lists: pl.DataFrame) -> pl.Series:
    """The proteins in `scope` (protein, origin) whose incoming checksum is not the stored one."""
    stored = stored_lists.explode("checksum").drop_nulls()
    stored = within(
        stored.with_columns(origin=pl.col("checksum").str.extract("^(.*):")), scope, scope.columns
    )
    on = ["protein", "checksum"]
    return pl.concat(
        [without(stored, incoming, on)["protein"], without(incoming, stored, on)["protein"]]
    ).unique()
