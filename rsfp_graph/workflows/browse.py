"""What the browser's pages show. Names are looked up unrecorded, to keep them out of a page's Cypher."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.graph.ask import names
from rsfp_graph.graph.ask.organisms import find_taxon, organisms
from rsfp_graph.graph.ask.protein_names import find_protein, look_up
from rsfp_graph.graph.ask.recording import RecordingGraph
from rsfp_graph.graph.ask.search import as_match, search
from rsfp_graph.graph.ask.suggestions import UnknownNameError
from rsfp_graph.graph.read.exporting import published_state
from rsfp_graph.graph.store import Graph
from rsfp_graph.graph.views import neighbours, overview
from rsfp_graph.graph.views import term as term_view
from rsfp_graph.graph.views.neighbours import FAN_OUT, network_of
from rsfp_graph.graph.views.overview import example_values, read_schema
from rsfp_graph.graph.views.protein import read_protein
from rsfp_graph.support.cells import cell_text
from rsfp_graph.workflows.train import MIN_POSITIVES_OF_NAMED_TERM

if TYPE_CHECKING:
    import networkx as nx

__all__ = [
    "FAN_OUT",
    "RecordingGraph",
    "UnknownNameError",
    "example_values",
    "feature_carriers",
    "feature_page",
    "graph_page",
    "home_page",
    "neighbourhood",
    "network_of",
    "organisms",
    "predicted_regions",
    "protein_page",
    "read_schema",
    "search",
    "state_of",
    "term_page",
]


def state_of(graph: Graph) -> str:
    """Changes with every load and run, so that what was worked out from the graph can be kept until then."""
    return repr([published_state(graph), graph.rows("MATCH (run:Run) RETURN run.name, run.created")])


def home_page(graph: RecordingGraph) -> dict[str, Any]:
    about = {"release": graph.require_ready(), "organisms": organisms(graph)}
    return {**about, **overview.read_summary(graph), "showcase": overview.read_showcase(graph)}


def protein_page(graph: RecordingGraph, name: str) -> dict[str, Any]:
    """The protein or, if several have the name, its `namesakes`."""
    [found] = look_up(graph.unrecorded, [name])
    if len(found.candidates) > 1:
        return {"namesakes": [as_match(protein) for protein in found.candidates]}
    view = read_protein(graph, found.accession or find_protein(graph.unrecorded, name))
    return {**vars(view), "training": overview.training_state(graph.unrecorded)}


def term_page(graph: RecordingGraph, name: str) -> dict[str, Any]:
    view = term_view.read_term(graph, names.find_term(graph.unrecorded, name))
    return {
        **view,
        "why_no_model": None if view["model"] else _why_no_model(graph, view["term"]),
        "fewest_carriers": MIN_POSITIVES_OF_NAMED_TERM,
        "organisms": organisms(graph.unrecorded),
    }


def _why_no_model(graph: Graph, term: dict[str, Any]) -> str:
    if term["obsolete"]:
        return "obsolete"
    if term["id"] in UNINFORMATIVE:
        return "too general"
    carriers = term_view.count_carriers(graph, term["id"], MIN_POSITIVES_OF_NAMED_TERM)
    if carriers < MIN_POSITIVES_OF_NAMED_TERM:
        return "too rare"
    return "never called" if term_view.is_weighed(graph, term["aspect"]) else "untrained"


def predicted_regions(
    graph: RecordingGraph, term: str, *, new: bool, outside: bool, taxon: str | None
) -> pl.DataFrame:
    organism = find_taxon(graph.unrecorded, taxon) if taxon else None
    wanted = term_view.RegionFilter(names.find_term(graph.unrecorded, term), new, outside, organism)
    return term_view.read_predicted_regions(graph, wanted)


def feature_page(graph: RecordingGraph, name: str) -> dict[str, Any]:
    return term_view.read_feature(graph, names.find_feature(graph.unrecorded, name))


def feature_carriers(graph: RecordingGraph, name: str) -> pl.DataFrame:
    return term_view.read_feature_carriers(graph, names.find_feature(graph.unrecorded, name))


def graph_page(
    graph: RecordingGraph, start: str, steps: Sequence[tuple[str, str]], cap: int
) -> dict[str, Any]:
    start = neighbours.find_node(graph.unrecorded, start)
    return {
        "start": start,
        "network": neighbours.neighbourhood(graph, start, steps, cap),
        "ways": {kind: list(ways) for kind, ways in neighbours.STEPS.items()},
        "first_ways": neighbours.FIRST_STEPS[start.partition(":")[0]],
        "cap": cap,
    }


def neighbourhood(
    graph: Graph, start: str, expand: Sequence[tuple[str, str]] = (), *, cap: int = FAN_OUT
) -> "nx.MultiDiGraph":
    """What the browser's graph view shows around `start`, such as "protein:GAL4" or "term:DNA binding".

    `expand` lists further steps as (node, way), such as ("region:P04386:1-50", "features"). Each step adds
    at most `cap` nodes. Nodes are keyed as `kind:id`, and every edge has a `type`.
    """
    import networkx as nx

    graph.require_ready()
    steps = [(neighbours.find_node(graph, node), way) for node, way in expand]
    found = neighbours.neighbourhood(graph, neighbours.find_node(graph, start), steps, cap)
    network = nx.MultiDiGraph()
    network.add_nodes_from((node["key"], _attributes(node, "key")) for node in found.nodes)
    network.add_edges_from(
        (e["source"], e["target"], _attributes(e, "source", "target")) for e in found.edges
    )
    return network


def _attributes(item: dict[str, Any], *identifying: str) -> dict[str, Any]:
    """Without nulls and lists, which GraphML and GEXF cannot hold."""
    return {
        name: cell_text(value, "g") if isinstance(value, list) else value
        for name, value in item.items()
        if value is not None and name not in identifying
    }
