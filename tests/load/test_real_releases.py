"""Yeast's releases of 2017, 2019 and 2026, one after another."""

import polars as pl
from polars.testing import assert_frame_equal

from rsfp_graph.graph.reading import read_knowledge, read_proteome
from rsfp_graph.graph.server import LocalServer
from rsfp_graph.graph.store import connect
from rsfp_graph.proteome import Knowledge, Proteome
from rsfp_graph.workflows.load import load
from rsfp_loaders import read_release
from tests.support import new_release, old_release


def fingerprint(graph):
    """A hash of every current node and edge: all but `since`, `until` and what they date."""
    found = {}
    current = {
        "Protein": "true",
        "Region": "true",
        "GOTerm": "n.removed IS NULL",
        "Feature": "n.name IS NOT NULL OR EXISTS { (n)-[:MAPS_TO]->() }",
    }
    patterns = {label: (f"(n:{label}) WHERE {where}", "[]") for label, where in current.items()} | {
        row["type"]: (f"(a)-[n:{row['type']}]->(b)", "[coalesce(a.accession, a.id), b.id]")
        for row in graph.rows("CALL db.relationshipTypes() YIELD relationshipType AS type")
        if not row["type"].startswith("WAS_")
    }
    for name, (pattern, ends) in patterns.items():
        [row] = graph.rows(f"MATCH {pattern} RETURN collect([{ends}, properties(n)]) AS rows")
        hashes = [
            hash(
                repr((ends, sorted(item for item in properties.items() if item[0] not in ("since", "until"))))
            )
            for ends, properties in row["rows"]
        ]
        if hashes:
            found[name] = len(hashes), sum(hashes)
    return found


def test_three_releases_end_as_one_fresh_load_and_the_first_can_still_be_read(data, tmp_path):
    old, new = old_release(data, ["yeast"]), new_release(data)
    superseded = ("sgd_2017", "go_2019", "interpro2go_2016")
    in_force = [path for path in old if not path.name.startswith(superseded)] + new
    try:
        with connect(tmp_path / "fresh") as graph:
            load(graph, "2026", in_force)
            fresh = fingerprint(graph)
        LocalServer(tmp_path / "fresh").stop()
        with connect(tmp_path / "stepwise") as graph:
            load(graph, "2017", old)
            load(graph, "2019", [data / "yeast" / "goa_2019-10.gaf.gz"])
            load(graph, "2026", new)
            assert fingerprint(graph) == fresh
            assert fresh["ANNOTATED_WITH"][0] > 100_000
            proteome = read_proteome(graph)
            then = read_knowledge(graph, proteome, "2017")
    finally:
        for home in tmp_path.iterdir():
            LocalServer(home).stop()

    files = read_release(old)
    from_files = Proteome.cut(files.proteins, files.features, files.matches)
    assert_frame_equal(proteome.regions.drop("digest"), from_files.regions.drop("digest"))
    expected = Knowledge.from_release(files, from_files)
    assert_frame_equal(then.annotations, expected.annotations)
    assert_frame_equal(then.mappings, expected.mappings)
    assert_frame_equal(then.ontology.edges.sort(pl.all()), expected.ontology.edges.sort(pl.all()))
    assert_frame_equal(
        then.ontology.terms.select("id", "obsolete"), expected.ontology.terms.select("id", "obsolete")
    )
