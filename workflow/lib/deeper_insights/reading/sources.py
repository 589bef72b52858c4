"""Lead a user's files or objects through the steps of reading.

What the graph brings along fills a role only if nothing is named for that role.
"""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.graphs.target import Target
from deeper_insights.reading import (
    dataset,
    files,
    headers,
    ids,
    opening,
    own_output,
    roles,
    stray_rows,
    targets,
)
from deeper_insights.reading.cells import as_names
from deeper_insights.reading.dataset import Dataset, Joined, Parts
from deeper_insights.reading.features import Features
from deeper_insights.reading.formats import arrays
from deeper_insights.reading.graph_input import GraphInput, name_kinds
from deeper_insights.reading.label_table import LabelTable
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Origin
from deeper_insights.reading.per_node import PerNode, sheets
from deeper_insights.reading.sheet import Sheet
from deeper_insights.reading.two_kinds import Kinds
from deeper_insights.tasks.classes import Classes

OWN = object  # stands for the graph file's own table, which is made anew in each round
ANSWERS = ("label", "value", "rank", "source")
ID_COLUMNS = 3  # among the first so many of a table, its ids are looked for


def read_dataset(
    graph: Any,
    labels: Any,
    features: Any,
    options: Options,
    nodes: Any = None,
    *,
    unlabelled_ok: bool = False,
) -> Dataset:
    return GraphReader(graph, features, options, nodes).dataset(labels, unlabelled_ok=unlabelled_ok)


def read_output(source: Any, nodes: pd.Index) -> pd.DataFrame:
    """The answers in an output of ours, by node number. Nodes that are gone are left out."""
    known = Edges.none_among(nodes, Origin("graph"))
    sheet = opening.opened(source, "labels", Options(), known, "previous")
    if isinstance(sheet, Sheet):
        headers.settle_for_nodes(sheet, known)
    if not (isinstance(sheet, Sheet) and own_output.columns(sheet)):
        name = source if files.is_path(source) else "previous"
        raise InputError(f"{name} is no output of `predict`: it needs its column 'source'.")
    sheet.is_escaped, node = True, roles.node_column(sheet, known)
    wanted = [i for i in own_output.columns(sheet) if sheet.top[i] in ANSWERS]
    rows = sheet.read([node], wanted)
    table = pd.DataFrame({sheet.top[i]: as_names(rows[i]) for i in wanted})
    for i in (i for i in wanted if sheet.top[i] in ("value", "rank")):
        table[sheet.top[i]] = parsed(rows[i], sheet.decimal([i]))
    found = ids.positions(ids.index(rows[node]), nodes)
    return table.set_axis(found)[found >= 0]


