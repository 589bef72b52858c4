"""Join the parts that were read into one graph and one target."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.encoder import TableEncoder
from deeper_insights.graphs.classification import class_numbers
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.target import Target
from deeper_insights.reading import consistency, ids, limits
from deeper_insights.reading.edges import weights
from deeper_insights.reading.edges.links import SharedValues, shared_values
from deeper_insights.reading.edges.two_kinds import Kinds
from deeper_insights.reading.labels import targets
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.nodes.feature_matrix import FeatureMatrix, encode
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Kept, Labels, Origin, Placed, marked

MOST_IDS_TO_COMPARE = 100_000  # more are not typed by hand, and would take seconds


class Settled(NamedTuple):
    """How the inputs were read. A saved model reads a few new nodes in the same way."""

    options: Options
    encoder: TableEncoder
    id_name: str  # of the node table's column of ids; empty if its rows were numbered
    kinds: Kinds
    type_column: str  # of the edges; empty if there was none
    relation_names: list[str]  # one for each of the graph's relations
    weight_units: dict[str, float]  # what the weights of each `Edges.kind` were divided by
    shared_values: list[SharedValues]  # of the columns that link the rows


@dataclass
class Dataset:
    graph: Graph
    nodes: pd.Index
    target: Target  # with the corrections, and without the nodes of `check`
    check: Target  # of the same task; a class that it lacks is numbered beyond its names
    described: np.ndarray  # whether a node came with any feature
    check_names: pd.Index = field(default_factory=lambda: pd.Index([]))  # with those classes
    reviewed: np.ndarray = field(default_factory=lambda: np.arange(0))  # nodes with a correction
    added: np.ndarray = field(default_factory=lambda: np.arange(0))  # those new to the labels
    kept: pd.DataFrame | None = None  # the user's columns for the output, a row per node
    texts: pd.DataFrame | None = None  # the node table's columns of text, likewise
    left_out: list[str] = field(default_factory=list)  # columns that would give the labels away
    headline: str = ""  # what was read, in one line
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    settled: Settled | None = None

    @property
    def classes(self) -> pd.Index:
        """Or tags."""
        return ids.index(list(getattr(self.target.task, "names", ())))

    @property
    def labels(self) -> np.ndarray:
        """A class number for each node, as the paper's methods take them."""
        if (kind := self.target.task.name) != "class":
            raise InputError(
                f"Methods are compared on two or more classes, and the target is '{kind}'. Use "
                f"`predict`; or, if the labels are classes, give {hint('target', 'class')}."
            )
        return class_numbers(self.target)


class Parts(NamedTuple):
    graphs: list[Edges]  # none if there is only a table
    known: Edges  # the nodes of all graphs, or else the table's
    kinds: Kinds
    labels: list[Labels]
    features: list[Features]
    kept: list[Kept]
    linking: list[Kept]  # the columns of `link_by`


class Joined(NamedTuple):
    """What the next round of labels keeps, unless it brings further nodes or changes a feature."""

    nodes: pd.Index
    encoded: FeatureMatrix
    graph: Graph
    given_edges: weights.Matrices  # without those of `link_by`
    matrices: weights.Matrices
    shared_values: list[SharedValues]


def assemble(parts: Parts, options: Options, last: Joined | None) -> tuple[Dataset, Joined]:
    """`last` is from an earlier call with the same edges and features."""
    given = [part for part in parts.labels if part.role == "labels"]
    consistency.check_rows(parts.graphs, [*parts.labels, *parts.features])
    per_node: list[Any] = [*parts.features, *given, *parts.kept, *parts.linking]
    nodes, rows, spellings = number_nodes(parts, per_node)
    graphs = [(edges, next(rows)) for edges in parts.graphs or [parts.known]]
    features = [(part, next(rows)) for part in parts.features]
    labels = [
        (part, next(rows) if part.role == "labels" else places(part.nodes, part.origin, nodes))
        for part in parts.labels
    ]
    kept, linking = ([(part, next(rows)) for part in each] for each in (parts.kept, parts.linking))

    consistency.check_once(features)
    table = LabelTable(labels, nodes, [_is_complete(*each, graphs, len(nodes)) for each in labels])
    found = targets.read(table, options)
    last = last if last and last.nodes.equals(nodes) else None
    joined = _joined(graphs, features, linking, found.every, nodes, options, last)
    encoded, graph = joined.encoded, joined.graph
    accepted = consistency.check_across(graphs, features, encoded, table, nodes, options)

    origins = [("Edges", edges.origin) for edges in parts.graphs]
    origins += [(part.role.capitalize(), part.origin) for part in parts.labels]
    origins += [("Features", part.origin) for part in parts.features]
    summary = [f"{role}: {origin.name} ({', '.join(origin.how)})" for role, origin in origins]
    summary += _about_nodes(graph, nodes, spellings)
    summary += [each.summary for each in joined.shared_values]
    summary += [*joined.matrices.summary, *encoded.summary]
    warnings = list(dict.fromkeys(text for _, origin in origins for text in origin.warnings))
    sizes = f"{graph.nodes:,} nodes, {graph.edges:,} edges, {graph.features.shape[1]:,} features"
    data = Dataset(
        graph=graph,
        nodes=nodes,
        target=found.target,
        check=found.check,
        check_names=found.check_names,
        reviewed=found.reviewed,
        added=found.added,
        described=encoded.described,
        left_out=encoded.left_out,
        settled=_settled(parts, joined, options),
        kept=kept_columns(kept, len(nodes)),
        texts=kept_columns(_texts(features, encoded.encoder), len(nodes)),
        headline=f"Read {sizes} and {targets.in_brief(found.target, found.check)}.",
        summary=[*summary, *found.summary, *accepted],
        warnings=[*warnings, *encoded.warnings, *found.warnings, *_about_ids(nodes)],
    )
    return data, joined


