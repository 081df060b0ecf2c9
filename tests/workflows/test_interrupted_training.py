import os
import subprocess
import sys
from pathlib import Path

import pytest

from rsfp_graph.model.settings import Settings
from rsfp_graph.workflows.runs import delete_run, list_runs, restore_run
from rsfp_graph.workflows.similarity import update_similarity
from rsfp_graph.workflows.train import train
from tests.helpers import snapshot
from tests.workflows.checks import (
    DNA_BINDING,
    NUCLEIC_ACID_BINDING,
    ZINC_BINDING,
    broken_rules,
    current_models,
    edges,
)

TERMS = [DNA_BINDING, NUCLEIC_ACID_BINDING, ZINC_BINDING]
COMMAND = ["--model", "paper", "--top-k", "3", *(f"--term={term}" for term in TERMS)]


def whole_graph(graph):
    return snapshot(graph, ignoring=("created",))


def back_to_first_run(graph):
    restore_run(graph, "run-1")
    for name in list_runs(graph)["name"][1:]:
        delete_run(graph, name)
    update_similarity(graph, top_k=2)


def train_and_kill(graph, victim, text, nth):
    script = [sys.executable, Path(__file__).with_name("dying_train.py"), victim, text, str(nth), *COMMAND]
    environment = os.environ | {"RSFP_HOME": str(graph.server.home)}
    return subprocess.run(script, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def undisturbed(loaded):
    train(loaded, Settings(model="paper", top_k=2, seed=0, penalty=1e-3), terms=TERMS)
    train(loaded, Settings(model="paper", top_k=3), terms=TERMS)
    return whole_graph(loaded)


@pytest.mark.parametrize(
    ("victim", "text", "nth"),
    [
        pytest.param("command", "SIMILAR_TO", 1, id="writing-similarity"),
        pytest.param("command", ":FOR_TERM", 1, id="storing-models"),
        pytest.param("server", "SET m.current", 2, id="server-dies-at-the-end"),
    ],
)
def test_a_killed_run_loses_nothing_and_the_same_command_finishes_it(
    loaded, undisturbed, cli, victim, text, nth
):
    back_to_first_run(loaded)
    before = edges(loaded)
    killed = train_and_kill(loaded, victim, text, nth)
    if victim == "server":
        assert killed.returncode == 1 and "run the same command again" in killed.stderr
        loaded.reconnect()
    else:
        assert killed.returncode == -9, killed.stderr
        assert edges(loaded) == before and broken_rules(loaded) == []

    assert set(current_models(loaded).values()) == {"run-1"}
    assert ("finishes the job" in cli("runs", "list").stderr) == (text != "SIMILAR_TO")
    assert cli("train", *COMMAND).exit_code == 0
    assert whole_graph(loaded) == undisturbed


@pytest.mark.parametrize("remedy", ["train", "restore", "delete"])
def test_a_half_published_run_stops_every_reader_and_can_be_finished_or_undone(
    loaded, undisturbed, cli, tmp_path, remedy
):
    back_to_first_run(loaded)
    before = edges(loaded)
    assert train_and_kill(loaded, "command", "SET e += {score: $score[i], raw", 5).returncode == -9

    runs_of_protein = loaded.rows("""
        MATCH (p:Protein)-[:HAS_REGION]->()-[e:PREDICTED|SCORED]->()
        WITH p, collect(DISTINCT e.run) AS runs RETURN DISTINCT runs ORDER BY runs""")
    assert runs_of_protein == [{"runs": ["run-1"]}, {"runs": ["run-2"]}]
    assert list_runs(loaded)["state"].to_list() == ["ready", "publishing"]
    for command in [
        ("export", "tsv", "-o", tmp_path / "calls.tsv"),
        ("show", "SIM0000001"),
        ("explain", "SIM0000001:1", DNA_BINDING),
        ("query", "to-review"),
        ("runs", "save", "-o", tmp_path / "run.rsfp"),
    ]:
        refused = cli(*command)
        assert refused.exit_code == 1 and "run-2 is only half published" in refused.stderr, command

    if remedy == "train":
        assert cli("train", *COMMAND).exit_code == 0
        assert whole_graph(loaded) == undisturbed
    else:
        restore_run(loaded, "run-1") if remedy == "restore" else delete_run(loaded, "run-2")
        assert edges(loaded) == before
    assert set(list_runs(loaded)["state"]) == {"ready"}
