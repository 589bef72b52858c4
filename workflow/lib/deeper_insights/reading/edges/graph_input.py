"""What a user gives as the graph: its edges, and what comes with them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files, ids, limits
from deeper_insights.reading.edges import edge_list
from deeper_insights.reading.formats import arrays, exports, graph_files, objects
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Origin
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import bare_name
from deeper_insights.reading.tables.sheet import Sheet

NAMING = ("name", "label", "caption")
NARROWEST_MATRIX = 4  # a narrower array is more likely a list of edges


@dataclass
class GraphInput:
    edges: Edges
    labels: Any = None
    features: Any = None
    table: pd.DataFrame | None = None  # a file's attributes of nodes, with the ids first
    numbered: bool = False
    attributes: dict[Any, dict] | None = None  # a networkx graph's
    source: Any = None  # if it is a path

    @classmethod
    def of(cls, graph: Any, options: Options) -> "GraphInput":
        if hasattr(graph, "is_multigraph"):
            found = _from_networkx(graph, options)
        elif hasattr(graph, "num_node_features"):
            found = cls(*objects.from_pyg(graph))
        elif sp.issparse(graph) or isinstance(graph, np.ndarray):
            found = cls(_from_matrix(arrays.Stored(graph, objects.graph_origin()), 0, options))
        elif files.suffix(graph) in arrays.FILES:
            matrix, labels, features = arrays.graph_in(Path(graph))
            first = 1 if files.suffix(graph) == ".mtx" else 0
            found = cls(_from_matrix(matrix, first, options), labels, features)
        elif kind := graph_files.format_of(graph, options.encoding):
            tables = graph_files.read(Path(graph), kind, options.encoding)
            origin = Origin(str(graph), "edge", [kind], [f"{graph}: {w}" for w in tables.warnings])
            found = _from_tables(*tables.frames(), origin, options)
            found.numbered = tables.numbered
        elif files.is_path(graph) or isinstance(graph, pd.DataFrame):
            found = _from_sheet(Sheet(graph, "edges", options))
        else:
            raise InputError(
                f"graph: cannot use a {type(graph).__name__}. Allowed: a PyG Data, a networkx "
                "graph, an adjacency matrix, a data frame of edges, or a path."
            )
        found.edges.directed = options.directed or found.edges.directed
        found.source = graph if files.is_path(graph) else None
        return found

    def named(self, mentioned: list[str], options: Options) -> tuple[Edges, Sheet | None]:
        """The edges and the table of attributes, with the ids that other files have `mentioned`."""
        if self.table is None:
            return self.edges, None
        table, origin = self.table.copy(deep=False), self.edges.origin.copy()
        column = self._naming_column(table, mentioned, options)
        nodes = self.edges.nodes
        if column:
            table.isetitem(column, nodes := self._names(table, column))
            origin.how.append(f"ids from '{table.columns[column]}'")
            table = table.iloc[:, 1:]
        attributes = Origin(origin.name, "node", ["node attributes"], is_file=origin.is_file)
        sheet = Sheet(table, "nodes", options, attributes)
        sheet.id_column = max(column - 1, 0)
        return replace(self.edges, nodes=ids.index(nodes), origin=origin), sheet

    def _naming_column(self, table: pd.DataFrame, mentioned: list[str], options: Options) -> int:
        """GML, Pajek, igraph and Cytoscape number the nodes, and keep names in an attribute."""
        declared = [name for name, kind in options.declared_kinds().items() if kind == "id"]
        columns = list(table.columns)
        keys = [key for key in (*declared, *NAMING) if key in columns[1:]]
        found = {(i := columns.index(key, 1)): self._names(table, i) for key in keys}
        found = {i: text for i, text in found.items() if text.is_unique and not text.hasnans}
        if chosen := [i for i in found if columns[i] in declared]:
            return chosen[0]
        own = {0: pd.Series(self.edges.nodes)}
        candidates = found | own if self.numbered else own | found
        wanted = ids.respelled(pd.Index(mentioned, dtype="str"))
        hits = {i: text.isin(wanted).sum() for i, text in candidates.items()}
        # Row numbers and classes may look like ids too, so the format's own choice is preferred.
        return next(i for i, count in hits.items() if 2 * count >= max(hits.values()))

    def _names(self, table: pd.DataFrame, column: int) -> pd.Series:
        """A node without a caption is shown by its id."""
        text = ids.as_text(table.iloc[:, column])
        return text if table.columns[column] == "name" else text.fillna(pd.Series(self.edges.nodes))


def name_kinds(graphs: list[GraphInput], options: Options) -> None:
    """Files are parts of one list if their columns, and the telling words of their names, agree."""
    words = [
        re.findall(r"[^\W\d_]{3,}", Path(g.source or "").name.split(".")[0].lower()) for g in graphs
    ]
    stems = [" ".join(word for word in each if word not in names.ANY_EDGES) for each in words]
    headers = [",".join(map(bare_name, each.edges.header)) for each in graphs]
    ends = names.SOURCE | names.TARGET
    for graph, stem, header in zip(graphs, stems, headers, strict=True):
        telling = "" if ends.issuperset(header.split(",")) or len(set(headers)) == 1 else header
        if len(graphs) > 1 and options.edge_types != "none":
            graph.edges.kind = stem or telling


def _from_matrix(stored: arrays.Stored, first: int, options: Options) -> Edges:
    """Its rows are numbered from `first`. A masked entry is no edge."""
    matrix, origin = stored.values, stored.origin
    matrix = matrix.filled(0) if isinstance(matrix, np.ma.MaskedArray) else matrix
    is_square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    if not (is_square or (matrix.ndim == 2 and min(matrix.shape) >= NARROWEST_MATRIX)):
        cause = f"an adjacency matrix is square, and this has shape {tuple(matrix.shape)}."
        raise InputError(f"{origin.name}: {cause} Give a list of edges as a data frame.")
    limits.check("nodes", max(matrix.shape), origin.name)
    links = sp.coo_array(arrays.as_numbers(matrix, origin.name))
    rows, columns = (pd.RangeIndex(first, first + size) for size in matrix.shape)
    if not is_square:
        table = exports.rows_to_columns(links, rows, columns)
        return edge_list.from_list(Sheet(table, "edges", options, origin))
    weight = None if (links.data == 1).all() else links.data.astype(float)
    nodes = ids.index(rows.to_numpy() if stored.nodes is None else stored.nodes)
    directed = exports.is_one_way(links.row, links.col, weight)
    return Edges(nodes, np.array(links.coords), weight, origin, directed=directed)


def _from_sheet(sheet: Sheet) -> GraphInput:
    if (tables := exports.unfolded(sheet)) is None:
        return GraphInput(edge_list.from_list(sheet))
    links, nodes = tables
    origin = replace(sheet.described(range(sheet.width)), unit="edge")
    if nodes is None:
        return GraphInput(edge_list.from_list(Sheet(links, "edges", sheet.options, origin)))
    return _from_tables(links, nodes, origin, sheet.options)


def _from_tables(
    links: pd.DataFrame, nodes: pd.DataFrame, origin: Origin, options: Options
) -> GraphInput:
    listed = ids.index(nodes.iloc[:, 0])
    if listed.hasnans or not listed.is_unique:
        raise InputError(f"{origin.name}: each node needs an id of its own.")
    found = edge_list.from_tables(Sheet(links, "edges", options, origin), listed, origin)
    found.nodes = ids.as_text(found.nodes) if origin.is_file else found.nodes
    table = nodes.reset_index(drop=True).reindex(range(len(found.nodes)))
    table.isetitem(0, pd.Series(found.nodes))
    return GraphInput(found, table=table)


def _from_networkx(network: Any, options: Options) -> GraphInput:
    chosen = [*options.listed("edge_columns")[-1:], *options.listed("edge_types")]
    wanted = dict.fromkeys(["weight", *names.EDGE_TYPE, "edge_type", *chosen])
    origin = objects.graph_origin()
    sheet = Sheet(objects.edge_table(network, wanted), "edges", options, origin)
    found = edge_list.from_tables(sheet, pd.RangeIndex(len(network)), origin)
    found.nodes, attributes = ids.index(list(network)), objects.node_attributes(network)
    return GraphInput(found, attributes.get("label"), attributes=attributes)
