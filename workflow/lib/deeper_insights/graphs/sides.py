"""Graphs of two kinds of node, such as films and actors, of which only one kind gets labels."""

import numpy as np
import scipy.sparse as sp

BY_CHANCE = 1e-6  # that a random sample has only one of two kinds of node


def labelled_side(adjacency: sp.csr_array, known: np.ndarray) -> np.ndarray:
    """Whether each node is on the side of the `known` ones. Without two sides, all nodes are."""
    from scipy.sparse.csgraph import connected_components, dijkstra  # a slow import

    everything = np.ones(adjacency.shape[0], dtype=bool)
    if not len(known) or adjacency[known][:, known].nnz:
        return everything
    component = connected_components(adjacency, directed=False)[1]
    reached = np.isin(component, component[known])
    firsts = np.unique(component, return_index=True)[1]
    starts = np.append(known, firsts[~reached[firsts]])
    even = dijkstra(adjacency, indices=starts, unweighted=True, min_only=True) % 2 == 0
    if np.where(even, adjacency @ even, adjacency @ ~even)[reached].any():
        return everything

    # In a component without labels it is the side whose degrees are more like the known nodes'.
    degree = np.log1p(np.diff(adjacency.indptr))
    half = 2 * component + even
    unlike = np.bincount(half, abs(degree - degree[known].mean())) / np.bincount(half).clip(1)
    is_nearer = unlike[half] <= np.append(unlike, np.inf)[half ^ 1]
    side = np.where(reached, even, is_nearer | (degree == 0))
    return side if side.mean() ** len(known) < BY_CHANCE else everything
