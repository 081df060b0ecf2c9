"""What must hold for every file of the library, on a graph that the product itself loaded and trained."""

import re

import pytest

from rsfp_graph.biology.codes import EXPERIMENTAL, UNINFORMATIVE
from rsfp_graph.graph.ask.guard import plan_steps, require_modest, require_read_only
from rsfp_graph.graph.views.overview import example_values
from rsfp_graph.workflows.ask import Limits, answer, ask, questions
from rsfp_graph.workflows.explain import explain
from rsfp_graph.workflows.parameters import resolve

each_question = pytest.mark.parametrize("question", questions(), ids=lambda question: question.name)

STARTING_POINTS = {"protein", "proteins", "region", "term", "feature", "run", "release"}
# These need a second release or run, or an evaluation, or find nothing in a sound graph.
MAY_BE_EMPTY = {
    "contradictions",
    "annotation-changes",
    "changed-predictions",
    "confirmed-predictions",
    "term-scopes",
}
SET_ONLY_LATER = re.compile(
    r"until|HAD_REGION|worded_since|negated|was_obsolete_since|lost_proteins_since|replaced_by|WAS_\w+|REVIEWED|verdict|scope_\w+|HAS_PART|LOCATES|Part|PART_OF|with_from"
)


@pytest.fixture(scope="module")
def examples(trained_graph):
    return example_values(trained_graph) | {
        "min_score": 0.1,
        "min_fraction": 0.1,
        "min_similarity": 0.1,
        "max_proteins": 10_000,
        "min_proteins": 2,
    }


def values_for(question, examples):
    return {each.name: examples[each.name] for each in question.parameters if each.name in examples}


@each_question
def test_the_header_states_every_parameter(question):
    body = re.sub(r"//.*", "", question.cypher)
    assert set(re.findall(r"\$(\w+)", body)) == {parameter.name for parameter in question.parameters}
    assert question.title.endswith("?")
    assert question.if_empty or question.name not in MAY_BE_EMPTY


@each_question
def test_lists_of_codes_and_terms_agree_with_the_code(question):
    for listed in re.findall(r"evidence IN \[(.*?)]", question.cypher):
        assert set(re.findall(r"\w+", listed)) == set(EXPERIMENTAL)
    for listed in re.findall(r"id IN \[('GO:.*?)]", question.cypher):
        assert set(re.findall(r"GO:\d+", listed)) == UNINFORMATIVE


@each_question
def test_the_file_is_sound_as_it_stands(trained_graph, examples, question):
    values = resolve(trained_graph, question, values_for(question, examples))
    require_read_only(trained_graph, question.cypher, values)
    require_modest(question.cypher, {})
    with trained_graph.driver.session(notifications_min_severity="INFORMATION") as session:
        summary = session.run(f"EXPLAIN {question.cypher}", values).consume()

    notices = [status for status in summary.gql_status_objects if status.is_notification]
    assert not [n.status_description for n in notices if n.raw_classification == "DEPRECATION"]
    unknown_names = [n.status_description for n in notices if n.raw_classification == "UNRECOGNIZED"]
    assert not [text for text in unknown_names if not SET_ONLY_LATER.search(text)]

    if any(parameter.kind in STARTING_POINTS for parameter in question.parameters):
        steps = list(plan_steps(summary.plan))
        assert any("IndexSeek" in operator for operator, _ in steps)
        scans = [(operator, details) for operator, details in steps if "Scan" in operator]
        # Runs, releases and models are few. Counting an earlier release has to visit everything.
        large = [scan for scan in scans if not re.search(r":(Run|Release|Model)\b|FITTED", scan[1])]
        assert question.name == "release-contents" or not large


@each_question
def test_answers_on_a_trained_graph(trained_graph, examples, question):
    result, _ = answer(trained_graph, question, values_for(question, examples), Limits(rows=5))
    assert result.rows or question.name in MAY_BE_EMPTY


def test_why_gives_the_reasons_that_explain_works_out(trained_graph, examples):
    call = {"region": examples["region"], "term": examples["term"]}
    reasons = ask(trained_graph, "why", **call).filter(kind="reason")["name"].to_list()
    assert reasons == explain(trained_graph, **call).reasons != []


def test_the_best_term_of_every_protein_is_on_its_responsible_region(trained_graph):
    proteins = trained_graph.rows("""MATCH (p:Protein) WHERE COUNT { (p)-[:HAS_REGION]->() } > 2
        RETURN p.accession AS id ORDER BY id LIMIT 40""")
    best = ask(trained_graph, "best-terms", proteins=[row["id"] for row in proteins]).drop_nulls("term")
    assert best.height > 10
    for protein, term, region in best.select("protein", "term", "region").iter_rows():
        assert ask(trained_graph, "responsible-region", protein=protein, term=term)["region"][0] == region


@pytest.mark.parametrize("name", ["run-record", "split-leaks", "release-contents"])
def test_a_null_run_or_release_means_the_current_one(trained_graph, name):
    [question] = [question for question in questions() if question.name == name]
    as_in_the_header = {parameter.name: parameter.example for parameter in question.parameters}
    assert (
        trained_graph.rows(question.cypher, **as_in_the_header) == ask(trained_graph, name).to_dicts() != []
    )
