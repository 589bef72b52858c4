"""GraphML and GEXF, from ElementTree's elements.

networkx drops nested graphs, further graphs and shared defaults in silence, and refuses mixed
directions and most of GEXF's namespaces.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, parse
from xml.parsers import expat

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files
from deeper_insights.reading.formats.tables import GraphTables, Record, several_graphs

WHOLE_NUMBERS = ("int", "integer", "long", "short", "byte", "biginteger")
FRACTIONS = ("float", "double", "bigdecimal")
DIRECTIONS = {"directed": True, "undirected": False, "mutual": False}


def graphml(path: Path, encoding: str) -> GraphTables:
    root, tables = _root(path, "graphml"), GraphTables()
    if root.find(".//hyperedge") is not None:
        raise ValueError("it has hyperedges. Give each as a node, with an edge to each member.")
    keys = {key.attrib["id"]: key for key in root.iter("key")}
    defaults = {
        tag: _defaults(k for k in keys.values() if k.get("for", "all") in (tag, "all"))
        for tag in ("node", "edge")
    }

    def attributes(element: Element) -> Record:
        found = dict(defaults[element.tag])
        for data in element.findall("data"):
            key = keys.get(data.attrib["key"], data)  # Neo4j declares none
            if len(data):  # yEd's drawing, of which only the caption counts
                if caption := data.findtext(f".//{element.tag.title()}Label", "").strip():
                    found.setdefault("label", caption)
            elif "yfiles.type" not in key.attrib:
                found.update([_cell(key, data.attrib["key"], data.text)])
        return found

    for graph in root.iter("graph"):
        usual = str(graph.get("edgedefault") == "directed").lower()
        for node in graph.findall("node"):
            tables.add_node(node.attrib["id"], attributes(node))
        for edge in graph.findall("edge"):
            directed = edge.get("directed", usual) in ("true", "1")
            ends = edge.attrib["source"], edge.attrib["target"]
            tables.add_edge(*ends, directed, attributes(edge))
    is_serial = all(re.fullmatch(r"n\d+(::n\d+)*", str(node)) for node in tables.nodes)
    tables.numbered = is_serial or any(key.get("attr.name") == "SUID" for key in keys.values())
    return tables


def gexf(path: Path, encoding: str) -> GraphTables:
    root, tables, changing = _root(path, "gexf"), GraphTables(), set()
    declared: dict[str, dict[str, Element]] = {"node": {}, "edge": {}}
    for group in root.iter("attributes"):
        declared[group.get("class", "node")] |= {key.attrib["id"]: key for key in group}
    defaults = {tag: _defaults(keys.values()) for tag, keys in declared.items()}

    def attributes(element: Element) -> Record:
        found: Record = {}
        for cell in element.iterfind("attvalues/attvalue"):
            code = cell.get("for") or cell.attrib["id"]
            name, value = _cell(declared[element.tag].get(code, cell), code, cell.get("value"))
            if found.setdefault(name, value) is not value and found[name] != value:
                changing.add(name)
        return defaults[element.tag] | found

    titles = {key.get("title") for key in declared["node"].values()}
    caption = "caption" if "label" in titles else "label"
    for node, text in _captions(list(root.iter("node"))).items():
        tables.add_node(node.attrib["id"], ({caption: text} if text else {}) | attributes(node))
    usual = root.find("graph[@defaultedgetype='directed']") is not None
    for edge in root.iter("edge"):
        own = {name: edge.get(name) for name in ("weight", "kind", "label") if edge.get(name)}
        if edge.get("type", "mutual") not in DIRECTIONS:  # networkx puts an attribute `type` there
            own["type"] = edge.get("type")
        directed = DIRECTIONS.get(edge.get("type", ""), usual)
        ends = edge.attrib["source"], edge.attrib["target"]
        tables.add_edge(*ends, directed, own | attributes(edge))
    for name in sorted(changing):
        tables.warnings.append(f"the attribute '{name}' changes over time, and is left out.")
        for record in (*tables.nodes.values(), *tables.edges):
            record.pop(name, None)
    return tables


def _captions(nodes: list[Element]) -> dict[Element, str | None]:
    """networkx and Gephi write a node's id where it has no label."""
    uses = Counter(node.get("label") for node in nodes)
    fillers = {node for node in nodes if node.get("label") == node.get("id")}
    if all(uses[node.get("label")] > 1 for node in fillers):  # such as node 0 of class 0
        fillers = set()
    return {node: None if node in fillers else node.get("label") for node in nodes}


def _defaults(keys: Iterable[Element]) -> Record:
    cells = (_cell(key, key.attrib["id"], key.findtext("default")) for key in keys)
    return {name: value for name, value in cells if value is not None}


def _cell(key: Element, code: str, text: str | None) -> tuple[str, Any]:
    """The name and the value. GraphML and GEXF declare them in different words."""
    name = key.get("attr.name", key.get("title", code))
    return name, _typed(text, key.get("attr.type", key.get("type")))


def _typed(text: str | None, kind: str | None) -> Any:
    if not (text and text.strip()):
        return None
    if kind == "boolean":
        return text.strip().lower() in ("true", "1")
    return int(text) if kind in WHOLE_NUMBERS else float(text) if kind in FRACTIONS else text


def _root(path: Path, tag: str) -> Element:
    """Without namespaces, of which each version and program has its own."""
    if (found := first_tag(path)) != tag:
        raise ValueError(f"its first element is <{found}>.")
    with files.opened(path) as file:
        root = parse(file).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if len(graphs := root.findall("graph")) > 1:
        raise several_graphs([graph.get("id") for graph in graphs])
    return root


def first_tag(path: Path) -> str:
    """Refuses entities, which are declared before it and could fill the memory or name files."""

    def refuse(name: str, *_: object) -> None:
        raise InputError(f"{path} declares the XML entity '{name}'. Entities are never expanded.")

    parser, tags = expat.ParserCreate(), []
    parser.EntityDeclHandler, parser.StartElementHandler = refuse, lambda tag, _: tags.append(tag)
    with files.reading_as("XML", path), files.opened(path) as file:
        while not tags:
            parser.Parse(block := file.read(2**12), not block)
    return tags[0].rpartition(":")[2]
