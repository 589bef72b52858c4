"""Some graphs have nodes that never get a label, such as the baskets beside the products."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.sides import BY_CHANCE, labelled_side


def of_labelled_kind(graph: Graph, known: np.ndarray, by_features: bool = True) -> np.ndarray:
    """Whether each node is of the kind that gets labels: a film, say, and not its director.

    A kind is one side of a bipartite graph, or has a feature that every labelled node has.
    """
    kind = np.ones(graph.nodes, dtype=bool)
    if not len(known):
        return kind
    columns = np.bincount(graph.features[known].indices, minlength=graph.features.shape[1])
    for has in (
        labelled_side(graph.adjacency, known),
        *_having(graph.features, by_features & (columns == len(known))),
    ):
        if has[kind].mean() ** len(known) < BY_CHANCE:
            kind &= has
    return kind


def _having(features: sp.csr_array, columns: np.ndarray) -> Iterator[np.ndarray]:
    if features.nnz < np.prod(features.shape):
        counts = np.bincount(features.indices, minlength=features.shape[1])
        for column in np.flatnonzero(columns & (counts < features.shape[0])):
            yield features[:, [column]].toarray()[:, 0] != 0
