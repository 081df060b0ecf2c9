import re
import shlex

from rsfp_graph.support.files import home_folder
from rsfp_graph.workflows import database, demo


def test_the_demo_has_a_home_of_its_own():
    assert database.demo_home() != home_folder()


def test_the_demo_answers_questions_never_waits_and_suggests_commands_that_work(graph, rsfp, monkeypatch):
    monkeypatch.setattr(database, "demo_home", lambda: graph.server.home)
    monkeypatch.setattr(demo, "PROTEINS", 500)
    first = rsfp("demo")
    assert first.exit_code == 0, first.stderr
    assert "SIMULATED" in first.stdout and "No rows" not in first.stdout and "browser now" not in first.stdout

    [suggestion] = re.findall(r"rsfp (explain .*?) +#", first.stdout)
    assert "called, and" in rsfp(*shlex.split(suggestion)).stdout
    assert rsfp("demo", "--no-open").stdout == first.stdout
    assert graph.rows("MATCH (run:Run) RETURN run.release AS release") == [{"release": demo.OLD_RELEASE}]
