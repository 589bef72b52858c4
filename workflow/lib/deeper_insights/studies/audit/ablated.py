"""Cluster-expand's expansion, less one part at a time."""

import numpy as np

from deeper_insights.expansion.centres import Centres, hub_votes
from deeper_insights.expansion.clusters import Clusters
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.products import Nodes


class _NoRounds(Clusters):
    def centres_in(self, embedding: np.ndarray) -> Centres:
        return Centres(embedding, hub_votes(self.graph), rounds=0)


class _NoBalancing(Clusters):
    def centres_in(self, embedding: np.ndarray) -> Centres:
        return Centres(embedding, hub_votes(self.graph), balance=0)


class _EqualVotes(Clusters):
    def centres_in(self, embedding: np.ndarray) -> Centres:
        return Centres(embedding)


class _NoWalk(Clusters):
    def classifiers(self, given: np.ndarray, walk: np.ndarray, nodes: Nodes) -> np.ndarray:
        return super().classifiers(given, 0 * walk, nodes)[:-1]


class _NoRivals(Clusters):
    def weights(self, classifiers: np.ndarray, given: np.ndarray) -> np.ndarray:
        return np.eye(len(classifiers), dtype=np.float32)[0]


VARIANTS = {
    "whole method": Clusters,
    "no clustering rounds": _NoRounds,
    "no balancing": _NoBalancing,
    "no walk": _NoWalk,
    "hubs vote in full": _EqualVotes,
    "no rivals": _NoRivals,
}


def grow(graph: Graph, given: np.ndarray, smoothed: np.ndarray, variant: str) -> Expansion:
    return per_graph(VARIANTS[variant], graph, smoothed).expansion(given)
