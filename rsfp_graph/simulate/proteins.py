"""Invented proteins: groups of homologues that share an architecture, with their sequences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from rsfp_graph.simulate.families import Catalogue, zipf

_RESIDUES = np.frombuffer(b"LAGVESIKRDTPNQFYMHCW", dtype=np.uint8)
_ABUNDANCE = np.array([97, 83, 71, 69, 67, 66, 59, 58, 55, 55, 54, 47, 41, 39, 39, 29, 24, 23, 14, 11])
_POOL = 1 << 23
_PROTEINS_A_CHUNK = 10_000
_CORES = {0: 0.14, 1: 0.47, 2: 0.24, 3: 0.09, 4: 0.04, 6: 0.02}


@dataclass(frozen=True)
class Population:
    proteins: pl.DataFrame
    """protein (its row number), accession, group, length."""
    segments: pl.DataFrame
    """protein, start, end, kind, family (or null), term (or null), active; they tile each protein."""


def make_population(count: int, catalogue: Catalogue, rng: np.random.Generator) -> Population:
    groups = max(1, int(0.6 * count))
    architectures = _architectures(groups, catalogue, rng)
    proteins = pl.DataFrame({"group": rng.choice(groups, count, p=zipf(groups, 0.6, 20))})
    proteins = proteins.with_row_index("protein").cast({"protein": pl.Int64})
    segments = proteins.join(architectures, on="group").sort("protein", "start")
    # A few copies of a domain have lost their function, as pseudo-enzymes have.
    segments = segments.with_columns(active=pl.Series(rng.random(segments.height) > 0.02))
    proteins = proteins.with_columns(
        accession=pl.lit("SIM") + (pl.col("protein") + 1).cast(pl.String).str.zfill(7),
        length=segments.group_by("protein", maintain_order=True).agg(pl.max("end"))["end"],
    )
    return Population(proteins, segments)


def _architectures(groups: int, catalogue: Catalogue, rng: np.random.Generator) -> pl.DataFrame:
    """Spacers and cores in turn. A core is a domain or a helix; a long spacer may hold a motif."""
    cores = rng.choice(list(_CORES), groups, p=list(_CORES.values()))
    slots = 2 * cores + 1
    group = np.repeat(np.arange(groups), slots)
    slot = np.arange(len(group)) - np.repeat(np.cumsum(slots) - slots, slots)
    size, alone = len(group), slots[group] == 1
    is_core = slot % 2 == 1
    is_helix = is_core & (rng.random(groups) < 0.1)[group]
    is_signal = (slot == 0) & ~alone & (rng.random(size) < 0.07)
    is_long = ~is_core & ~is_signal & (alone | (rng.random(size) < 0.65))
    is_motif = is_long & ~alone & (rng.random(size) < 0.13)
    kinds = {"helix": is_helix, "domain": is_core, "signal": is_signal, "motif": is_motif, "spacer": is_long}

    def draw(candidates: pl.DataFrame) -> np.ndarray:
        return rng.choice(candidates["family"].to_numpy(), size, p=candidates["weight"].to_numpy())

    families = catalogue.families
    family = np.where(
        is_core, draw(families.filter("is_domain")), draw(families.filter(~pl.col("is_domain")))
    )
    has_family = (is_core & ~is_helix) | is_motif
    spacer = np.clip(rng.lognormal(4.4, 0.7, size), 30, 1500).astype(np.int64) + 100 * alone
    length = np.select(
        [has_family, is_helix | is_signal, is_long],
        [families["length"].to_numpy()[family], rng.integers(19, 26, size), spacer],
        rng.integers(3, 10, size),
    )
    table = pl.DataFrame(
        {
            "group": group,
            "length": length,
            "kind": pl.Series([*kinds, "linker"]).gather(np.select(list(kinds.values()), range(5), 5)),
            "family": family,
            "term": families["term"].gather(family),
        }
    )
    end = pl.col("length").cum_sum().over("group")
    return table.select(
        "group",
        "kind",
        pl.when(pl.Series(has_family)).then(pl.col("family", "term")),
        start=end - pl.col("length") + 1,
        end=end,
    )


def sequences(population: Population, families: int, rng: np.random.Generator) -> Iterator[list[bytes]]:
    """Sequences, some thousands at a time: a family's consensus, mutated by group and again by protein."""
    pool = rng.choice(_RESIDUES, _POOL + 2000, p=_ABUNDANCE / _ABUNDANCE.sum())
    differs = rng.random(len(pool), dtype=np.float32)
    by_group, by_protein = np.where(differs < 0.5, pool, 0), np.where(differs < 0.25, pool, 0)
    consensus_at = rng.integers(0, _POOL, families)
    group_at = rng.integers(0, _POOL, population.segments["group"].to_numpy().max() + 1)
    for first in range(0, population.proteins.height, _PROTEINS_A_CHUNK):
        chunk = population.segments.filter(pl.col("protein").is_between(first, first + _PROTEINS_A_CHUNK - 1))
        start, end, group, family = chunk.select("start", "end", "group", "family").fill_null(-1).to_numpy().T
        length = end - start + 1
        own_at = (group_at[group] + 7919 * start) % _POOL
        ancestor_at = np.where(family >= 0, consensus_at[family], (own_at + _POOL // 2) % _POOL)
        residues = pool[_runs(ancestor_at, length)]
        for changes, at in (by_group, own_at), (by_protein, rng.integers(0, _POOL, len(length))):
            changed = changes[_runs(at, length)]
            residues = np.where(changed > 0, changed, residues)
        bounds = np.append((np.cumsum(length) - length)[start == 1], len(residues))
        residues[bounds[:-1]] = ord("M")
        text = residues.tobytes()
        yield [
            text[left:right] for left, right in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)
        ]


def _runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another."""
    shifts = (starts - (np.cumsum(lengths) - lengths)).astype(np.int32)
    return np.repeat(shifts, lengths) + np.arange(lengths.sum(), dtype=np.int32)
