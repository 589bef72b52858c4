"""The spaces in which `auto` compares nodes, side by side in one array."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.features import smoothed
from deeper_insights.features.relevance import related_features
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.keys import NodeKeys
from deeper_insights.graphs.products import with_values

LINK_DIMENSIONS = 32
# IDF weighs a usual word so many times as much as a column that is never 0, such as an encoder's.
ENCODED_FACTOR = 10


class Spaces(NamedTuple):
    """Each holds principal components, the largest first."""

    smoothed: np.ndarray  # the features, or else random signals, smoothed over the graph
    links: np.ndarray  # of the adjacency rows: near if two nodes have like sets of neighbours
    own: np.ndarray  # of the related features; no columns without them

    @classmethod
    def of(cls, graph: Graph, embedding: np.ndarray) -> "Spaces":
        return cls(*np.hsplit(embedding, _starts(graph)[1:]))

    def joined(self, graph: Graph) -> np.ndarray:
        """A space with fewer components than it has room for is filled up with zeros."""
        starts = _starts(graph)
        embedding = np.zeros((graph.nodes, starts[-1] + self.own.shape[1]), dtype=np.float32)
        for start, space in zip(starts, self, strict=True):
            embedding[:, start : start + space.shape[1]] = space
        return oriented(embedding)


def embed(graph: Graph) -> np.ndarray:
    plain, factors = per_graph(prepared, graph), np.ones(graph.features.shape[1], np.float32)
    for block in graph.blocks:
        factors[block.start : block.stop] = ENCODED_FACTOR if block.kind == "encoded" else 1
    if (factors != 1).any():
        factors, features = factors[per_graph(related_features, graph)], plain.features
        plain = Graph(
            plain.adjacency, with_values(features, features.data * factors[features.indices])
        )
    return _spaces(plain, per_graph(NodeKeys, graph)).joined(graph)


def _spaces(graph: Graph, keys: NodeKeys) -> Spaces:
    def start(x: sp.csr_array, count: int) -> np.ndarray:
        """From the nodes' side, so that the order of the columns does not matter either."""
        return smoothed.orthonormal(x.T @ keys.signals(count))

    links = smoothed.topics(graph.adjacency.astype(np.float32), start, LINK_DIMENSIONS)
    if not graph.has_features:
        # A node without edges would keep its signal, and outweigh all that were smoothed.
        linked, signals = np.diff(graph.adjacency.indptr) > 0, keys.signals(smoothed.DIMENSIONS)
        positions = np.zeros_like(signals)
        if linked.any():
            core = (
                graph
                if linked.all()
                else Graph(graph.adjacency[linked][:, linked], graph.features[linked])
            )
            found = smoothed.positions(core, signals if linked.all() else signals[linked])
            positions[linked, : found.shape[1]] = found
        return Spaces(positions, links, links[:, :0])
    own = smoothed.topics(graph.features, start)
    if graph.features.shape[1] > smoothed.TOPICS:
        return Spaces(smoothed.smooth(graph, own.copy()), links, own)
    around = smoothed.smooth(graph, own)
    # Few columns are measurements, whose size is information. Topics keep only the direction.
    return Spaces(around, links, smoothed.principal(graph.features.toarray(), smoothed.TOPICS))


def oriented(components: np.ndarray) -> np.ndarray:
    """A component's sign is arbitrary, so each is turned towards its longer tail, in place."""
    skew = np.einsum("ij,ij,ij->j", components, components, components)
    components *= np.where(skew < 0, -1, 1).astype(components.dtype)
    return components


def _starts(graph: Graph) -> np.ndarray:
    """Each space's first column."""
    columns = per_graph(prepared, graph).features.shape[1]
    return np.cumsum([0, min(smoothed.DIMENSIONS, columns or smoothed.DIMENSIONS), LINK_DIMENSIONS])


def prepared(graph: Graph) -> Graph:
    """Without the unrelated columns, and with a median weight of 1.

    A self-loop weighs 1, which must mean the same whatever the unit of the weights.
    """
    unit = np.median(graph.adjacency.data) if graph.edges else 1
    related = per_graph(related_features, graph)
    adjacency, *relations = (
        edges if unit == 1 else sp.csr_array(edges / unit)
        for edges in (graph.adjacency, *graph.relations)
    )
    features = graph.features if related.all() else graph.features[:, related]
    return Graph(adjacency, features, tuple(relations))