class GraphReader:
    """A graph with its features, read once, to which any labels can be attached.

    `graph` may be a list, whose edges all count, or None, which makes the rows the nodes.
    """

    def __init__(self, graph: Any, features: Any, options: Options, nodes: Any = None) -> None:
        if not (nodes is None or files.is_path(nodes) or isinstance(nodes, pd.DataFrame)):
            kind = type(nodes).__name__
            raise InputError(f"nodes: a data frame or a path is needed, not a {kind}.")
        if files.suffix(nodes) in (*arrays.FILES, ".content"):
            raise InputError(f"{nodes} is no node table. Give it as the features or the labels.")
        self.options = options
        graphs = [] if graph is None else graph if _is_several(graph) else [graph]
        self.graphs = [GraphInput.of(each, options) for each in graphs]
        name_kinds(self.graphs, options)
        # The first is the one whose attributes count.
        self.graphs.sort(key=lambda each: each.edges.lines is not None)
        self.attributes = self.graphs[0].attributes if self.graphs else None
        self.table = self._opened(nodes, "nodes")
        self.feature_columns: list[str] = []
        self.features = self._opened_features(features)

        self._rows: Edges | None = None
        described = sheets(self.table, self.features)
        if not self.graphs:
            self._rows = opening.rows_as_nodes(self.table or self.features)
        known = self._named(described)[1]
        for at, sheet in list(enumerate(described))[not self.graphs :]:
            opening.load(sheet, known, described[:at])
        # The last round's results, which the next one keeps if its labels change no feature.
        self._roles: list[Any] | None = None
        self._features: list[Features] = []
        self._joined: Joined | None = None

    def dataset(
        self,
        labels: Any = None,
        corrections: Any = None,
        check_labels: Any = None,
        *,
        unlabelled_ok: bool = False,
    ) -> Dataset:
        """Each kind of labels may be a list of tables. Of corrections, a later one wins."""
        parts, inputs = self._read(
            labels, {"corrections": corrections, "check labels": check_labels}
        )
        if not (parts.labels or unlabelled_ok):
            raise inputs.no_labels()
        data, self._joined = dataset.assemble(parts, self.options, self._joined)
        if check_labels is not None and not len(data.check):
            raise InputError("check_labels: no label is filled in.")
        if not (len(data.target) or unlabelled_ok):
            raise dataset.no_label_in(parts, data)
        if (
            isinstance(task := data.target.task, Classes)
            and len(task.names) == 1
            and not unlabelled_ok
        ):
            cause = f"All labels are '{task.names[0]}', and at least two classes are needed."
            raise InputError(f"{cause} To search for more such nodes, give {hint('positive')}.")
        label = labels if isinstance(labels, str) else "label" if labels is None else None
        unused = [name for name in self.attributes or {} if name != label]
        if unused and label and not parts.features:
            data.warnings.append(
                f"graph: there are no features. The attributes {ids.quoted(unused)} are unused; "
                f"to use them, pass features={unused[:5]}."
            )
        return data

    def parts(self) -> Parts:
        """The inputs by their own ids, before anything is asked of how they fit together."""
        return self._read(None, {})[0]

    def truth(self, labels: Any, data: Dataset) -> Target:
        """Labels to score on, as a target of the same task as `data`'s."""
        parts = self._read(None, {"check labels": labels})[0].labels
        checks = [part for part in parts if part.role == "check labels"]
        placed = [(part, dataset.places(part.nodes, part.origin, data.nodes)) for part in checks]
        return targets.of_task(LabelTable(placed, data.nodes, []), data.target.task, self.options)

    def nodes_in(self, source: Any, data: Dataset) -> np.ndarray:
        """The numbers of the nodes in a list of ids, or in tables as for labels."""
        known, found = self._named([])[1].with_nodes(data.nodes), [np.zeros(0, dtype=int)]
        is_listed = isinstance(source, set | range | np.ndarray | pd.Index | pd.Series)
        for each in [list(source)] if is_listed else opening.several(source):
            table = pd.DataFrame({"node": pd.Series(each)}) if isinstance(each, list) else each
            sheet = opening.opened(table, "labels", self.options, known, "skip")
            if not isinstance(sheet, Sheet):
                raise InputError("skip: a list of nodes or a table is needed.")
            headers.settle_for_nodes(sheet, known)
            sheet.is_escaped, node = True, roles.node_column(sheet, known)
            rows = stray_rows.dropped_from_nodes(
                sheet.read([node]), sheet, node, known, sheet.origin
            )
            found.append(dataset.places(rows[node].dropna(), sheet.origin, data.nodes))
        return np.unique(np.concatenate(found))

    def _read(self, labels: Any, further: dict[str, Any]) -> tuple[Parts, PerNode]:
        options, labels = self._chosen(labels)
        named = [self._labels(source, "labels") for source in opening.several(labels)]
        further = {
            role: [self._labels(each, role) for each in opening.several(sources)]
            for role, sources in further.items()
        }
        tables = sheets(*named, *(each for sources in further.values() for each in sources))
        graphs, known, own = self._named(sheets(self.table, self.features, *tables))
        for sheet in tables:
            headers.settle_for_nodes(sheet, known, sheets(self.table, self.features))

        inputs = self._per_node(named, known, own, options)
        label_parts = inputs.read_labels(further)
        if (found := [known.origin.how, *inputs.feature_roles()]) != self._roles:
            self._features, self._roles, self._joined = inputs.read_features(), found, None
        described = [*label_parts, *self._features]
        graphs = [headers.with_first_row_settled(edges, described, options) for edges in graphs]
        kinds = Kinds.of(graphs, described, options)
        per_node = label_parts, self._features, inputs.read_kept(), inputs.read_linking()
        renamed: list[Any] = [list(map(kinds.part, parts)) for parts in per_node]
        return Parts(list(map(kinds.edges, graphs)), known, kinds, *renamed), inputs

    def _per_node(
        self, named: list[Any], known: Edges, own: Sheet | None, options: Options
    ) -> PerNode:
        """Gives each role its input: what the user has named, or else what the graph brings."""
        *named, features, table = (
            own if each is OWN else each for each in (*named, self.features, self.table)
        )
        linqs = [s for s in sheets(features, *named) if files.suffix(s.source) == ".content"]
        if linqs:  # one file for both
            features, named = features or linqs[0], named or linqs[:1]
        if table is None and features is None:
            features, table = self.graphs[0].features, own
        chosen = self.feature_columns or options.listed("feature_columns")
        chosen = chosen if table is None or features is None else []
        own_labels = (
            self._opened(self.graphs[0].labels, "labels") if self.graphs and not named else None
        )
        return PerNode(known, options, named, features, table, own, own_labels, chosen)

    def _chosen(self, labels: Any) -> tuple[Options, Any]:
        """Naming a column as the labels is the same as `label_columns`."""
        options = self.options
        if (
            labels is None
            and self.table is None
            and options.label_columns in list(self.attributes or ())
        ):
            return replace(options, label_columns=None), options.label_columns
        if (
            isinstance(labels, str)
            and labels not in (self.attributes or {})
            and self._has_columns([labels])
        ):
            return replace(options, label_columns=labels), None
        return options, labels

    def _labels(self, source: Any, role: str) -> Any:
        """Text may name an attribute of a networkx graph, or a column of the node table."""
        if isinstance(source, str) and source in (self.attributes or {}):
            source = (self.attributes or {})[source]
        elif isinstance(source, str) and self._has_columns([source]):
            return source
        elif isinstance(source, str) and _is_no_file(source) and self.attributes is not None:
            raise InputError(f"graph: no node has the attribute '{source}'.")
        elif isinstance(source, str) and _is_no_file(source) and self.table is not None:
            raise InputError(f"{source}: no such file, nor such a column in the node table.")
        return self._opened(source, "labels", role)

    def _named(self, others: list[Sheet]) -> tuple[list[Edges], Edges, Sheet | None]:
        """Each input's edges, all their nodes, and the graph's own table.

        A graph file may name its nodes in several ways, and takes the one that the `others` use.
        """
        if not self.graphs:
            assert self._rows is not None
            return [], self._rows, None
        tables = others if any(each.table is not None for each in self.graphs) else []
        mentioned = [c for s in tables for i in range(s.width)[:ID_COLUMNS] for c in s.column(i)]
        graphs, own = zip(
            *(each.named(mentioned, self.options) for each in self.graphs), strict=True
        )
        known = graphs[0]
        if len(graphs) > 1:
            nodes = ids.joined([pd.Series(each.nodes) for each in graphs])
            known = replace(known, nodes=ids.index(nodes.unique()))
        return list(graphs), known, own[0]

    def _opened(self, source: Any, role: str, name: str = "") -> Any:
        first = self.graphs[0] if self.graphs else None
        if (
            first
            and first.table is not None
            and files.is_path(source)
            and files.is_same(source, first.source)
        ):
            return OWN
        edges = first.named([], self.options)[0] if first and files.is_path(source) else None
        return opening.opened(source, role, self.options, edges, name)

    def _opened_features(self, features: Any) -> Any:
        """Text may name attributes of a networkx graph, or columns of the node table."""
        wanted = list(features) if isinstance(features, list | tuple) else [features]
        if not (wanted and all(isinstance(name, str) for name in wanted)):
            return self._opened(features, "features")
        if (attributes := self.attributes) is not None and set(wanted) <= attributes.keys():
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
        if attributes is not None and all(map(_is_no_file, wanted)):
            absent = [name for name in wanted if name not in attributes]
            raise InputError(f"graph: no node has the attribute '{absent[0]}'.")
        return self._opened(features, "features")

    def _has_columns(self, wanted: list[str]) -> bool:
        """Whether the node table has them."""
        table = (
            self.table if isinstance(self.table, Sheet) or not self.graphs else self._named([])[2]
        )
        return table is not None and all(map(_is_no_file, wanted)) and {*wanted} <= {*table.top}


def _is_several(graph: Any) -> bool:
    """A list of pairs or of numbers is no list of graphs."""
    return isinstance(graph, list | tuple) and not any(isinstance(g, list | tuple) for g in graph)


def _is_no_file(name: str) -> bool:
    return not os.path.lexists(name)


def _has_text(value: Any) -> bool:
    return any(isinstance(v, str) for v in (value if isinstance(value, list | set) else [value]))
