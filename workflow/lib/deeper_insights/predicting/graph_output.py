"""The graph with a table's columns as node attributes, for Gephi and Cytoscape."""

import io
from pathlib import Path

import pandas as pd
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph

# networkx writes these into GEXF's own fields, and not as attributes.
RESERVED = {"id", "pid", "start", "end", "viz", "parents", "spells", "slices", "class"}


def write_graph(table: pd.DataFrame, graph: Graph, path: Path) -> None:
    """Gephi shows `label` as a node's caption and cannot colour by it, so `class` repeats it."""
    import networkx as nx  # slow to import

    table = table.sort_index()  # into the graph's order
    names = table["node"].astype(str).to_numpy()
    columns = table.drop(columns="node")
    columns = columns.rename(
        columns=lambda name: f"input_{name}" if name in RESERVED else str(name)
    )
    if "label" in columns:
        columns["class"] = columns["label"]
    network = nx.Graph()
    for name, row in zip(names, columns.to_dict("records"), strict=True):
        network.add_nodes_from([(name, {key: v for key, v in row.items() if not pd.isna(v)})])
    edges = sp.triu(graph.adjacency[: len(names), : len(names)]).tocoo()
    ends = names[edges.row], names[edges.col], edges.data.tolist()
    network.add_weighted_edges_from(zip(*ends, strict=True))
    write = nx.write_gexf if path.suffix.lower() == ".gexf" else nx.write_graphml_xml
    write(network, xml := io.BytesIO())
    path.write_bytes(xml.getvalue().replace(b"\r", b"&#13;"))  # a bare one is read as a newline
