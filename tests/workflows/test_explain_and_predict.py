import json
import math
import zipfile

import polars as pl
import pytest

from rsfp_graph.model.settings import Settings
from rsfp_graph.workflows.ask import ask
from rsfp_graph.workflows.explain import explain
from rsfp_graph.workflows.predict import predict
from rsfp_graph.workflows.runs import save_run
from rsfp_graph.workflows.train import train
from tests.helpers import start_rsfp
from tests.workflows.checks import DNA_BINDING, NUCLEIC_ACID_BINDING, ZINC_BINDING, edges


@pytest.fixture(scope="module")
def trained(loaded):
    """Two runs are current, and no model is fitted for the terms above ZINC_BINDING."""
    train(loaded, terms=[DNA_BINDING, ZINC_BINDING])
    train(loaded, Settings(model="paper", space="signatures"), terms=[NUCLEIC_ACID_BINDING])
    return loaded


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "run.rsfp"
    assert save_run(trained, path) == 3
    return path


def calls(graph, term):
    """Regions, the least sure first: their log-odds are far from any rounding limit."""
    found = {
        region: edge["score"]
        for (kind, region, each), edge in edges(graph).items()
        if (kind, each) == ("PREDICTED", term)
    }
    return sorted(found, key=lambda region: (found[region], region))


def probability(log_odds):
    return 1 / (1 + math.exp(-log_odds))


def test_contributions_add_up_to_the_published_score_and_cypher_has_the_reasons(trained):
    published = edges(trained)
    for region in calls(trained, DNA_BINDING)[::40]:
        found = explain(trained, region, "DNA binding")
        edge = published["PREDICTED", region, DNA_BINDING]
        assert found.called and found.score == edge["score"] >= found.threshold
        assert (found.placement, found.known, found.evidence) == (
            edge["placement"],
            edge["known"],
            edge["evidence"],
        )
        log_odds = found.baseline + found.contributions["contribution"].sum()
        assert probability(log_odds) == pytest.approx(edge["raw_score"], abs=1e-4)
        why = ask(trained, "why", region=region, term=DNA_BINDING).filter(kind="reason")
        assert why["name"].to_list() == found.reasons == edge["reasons"]


@pytest.mark.parametrize("arguments", ["show SIM0000001", "query regions -p protein=SIM0000001"])
def test_short_commands_import_no_library_of_tables(trained, arguments):
    command = start_rsfp(trained.server.home, *arguments.split(), PYTHONPROFILEIMPORTTIME="1")
    output, imports = command.communicate()
    assert command.returncode == 0 and output
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "neo4j.graph" in imported and not imported & {"numpy.linalg", "polars", "pandas.core", "scipy"}


def test_neighbours_have_the_term_by_experiment(trained, small):
    found = explain(trained, calls(trained, DNA_BINDING)[-1], DNA_BINDING)
    [gaf] = (path for path in small.old if path.suffix == ".gaf")
    rows = [line.split("\t") for line in gaf.read_text().splitlines() if not line.startswith("!")]
    experiments = {(row[1], row[4], row[5]) for row in rows if row[6] != "IEA" and "NOT" not in row[3]}
    assert found.neighbours.height > 0
    assert set(found.neighbours.select("protein", "term", "reference").rows()) <= experiments
    assert set(found.neighbours["term"]) <= {DNA_BINDING, "GO:0043565"}


def test_an_uncalled_region_and_an_inherited_call_are_explained_too(trained, cli):
    [idle] = trained.rows(
        """MATCH (r:Region)-[:NEXT]->() WHERE NOT (r)-[:PREDICTED|SCORED]->()
        RETURN r.id AS id ORDER BY id LIMIT 1"""
    )
    found = explain(trained, idle["id"], DNA_BINDING)
    assert not found.called and found.score < found.threshold
    assert found.regions.height > 1 and found.regions["score"].null_count() == 0

    region = calls(trained, ZINC_BINDING)[0]
    inherited = json.loads(cli("explain", region, "metal ion binding", "--format", "json").stdout)
    assert (inherited["via"], inherited["raw_score"], inherited["called"]) == (ZINC_BINDING, None, True)
    assert f"inherited from {ZINC_BINDING}" in cli("explain", region, "metal ion binding").stdout
    refused = cli("explain", idle["id"], "metal ion binding")
    assert refused.exit_code == 2 and "rsfp train --term" in refused.stderr


