"""Join a graph's embedding to its attributes, for methods that work in two steps."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graph import Graph, canonical


def with_embedding(graph: Graph, embedding: np.ndarray, attributes: bool) -> Graph:
    """Beside attributes, the embedding is scaled so that neither block drowns the other."""
    if not (attributes and graph.has_features):
        return Graph(graph.adjacency, canonical(embedding))
    scale = np.linalg.norm(graph.features.data) / (np.linalg.norm(embedding) or 1)
    return Graph(
        graph.adjacency, canonical(sp.hstack([graph.features, sp.csr_array(scale * embedding)]))
    )