def places(names: pd.Series, origin: Origin, nodes: pd.Index) -> np.ndarray:
    """The numbers of nodes that have to be there already."""
    found = ids.positions(ids.index(names), nodes)
    unknown = pd.Series(found < 0, names.index)
    origin.refuse(unknown, lambda line: f"the graph has no node '{names[line]}'.")
    return found


def kept_columns(kept: list[tuple[Kept, np.ndarray]], count: int) -> pd.DataFrame | None:
    tables = []
    for part, rows in kept:
        table = part.columns.set_axis(rows)[~pd.Index(rows).duplicated()]
        if len(table) < count:  # a gap would turn whole numbers into floats
            table = table.astype({n: "Int64" for n, t in table.dtypes.items() if t.kind == "i"})
        tables.append(table.reindex(range(count)))
    return pd.concat(tables, axis=1) if tables else None


def number_nodes(
    parts: Parts, per_node: list[Features | Labels | Kept]
) -> tuple[pd.Index, Iterator[np.ndarray], dict[str, str]]:
    """All nodes in order, where each graph's and each part's are, and what was respelled."""
    graphs = parts.graphs or [parts.known]
    is_text = any(
        g.origin.is_file or (g.lines is not None and ids.is_text(g.nodes)) for g in graphs
    )
    groups = [*(edges.nodes for edges in graphs), *(ids.index(part.nodes) for part in per_node)]
    groups, spellings = ids.matched(groups, fixed=not is_text)
    codes, distinct = ids.numbered(groups[0].append([group for group in groups[1:] if len(group)]))
    limits.check("nodes", len(distinct), parts.known.origin.name)
    nodes = distinct[order := ids.order(distinct)]
    positions = np.split(order.argsort()[codes], np.cumsum(list(map(len, groups))))
    return ids.as_text(nodes) if is_text else nodes, iter(positions), spellings


def _is_complete(
    part: Labels, rows: np.ndarray, graphs: list[tuple[Edges, np.ndarray]], count: int
) -> bool:
    """Whether labels have a row for every node, or for every one on one side of the edges."""
    listed = marked(count, rows)
    starts, ends = (marked(count, *(at[g.side(end)] for g, at in graphs)) for end in (0, 1))
    sides = [starts | ends] if (starts & ends).any() else [starts, ends]
    pools = sides if starts.any() else [np.ones(count, dtype=bool)]
    return part.origin.role == "nodes" or any(listed[pool].all() for pool in pools)


def _joined(
    graphs: list[tuple[Edges, np.ndarray]],
    features: list[Placed],
    linking: list[tuple[Kept, np.ndarray]],
    labels: pd.Series,
    nodes: pd.Index,
    options: Options,
    last: Joined | None,
) -> Joined:
    given_edges = (
        last.given_edges if last else weights.matrices(graphs, len(nodes), options.duplicates)
    )
    encoded = encode(features, given_edges.adjacency, labels, options, last and last.encoded)
    if last and encoded is last.encoded:
        return last
    matrices, shared = given_edges, list[SharedValues]()
    for part, rows in linking:
        shared += shared_values(part, rows, nodes, encoded.left_out, options)
        links = [(each.edges(), np.arange(len(nodes))) for each in shared]
        matrices = weights.matrices(graphs + links, len(nodes), options.duplicates)
    relations = tuple(matrices.relations.values())
    graph = Graph(matrices.adjacency, encoded.matrix, relations, encoded.encoder.blocks)
    return Joined(nodes, encoded, graph, given_edges, matrices, shared)


def _settled(parts: Parts, joined: Joined, options: Options) -> Settled:
    id_names = [part.origin.id_name for part in parts.features if part.matrix is None]
    return Settled(
        options=options,
        encoder=joined.encoded.encoder,
        id_name="".join(name for name in id_names if not re.fullmatch(r"column \d+", name)),
        kinds=parts.kinds,
        type_column=next((edges.type_column for edges in parts.graphs if edges.type_column), ""),
        relation_names=list(joined.matrices.relations),
        weight_units=joined.matrices.units,
        shared_values=joined.shared_values,
    )


def _texts(features: list[Placed], encoder: TableEncoder) -> list[tuple[Kept, np.ndarray]]:
    names = {block.name for block in encoder.blocks if block.kind == "text"}
    return [
        (Kept(part.nodes, pd.DataFrame(texts), part.origin), rows)
        for part, rows in features
        if (texts := {c.name: c.all_cells for c in part.columns if c.name in names})
    ]


def _about_nodes(graph: Graph, nodes: pd.Index, spellings: dict[str, str]) -> Iterator[str]:
    yield f"Nodes: {len(nodes):,}, in {graph.components.max() + 1:,} component(s)"
    if spellings:
        spelled, number = next(iter(spellings.items()))
        yield f"Ids matched as numbers: {len(spellings):,}, such as {spelled} to {number}"
    if len(alone := nodes[np.diff(graph.adjacency.indptr) == 0]):
        yield f"Nodes without an edge: {len(alone):,} ({ids.quoted(alone)})"


def _about_ids(nodes: pd.Index) -> list[str]:
    if not ids.is_text(nodes) or len(nodes) > MOST_IDS_TO_COMPARE:
        return []
    names = ids.folded(nodes)
    twins = names.duplicated(False)
    alike = ids.quoted(nodes[twins][names[twins].argsort()], 4)
    return [f"The ids {alike} look alike, but are taken as different nodes."] if twins.any() else []
