"""What the user has handed over, and which of it gives the edges, the features and the labels.

What the graph brings along fills a role only if nothing is named for that role. Text that is no
file names an attribute of a networkx graph, or a column of the node table.
"""

import os
from dataclasses import replace
from typing import Any

import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files, ids
from deeper_insights.reading.edges.graph_input import GraphInput, name_kinds
from deeper_insights.reading.formats import arrays, graph_files
from deeper_insights.reading.nodes import opening
from deeper_insights.reading.nodes.per_node import PerNode, sheets
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges
from deeper_insights.reading.tables import headers, names
from deeper_insights.reading.tables.sheet import Sheet

OWN = Ellipsis  # stands for a graph file's own table, which is made anew in each round
ID_COLUMNS = 3  # among the first so many of a table, its ids are looked for


class Inputs:
    """`graph` may be a list, whose edges all count, or None, which makes the rows the nodes."""

    def __init__(self, graph: Any, features: Any, nodes: Any, options: Options) -> None:
        _check_node_table(nodes)
        self.options = options
        self.graphs = [GraphInput.of(each, options) for each in _several(graph)]
        name_kinds(self.graphs, options)
        # Of several, one that lists its nodes is the one whose attributes count.
        self.graphs.sort(key=lambda each: each.edges.lines is not None)
        self.attributes = self.graphs[0].attributes if self.graphs else None
        self.table = self._opened(nodes, "nodes")
        self.feature_columns: list[str] = []
        self.features = self._opened_features(features)
        self.rows = None if self.graphs else opening.rows_as_nodes(self.table or self.features)
        described = sheets(self.table, self.features)
        for at, sheet in enumerate(described):
            if self.graphs or at:
                opening.load(sheet, self._named(described)[1], described[:at])

    def with_labels(self, labels: Any, further: dict[str, Any]) -> tuple[list[Edges], PerNode]:
        """Each graph's edges, and the inputs with a row per node. `further` labels are by role."""
        options, attributes = self.options, self.attributes or {}
        if labels is None and self.table is None and options.label_columns in list(attributes):
            options, labels = replace(options, label_columns=None), options.label_columns
        elif isinstance(labels, str) and labels not in attributes and self._has_columns([labels]):
            options, labels = replace(options, label_columns=labels), None
        by_role = {
            role: [self._opened_labels(each, role) for each in opening.several(sources)]
            for role, sources in {"labels": labels, **further}.items()
        }
        described = sheets(self.table, self.features)
        tables = sheets(*(each for sources in by_role.values() for each in sources))
        if not self.graphs and described:
            self._follow_ids_of(tables, described[0])
        graphs, known, own = self._named(described + tables)
        for sheet in tables:
            headers.settle_for_nodes(sheet, known, described)

        named, features, table = by_role.pop("labels"), self.features, self.table
        *named, features, table = (
            own if each is OWN else each for each in (*named, features, table)
        )
        linqs = [s for s in sheets(features, *named) if files.suffix(s.source) == ".content"]
        if linqs:  # one file for both
            features, named = features or linqs[0], named or linqs[:1]
        if table is None and features is None:
            features, table = self.graphs[0].features, own
        brought = self._opened(self.graphs[0].labels, "labels") if graphs and not named else None
        chosen = self.feature_columns or options.listed("feature_columns")
        chosen = chosen if table is None or features is None else []
        return graphs, PerNode(
            known, options, named, by_role, features, table, own, brought, chosen
        )

    def about_attributes(self, labels: Any) -> list[str]:
        """A warning, for a networkx graph whose attributes are no features as none was named."""
        label = labels if isinstance(labels, str) else "label" if labels is None else None
        unused = [name for name in self.attributes or {} if name != label]
        if not (unused and label) or self.table is not None or self.features is not None:
            return []
        return [
            f"graph: there are no features. The attributes {ids.quoted(unused)} are unused; "
            f"to use them, pass features={unused[:5]}."
        ]

    def _follow_ids_of(self, labels: list[Sheet], table: Sheet) -> None:
        """In a table whose rows we numbered, the ids are a column that heads the labels too."""
        headings = {sheet.top[0] for sheet in labels if sheet.width > 1} - names.LABEL - {""}
        if not table.top[table.id_column or 0] and (found := headings & set(table.top)):
            table.id_column = table.top.index(min(found))
            self.rows = opening.listed_nodes(table)

    def _named(self, others: list[Sheet]) -> tuple[list[Edges], Edges, Sheet | None]:
        """Each graph's edges, all their nodes, and the first graph's own table.

        A graph file may name its nodes in several ways, and takes the one that the `others` use.
        """
        if not self.graphs:
            assert self.rows is not None
            return [], self.rows, None
        tables = others if any(each.table is not None for each in self.graphs) else []
        mentioned = [c for s in tables for i in range(s.width)[:ID_COLUMNS] for c in s.column(i)]
        named = [each.named(mentioned, self.options) for each in self.graphs]
        graphs, (known, own) = [edges for edges, _ in named], named[0]
        if len(graphs) > 1:
            nodes = ids.joined([pd.Series(each.nodes) for each in graphs])
            known = replace(known, nodes=ids.index(nodes.unique()))
        return graphs, known, own

    def _opened(self, source: Any, role: str, name: str = "") -> Any:
        first = self.graphs[0] if self.graphs else None
        own_file = first.source if first and first.table is not None else None
        if own_file and files.is_same(source, own_file):
            return OWN
        is_graph = graph_files.format_of(source, self.options.encoding)
        known = self._named([])[1].nodes if first and is_graph else []
        return opening.opened(source, role, self.options, known, name)

    def _opened_labels(self, source: Any, role: str) -> Any:
        """The name of a column stays text."""
        if isinstance(source, str):
            if source in (attributes := self.attributes or {}):
                return self._opened(attributes[source], "labels", role)
            if self._has_columns([source]):
                return source
            self._check_exists([source])
        return self._opened(source, "labels", role)

    def _opened_features(self, features: Any) -> Any:
        wanted = list(features) if isinstance(features, list | tuple) else [features]
        if not (wanted and all(isinstance(name, str) for name in wanted)):
            return self._opened(features, "features")
        if set(wanted) <= (attributes := self.attributes or {}).keys():
            values = attributes[wanted[0]]
            if isinstance(features, str) and not any(map(_has_text, values.values())):
                return self._opened(values, "features")
            nodes = self.graphs[0].edges.nodes
            columns = [[attributes[name].get(node) for node in nodes] for name in wanted]
            table = pd.DataFrame(dict(enumerate([nodes, *columns])))
            sheet = self._opened(table.set_axis(["node", *wanted], axis=1), "nodes", "features")
            sheet.id_column = 0
            return sheet
        if self._has_columns(wanted):
            self.feature_columns = wanted
            return None
        self._check_exists(wanted)
        return self._opened(features, "features")

    def _has_columns(self, wanted: list[str]) -> bool:
        """Whether the node table has them."""
        is_named = isinstance(self.table, Sheet) or not self.graphs
        table = self.table if is_named else self._named([])[2]
        are_files = any(map(os.path.lexists, wanted))
        return table is not None and not are_files and {*wanted} <= {*table.top}

    def _check_exists(self, wanted: list[str]) -> None:
        for name in (name for name in wanted if not os.path.lexists(name)):
            if self.attributes is not None and name not in self.attributes:
                raise InputError(f"graph: no node has the attribute '{name}'.")
            if self.table is not None:
                raise InputError(f"{name}: no such file, nor such a column in the node table.")


def _check_node_table(nodes: Any) -> None:
    if not (nodes is None or files.is_path(nodes) or isinstance(nodes, pd.DataFrame)):
        raise InputError(f"nodes: a data frame or a path is needed, not a {type(nodes).__name__}.")
    if files.suffix(nodes) in (*arrays.FILES, ".content"):
        raise InputError(f"{nodes} is no node table. Give it as the features or the labels.")


def _several(graph: Any) -> list[Any]:
    """A list of pairs is no list of graphs."""
    if isinstance(graph, list | tuple) and not any(isinstance(g, list | tuple) for g in graph):
        return list(graph)
    return [] if graph is None else [graph]


def _has_text(value: Any) -> bool:
    return any(isinstance(v, str) for v in (value if isinstance(value, list | set) else [value]))
