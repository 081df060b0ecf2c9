"""A simulated genome that comes as sequences alone: mutated copies of the release's proteins."""

import random

import polars as pl
import pytest
from goatools.anno.idtogos_reader import IdToGosReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

from rsfp_graph.export.writers import FORMATS, VIEWERS
from rsfp_graph.predictions import scores
from rsfp_graph.predictions.bundle import open_bundle
from rsfp_graph.simulate.release import TAXON
from rsfp_graph.workflows.load import load
from rsfp_graph.workflows.predict import annotate, predict
from rsfp_graph.workflows.quickstart import quickstart
from rsfp_graph.workflows.runs import list_runs, save_run
from rsfp_graph.workflows.score import score_new_proteins
from rsfp_loaders import read_release
from tests.helpers import wipe
from tests.web.conftest import chromium  # noqa: F401
from tests.workflows.checks import DNA_BINDING, ZINC_BINDING, edges

BACTERIUM, DESCRIPTION = 562, "a </script><b>bold</b> & odd one"
TREE = [(1, "root", 0), (2, "Bacteria", 1), (BACTERIUM, "Escherichia coli", 2), (TAXON, "Simulated", 1)]


@pytest.fixture(scope="module")
def trained(loaded, small, tmp_path_factory):
    """DNA binding is never in bacteria here."""
    folder = tmp_path_factory.mktemp("release")
    for path in small.old:
        (folder / path.name).symlink_to(path)
    (folder / "taxa.obo").write_text(
        "".join(
            f"[Term]\nid: NCBITaxon:{id}\nname: {name}\nis_a: NCBITaxon:{up}\n\n" for id, name, up in TREE
        )
    )
    (folder / "never_in_taxon.tsv").write_text(f"{DNA_BINDING}\tDNA binding\tNCBITaxon:2\tBacteria\t\n")
    wipe(loaded)
    assert quickstart(loaded, folder) == quickstart(loaded, folder) == "run-1"
    assert list_runs(loaded).height == 1
    return loaded


@pytest.fixture(scope="module")
def run(trained, tmp_path_factory):
    save_run(trained, path := tmp_path_factory.mktemp("run") / "run.rsfp")
    return path


@pytest.fixture(scope="module")
def sequences(small):
    chance = random.Random(0)
    proteins = read_release(small.old[:1]).proteins.head(150)
    return {
        accession.replace("SIM", "NEW"): "".join("A" if chance.random() < 0.1 else each for each in sequence)
        for accession, sequence in proteins.select("accession", "sequence").rows()
    }


@pytest.fixture
def genome(sequences, tmp_path):
    def write(fields="", change=str):
        records = (
            f">{id} {DESCRIPTION} GN={id.lower()} {fields}\n{change(text)}\n"
            for id, text in sequences.items()
        )
        (tmp_path / "genome.faa").write_text("".join(records))
        return [tmp_path / "genome.faa"]

    return write


