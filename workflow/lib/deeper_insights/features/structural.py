"""Classic node features: degree, harmonic centrality and PageRank."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph, inverse, normalise_rows

PIVOTS = 256
DAMPING = 0.85


def embed(graph: Graph, rng: np.random.Generator) -> np.ndarray:
    degree = graph.adjacency.sum(axis=1)
    columns = np.column_stack(
        [np.log1p(degree), harmonic_centrality(graph, rng), np.log(pagerank(graph))]
    )
    deviation = columns.std(axis=0).round(12)  # equal values must not leave rounding noise
    return (columns - columns.mean(axis=0)) * inverse(deviation)


def harmonic_centrality(graph: Graph, rng: np.random.Generator) -> np.ndarray:
    """The sum of 1 / distance to the other nodes, estimated from a sample in a larger graph."""
    pivots = rng.permutation(graph.nodes)[:PIVOTS]
    closeness = (inverse(graph.hops_from(pivot)) for pivot in pivots)
    return graph.nodes / len(pivots) * sum(closeness, start=np.zeros(graph.nodes))


def pagerank(graph: Graph) -> np.ndarray:
    step = normalise_rows(graph.adjacency).T
    rank = np.full(graph.nodes, 1 / graph.nodes)
    for _ in range(100):
        rank = DAMPING * (step @ rank)
        rank += (1 - rank.sum()) / graph.nodes  # the teleport, and walks that met a lone node
    return rank


def typed_degrees(graph: Graph, weighted: bool = True) -> np.ndarray:
    """The logarithm of a node's arriving and leaving edges, for each type of edge."""
    relations = graph.relations if weighted else [links.sign() for links in graph.relations]
    degrees = [links.sum(axis=end) for links in relations for end in (0, 1)]
    return np.log1p(np.reshape(degrees, (-1, graph.nodes)).T, dtype=np.float32, order="C")


def directions(graph: Graph) -> list[sp.csr_array]:
    """The edges that leave each node and those that arrive; nothing if they have no direction."""
    leaving = sum(graph.relations, start=sp.csr_array(graph.adjacency.shape))
    return [leaving, leaving.T.tocsr()] if (leaving != leaving.T).nnz else []
