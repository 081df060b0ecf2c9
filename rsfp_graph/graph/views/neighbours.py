"""A small piece of the graph around one node, grown a step at a time.

A node is named by its kind and key, such as `protein:P04386` or `term:GO:0003677`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rsfp_graph.biology.codes import BY_EXPERIMENT, UNINFORMATIVE
from rsfp_graph.errors import InputError
from rsfp_graph.graph.ask import names
from rsfp_graph.graph.ask.answers import Answer, Limits, read_answer
from rsfp_graph.graph.ask.protein_names import find_protein
from rsfp_graph.graph.store import Graph

FAN_OUT = 8
MOST_STEPS = 40

_KINDS = {
    "protein": ("Protein", "accession", find_protein),
    "region": ("Region", "id", names.find_region),
    "term": ("GOTerm", "id", names.find_term),
    "feature": ("Feature", "id", names.find_feature),
}
_FEATURE_ORDER = "b.source <> 'InterPro', b.type <> 'Domain', b.id"
# For each kind of node, the ways to go from `a` over `edge` to `b`, and which of them to keep first.
STEPS = {
    "protein": {
        "regions": ("-[edge:HAS_REGION]->(b)", "b.start"),
        "predictions": (
            "-[:HAS_REGION]->()-[call:PREDICTED {most_specific: true}]->(b)\n"
            "WITH a, b, max(call.score) AS score, collect(call) AS edge",
            "score DESC, b.id",
        ),
        "experiments": (
            "-[:HAS_REGION*0..1]->()-[fact:ANNOTATED_WITH]->(b)\n"
            "WHERE fact.evidence IN $experimental AND NOT b.id IN $uninformative\n"
            "  AND b.aspect = 'molecular_function'\nWITH a, b, collect(fact) AS edge",
            "b.id",
        ),
        "features": ("-[hit:HAS_MATCH]->(b)\nWITH a, b, head(collect(hit)) AS edge", _FEATURE_ORDER),
    },
    "region": {
        "protein": ("<-[edge:HAS_REGION]-(b)", "b.accession"),
        "predictions": ("-[edge:PREDICTED {most_specific: true}]->(b)", "edge.score DESC, b.id"),
        "annotations": ("-[fact:ANNOTATED_WITH]->(b)\nWITH a, b, collect(fact) AS edge", "b.id"),
        "similarity": ("-[edge:SIMILAR_TO]-(b)", "edge.cosine DESC, b.id"),
        "features": ("-[edge:HAS_FEATURE]->(b)", _FEATURE_ORDER),
    },
    "term": {
        "ontology": (
            "-[edge:IS_A|PART_OF]-(b)",
            "endNode(edge) = a, COUNT { (b)<-[:PREDICTED]-() } DESC, b.id",
        ),
        "predictions": ("<-[edge:PREDICTED]-(b)", "edge.score DESC, b.id"),
        "features": ("<-[edge:MAPS_TO]-(b)", "COUNT { (b)<-[:HAS_MATCH]-() } DESC, b.id"),
    },
    "feature": {
        "regions": ("<-[edge:HAS_FEATURE]-(b)", "b.id"),
        "ontology": ("-[edge:MAPS_TO]->(b)", "b.id"),
    },
}
FIRST_STEPS = {
    "protein": ("regions", "predictions", "experiments"),
    "region": ("protein", "predictions", "annotations", "similarity"),
    "term": ("ontology", "predictions"),
    "feature": ("regions", "ontology"),
}
_EDGES_AMONG = """MATCH (a) WHERE elementId(a) IN $nodes
MATCH (a)-[edge:HAS_REGION|PREDICTED|ANNOTATED_WITH|NOT_ANNOTATED_WITH|HAS_FEATURE|MAPS_TO|IS_A|PART_OF]->(b)
WHERE elementId(b) IN $nodes
RETURN edge"""
_GENES = """MATCH (region:Region)<-[:HAS_REGION]-(protein) WHERE region.id IN $regions
RETURN region.id AS region, protein.gene AS gene"""
_SHOWN = (
    "name",
    "gene",
    "description",
    "organism",
    "kind",
    "start",
    "end",
    "length",
    "source",
    "type",
    "aspect",
)


@dataclass(frozen=True)
class Network:
    """Nodes have key, kind and id; edges have source, target and type. Both carry a few properties."""

    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    capped: list[tuple[str, str]] = field(default_factory=list)
    """The steps that had more neighbours than the cap."""


def find_node(graph: Graph, node: str) -> str:
    """`kind:key` for `kind:name`, where the name may be any that the kind is known by."""
    kind, _, name = node.partition(":")
    if kind not in _KINDS:
        raise InputError(f"A node is written as KIND:NAME, where the kind is one of {', '.join(_KINDS)}.")
    return f"{kind}:{_KINDS[kind][2](graph, name)}"


def neighbourhood(
    graph: Graph, start: str, steps: Sequence[tuple[str, str]] = (), cap: int = FAN_OUT
) -> Network:
    """What is nearest to `start`, grown by each (node, way) of `steps`; at most `cap` nodes a step."""
    if len(steps) > MOST_STEPS:
        raise InputError(f"A view can be expanded {MOST_STEPS} times. Start anew from one of its nodes.")
    kind = start.partition(":")[0]
    every_step = list(dict.fromkeys([*((start, way) for way in FIRST_STEPS[kind]), *steps]))
    answers = [_read(graph, f"{_match(kind)} RETURN a", 1, key=start.partition(":")[2])]
    answers += [_step(graph, node, way, cap) for node, way in every_step]
    capped = [step for step, answer in zip(every_step, answers[1:], strict=True) if answer.truncated]
    network = network_of(graph, answers)
    return Network(network.nodes, network.edges, capped)


def network_of(graph: Graph, answers: Iterable[Answer]) -> Network:
    """The nodes that the answers returned, and the edges among them: `extra` if no answer returned it."""
    nodes: dict[str, dict[str, Any]] = {}
    returned: dict[str, dict[str, Any]] = {}
    for answer in answers:
        nodes |= {element: _node(element, **node) for element, node in answer.nodes.items()}
        returned |= answer.edges
    regions = {node["id"]: node for node in nodes.values() if node["kind"] == "region"}
    for row in graph.rows(_GENES, regions=list(regions)) if regions else ():
        regions[row["region"]]["gene"] = row["gene"]
    among = _read(graph, _EDGES_AMONG, None, nodes=sorted(nodes)).edges if nodes else {}
    # A pair often has many annotations, which are drawn as one link.
    alike: dict[tuple[str, str, str], list[dict[str, Any]]] = defaultdict(list)
    for element, edge in (returned | among).items():
        if edge["source"] in nodes and edge["target"] in nodes:
            ends = nodes[edge["source"]]["key"], nodes[edge["target"]]["key"], edge["type"]
            alike[ends].append(edge["properties"] | {"returned": element in returned})
    edges = [_edge(*ends, alike[ends]) for ends in sorted(alike)]
    return Network(sorted(nodes.values(), key=lambda node: node["key"]), edges)


def _edge(source: str, target: str, type: str, alike: list[dict[str, Any]]) -> dict[str, Any]:
    is_annotation = type.endswith("ANNOTATED_WITH")
    codes = {str(edge["evidence"]) for edge in alike if is_annotation and "evidence" in edge}
    experiments = codes.intersection(BY_EXPERIMENT)
    return {
        "source": source,
        "target": target,
        "type": type,
        "extra": not any(edge["returned"] for edge in alike),
        "experimental": type == "ANNOTATED_WITH" and bool(experiments),
        "evidence": " ".join(sorted(experiments or codes)) or None,
        **{name: alike[0].get(name) for name in ("score", "placement", "known", "cosine")},
    }


def _node(element: str, labels: list[str], properties: dict[str, Any]) -> dict[str, Any]:
    shown = {name: properties[name] for name in _SHOWN if name in properties}
    shown["region_kind"] = shown.pop("kind", None)
    for kind, (label, key, _) in _KINDS.items():
        if label in labels and key in properties:
            return {**shown, "key": f"{kind}:{properties[key]}", "kind": kind, "id": properties[key]}
    return {**shown, "key": f"other:{element}", "kind": "other", "id": properties.get("id", ":".join(labels))}


def _step(graph: Graph, node: str, way: str, cap: int) -> Answer:
    kind, _, key = node.partition(":")
    if way not in STEPS.get(kind, ()):
        raise InputError(f"{node[:80]!r} cannot be expanded along {way[:80]!r}.")
    pattern, order = STEPS[kind][way]
    query = f"{_match(kind)}{pattern}\nRETURN a, edge, b ORDER BY {order} LIMIT $limit"
    lists = {"experimental": list(BY_EXPERIMENT), "uninformative": sorted(UNINFORMATIVE)}
    used = {name: value for name, value in lists.items() if f"${name}" in pattern}
    # Leaving out some of a protein's own regions would misdraw it.
    cap = 5 * cap if (kind, way) == ("protein", "regions") else cap
    return _read(graph, query, cap, key=key, limit=cap + 1, **used)


def _match(kind: str) -> str:
    label, key, _ = _KINDS[kind]
    return f"MATCH (a:{label} {{{key}: $key}})"


def _read(graph: Graph, query: str, rows: int | None, **parameters: Any) -> Answer:
    return read_answer(graph, query, parameters, Limits(rows=rows))
