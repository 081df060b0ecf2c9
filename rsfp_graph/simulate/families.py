"""The invented domain and motif families, their functions, and the signatures that detect them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from rsfp_graph.simulate.terms import functions

# Analysis, accession prefix, the share of domain families that it covers, and the type of its entry.
_DOMAIN_DATABASES = (
    ("Pfam", "PF", 1.0, "Domain"),
    ("SMART", "SM", 0.55, "Domain"),
    ("ProSiteProfiles", "PS", 0.55, "Domain"),
    ("CDD", "cd", 0.6, None),
    ("SUPERFAMILY", "SSF", 0.85, "Homologous_superfamily"),
    ("Gene3D", "G3DSA:9.", 0.85, None),
)
_COMMON_WORDS = ("domain", "domain", "domain", "fold", "module", "N-terminal domain", "C-terminal domain")
_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
# Functions that short motifs outside every domain can carry, as real ones do.
_MOTIF_FUNCTIONS = ("GO:0003677", "GO:0003723", "GO:0005543", "GO:0003779")


@dataclass(frozen=True)
class Catalogue:
    families: pl.DataFrame
    """family (its row number), is_domain, length, weight (how common), term (null for no function), name."""
    signatures: pl.DataFrame
    """family, analysis, signature, description, entry, entry_type, entry_name."""


def zipf(count: int, exponent: float, flat_head: int) -> np.ndarray:
    """Heavy-tailed probabilities; `flat_head` keeps the first few from taking nearly everything."""
    weights = (np.arange(count) + flat_head) ** -exponent
    return weights / weights.sum()


def invented_words(numbers: np.ndarray) -> pl.Series:
    """A pronounceable word for each number, the same for equal numbers."""
    base = len(_SYLLABLES)
    scattered = numbers.astype(np.int64) * 104_729 % base**3
    syllables = pl.Series(_SYLLABLES)
    first, second, third = (syllables.gather(scattered // base**place % base) for place in range(3))
    return first + second + third + "n"


def make_catalogue(proteins: int, rng: np.random.Generator) -> Catalogue:
    """Families for a release of this size. They multiply more slowly than proteins, as real ones do."""
    count = max(40, int(2.2 * proteins**0.7))
    domains = _families(count, True, functions(), 0.62, rng)
    motifs = _families(count // 4, False, functions().filter(pl.col("id").is_in(_MOTIF_FUNCTIONS)), 0.4, rng)
    families = pl.concat([domains, motifs]).with_row_index("family").cast({"family": pl.Int64})
    return Catalogue(families, _signatures(families, rng))


def _families(
    count: int, is_domain: bool, possible: pl.DataFrame, functional: float, rng: np.random.Generator
) -> pl.DataFrame:
    function = possible[rng.choice(possible.height, count, p=zipf(possible.height, 1.0, 3))]
    has_function = rng.random(count) < functional
    # Most families are named after their function, and a few after one that they lack.
    is_telling = rng.random(count) < np.where(has_function, 0.85, 0.03)
    lengths = np.clip(rng.lognormal(4.85, 0.5, count), 40, 600) if is_domain else rng.uniform(35, 120, count)
    draws = function.select(
        "id",
        word=pl.col("words").list.get(pl.Series(rng.integers(0, 12, count)) % pl.col("words").list.len()),
        own=invented_words(rng.choice(4 * count, count, p=zipf(4 * count, 0.5, 5))).str.to_titlecase(),
        common=pl.Series(_COMMON_WORDS).gather(rng.integers(0, len(_COMMON_WORDS), count)),
    )
    word = pl.when(pl.Series(is_telling)).then("word")
    return draws.select(
        is_domain=pl.lit(is_domain),
        length=pl.Series(lengths.astype(np.int64)),
        weight=pl.Series(zipf(count, 0.9, 8)),
        term=pl.when(pl.Series(has_function)).then("id"),
        name=pl.concat_str(
            "own", word, "common" if is_domain else pl.lit("motif"), separator=" ", ignore_nulls=True
        ),
    )


def _signatures(families: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    number = (pl.col("family") + 900_000).cast(pl.String)
    nothing = pl.lit(None, dtype=pl.String)
    entries = {
        "Domain": (pl.lit("IPR") + number, pl.col("name")),
        "Homologous_superfamily": (
            pl.format("IPR{}", pl.col("family") + 800_000),
            pl.col("name") + "-like superfamily",
        ),
        None: (nothing, nothing),
    }

    def described(chosen: pl.DataFrame, analysis: str, prefix: str, entry_type: str | None) -> pl.DataFrame:
        entry, entry_name = entries[entry_type]
        extra = invented_words(rng.choice(4 * families.height, chosen.height))
        return chosen.select(
            "family",
            analysis=pl.lit(analysis),
            signature=pl.lit(prefix) + number,
            description=pl.when(pl.Series(rng.random(chosen.height) < 0.4))
            .then(pl.col("name") + ", " + extra + " type")
            .otherwise("name"),
            entry=entry,
            entry_type=pl.lit(entry_type, dtype=pl.String),
            entry_name=entry_name,
        )

    domains = families.filter("is_domain")
    tables = [
        described(domains.filter(rng.random(domains.height) < share), analysis, prefix, entry_type)
        for analysis, prefix, share, entry_type in _DOMAIN_DATABASES
    ]
    # PRINTS sets no region boundary, so a motif's region stays outside every domain.
    return pl.concat([*tables, described(families.filter(~pl.col("is_domain")), "PRINTS", "PR", None)])
