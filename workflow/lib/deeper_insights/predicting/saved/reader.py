"""Read new nodes as the model's own graph was read. A few rows could not settle that again."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import Column
from deeper_insights.features.columns.encoder import Encoded, TableEncoder
from deeper_insights.graphs.graph import Graph
from deeper_insights.predicting.arguments import as_options
from deeper_insights.predicting.saved.arrivals import NEW, Arcs
from deeper_insights.predicting.saved.edges import EdgeRules
from deeper_insights.predicting.saved.known import MOSTLY, KnownNodes
from deeper_insights.reading import consistency, dataset, ids
from deeper_insights.reading.dataset import Parts, Settled
from deeper_insights.reading.edges.two_kinds import Kinds
from deeper_insights.reading.nodes.feature_matrix import encode_with
from deeper_insights.reading.parts import Features, Origin, Placed
from deeper_insights.reading.sources import GraphReader

# The options that say what the columns mean. Those on a file's form belong to each file.
KEPT_OPTIONS = ("edge_columns", "edge_types", "link_by", "feature_columns", "feature_layout")
NOTHING = Encoded(sp.csr_array((0, 0)), np.zeros(0, bool))
COMPARED = 200  # rows with a known id, to tell whether they are the known nodes
SEPARATE = (
    "{:,} id(s) are in the model too, with other values. So this is taken as a separate graph, "
    "all of whose nodes are new."
)
OTHER_EDGES = (
    "Most edges join nodes that the model knows, and are not the edges that those had. Their "
    "answers stay as they were. If this is a separate graph, give its nodes other ids."
)


class Batch(NamedTuple):
    """The nodes of an input. The arcs number these, and then any further known ones."""

    nodes: pd.Index
    positions: np.ndarray  # in the model, of all that the arcs number
    new: Encoded  # a row for each new node
    arcs: Arcs
    kept: pd.DataFrame | None
    warnings: list[str]


@dataclass(frozen=True)
class Reader:
    encoder: TableEncoder
    edge_rules: EdgeRules
    kinds: Kinds
    options: dict[str, Any]
    id_name: str
    type_column: str

    @classmethod
    def of(cls, settled: Settled, graph: Graph) -> Self:
        listed = {name: settled.options.listed(name) for name in KEPT_OPTIONS}
        options = {name: ",".join(items) for name, items in listed.items() if items}
        names = settled.id_name, settled.type_column
        return cls(settled.encoder, EdgeRules.of(settled, graph), settled.kinds, options, *names)

    def read(
        self, known: KnownNodes, graph: Any, features: Any, nodes: Any, options: dict[str, Any]
    ) -> Batch:
        if graph is None and features is None and nodes is None:
            positions = np.arange(len(known.ids))
            return Batch(known.ids, positions, NOTHING, Arcs.joined([]), None, [])
        parts = self._parts(graph, features, nodes, options)
        self.encoder.relocate(options.get("encoder"), options.get("device"))
        consistency.check_rows(
            [edges for edges in parts.graphs if edges.ends.size], [*parts.features]
        )
        names, rows, _ = dataset.number_nodes(parts, [*parts.features, *parts.kept, *parts.linking])
        graphs = [(edges, next(rows)) for edges in parts.graphs or [parts.known]]
        placed = [(part, next(rows)) for part in parts.features]
        kept = dataset.kept_columns([(part, next(rows)) for part in parts.kept], len(names))
        linking = dataset.kept_columns([(part, next(rows)) for part in parts.linking], len(names))
        consistency.check_once(placed)

        arcs, warnings = self.edge_rules.arcs(graphs)
        origins = [*(edges.origin for edges in parts.graphs), *(p.origin for p in parts.features)]
        warnings += [text for origin in origins for text in origin.warnings]
        if len(arcs.weights) and not known.support.any():
            arcs = Arcs.joined([])
            warnings.append("The model was fitted without edges, so it does not use these.")
        positions, about_ids = self._recognised(known, known.positions(names), placed, arcs)
        warnings += about_ids
        new, about_cells = self._encoded(placed, np.flatnonzero(positions == NEW))
        if linking is not None:
            arcs, positions = self.edge_rules.with_links(arcs, positions, linking)
        return Batch(names, positions, new, arcs, kept, warnings + about_cells)

    def read_node(
        self,
        known: KnownNodes,
        node: Any,
        columns: Mapping[str, Any],
        edges: Iterable[tuple],
        features: Any,
    ) -> Batch:
        """One node from Python's own objects, without the milliseconds that a table takes."""
        numbers = {str(node): 0}
        edges = [
            (*(numbers.setdefault(str(end), len(numbers)) for end in edge[:2]), *edge[2:])
            for edge in edges
        ]
        arcs, warnings = self.edge_rules.arcs_of_tuples(edges)
        positions = np.array([known.position(name) for name in numbers])
        row, origin = pd.Series([0], [1]), Origin(f"node '{node}'", "row", is_file=False)
        cells = {name: pd.Series([value], row.index) for name, value in columns.items()}
        parts = [Features(row, origin, columns=[Column(*each) for each in cells.items()])]
        if isinstance(features, Mapping):
            values, names = np.array([list(features.values())], float), ids.index(list(features))
            parts.append(Features(row, origin, values, names, self.encoder.is_long))
        elif features is not None:
            values = np.array(features, dtype=float).reshape(1, -1)
            parts.append(Features(row, origin, values, self._names_in_order(values.size)))
        placed = [(part, np.zeros(1, int)) for part in parts]
        new, about_cells = self._encoded(placed, np.flatnonzero(positions == NEW))
        if self.edge_rules.shared_values and positions[0] == NEW:
            linking = pd.DataFrame(cells).set_axis([0]).reindex(range(len(positions)))
            arcs, positions = self.edge_rules.with_links(arcs, positions, linking)
        return Batch(ids.index([node]), positions, new, arcs, None, warnings + about_cells)

    def _names_in_order(self, count: int) -> pd.Index:
        if count != len(names := self.encoder.number_names):
            raise InputError(f"features: the model needs {len(names):,} numbers, not {count:,}.")
        return names

    def _parts(self, graph: Any, features: Any, nodes: Any, given: dict[str, Any]) -> Parts:
        needed = {each.name: each.kind for each in reversed(self.encoder.columns)}
        if hasattr(graph, "is_multigraph") and features is None and nodes is None and needed:
            features = list(needed)  # attributes of a networkx graph
        options = self.options | {"bipartite": False} | given

        def read() -> Parts:
            return GraphReader(graph, features, as_options(options), nodes).parts()

        if mends := dict(self._mends(parts := read(), needed)):
            options = mends | options
            parts = read()
        return parts._replace(
            graphs=list(map(self.kinds.edges, parts.graphs)),
            features=list(map(self.kinds.part, parts.features)),
            kept=list(map(self.kinds.part, parts.kept)),
            linking=list(map(self.kinds.part, parts.linking)),
        )

    def _mends(self, parts: Parts, needed: dict[str, str]) -> Iterator[tuple[str, Any]]:
        """Options that give columns the roles that they had, where they were taken for others."""
        if self.type_column and any(
            self.type_column in how and edges.types is None
            for edges in parts.graphs
            for how in edges.origin.how
        ):
            yield "edge_types", self.type_column
        for part in (part for part in parts.features if part.matrix is None):
            kinds = {name: kind for name, kind in needed.items() if name in part.roles}
            if self.id_name in part.roles and part.origin.id_name != self.id_name:
                yield "column_kinds", kinds | {self.id_name: "id"}
            elif kinds.keys() - {column.name for column in part.columns}:
                yield "column_kinds", kinds

    def _recognised(
        self, known: KnownNodes, positions: np.ndarray, placed: list[Placed], arcs: Arcs
    ) -> tuple[np.ndarray, list[str]]:
        """Known ids may be a coincidence, as where every graph counts its nodes from 0."""
        is_shared, all_new = positions != NEW, np.full(len(positions), NEW)
        shared, inner = np.flatnonzero(is_shared), is_shared[arcs.sources] & is_shared[arcs.targets]
        if not len(shared):
            return positions, []
        if inner.any() and known.share_with_their_edges(arcs.where(inner), positions) > MOSTLY:
            return positions, []
        if is_shared[np.append(arcs.sources, arcs.targets)].any() and not inner.any():
            return positions, []  # the new nodes' neighbours
        has_features = self.encoder.columns or self.encoder.number_scaler
        if not (has_features and any(np.isin(shared, rows).all() for _, rows in placed)):
            return positions, [OTHER_EDGES] if 2 * inner.sum() > len(inner) else []

        are_row_numbers = not (self.id_name or len(inner) or self.encoder.number_scaler)
        if are_row_numbers and len(shared) < len(known.ids):
            return all_new, []
        sample = shared[:: 1 + len(shared) // COMPARED]
        features = self._encoded(placed, sample)[0].features
        if known.have_their_features(features, positions[sample], wholly=inner.any()):
            return positions, []
        return all_new, [] if are_row_numbers else [SEPARATE.format(len(shared))]

    def _encoded(self, placed: list[Placed], nodes: np.ndarray) -> tuple[Encoded, list[str]]:
        """A row for each of these nodes."""
        if not len(nodes):
            return NOTHING, []
        chosen = []
        for part, rows in placed:
            kept = np.isin(rows, nodes)
            chosen.append(
                (part if kept.all() else _rows(part, kept), nodes.searchsorted(rows[kept]))
            )
        return encode_with(self.encoder, chosen, len(nodes))


def _rows(part: Features, kept: np.ndarray) -> Features:
    return part._replace(
        nodes=part.nodes[kept],
        matrix=None if part.matrix is None else part.matrix[kept],
        columns=[replace(c, all_cells=c.all_cells[kept], warnings=[]) for c in part.columns],
    )
