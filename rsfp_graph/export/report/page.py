"""Gathers a genome's calls, some proteins at a time, and writes them as one self-contained page."""

from collections import Counter, defaultdict
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.biology.ontology import Ontology
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.biology.sites import CATALYSIS
from rsfp_graph.biology.spans import UNASSIGNED
from rsfp_graph.support.files import atomic_output

# A protein counts under the first of these that any of its calls has.
_GROUNDS = {
    "annotation": "An annotation that came with it",
    "mapping": "A scanned domain that curators map to the function",
    "experiment": "Alignment with a protein that has it by experiment",
    "homologue": "Alignment with a protein that is inferred to have it",
    "family": "Other members of its domain's family",
    "other": "A domain's name, a site, or the term's own model",
}
_MOST_CLASSES = 24
_COFACTOR_BINDING = ("GO:0043167", "GO:0036094")  # of an ion, of a small molecule
_LEAST_SCORE_OF_SECOND_FUNCTION = 0.5


class GenomeReport:
    def __init__(self, ontology: Ontology) -> None:
        slim = ontology.terms.filter(pl.col("subsets").list.contains("goslim_generic"))["id"]
        broad = ontology.edges.filter(pl.col("parent").is_in([*UNINFORMATIVE, CATALYSIS]))["child"]
        self._classes = slim if len(slim) else broad
        self._cofactors = [
            term for top in _COFACTOR_BINDING if top in ontology for term in ontology.descendants(top)
        ]
        self._terms: dict[tuple[str, str], int] = {}
        self._proteins: list[list[Any]] = []
        self._grounds, self._members = Counter[str](), Counter[int]()
        self._specific_terms = 0

    def add(self, proteome: Proteome, calls: pl.DataFrame) -> None:
        """`calls` is `CALLS` with ancestors, and the proteome's proteins have a `description`."""
        self._count_grounds(proteome, calls)
        classes, functions, regions = (defaultdict[str, list[Any]](list) for _ in range(3))
        broad = calls.filter(pl.col("term").is_in(self._classes.implode())).select(
            "protein", "term", "term_name"
        )
        for protein, term, name in broad.unique(maintain_order=True).iter_rows():
            classes[protein].append(self._number(term, name))
        self._members.update(number for numbers in classes.values() for number in numbers)

        specific = calls.filter("most_specific")
        self._specific_terms += specific.select("protein", "term").n_unique()
        columns = "region", "term", "term_name", pl.col("score").round(2), pl.col("scope") == "region"
        for region, term, name, *call in specific.select(*columns).iter_rows():
            functions[region].append([self._number(term, name), *call])
        named = proteome.regions.with_columns(
            protein=proteome.proteins["accession"].gather(proteome.regions["protein"])
        )
        for id, protein, start, end, kind, name in named.drop("digest").iter_rows():
            if kind != UNASSIGNED or id in functions:
                regions[protein].append([start, end, name or kind.replace("_", " "), functions[id]])

        multifunctional = _multifunctional(calls.filter(~pl.col("term").is_in(self._cofactors)))
        described = proteome.proteins.select(
            "accession", "gene", "description", pl.col("sequence").str.len_bytes()
        )
        self._proteins += [
            [*row, regions[row[0]], classes[row[0]], multifunctional.get(row[0], 0)]
            for row in described.iter_rows()
        ]

    def write(self, path: Path, title: str, about: list[str], notes: list[str]) -> None:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        called, terms = self._grounds.total(), list(self._terms)
        page = environment.get_template("genome.html").render(
            title=title,
            about=[*about, f"rsfp-graph {version('rsfp-graph')}", date.today().isoformat()],
            notes=notes,
            total=len(self._proteins),
            called=called,
            terms_each=self._specific_terms / max(called, 1),
            multifunctional=sum(protein[-1] > 0 for protein in self._proteins),
            grounds=[(text, self._grounds[name]) for name, text in _GROUNDS.items() if self._grounds[name]],
            classes=[(*terms[number], count) for number, count in self._members.most_common(_MOST_CLASSES)],
            data={"terms": terms, "proteins": self._proteins},
        )
        with atomic_output(path) as partial:
            partial.write_text(page, encoding="utf-8")

    def _number(self, term: str, name: str) -> int:
        return self._terms.setdefault((term, name), len(self._terms))

    def _count_grounds(self, proteome: Proteome, calls: pl.DataFrame) -> None:
        unscanned = proteome.proteins["accession"].filter(proteome.unscanned)
        has = {name: pl.col("evidence").str.contains(name) for name in _GROUNDS}
        has["mapping"] &= ~pl.col("protein").is_in(unscanned.implode())
        has["experiment"] = pl.col("reasons").str.contains("shown by experiment")
        has["other"] = pl.col("term").is_not_null()
        first = pl.coalesce(pl.when(holds.any()).then(pl.lit(name)) for name, holds in has.items())
        self._grounds.update(calls.group_by("protein").agg(ground=first)["ground"])


def _multifunctional(calls: pl.DataFrame) -> dict[str, float]:
    """The proteins in which two regions each have a function that no other has, with the second's score."""
    alone, score = pl.len().over("protein", "term") == 1, pl.col("score")
    own = calls.filter(alone, "most_specific", score >= _LEAST_SCORE_OF_SECOND_FUNCTION, scope="region")
    regions = own.group_by("protein", "region").agg(score.max()).filter(pl.len().over("protein") > 1)
    return dict(regions.group_by("protein").agg(score.top_k(2).min().round(2)).rows())
