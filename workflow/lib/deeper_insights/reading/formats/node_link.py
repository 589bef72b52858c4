"""JSON with a list of nodes and one of links, from networkx, D3, Cytoscape, vis or graphology."""

import json
from pathlib import Path
from typing import Any

from deeper_insights.reading import files
from deeper_insights.reading.formats.tables import GraphTables, Record

WRAPPERS = ("data", "attributes", "properties", "metadata")


def read(path: Path, encoding: str) -> GraphTables:
    whole = json.loads(files.text(path, encoding))
    graph = whole.get("elements", whole) if isinstance(whole, dict) else None
    links = graph.get("links", graph.get("edges")) if isinstance(graph, dict) else None
    if not (graph and isinstance(links, list) and isinstance(graph.get("nodes"), list)):
        raise ValueError("it has no lists of 'nodes' and 'links'. Save it as CSV or GraphML.")
    tables = GraphTables(numbered="elements" in whole)
    for position, node in enumerate(map(_record, graph["nodes"])):
        key = next((key for key in ("id", "key") if key in node), None)
        name = _name(node.pop(key)) if key else position
        if "elements" in whole and node.get("value") in (name, node.get("name")):
            node.pop("value", None)  # networkx repeats the id there
        tables.add_node(name, node)
        tables.numbered |= key is None
    edges = list(map(_record, links))
    ends = [
        _name(edge.pop(usual if usual in edge else other))
        for edge in edges
        for usual, other in (("source", "from"), ("target", "to"))
    ]
    spelled, names = {str(name): name for name in tables.nodes}, list(tables.nodes)
    are_positions = all(isinstance(end, int) and 0 <= end < len(names) for end in ends)  # as in D3
    if are_positions and not all(str(end) in spelled for end in ends):
        spelled = {str(position): name for position, name in enumerate(names)}
    ends = [spelled.get(str(end), end) for end in ends]
    directed = whole.get("directed") is True or whole.get("options", {}).get("type") == "directed"
    for source, target, edge in zip(ends[::2], ends[1::2], edges, strict=True):
        tables.add_edge(source, target, directed, edge)
    tables.check_ends()
    return tables


def _record(item: Any) -> Record:
    """Other nested records, such as `position`, are left out."""
    if not isinstance(item, dict):
        raise ValueError(f"a node or a link is an object with keys, and one is {item!r:.40}.")
    for wrapper in WRAPPERS:
        if isinstance(item.get(wrapper), dict):
            item = item[wrapper] | item
    return {key: value for key, value in item.items() if not isinstance(value, dict)}


def _name(node: Any) -> Any:
    return str(tuple(node)) if isinstance(node, list) else node
