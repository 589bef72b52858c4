"""GML: nested lists of keys and values.

networkx reads igraph's 1e-05 as 1, and refuses repeated edges that the file does not announce.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deeper_insights.reading import files
from deeper_insights.reading.formats.tables import GraphTables, Record, several_graphs

TOKEN = re.compile(r'"[^"]*"|#.*|[][]|[^][\s]+')
KEY = re.compile(r"[^\W\d][\w.]*")
Lists = dict[str, list[Any]]  # a key may repeat


def read(path: Path, encoding: str) -> GraphTables:
    tokens = [token for token in TOKEN.findall(files.text(path, encoding)) if token[0] != "#"]
    graphs = _pairs(iter([*tokens, "]"])).get("graph", [])
    if len(graphs) > 1:
        raise several_graphs([_record(graph).get("name") for graph in graphs])
    if not graphs or tokens.count("[") != tokens.count("]"):
        raise ValueError("it has no whole graph.")
    tables, directed = GraphTables(numbered=True), graphs[0].get("directed") == [1]
    for node in map(_record, graphs[0].get("node", [])):
        if node["id"] in tables.nodes:
            raise ValueError(f"two nodes have the id {node['id']}.")
        tables.add_node(node.pop("id"), node)
    for edge in map(_record, graphs[0].get("edge", [])):
        tables.add_edge(edge.pop("source"), edge.pop("target"), directed, edge)
    tables.check_ends()
    return tables


def _pairs(tokens: Iterator[str]) -> Lists:
    found: Lists = {}
    while (key := next(tokens)) != "]":
        if not KEY.fullmatch(key):
            raise ValueError(f"a key is needed where it has {key[:40]!r}.")
        token = next(tokens)
        found.setdefault(key, []).append(_pairs(tokens) if token == "[" else _value(token))
    return found


def _value(token: str) -> Any:
    if token[0] == '"':
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), token[1:-1]) or None
    if re.fullmatch(r"[-+]?\d+", token):
        return int(token)
    is_word = KEY.fullmatch(token) and token.lower() not in ("nan", "inf")
    return token if is_word else float(token)


def _record(pairs: Lists) -> Record:
    """Nested lists, such as `graphics`, are left out. networkx repeats a key for a list."""
    return {
        key: values[0] if len(values) == 1 else [v for v in values if v != "_networkx_list_start"]
        for key, values in pairs.items()
        if not isinstance(values[0], dict)
    }
