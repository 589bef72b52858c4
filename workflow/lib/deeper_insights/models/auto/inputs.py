"""What the views read of a graph. It needs no labels, and each part is made once, on first use."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from deeper_insights.expansion.centres import STRESS, Centres, hub_votes
from deeper_insights.features import spectral
from deeper_insights.features.relevance import related_features
from deeper_insights.features.spaces import LINK_DIMENSIONS, Spaces, oriented, prepared
from deeper_insights.features.structural import directions, typed_degrees
from deeper_insights.graphs.graph import Graph, inverse, per_graph
from deeper_insights.graphs.keys import NodeKeys
from deeper_insights.graphs.products import Neighbours, scaled_rows, with_values
from deeper_insights.models.auto.tables import Affine, NodeSample, Product, Shortened, Table

OWN_DIMENSIONS = 64  # three times as many gained nothing
# From this rank on, a component counts for less and less: few labels can place only the first.
OWN_FADE, LINK_FADE = 16, 8
# Eigenvectors, and the most values that they may hold, which bounds their time and memory.
COMMUNITIES, MOST_COMMUNITY_VALUES = 128, 4_000_000
RARE = 0.01  # a share of the nodes that is too small to have labels
OWN_LINK = 0.7  # a node's entry in its own row, by which two neighbours resemble each other


class Inputs:
    def __init__(self, graph: Graph, embedding: np.ndarray) -> None:
        self.graph, self.keys = graph, per_graph(NodeKeys, graph)
        self.plain, self.spaces = per_graph(prepared, graph), Spaces.of(graph, embedding)
        self.has_features = self.plain.has_features
        self.neighbours, self.votes = Neighbours(self.plain.adjacency), hub_votes(self.plain)
        self.sample = NodeSample(self.keys)
        self.unrelated = graph.features[:, np.flatnonzero(~per_graph(related_features, graph))]
        # Weights can hide whom a node is linked to, and to how many, so those count apart too.
        self.is_weighted = bool(graph.edges and np.ptp(graph.adjacency.data))

    @cached_property
    def centres(self) -> tuple[Centres, Centres]:
        return self.centres_among(self.sample.nodes)

    def centres_among(self, nodes: np.ndarray) -> tuple[Centres, Centres]:
        """For the smoothed features, and for the nodes' own."""
        smoothed, own = self.spaces.smoothed[nodes], self.spaces.own[nodes, :OWN_DIMENSIONS]
        return Centres(smoothed, self.votes[nodes]), Centres(own)

    @cached_property
    def own(self) -> np.ndarray:
        faded = _faded(self.spaces.own[:, :OWN_DIMENSIONS], OWN_FADE)
        return self.sample.whole(self.sample.without_outliers(faded))

    @cached_property
    def of_neighbours(self) -> Table:
        return self.sample.without_outliers(Product(self.neighbours.mean, self.own))

    @cached_property
    def surroundings(self) -> Table:
        stressed = Affine(self.spaces.smoothed, 0, self.centres[0].spread ** STRESS)
        return self.sample.standardised(Shortened(stressed))

    @cached_property
    def links(self) -> Table:
        return self.sample.standardised(Shortened(_faded(self.spaces.links, LINK_FADE)))

    @cached_property
    def communities(self) -> Table:
        count = np.clip(MOST_COMMUNITY_VALUES // self.graph.nodes, LINK_DIMENSIONS, COMMUNITIES)
        vectors = spectral.communities(self.plain.adjacency, self.keys.signals(count))
        return self.sample.standardised(Shortened(oriented(vectors)))

    @cached_property
    def degrees(self) -> np.ndarray:
        """Logarithms: of a node's degree and its neighbours', then by type and direction."""
        degree, edges = self.neighbours.degree, self.plain.adjacency
        around = np.log1p([degree, self.neighbours.mean @ degree, edges @ degree]).T
        parts = [around, self.typed_degrees]
        if self.is_weighted:
            parts += [np.log1p(np.diff(edges.indptr)), typed_degrees(self.graph, weighted=False)]
        degrees, is_lone = np.column_stack(parts).astype(np.float32), degree == 0
        if is_lone.mean() < RARE:  # they would be outliers, and change the scale for all others
            degrees[is_lone] = degrees.min(axis=0, where=~is_lone[:, None], initial=np.inf)
        return degrees

    @cached_property
    def typed_degrees(self) -> np.ndarray:
        return typed_degrees(self.plain)

    @cached_property
    def role(self) -> Table:
        return self.sample.standardised(self.degrees)

    @cached_property
    def link_rows(self) -> list[sp.csr_array]:
        edges = self.plain.adjacency
        return [_link_rows(each) for each in (edges, *[edges.sign()] * self.is_weighted)]

    @cached_property
    def directions(self) -> list[sp.csr_array]:
        """Matrices that average over the neighbours: along and against edges with a direction."""
        return [Neighbours(edges).mean for edges in directions(self.graph)] or [
            self.neighbours.mean
        ]

    @cached_property
    def all_components(self) -> tuple[Table, np.ndarray, np.ndarray]:
        """Of the features, with their rows of the sample and the Gram matrix of those."""
        components = self.sample.standardised(self.spaces.own)
        rows = components[self.sample.nodes]
        return components, rows, rows.T @ rows


def _faded(components: np.ndarray, rank: float) -> Table:
    return Affine(components, 0, 1 / np.hypot(1, np.arange(components.shape[1], dtype="f") / rank))


def _link_rows(adjacency: sp.csr_array) -> sp.csr_array:
    """Of length 1, and with the weights' logarithms, or a few heavy edges would be all."""
    links = with_values(adjacency, np.log1p(adjacency.data))
    links = links + OWN_LINK * sp.eye_array(links.shape[0], dtype=np.float32, format="csr")
    return scaled_rows(links, inverse(np.sqrt(with_values(links, links.data**2).sum(axis=1))))
