import pytest

from rsfp_loaders.errors import InputError
from rsfp_loaders.terms import current_ids
from tests.loaders.inputs import DNA_BINDING, KINASE, OBO, PROCESS, obo, term

F, P = "molecular_function", "biological_process"


def obsolete(id, *tags):
    return term(id, "old", F, "is_obsolete: true", *tags)


def test_ids_are_followed_to_their_end(read):
    terms = read(
        obo(
            obsolete("GO:0000003", "alt_id: GO:0019952", "replaced_by: GO:0000004"),
            obsolete("GO:0000004", "replaced_by: GO:0000005"),
            term("GO:0022414", "now", F, "alt_id: GO:0000005"),
            obsolete("GO:0000010", "replaced_by: GO:0000011"),
            obsolete("GO:0000011", "replaced_by: GO:0000010"),
            obsolete("GO:0000020", "replaced_by: GO:0022414", "replaced_by: GO:0000003"),
            obsolete("GO:0000021", "consider: GO:0022414"),
            obsolete("GO:0000022", "replaced_by: GO:7777777"),
        )
    ).terms
    moved = {stated: now for stated, now in current_ids(terms).rows() if stated != now}
    assert moved == dict.fromkeys(["GO:0019952", "GO:0000003", "GO:0000004", "GO:0000005"], "GO:0022414")


def test_only_is_a_and_part_of_within_an_aspect_are_kept(read):
    links = [f"relationship: {kind} GO:0000100" for kind in ("part_of", "has_part", "regulates")]
    release = read(
        obo(
            term(KINASE, "kinase", F, f"relationship: part_of {PROCESS}", "is_a: BFO:0000001"),
            term(
                PROCESS,
                "phosphorylation",
                P,
                *links,
                'is_a: GO:0000101 {source="x"} ! a name',
                "intersection_of: GO:0000100",
            ),
            term("GO:0000100", "a", P),
            term("GO:0000101", "b", P),
            term("BFO:0000001", "entity", "bfo"),
        )
    )
    assert release.term_edges.rows() == [(PROCESS, "GO:0000100", "PART_OF"), (PROCESS, "GO:0000101", "IS_A")]
    assert release.sources[0].skipped == {"not a GO term": 1}


def test_comments_modifiers_escapes_and_malformed_tags(read):
    tags = [
        r'def: "Binds \"X\" [sic]\: ! well." [PMID:1] {a="b"}',
        "xref: no [closing",
        "a line with no tag",
        "subset: slim ! why",
    ]
    release = read(
        "format-version: 1.2\n\n" + term(DNA_BINDING, '2-{[a]b} binding {a="b"} ! a comment', F, *tags)
    )
    assert release.terms.rows() == [
        (DNA_BINDING, "2-{[a]b} binding", F, 'Binds "X" [sic]: ! well.', False, [], [], ["slim"])
    ]
    assert release.sources[0].version is None


def test_the_version_is_recorded(inspect):
    assert inspect(OBO).version == "releases/2020-01-01"


def test_two_different_ontologies_are_refused(read):
    assert read(OBO, OBO).terms.height == 8
    with pytest.raises(InputError, match="a release has one ontology"):
        read(OBO, obo(term(KINASE)))


def test_mappings(read):
    lines = [
        "!version date: 2016/06/04 11:14:46",
        f"InterPro:IPR000001 (1->3)-beta-D-glucan > GO:(1->3) binding; GO:0000009 ; {DNA_BINDING}",
        "Pfam:PF00001 7tm > GO:old ; GO:0000002",
        f"HAMAP:MF_00001 > GO:kinase activity ; {KINASE}",
        f"JCVI_TIGRFAMS:TIGR00001 L35 > GO:kinase activity ; {KINASE}",
        f"PROSITE:PS50001 SH2 > GO:kinase activity ; {KINASE}",
        "Pfam:PF00002 x > GO:new ; GO:9999999",
    ]
    release = read(OBO, "\n".join(lines) + "\n")
    assert release.mappings.rows() == [
        ("IPR000001", DNA_BINDING, DNA_BINDING, "InterPro"),
        ("MF_00001", KINASE, KINASE, "HAMAP"),
        ("PF00001", KINASE, "GO:0000002", "Pfam"),
        ("PS50001", KINASE, KINASE, "PROSITE"),
        ("TIGR00001", KINASE, KINASE, "NCBIfam"),
    ]
    assert release.features["id"].to_list() == release.mappings["feature"].to_list()
    assert (release.sources[1].version, release.sources[1].skipped) == (
        "2016/06/04",
        {"GO id not in the ontology": 1},
    )
