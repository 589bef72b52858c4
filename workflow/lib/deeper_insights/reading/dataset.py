"""Join a user's edges, labels and features into one graph."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import UNKNOWN
from deeper_insights.reading import cautions, consistency, ids, limits, targets, weights
from deeper_insights.reading.feature_matrix import blocks_of, feature_matrix
from deeper_insights.reading.ids import quoted
from deeper_insights.reading.options import Options
from deeper_insights.reading.parts import Edges, Features, Kept, Labels, marked


@dataclass
class Dataset:
    graph: Graph
    nodes: pd.Index
    classes: pd.Index
    labels: np.ndarray
    described: np.ndarray  # whether a node came with any feature
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    kept: pd.DataFrame | None = None  # the user's columns for the output, a row per node

    def with_labels(self, labels: pd.Series) -> "Dataset":
        """The same graph with just these labels: the name of a class for some node numbers."""
        labels = labels.dropna().infer_objects()
        classes, codes = ids.in_order(labels), np.full(len(self.nodes), UNKNOWN, dtype=np.int16)
        limits.check("classes", len(classes), "labels")
        codes[labels.index.to_numpy(int)] = classes.get_indexer(labels)
        data, before = replace(self, classes=classes, labels=codes), _about_labels(self)
        data.summary = [_about_labels(data) if line == before else line for line in self.summary]
        return data


class Joined(NamedTuple):
    """What does not depend on the labels, as long as they bring no further nodes."""

    graph: Graph
    nodes: pd.Index
    described: np.ndarray
    summary: list[str]


def assemble(
    edges: Edges,
    labels: list[Labels],
    features: list[Features],
    kept: list[Kept],
    options: Options,
    unlabelled_ok: bool,
    joined: Joined | None = None,
) -> tuple[Dataset, Joined]:
    """`joined` is from an earlier call with the same edges and features."""
    consistency.check_rows(edges, labels, features)
    nodes, (linked, *others), spellings = _number_nodes(edges, [*features, *labels, *kept])
    placed = list(zip(features, others, strict=False))
    label_rows = others[len(features) :][: len(labels)]
    origins = [("Edges", edges.origin), *(("Labels", part.origin) for part in labels)]
    origins += [("Features", part.origin) for part in features]
    read = [origin for _, origin in origins]
    about_first = consistency.check_first_edge(edges, marked(len(nodes), *others)[linked], read)
    given, classes, about_labels = _given(labels, label_rows, options)
    consistency.check_labels(given, labels, nodes, classes, unlabelled_ok)
    accepted = consistency.check_across(edges, linked, placed, labels, given, nodes, options)

    if joined is None or not joined.nodes.equals(nodes):
        adjacency, relations, merges = weights.matrices(
            edges, linked, len(nodes), options.duplicates
        )
        x, described, scaled = feature_matrix(placed, len(nodes), options.scaling)
        graph = Graph(adjacency, x, relations, blocks_of(features))
        joined = Joined(graph, nodes, described, [*merges, scaled])
    codes = np.full(len(nodes), UNKNOWN, dtype=np.int16)
    codes[given["node"]] = classes.get_indexer(given["label"])
    data = Dataset(joined.graph, nodes, classes, codes, joined.described)
    data.kept = _kept(kept, others[len(others) - len(kept) :], len(nodes))
    data.summary = [
        *(f"{role}: {origin.name} ({', '.join(origin.how)})" for role, origin in origins),
        *chain.from_iterable(part.kinds or [] for part in features),
        *_about_nodes(data, spellings),
        *joined.summary,
        _about_labels(data),
        *accepted,
    ]
    data.warnings = list(dict.fromkeys(text for origin in read for text in origin.warnings))
    data.warnings += about_first + about_labels
    data.warnings += cautions.about_ids(nodes) + cautions.about_classes(classes, len(nodes))
    for part, rows in placed:
        data.warnings += cautions.about_copies(part, codes[rows], classes)
    return data, joined


def labels_by_number(labels: list[Labels], data: Dataset, options: Options) -> pd.Series:
    """For nodes that `data` has, and in the spelling of its classes. A blank row gives NaN."""
    label_rows = []
    for part in labels:
        part.origin.refuse(part.nodes.isna(), "the node is blank.")
        label_rows.append(ids.positions(ids.index(part.nodes), data.nodes))
        consistency.check_known(part, label_rows[-1])
    given, classes, _ = _given(labels, label_rows, options)
    consistency.check_labels(given, labels, data.nodes, classes, few_ok=True)
    known = ids.positions(classes, data.classes)
    spelled = {
        name: data.classes[at] if at >= 0 else str(name) if ids.is_text(data.classes) else name
        for name, at in zip(classes, known, strict=True)
    }
    found = pd.Series([spelled[name] for name in given["label"]], given["node"].array, dtype=object)
    return found.reindex(pd.unique(np.concatenate([np.zeros(0, int), *label_rows])))


def _about_nodes(data: Dataset, spellings: dict[str, str]) -> Iterator[str]:
    yield f"Nodes: {len(data.nodes):,}, in {data.graph.components.max() + 1:,} component(s)"
    if spellings:
        spelled, number = next(iter(spellings.items()))
        yield f"Ids matched as numbers: {len(spellings):,}, such as {spelled} to {number}"
    if len(alone := data.nodes[np.diff(data.graph.adjacency.indptr) == 0]):
        yield f"Nodes without an edge: {len(alone):,} ({quoted(alone)})"


def _about_labels(data: Dataset) -> str:
    sizes = np.bincount(data.labels + 1)[1:]
    counts = ", ".join(f"{n} of '{name}'" for name, n in zip(data.classes, sizes, strict=True))
    return f"Given labels: {sizes.sum():,} ({counts or 'none'})"


def _number_nodes(
    edges: Edges, parts: list[Features | Labels | Kept]
) -> tuple[pd.Index, list[np.ndarray], dict[str, str]]:
    """All nodes in order, where the graph's and each part's are, and what was respelled."""
    is_text = edges.origin.is_file or (edges.lines is not None and ids.is_text(edges.nodes))
    groups = [edges.nodes, *(ids.index(part.nodes) for part in parts)]
    groups, spellings = ids.matched(groups, fixed=not is_text)
    nodes = ids.in_order(groups[0].append([group for group in groups[1:] if len(group)]))
    limits.check("nodes", len(nodes), edges.origin.name)
    if nodes.dtype.kind == "i" and nodes.is_monotonic_increasing:
        positions = [nodes.to_numpy().searchsorted(group) for group in groups]
    else:
        positions = [nodes.get_indexer(group) for group in groups]
    return ids.as_text(nodes) if is_text else nodes, positions, spellings


def _given(
    labels: list[Labels], label_rows: list[np.ndarray], options: Options
) -> tuple[pd.DataFrame, pd.Index, list[str]]:
    """The distinct pairs of node and label, with their parts and lines; the classes; warnings."""
    parts = [
        pd.DataFrame({"node": rows, "label": p.labels, "part": i, "line": p.labels.index})
        for i, (p, rows) in enumerate(zip(labels, label_rows, strict=True))
    ]
    parts = [part[ids.are_given(part["label"], options.listed("unlabelled"))] for part in parts]
    if not any(map(len, parts)):
        nothing = pd.DataFrame(columns=["node", "label", "part", "line"], dtype=int)
        return nothing, pd.Index([], dtype="str"), []
    given = pd.concat([part for part in parts if len(part)], ignore_index=True)
    names = ids.joined([part["label"] for part in parts]).reset_index(drop=True)
    if names.dtype == "Int64":
        names = names.astype(np.int64)
    if ids.is_text(names):  # one file may write the class 1 as 1.0
        distinct = ids.index(names.unique())
        if len(spelled := ids.matched([distinct], fixed=False)[0][0].unique()) < len(distinct):
            names = pd.Series(ids.respelled(ids.index(names)), dtype=spelled.dtype)
    names, warnings = targets.as_sets(names)
    given, classes = (
        given.assign(label=names).drop_duplicates(["node", "label"]),
        ids.in_order(names),
    )
    return given, classes, warnings + targets.about_quantity(classes, len(given), labels)


def _kept(kept: list[Kept], kept_rows: list[np.ndarray], count: int) -> pd.DataFrame | None:
    tables = []
    for part, rows in zip(kept, kept_rows, strict=True):
        table = part.columns.set_axis(rows)[~pd.Index(rows).duplicated()]
        if len(table) < count:  # a gap would turn whole numbers into floats
            table = table.astype({n: "Int64" for n, t in table.dtypes.items() if t.kind == "i"})
        tables.append(table.reindex(range(count)))
    return pd.concat(tables, axis=1) if tables else None
