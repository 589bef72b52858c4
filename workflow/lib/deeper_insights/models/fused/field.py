"""The receptive field of some target nodes: the only part of a graph that their loss can see."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.compiler import entry_point
from deeper_insights.graphs.graph import canonical
from deeper_insights.models.fused.links import Links, links_of
from deeper_insights.models.fused.products import Features, features_of, has_equal_values


class Field(NamedTuple):
    """Nodes are numbered by distance: the first `sizes[h]` lie within h hops of a target."""

    sizes: np.ndarray
    inwards: Links  # the operator S
    outwards: Links  # Sᵀ from within no hop to within one, below it from one to two, and so on
    features: Features


class Fields:
    """Set up once per graph, then used for every run."""

    def __init__(self, operator: sp.csr_array, x: sp.csr_array, hops: int) -> None:
        self.operator, self.transposed = canonical(operator), canonical(operator.T)
        self.x, self.equal_values, self.hops = x, has_equal_values(x), hops
        # In this order, the processor foresees the steps of a row from those of the rows before.
        self.by_length = np.argsort(np.diff(x.indptr), kind="stable").astype(np.int32)

    def of(
        self, targets: np.ndarray, dropout: float = 0, backward: bool = False
    ) -> tuple[np.ndarray, Field]:
        """The targets in the field's order, and the field. Only a `backward` pass needs Sᵀ."""
        operator, order = self.operator, self.by_length
        distance = np.full_like(order, self.hops + 1)
        distance[targets] = 0
        nodes, position = np.empty_like(order), np.full_like(order, -1)
        sizes = np.empty(self.hops + 1, np.int64)
        _by_distance(operator.indptr, operator.indices, distance, order, nodes, position, sizes)
        inner = nodes[: sizes[-2] if self.hops else 0]
        reached = sizes[1:] if backward else sizes[:0]
        outer = np.concatenate([nodes[:0], *(nodes[:size] for size in reached)])
        return nodes[: sizes[0]], Field(
            sizes,
            links_of(operator, inner, position, sizes[-1:].repeat(len(inner))),
            links_of(self.transposed, outer, position, sizes[: len(reached)].repeat(reached)),
            features_of(self.x, nodes[: sizes[-1]], self.equal_values, dropout),
        )


@entry_point
def _by_distance(
    indptr: np.ndarray,
    indices: np.ndarray,
    distance: np.ndarray,
    order: np.ndarray,
    nodes: np.ndarray,
    position: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Fill in the nodes by distance and then `order`, the place of each, and the count per hop."""
    count = 0
    for hop in range(len(sizes)):
        start = count
        for node in order:
            if distance[node] == hop:
                nodes[count], position[node] = node, count
                count += 1
        sizes[hop] = count
        for i in range(start, count if hop + 1 < len(sizes) else 0):
            for entry in range(indptr[nodes[i]], indptr[nodes[i] + 1]):
                distance[indices[entry]] = min(distance[indices[entry]], hop + 1)
