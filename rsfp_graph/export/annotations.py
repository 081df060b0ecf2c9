"""GAF 2.2 and GPAD 2.0. Both speak of whole proteins, and GO's rules bar some terms."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.errors import InputError
from rsfp_graph.export.calls import Batches, Job, Options, own_predictions, tab_lines
from rsfp_graph.export.support import contributed, global_id, with_sources
from rsfp_loaders.formats.annotation_rows import RELATION_IDS
from rsfp_loaders.formats.go.evidence import eco_id

_COMPLEX = "GO:0032991"
_BARRED_SUBSETS = ["gocheck_do_not_annotate", "gocheck_obsoletion_candidate"]
# Identical protein binding, and the terms of GO's rule 46. With/from must be the protein itself.
_SELF_BINDING = [
    "GO:0042802",
    "GO:0042803",
    "GO:0051260",
    "GO:0051289",
    "GO:0070207",
    "GO:0043621",
    "GO:0032840",
]
_ASPECTS = {"molecular_function": "F", "biological_process": "P", "cellular_component": "C"}
_RELATIONS = {
    "molecular_function": "enables",
    "biological_process": "involved_in",
    "cellular_component": "located_in",
}
_IS_PLACED = pl.col("scope") == "region"
_EMPTY = pl.lit(None, pl.String)


def gaf(batches: Batches, job: Job) -> Iterator[str]:
    yield _header("gaf-version: 2.2", job.options)
    for rows in _annotations(batches, job):
        if rows["taxon"].has_nulls():
            raise InputError(
                f"GAF needs a taxon, and {rows.filter(pl.col('taxon').is_null())['protein'][0]} has none. "
                "Load sequences with OX= in their headers, or export gpad, which needs none."
            )
        is_isoform = (pl.col("database") == "UniProtKB") & pl.col("id").str.contains("-", literal=True)
        gene_product = pl.when(is_isoform).then(pl.col("id").str.replace(r"-.*", "")).otherwise("id")
        columns: list[pl.Expr | str] = [
            "database",
            gene_product,
            pl.coalesce(pl.col("gene").str.replace_all(r"[\s|]+", "_"), "id"),
            "relation",
            "term",
            pl.lit(job.options.reference),
            pl.lit("IEA"),
            _with_from(gene_product),
            pl.col("aspect").replace(_ASPECTS),
            "description",
            _EMPTY,
            pl.lit("protein"),
            pl.format("taxon:{}", "taxon"),
            pl.lit(f"{date.today():%Y%m%d}"),
            pl.lit(job.options.assigned_by),
            _EMPTY,
            pl.when(is_isoform).then(pl.format("UniProtKB:{}", "id")),
        ]
        yield _lines(rows, columns)


def gpad(batches: Batches, job: Job) -> Iterator[str]:
    yield _header("gpad-version: 2.0", job.options)
    for rows in _annotations(batches, job):
        columns: list[pl.Expr | str] = [
            pl.format("{}:{}", "database", "id"),
            _EMPTY,
            pl.col("relation").replace(RELATION_IDS),
            "term",
            pl.lit(job.options.reference),
            pl.lit(eco_id("IEA")),
            _with_from(pl.col("id")),
            _EMPTY,
            pl.lit(date.today().isoformat()),
            pl.lit(job.options.assigned_by),
            _EMPTY,
            # `comment` is one of GO's own keys, so validators let it pass.
            pl.concat_str(
                pl.format("comment=score {}", pl.col("score").round(3)),
                pl.format(" at residues {}", "residues"),
                ignore_nulls=True,
            ),
        ]
        yield _lines(rows, columns)


def _header(version: str, options: Options) -> str:
    return f"!{version}\n!generated-by: {options.assigned_by}\n!date-generated: {date.today()}\n"


def _lines(rows: pl.DataFrame, columns: list[pl.Expr | str]) -> str:
    return tab_lines(rows.select(**{f"column{number}": column for number, column in enumerate(columns)}))


def _with_from(own_id: pl.Expr) -> pl.Expr:
    return pl.when("self_binding").then(pl.format("{}:{}", "database", own_id)).otherwise("with_from")


def _annotations(batches: Batches, job: Job) -> Iterator[pl.DataFrame]:
    """One row for each protein and each of its most specific terms that GO's rules permit."""
    ontology = job.ontology()
    is_barred = pl.col("subsets").list.eval(pl.element().is_in(_BARRED_SUBSETS)).list.any() | pl.col(
        "obsolete"
    )
    barred = [*ontology.terms.filter(is_barred)["id"], *UNINFORMATIVE]
    complexes, self_binding = _at_or_below([_COMPLEX], ontology), _at_or_below(_SELF_BINDING, ontology)
    for calls in batches:
        permitted = own_predictions(with_sources(calls), job).filter(~pl.col("term").is_in(barred))
        permitted = permitted.with_columns(self_binding=pl.col("term").is_in(self_binding))
        # IEA must say what it rests on.
        has_source = pl.col("entries").list.len() + pl.col("homologues").list.len() > 0
        cited = permitted.filter((pl.col("self_binding") | has_source).any().over("protein", "term"))
        job.tally.uncited += permitted.height - cited.height
        if cited.is_empty():
            continue
        rows = (
            most_specific(cited, ontology)
            .group_by("protein", "term", maintain_order=True)
            .agg(
                pl.first("gene", "description", "taxon", "aspect", "self_binding"),
                pl.max("score"),
                pl.col("entries", "homologues").explode().drop_nulls().unique().sort(),
                residues=pl.format("{}-{}", "start", "end")
                .filter(_IS_PLACED)
                .str.join(",")
                .replace("", None),
            )
        )
        homologues = pl.col("homologues").list.eval(global_id(pl.element(), job.options.database))
        subject = global_id(pl.col("protein"), job.options.database).str.splitn(":", 2).struct
        yield job.tally.counted(rows).with_columns(
            database=subject[0],
            id=subject[1],
            relation=pl.when(pl.col("term").is_in(complexes))
            .then(pl.lit("part_of"))
            .when(contributed(rows, job))
            .then(pl.lit("contributes_to"))
            .otherwise(pl.col("aspect").replace(_RELATIONS)),
            with_from=pl.concat_list("entries", homologues).list.join("|"),
        )


def _at_or_below(terms: list[str], ontology: Ontology) -> list[str]:
    return [below for term in terms if term in ontology for below in ontology.descendants(term)]


def most_specific(calls: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Readers of these formats infer the ancestors themselves."""
    pairs = [(term, above) for term in calls["term"].unique() for above in ontology.ancestors(term) - {term}]
    lineage = pl.DataFrame(pairs, schema={"term": pl.String, "above": pl.String}, orient="row")
    implied = (
        calls.select("protein", "term").unique().join(lineage, on="term").select("protein", term="above")
    )
    return calls.join(implied, on=["protein", "term"], how="anti", maintain_order="left")
