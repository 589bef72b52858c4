"""Some graphs have nodes that never get a label, such as the baskets beside the products."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph

BY_CHANCE = 1e-6  # that a random sample has only one of two kinds of node


def of_labelled_kind(graph: Graph, known: np.ndarray, by_features: bool = True) -> np.ndarray:
    """Whether each node is of the kind that gets labels: a film, say, and not its director.

    A kind is one side of a bipartite graph, or has a feature that every labelled node has.
    """
    kind = np.ones(graph.nodes, dtype=bool)
    if not len(known):
        return kind
    columns = np.bincount(graph.features[known].indices, minlength=graph.features.shape[1])
    for has in (
        *_sides(graph, known),
        *_having(graph.features, by_features & (columns == len(known))),
    ):
        if has[kind].mean() ** len(known) < BY_CHANCE:
            kind &= has
    return kind


def _sides(graph: Graph, known: np.ndarray) -> Iterator[np.ndarray]:
    if graph.adjacency[known][:, known].nnz:
        return
    hops = graph.hops_from(known)
    odd = np.where(np.isfinite(hops), hops, 0) % 2 == 1
    if (
        not (graph.adjacency @ odd)[odd].any()
        and not (graph.adjacency @ ~odd)[~odd & np.isfinite(hops)].any()
    ):
        yield ~odd


def _having(features: sp.csr_array, columns: np.ndarray) -> Iterator[np.ndarray]:
    if features.nnz < np.prod(features.shape):
        counts = np.bincount(features.indices, minlength=features.shape[1])
        for column in np.flatnonzero(columns & (counts < features.shape[0])):
            yield features[:, [column]].toarray()[:, 0] != 0