def test_planted_functions_are_found_in_their_place_from_sequences_alone(run, genome, small):
    scanned = predict(None, small.old[:2], run_file=run)
    table = predict(None, genome(), run_file=run)
    planted = small.truth.filter(pl.col("protein") <= table["protein"].max().replace("NEW", "SIM"))
    holds = ((pl.col("start") + pl.col("end")) // 2).is_between("start_right", "end_right")
    with_scan, alone = (
        planted.join(calls, on=["protein", "term"]).filter(holds).select("protein", "term").n_unique()
        for calls in (scanned, table.with_columns(pl.col("protein").str.replace("NEW", "SIM")))
    )
    assert alone > 0.8 * with_scan > 40
    assert table["name"].str.ends_with("(carried over)").any()
    assert table.select("gene", "description").row(0) == (table["protein"][0].lower(), DESCRIPTION)


def test_shuffled_sequences_get_no_call_and_the_user_is_told_why(run, genome, tmp_path):
    shuffled = genome(change=lambda text: "".join(random.Random(0).sample(text, len(text))))
    result = annotate(None, shuffled, tmp_path / "out.tsv", run_file=run)
    assert result.called <= result.proteins / 100
    assert [sum(words in note for note in result.notes) for words in ("--taxon", "far from all")] == [1, 1]


def test_a_taxon_from_the_option_or_the_header_rules_terms_out(run, genome, cli):
    assert DNA_BINDING in predict(None, genome(), run_file=run)["term"]
    for fields, taxon in [
        ("", "bacteria"),
        (f"OX={BACTERIUM}", None),
        ("OS=Escherichia coli K-9 OX=7", None),
    ]:
        terms = predict(None, genome(fields), run_file=run, taxon=taxon)["term"]
        assert ZINC_BINDING in terms and DNA_BINDING not in terms and "GO:0043565" not in terms
    refused = cli("predict", *genome(), "--taxon", "Bakteria")
    assert refused.exit_code == 2 and "Did you mean Bacteria" in refused.stderr


def test_every_format_is_written_and_streaming_changes_nothing(run, genome, small, tmp_path, monkeypatch):
    whole = predict(None, genome(), run_file=run)
    monkeypatch.setattr(scores, "MOST_PAIRS_PER_BATCH", 80 * len(open_bundle(run).runs[0].weights))
    for format in set(FORMATS) - set(VIEWERS):
        annotate(None, genome(), tmp_path / format, format=format, run_file=run, taxon=TAXON)
        assert format == "parquet" or DNA_BINDING in (tmp_path / format).read_text()
    pairs = ["region", "term"]
    assert pl.read_csv(tmp_path / "tsv", separator="\t").select(pairs).equals(whole.select(pairs))
    assert pl.read_parquet(tmp_path / "parquet").height == whole.height
    assert "most_specific=false" not in (tmp_path / "gff3").read_text()

    ontology = GODag(str(small.old[3]), prt=None)
    terms = IdToGosReader(str(tmp_path / "gene2go"), godag=ontology).get_id2gos("MF")
    assert not any(ontology[term].get_all_parents() & own for own in terms.values() for term in own)
    binders = set(small.truth.filter(term=ZINC_BINDING)["protein"].str.replace("SIM", "NEW")) & set(terms)
    study = GOEnrichmentStudy(set(terms), terms, ontology, methods=["fdr_bh"], log=None)
    assert ZINC_BINDING in [each.GO for each in study.run_study(binders, prt=None) if each.p_fdr_bh < 0.01]


def test_the_report_stands_alone_and_can_be_searched(run, genome, sequences, cli, tmp_path, chromium):  # noqa: F811
    output, report = tmp_path / "out.tsv", tmp_path / "out.html"
    assert cli("predict", *genome(), "--run", run, "-o", output, "--report", report).exit_code == 0
    table, problems = pl.read_csv(output, separator="\t"), []
    with chromium.new_page() as page:
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == report.as_uri() or problems.append(request.url))
        page.goto(report.as_uri())
        assert f"have a function: {table['protein'].n_unique()}" in page.inner_text("header")
        assert page.locator(".card .chain span").count() >= 2 and page.locator("#rows tr").count() == 50
        page.fill("#search", ZINC_BINDING)
        binders = table.filter(term=ZINC_BINDING)["protein"].n_unique()
        assert page.inner_text("#found") == f"{binders} of {len(sequences)}"
        assert DESCRIPTION in page.inner_text("#rows") and not problems
    assert cli("predict", *genome(), "--run", run, "-o", output, "--report", output).exit_code == 2


def test_a_loaded_genome_is_scored_without_training_and_within_its_constraints(
    trained, genome, sequences, cli
):
    assert score_new_proteins(trained) == 0
    before = edges(trained)
    load(trained, "with a bacterium", genome(f"OX={BACTERIUM}"))
    assert f"Scored {len(sequences)} proteins" in cli("score").stderr
    after = edges(trained)
    assert {key: after[key] for key in before} == before and list_runs(trained).height == 1
    called = {
        (region.split(":")[0], term) for kind, region, term in after.keys() - before if kind == "PREDICTED"
    }
    assert {term for _, term in called} >= {ZINC_BINDING} and DNA_BINDING not in {term for _, term in called}
    expected = set(predict(trained, genome(f"OX={BACTERIUM}")).select("protein", "term").rows())
    assert len(called & expected) > 0.9 * len(called | expected)
    assert score_new_proteins(trained) == 0 and edges(trained) == after
