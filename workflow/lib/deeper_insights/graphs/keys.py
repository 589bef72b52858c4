"""Pseudo-random numbers that a node gets from its surroundings, in place of a seed and its id.

Samples, folds and starting vectors that are drawn from them stay the same when ids are renamed, and
change only nearby when the graph grows.
"""

import numpy as np
from pandas.util import hash_array

from deeper_insights.graphs.graph import Graph

ROUNDS = 3  # of colour refinement; a new edge changes the keys within so many hops
BITS = 64


class NodeKeys:
    def __init__(self, graph: Graph) -> None:
        edges, features = graph.adjacency, graph.features
        colours = hash_array(
            hash_array(np.diff(edges.indptr)) ^ np.diff(features.indptr).astype("u8")
        )
        for _ in range(ROUNDS):
            around = _row_sums(colours[edges.indices], edges.indptr)
            colours = hash_array(hash_array(colours) + around)
        sizes = _row_sums(np.abs(features.data), features.indptr)
        # Only nodes that are alike in all of this are left in the order of their ids.
        order = np.lexsort([_row_sums(features.indices, features.indptr), sizes, colours])
        self.ranks = order.argsort()
        among_alike = self.ranks - colours[order].searchsorted(colours)
        self.keys = hash_array(colours + among_alike.astype("u8"))

    def ordered(self, nodes: np.ndarray) -> np.ndarray:
        """The positions that sort these nodes. Nodes that look alike come together."""
        return self.ranks[nodes].argsort()

    def sample(self, nodes: np.ndarray, count: int) -> np.ndarray:
        """Up to `count` of these nodes as if at random, in ascending order."""
        if len(nodes) <= count:
            return nodes
        return np.sort(nodes[self.keys[nodes].argpartition(count)[:count]])

    def signals(self, count: int) -> np.ndarray:
        """Nodes × `count` random signs."""
        words = [hash_array(self.keys + np.uint64(i)) for i in range(0, count, BITS)]
        signs = np.unpackbits(np.column_stack(words).view("u1"), axis=1, count=count).astype("f")
        signs *= 2
        return np.subtract(signs, 1, out=signs)


def _row_sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    sums, filled = np.zeros(len(starts) - 1, values.dtype), np.diff(starts) > 0
    sums[filled] = np.add.reduceat(values, starts[:-1][filled])
    return sums
