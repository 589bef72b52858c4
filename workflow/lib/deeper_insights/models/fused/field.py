"""The receptive field of some target nodes: the only part of a graph that their loss can see."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.compiler import entry_point
from deeper_insights.graphs.graph import canonical
from deeper_insights.models.fused.chunks import CHUNK, GROUP, Chunks, chunked, common_values


class Field(NamedTuple):
    """Nodes are numbered by distance: the first `sizes[h]` lie within h hops of a target."""

    sizes: np.ndarray
    inwards: Chunks  # the operator S
    outwards: Chunks  # Sᵀ from within no hop to within one, below it from one to two, and so on
    features: Chunks  # after `CHUNK` spare columns, whose weights are zero
    lengths: np.ndarray  # of the rows of features


class Fields:
    """Set up once per graph, then used for every run."""

    def __init__(self, operator: sp.csr_array, x: sp.csr_array, hops: int) -> None:
        self.operator, self.transposed = canonical(operator), canonical(operator.T)
        self.x, self.row_values, self.hops = x, common_values(x), hops
        self.lengths = np.diff(x.indptr)
        # In this order, the processor foresees how many groups dropout finds in a row.
        self.by_length = np.argsort(-(-self.lengths // GROUP), kind="stable").astype(np.int32)
        self.columns = np.arange(CHUNK, CHUNK + x.shape[1], dtype=np.int32)

    def of(self, targets: np.ndarray, backward: bool) -> tuple[np.ndarray, Field]:
        """The targets in the field's order, and the field. Only a `backward` pass needs Sᵀ."""
        operator, distance = self.operator, np.full(len(self.lengths), self.hops + 1, np.int32)
        distance[targets] = 0
        order = self.by_length if backward else np.arange(len(distance), dtype=np.int32)
        nodes, position = np.empty_like(order), np.empty_like(order)
        sizes = np.empty(self.hops + 1, np.int64)
        _by_distance(operator.indptr, operator.indices, distance, order, nodes, position, sizes)
        nodes, unlimited = nodes[: sizes[-1]], np.full(sizes[-1], np.iinfo(np.int32).max)
        reached = sizes[1:] if backward else sizes[:0]
        outer = np.concatenate([nodes[:0], *(nodes[:size] for size in reached)])
        return nodes[: sizes[0]], Field(
            sizes,
            chunked(operator, nodes[: sizes[-2] if self.hops else 0], position, unlimited),
            chunked(self.transposed, outer, position, sizes[: len(reached)].repeat(reached)),
            chunked(self.x, nodes, self.columns, unlimited, self.row_values),
            self.lengths[nodes],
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
    position[:] = -1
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
