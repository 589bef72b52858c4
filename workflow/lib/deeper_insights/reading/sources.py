"""Lead a user's files or objects through the steps of reading."""

from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.graphs.target import Target
from deeper_insights.reading import dataset, ids
from deeper_insights.reading.dataset import Dataset, Joined, Parts
from deeper_insights.reading.edges.two_kinds import Kinds
from deeper_insights.reading.inputs import Inputs
from deeper_insights.reading.labels import own_output, targets
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.nodes import id_column, opening
from deeper_insights.reading.nodes.per_node import PerNode
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Labels, Origin
from deeper_insights.reading.tables import headers
from deeper_insights.reading.tables.cells import as_names
from deeper_insights.reading.tables.sheet import Sheet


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
    sheet, node = _table_of_nodes(source, nodes, Options(), "previous")
    if not (own := own_output.columns(sheet)):
        raise InputError(f"{sheet.origin.name} is no output of `predict`.")
    rows, table = sheet.read([node], own), {}
    for i in own:
        if (name := sheet.top[i]) in ("value", "rank"):
            table[name] = pd.Series(parsed(rows[i], sheet.decimal([i])), rows.index)
        elif name in ("label", "source"):
            table[name] = as_names(rows[i])
    found = ids.positions(ids.index(rows[node]), nodes)
    return pd.DataFrame(table).set_axis(found)[found >= 0]


class GraphReader:
    """A graph with its features, read once, to which any labels can be attached."""

    def __init__(self, graph: Any, features: Any, options: Options, nodes: Any = None) -> None:
        self.options, self._inputs = options, Inputs(graph, features, nodes, options)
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
        further = {"corrections": corrections, "check labels": check_labels}
        parts, per_node = self._read(labels, further)
        if not (parts.labels or unlabelled_ok):
            raise per_node.no_labels()
        data, self._joined = dataset.assemble(parts, self.options, self._joined)
        if check_labels is not None and not len(data.check):
            raise InputError("check_labels: no label is filled in.")
        if not unlabelled_ok:
            _check_enough(data, " and ".join(dict.fromkeys(p.origin.name for p in parts.labels)))
        data.warnings += self._inputs.about_attributes(labels)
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
        is_listed = isinstance(source, set | range | np.ndarray | pd.Index | pd.Series)
        found = [np.zeros(0, dtype=int)]
        for each in [list(source)] if is_listed else opening.several(source):
            table = pd.DataFrame({"node": pd.Series(each)}) if isinstance(each, list) else each
            sheet, node = _table_of_nodes(table, data.nodes, self.options, "skip")
            names = sheet.read([node])[node].dropna()
            found.append(dataset.places(names, sheet.origin, data.nodes))
        return np.unique(np.concatenate(found))

    def _read(self, labels: Any, further: dict[str, Any]) -> tuple[Parts, PerNode]:
        graphs, per_node = self._inputs.with_labels(labels, further)
        label_parts, known, options = per_node.read_labels(), per_node.edges, self.options
        if (found := [known.origin.how, *per_node.feature_roles()]) != self._roles:
            self._features, self._roles, self._joined = per_node.read_features(), found, None
        described: list[Labels | Features] = [*label_parts, *self._features]
        graphs = [headers.with_first_row_settled(edges, described, options) for edges in graphs]
        kinds = Kinds.of(graphs, described, options)
        groups = label_parts, self._features, per_node.read_kept(), per_node.read_linking()
        renamed: list[Any] = [list(map(kinds.part, parts)) for parts in groups]
        return Parts(list(map(kinds.edges, graphs)), known, kinds, *renamed), per_node


def _check_enough(data: Dataset, where: str) -> None:
    if len(data.check) and not len(data.target):
        raise InputError(f"{where}: every label is a check label, and none is left to learn from.")
    if not len(data.target):
        mend = f"If they are in another column, name it with {hint('label_columns')}."
        raise InputError(f"{where}: no label. {mend}")
    if data.target.task.name == "class" and len(data.classes) == 1:
        cause = f"all labels are '{data.classes[0]}', and at least two classes are needed."
        raise InputError(f"{where}: {cause} To search for more, give {hint('positive')}.")


def _table_of_nodes(source: Any, nodes: pd.Index, options: Options, name: str) -> tuple[Sheet, int]:
    """A table that we may have written, and its column of ids."""
    known = Edges.none_among(nodes, Origin("graph"))
    if not isinstance(sheet := opening.opened(source, "labels", options, nodes, name), Sheet):
        raise InputError(f"{name}: a table or its path is needed.")
    headers.settle_for_nodes(sheet, known)
    sheet.is_escaped = True
    return sheet, [*sheet.named({"node"}), id_column.node_column(sheet, known)][0]