def test_predict_gives_the_graphs_scores_with_no_database_and_no_entry_list(
    trained, saved, small, run_rsfp, tmp_path
):
    home, output = tmp_path / "no-database", tmp_path / "out.tsv"
    [annotations] = (path for path in small.old if path.suffix == ".gaf")
    result = run_rsfp(
        home, "predict", *small.old[:2], annotations, small.old[-1], "--run", saved, "-o", output
    )
    assert result.exit_code == 0 and not home.exists()

    table = pl.read_csv(output, separator="\t")
    published = edges(trained)
    expected = {
        (region, term): edge["score"]
        for (kind, region, term), edge in published.items()
        if kind == "PREDICTED"
    }
    assert {
        (region, term): score for region, term, score in table.select("region", "term", "score").rows()
    } == pytest.approx(expected, abs=2e-6)
    assert table.equals(table.sort("protein", "score", descending=[False, True], maintain_order=True))
    assert set(table.filter(term=DNA_BINDING).select("term_name", "aspect").rows()) == {
        ("DNA binding", "molecular_function")
    }
    parts = {
        (f"{protein}:{stretch}", term)
        for protein, term, stretches in table.drop_nulls("parts").select("protein", "term", "parts").rows()
        for stretch in stretches.split(",")
    }
    assert parts == {(part, term) for kind, part, term in published if kind == "LOCATES"}


def test_a_protein_scores_the_same_alone_and_a_copy_of_it_is_its_homologue(trained, small, tmp_path):
    published = edges(trained)
    region = calls(trained, DNA_BINDING)[-1]
    protein = region.split(":")[0]
    fasta, matches = (path.read_text().splitlines() for path in small.old[:2])
    sequence = fasta[next(row for row, line in enumerate(fasta) if protein in line) + 1]
    (tmp_path / "two.fa").write_text(f">{protein}\n{sequence}\n>mine\n{sequence}\n")
    own = [line + "\n" for line in matches if protein in line]
    (tmp_path / "two.tsv").write_text("".join(own + [line.replace(protein, "mine") for line in own]))

    table = predict(trained, [tmp_path / "two.fa", tmp_path / "two.tsv"], min_score=0).filter(
        term=DNA_BINDING
    )
    alone = table.filter(protein=protein)
    assert alone["raw_score"].to_list() == pytest.approx(
        [published["PREDICTED", region, DNA_BINDING]["raw_score"]] * alone.height, abs=2e-6
    )
    assert alone.height > 1 and not alone["known"].any()
    assert (
        f"({protein}) at 1-{len(sequence)}, 100% identity"
        in table.filter("called", protein="mine")["reasons"][0]
    )


def test_without_matches_predict_says_what_is_lost(trained, small, cli):
    result = cli("predict", small.old[0])
    assert result.exit_code == 0 and "No matches were given" in result.stderr
    assert result.stdout.startswith("protein\tregion\t")


def test_bad_files_are_refused_and_leave_no_output(saved, small, cli, tmp_path):
    cut, bomb, output = tmp_path / "cut.rsfp", tmp_path / "bomb.rsfp", tmp_path / "out.tsv"
    cut.write_bytes(saved.read_bytes()[:5000])
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", " " * 10**7)
    fasta = small.old[0]
    for arguments, message in [
        ((fasta, "--run", cut, "-o", output), "not a whole file"),
        ((fasta, "--run", fasta, "-o", output), "not a whole file"),
        ((fasta, "--run", bomb, "-o", output), "unpacks to"),
        ((fasta, "--run", tmp_path / "absent", "-o", output), "Cannot read"),
        ((small.old[2], "--run", saved, "-o", output), "FASTA"),
        ((fasta, "--run", saved, "-o", fasta), "one of the input files"),
    ]:
        result = cli("predict", *arguments)
        assert result.exit_code == 2 and message in result.stderr, result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bomb.rsfp", "cut.rsfp"]
