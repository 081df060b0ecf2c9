import gzip

import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

import rsfp_graph
from rsfp_graph.biology.codes import UNINFORMATIVE


def test_goatools_gives_the_same_counts_and_p_values(yeast_graph, data, tmp_path):
    (obo := tmp_path / "go.obo").write_bytes(
        gzip.decompress((data / "common" / "go_2019-01.obo.gz").read_bytes())
    )
    terms = GODag(str(obo), optional_attrs={"relationship"}, prt=None)
    proteins = yeast_graph.rows(
        """MATCH (p:Protein {taxon: 559292}) WITH p ORDER BY p.accession LIMIT 1500
        RETURN p.accession AS id, p.gene AS gene, [(p)-[:ANNOTATED_WITH]->(t) | t.id] AS terms"""
    )
    background = [row["id"] for row in proteins]
    listed = [row["id"] for row in proteins if (row["gene"] or "").startswith(("RAD", "CDC"))]
    # goatools can follow part_of from a function to a process, which annotations must not.
    for term in terms.values():
        term.relationship = {
            "part_of": {
                whole for whole in term.relationship.get("part_of", ()) if whole.namespace == term.namespace
            }
        }
    annotated = {row["id"]: set(row["terms"]) & terms.keys() for row in proteins}
    study = GOEnrichmentStudy(
        background,
        annotated,
        terms,
        relationships={"part_of"},
        methods=["fdr_bh"],
        alternative="greater",
        log=None,
    )
    theirs = {each.GO: each for each in study.run_study(listed, prt=None) if each.study_count}

    ours = rsfp_graph.enrich(yeast_graph, listed, background=background).tested
    ours = ours.filter(ours["kind"] != "domain")
    assert set(ours["id"]) == theirs.keys() - UNINFORMATIVE and (ours["fdr"] < 0.05).sum() > 100
    for term, in_list, in_background, p, fdr in ours[
        "id", "in_list", "in_background", "p", "fdr"
    ].iter_rows():
        assert (in_list, in_background) == (theirs[term].study_count, theirs[term].pop_count)
        assert p == pytest.approx(theirs[term].p_uncorrected, rel=1e-6)
        # They also test the five uninformative terms, which shifts the ranks a little.
        assert fdr == pytest.approx(theirs[term].p_fdr_bh, rel=0.1)
