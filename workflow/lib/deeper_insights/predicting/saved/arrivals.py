"""New nodes with their edges, in the form in which the student looks at them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph

NEW = -1  # the position of a node that the model does not know
NO_RELATION = -1
ALL, LEAVING, ARRIVING = range(3)  # the first layers of edges; those by type follow


class Situation(IntEnum):
    LINKED = 0  # within two edges of a known node
    APART = 1  # with edges to new nodes only, as in a separate graph
    ALONE = 2  # without edges


class Arcs(NamedTuple):
    """An edge without a direction is two arcs."""

    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    relations: np.ndarray

    @classmethod
    def of(cls, graph: Graph) -> Self:
        numbered = list(enumerate(graph.relations)) or [(NO_RELATION, graph.adjacency)]
        entries = ((number, matrix.tocoo()) for number, matrix in numbered)
        return cls.joined([cls(m.row, m.col, m.data, np.full(m.nnz, r)) for r, m in entries])

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        nothing = cls(*np.empty((4, 0), np.int32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def where(self, kept: np.ndarray) -> "Arcs":
        return Arcs(*(array[kept] for array in self))


@dataclass(frozen=True)
class Layers:
    """The groups into which a node's edges are sorted, by direction and by type."""

    # For each relation, the layers of its leaving and its arriving edges. The second is −1 if it
    # has no directions. Rare relations share the last layers.
    by_relation: np.ndarray

    @classmethod
    def of(cls, graph: Graph, most: int) -> Self:
        layers, count = np.full((len(graph.relations), 2), -1), 0
        for number, relation in enumerate(graph.relations):
            directions = 2 if (relation != relation.T).nnz else 1
            first = ARRIVING + 1 + min(count, most - 2)
            layers[number, :directions] = first + np.arange(directions)
            count += directions
        return cls(layers)

    @property
    def count(self) -> int:
        return int(self.by_relation.max(initial=ALL)) + 1

    @property
    def are_directed(self) -> np.ndarray:
        """For each relation."""
        return self.by_relation[:, 1] >= 0

    @property
    def directions(self) -> list[int]:
        return [LEAVING, ARRIVING] if self.are_directed.any() else [ALL]


@dataclass(frozen=True)
class Arrivals:
    """The columns of the edges are the new nodes, and then the `known` ones."""

    features: sp.csr_array  # a row for each new node
    edges: sp.csr_array  # a row for each new node and layer; a node's rows are together
    known: np.ndarray  # positions among the model's nodes
    layers: Layers

    @classmethod
    def of(cls, features: sp.csr_array, arcs: Arcs, positions: np.ndarray, layers: Layers) -> Self:
        """`positions` has the model's position for every node that the arcs number."""
        is_new = positions == NEW
        order = np.argsort(~is_new, kind="stable")
        place, height = np.argsort(order), features.shape[0] * layers.count
        sources, targets, weights, relations = arcs.where(
            is_new[arcs.sources] | is_new[arcs.targets]
        )

        forth, back = np.vstack([layers.by_relation, [-1, -1]])[relations].T
        groups = [(sources, targets, ALL), (targets, sources, ALL)]
        groups += [(sources, targets, forth), (targets, sources, back)]
        if layers.are_directed.any():
            groups += [(sources, targets, LEAVING), (targets, sources, ARRIVING)]
        keys, values = [], []
        for nodes, neighbours, layer in groups:
            kept = is_new[nodes] & (layer >= 0)
            rows = place[nodes] * layers.count + layer
            keys.append((rows * len(place) + place[neighbours])[kept])
            values.append(weights[kept])

        distinct, entry = np.unique(np.concatenate(keys), return_inverse=True)
        largest = np.zeros(len(distinct), np.float32)
        np.maximum.at(largest, entry, np.concatenate(values).astype(np.float32))
        starts = distinct.searchsorted(np.arange(height + 1) * len(place))
        edges = sp.csr_array((largest, distinct % len(place), starts), (height, len(place)))
        return cls(features, edges, positions[order[features.shape[0] :]], layers)

    @property
    def count(self) -> int:
        return self.features.shape[0]

    @cached_property
    def adjacency(self) -> sp.csr_array:
        return self.edges[:: self.layers.count] if self.layers.count > 1 else self.edges

    @cached_property
    def situations(self) -> np.ndarray:
        near = np.arange(self.edges.shape[1]) >= self.count
        for _ in range(2):
            near[: self.count] = self.adjacency @ near > 0
        others = np.where(np.diff(self.adjacency.indptr), Situation.APART, Situation.ALONE)
        return np.where(near[: self.count], Situation.LINKED, others)
