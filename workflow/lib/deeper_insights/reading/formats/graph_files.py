"""Which reader a file that holds a whole graph goes to."""

import re
from pathlib import Path
from typing import Any

from deeper_insights.reading import files
from deeper_insights.reading.formats import gml, lists, node_link, pajek, xml_graphs
from deeper_insights.reading.formats.tables import GraphTables

READERS = {
    "GraphML": xml_graphs.graphml,
    "GEXF": xml_graphs.gexf,
    "GML": gml.read,
    "Pajek": pajek.read,
    "SIF": lists.sif,
    "an adjacency list": lists.adjacency_list,
    "node-link JSON": node_link.read,
}
SUFFIXES = {".graphml": "GraphML", ".gexf": "GEXF", ".gml": "GML"}
SUFFIXES |= {".paj": "Pajek", ".pajek": "Pajek", ".sif": "SIF", ".adjlist": "an adjacency list"}
SUFFIXES |= {".json": "node-link JSON", ".cyjs": "node-link JSON"}
SIGNATURES = {r"<graphml\b": "GraphML", r"<gexf\b": "GEXF", r"(?im)^\W*\*vertices\s": "Pajek"}


def format_of(source: Any, encoding: str) -> str | None:
    """By the file's name. Where several formats share it, their first lines decide."""
    if (suffix := files.suffix(source)) == ".xml":
        return "GEXF" if xml_graphs.first_tag(files.existing(source)) == "gexf" else "GraphML"
    if suffix not in (".net", ".gml"):
        return SUFFIXES.get(suffix)
    with files.opened(files.existing(source), encoding) as file:
        start = file.read(2**14)
    found = (name for signature, name in SIGNATURES.items() if re.search(signature, start))
    return next(found, SUFFIXES.get(suffix))


def read(path: Path, kind: str, encoding: str) -> GraphTables:
    with files.reading_as(kind, files.existing(path)):
        return READERS[kind](path, encoding)
