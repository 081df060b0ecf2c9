"""What simulated curators and crystallographers know of the planted functions: a part, with some errors."""

import numpy as np
import polars as pl

from rsfp_graph.simulate.families import Catalogue
from rsfp_graph.simulate.proteins import Population
from rsfp_graph.simulate.terms import functions, terms

_LIGAND_TERMS = ("GO:0003677", "GO:0003723", "GO:0000287", "GO:0008270")
_EXPERIMENTS = pl.Series(["IDA", "IDA", "IDA", "IMP", "IMP", "IGI", "TAS"])
_PROTEIN_BINDING = "GO:0005515"
_STUDIED_BY_OLD, _STUDIED_BY_NEW = 0.65, 0.85


def planted(population: Population) -> pl.DataFrame:
    return population.segments.filter(pl.col("term").is_not_null(), "active")


def mappings(catalogue: Catalogue, rng: np.random.Generator) -> pl.DataFrame:
    """family, entry, entry_name, term, in_old: the new release maps more of the domains."""
    entries = catalogue.signatures.filter(pl.col("analysis") == "Pfam").select(
        "family", "entry", "entry_name"
    )
    known = entries.join(catalogue.families.select("family", "term").drop_nulls(), on="family").sort("family")
    luck = rng.random(known.height)
    return known.with_columns(in_old=pl.Series(luck < 0.3)).filter(luck < 0.45)


def annotations(population: Population, mapped: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """protein, term, evidence, negated, with_from, reference, in_old, in_new."""

    def some(rows: pl.DataFrame, share: float) -> pl.DataFrame:
        return rows.filter(rng.random(rows.height) < share)

    def distinct(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.select("protein", "term").unique().sort("protein", "term")

    everyone = population.proteins.select("protein")
    true = distinct(planted(population))
    facts = true.join(functions(), left_on="term", right_on="id").sort("protein", "term")
    seen = some(facts, 0.85)
    is_vague = pl.Series(rng.random(seen.height) < 0.12)
    mistaken = some(everyone, 0.02)
    dead = population.segments.filter(pl.col("term").is_not_null(), ~pl.col("active"))
    negative = some(distinct(dead.join(true, on=["protein", "term"], how="anti")), 0.6)
    positive = [
        seen.select("protein", term=pl.when(is_vague).then(pl.col("is_a").list.first()).otherwise("term")),
        some(facts.select("protein", term="implies").explode("term").drop_nulls(), 0.6),
        mistaken.with_columns(term=functions()["id"].gather(rng.choice(functions().height, mistaken.height))),
        some(everyone, 0.2).with_columns(term=pl.lit(_PROTEIN_BINDING)),
    ]
    rows = pl.concat(
        [distinct(pl.concat(positive)).with_columns(negated=False), negative.with_columns(negated=True)]
    )
    studied = rng.random(everyone.height)[rows["protein"].to_numpy()]
    luck = rng.random(rows.height)
    experimental = rows.with_columns(
        evidence=_EXPERIMENTS.gather(rng.choice(len(_EXPERIMENTS), rows.height)),
        reference=pl.format("SIMULATED:{}", pl.Series(rng.integers(1, 100_000, rows.height))),
        in_old=pl.Series((studied < _STUDIED_BY_OLD) & (luck > 0.05)),
        in_new=pl.Series((studied < _STUDIED_BY_NEW) & (luck < 0.99)),
    )
    electronic = (
        population.segments.select("protein", "family")
        .join(mapped, on="family")
        .select("protein", "term", "in_old", with_from=pl.lit("InterPro:") + pl.col("entry"))
        .unique()
        .with_columns(negated=False, evidence=pl.lit("IEA"), reference=pl.lit("GO_REF:0000002"), in_new=True)
    )
    known = pl.concat([experimental, electronic], how="diagonal").join(
        terms().select("aspect", term="id"), on="term"
    )
    return known.sort("protein", "term", "evidence", "with_from", "negated")


def binding_sites(population: Population, rng: np.random.Generator) -> pl.DataFrame:
    """protein, term, residues: eight residues inside some of the regions that bind a ligand."""
    binders = planted(population).filter(pl.col("term").is_in(_LIGAND_TERMS))
    solved = binders.filter(rng.random(binders.height) < 0.3)
    start, end = solved.select("start", "end").to_numpy().T
    first = rng.integers(start + 5, end - 25)
    residues = first[:, None] + np.cumsum(rng.integers(1, 3, (solved.height, 8)), axis=1)
    return solved.select("protein", "term", residues=pl.Series(residues).cast(pl.List(pl.Int64)))
