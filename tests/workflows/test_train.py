import json

import pytest

from rsfp_graph.graph.publish import publisher
from rsfp_graph.model.settings import Settings
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.workflows.runs import restore_run
from rsfp_graph.workflows.train import train
from tests.model.test_cluster import local_cluster
from tests.workflows.checks import DNA_BINDING, NUCLEIC_ACID_BINDING, broken_rules, current_models, edges

PAPER = Settings(model="paper")


def test_the_same_seed_gives_the_same_edges_once_each_however_and_wherever_they_are_batched(
    untrained, monkeypatch
):
    report = train(untrained)
    first = edges(untrained, with_run=False)
    assert report.predictions == sum(kind == "PREDICTED" for kind, _, _ in first) > 500
    assert broken_rules(untrained) == []

    monkeypatch.setattr(publisher, "PROTEINS_PER_BATCH", 170)
    monkeypatch.setattr(Batch.split, "__defaults__", (1, 300))
    with local_cluster(workers=1) as cluster:
        assert train(untrained, scheduler=cluster.scheduler_address).run == "run-2"
    assert edges(untrained, with_run=False) == first
    assert set(current_models(untrained).values()) == {"run-2"}
    assert broken_rules(untrained) == []

    assert restore_run(untrained, "run-1") == report.predictions
    assert edges(untrained, with_run=False) == first
    assert set(current_models(untrained).values()) == {"run-1"}
    assert broken_rules(untrained) == []


@pytest.mark.parametrize("term", [DNA_BINDING, NUCLEIC_ACID_BINDING])
def test_refitting_one_term_keeps_the_others_and_the_ontologys_order(untrained, term):
    train(untrained, PAPER)
    before = edges(untrained)
    train(untrained, Settings(model="paper", space="signatures"), terms=[term], name="refit")
    after = edges(untrained)

    assert [each for each, run in current_models(untrained).items() if run == "refit"] == [term]
    assert broken_rules(untrained) == []
    changed = {key[2] for key in before | after if before.get(key) != after.get(key)}
    related = untrained.rows(
        "MATCH (:GOTerm {id: 'GO:0097159'})<-[:IS_A*0..]-(t) RETURN collect(t.id) AS ids"
    )[0]["ids"]
    assert term in changed and changed <= set(related)
    restore_run(untrained, "refit")  # compares every protein, where the refit chose some
    assert edges(untrained) == after


def test_what_users_add_survives_training(untrained):
    train(untrained, PAPER, terms=[DNA_BINDING])
    [mine] = untrained.write(
        """MATCH (r:Region)-[e:PREDICTED]->(t:GOTerm {id: $term}) WITH r, e, t ORDER BY e.score DESC LIMIT 1
        SET e.comment = 'seen' CREATE (r)-[:PREDICTED {score: 1.0, run: 'my-tool'}]->(t) RETURN r.id AS id""",
        term=DNA_BINDING,
    )
    train(untrained, Settings(model="paper", seed=1), terms=[DNA_BINDING])
    found = untrained.rows(
        """MATCH (:Region {id: $id})-[e:PREDICTED]->({id: $term})
        RETURN e.run AS run, e.comment AS comment ORDER BY run""",
        id=mine["id"],
        term=DNA_BINDING,
    )
    untrained.write("MATCH ()-[e:PREDICTED {run: 'my-tool'}]->() DELETE e")
    assert found == [{"run": "my-tool", "comment": None}, {"run": "run-2", "comment": "seen"}]


def test_an_evaluations_scopes_count_only_when_asked_for(untrained):
    untrained.write("MATCH (t:GOTerm {id: $term}) SET t.scope = 'protein'", term=DNA_BINDING)
    try:
        train(untrained, terms=[DNA_BINDING])
        assert not untrained.rows("MATCH ()-[e:PREDICTED {scope: 'protein'}]->() RETURN e")
        train(untrained, terms=[DNA_BINDING], scopes=True)
    finally:
        untrained.write("MATCH (t:GOTerm) REMOVE t.scope")
    rows = untrained.rows(
        """MATCH (p:Protein)-[:HAS_REGION]->()-[e:PREDICTED]->(:GOTerm {id: $term})
        WITH p, count(e) AS called, collect(DISTINCT e.scope) AS scopes, count(DISTINCT e.score) AS scores
        RETURN DISTINCT called = COUNT { (p)-[:HAS_REGION]->() } AS everywhere, scopes, scores""",
        term=DNA_BINDING,
    )
    assert rows == [{"everywhere": True, "scopes": ["protein"], "scores": 1}]
    assert not untrained.rows("MATCH (part:Part) RETURN part")


def test_the_command_adds_aspects_holds_proteins_out_and_records_the_run(untrained, cli):
    arguments = "--model paper --aspect cellular_component --hold-out sim7 --seed 3 --name mine --format json"
    result = cli("train", *arguments.split())
    assert result.exit_code == 0, result.stderr
    assert {DNA_BINDING, "GO:0005634"} <= {row["term"] for row in json.loads(result.stdout)}
    [run] = untrained.rows(
        """MATCH (run:Run)-[:HAS_SPLIT]->(split {role: 'held_out'})
        RETURN run.name AS name, run.state AS state, run.seed AS seed, run.release AS release,
               split.proteins AS hidden"""
    )
    assert run == {"name": "mine", "state": "ready", "seed": 3, "release": "old", "hidden": ["SIM0000007"]}

    assert cli("train", "--model", "paper").exit_code == 0
    assert current_models(untrained)["GO:0005634"] == "mine"
    again = cli("train", "--name", "MINE")
    assert again.exit_code == 2 and "already a run" in again.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--term", "protein binding"], "says too little"),
        (["--term", "DNA bindng"], "DNA binding"),
        (["--term", "GO:0030246"], "fewer than 5"),
        (["--term", DNA_BINDING, "--aspect", "all"], "not both"),
        (["--min-positives", "5000"], "No term has"),
        (["--hold-out", "nobody"], "nobody"),
        (["--space", "words"], "keywords"),
        (["--name", ""], "printable"),
    ],
)
def test_a_bad_request_is_refused_and_stores_nothing(untrained, cli, arguments, message):
    result = cli("train", *arguments)
    assert result.exit_code == 2 and message in result.stderr
    assert not untrained.rows("MATCH (run:Run) RETURN run")
