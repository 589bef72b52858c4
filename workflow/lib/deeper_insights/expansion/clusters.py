"""The expansion of `cluster_expand`: clusters of the smoothed features, checked against rivals.

docs/cluster_expand.md explains each step. The constants were set once, on seeds other than 0.
Scores are classes × nodes here, so that sums over the classes run along memory.
"""

import numpy as np
from scipy.special import softmax

from deeper_insights.expansion.centres import ALL, Centres, hub_votes, pinned
from deeper_insights.expansion.quotas import most_confident
from deeper_insights.expansion.result import Expansion
from deeper_insights.expansion.settling import settled
from deeper_insights.graphs.graph import Graph, per_graph, unit_rows
from deeper_insights.graphs.labels import (
    UNKNOWN,
    class_count,
    held_out_folds,
    labelled,
    one_hot,
    without,
)
from deeper_insights.graphs.products import Neighbours, Nodes
from deeper_insights.graphs.walks import Walks

# Beside features the walk stays near the labels. Without them it has to reach every node.
ABSORPTION, ABSORPTION_ALONE = 0.2, 1e-6
# Logits per unit of score: the walk beside the prototypes, and the two rivals that stand alone.
WALK, WALK_ALONE, NEAREST_ALONE = 0.9, 5.0, 15.0
NEAREST_PER_CLASS = 64  # bounds the time and memory of the nearest-label rival
FOLDS = 3  # each costs as much as the prediction itself
# A classifier gets a point per hidden label right, and loses these per unit of log(edges cut).
CUT_POINTS = 4.0
PRIOR_POINTS = 5.0  # the clusters' lead in points, which a few lucky labels do not make up
CLAIMED_SHARE = 0.6  # of each class; the less sure nodes would teach the network their errors
ROUNDING = 1e-6  # a probability so near to 1 / classes is no evidence


def grow(graph: Graph, given: np.ndarray, smoothed: np.ndarray) -> Expansion:
    return per_graph(Clusters, graph, smoothed).expansion(given)


class Clusters:
    """Set up once per graph, then used for every run."""

    def __init__(self, graph: Graph, embedding: np.ndarray) -> None:
        self.graph = graph
        self.centres = self.centres_in(embedding)
        self.walks = Walks(graph, ABSORPTION if graph.has_features else ABSORPTION_ALONE)
        self.neighbours = Neighbours(graph.adjacency)
        self.ends = np.array(graph.adjacency.nonzero(), dtype=np.intp)

    def centres_in(self, embedding: np.ndarray) -> Centres:
        return Centres(embedding, hub_votes(self.graph))

    def expansion(self, given: np.ndarray) -> Expansion:
        probabilities = self.probabilities(given)
        return Expansion(surest(probabilities, given), probabilities)

    def probabilities(self, given: np.ndarray) -> np.ndarray:
        """Class probabilities, nodes × classes."""
        if not self.graph.has_features:
            counts = counts_by_component(self.graph, given)[self.graph.components].T
            prior = np.log(counts.clip(min=1), dtype=np.float32)
            return pinned(softmax(WALK_ALONE * self._walk(given) + prior, axis=0), given).T
        classifiers = self.classifiers(given, self._walk(given), ALL)
        return pinned(np.tensordot(self.weights(classifiers, given), classifiers, 1), given).T

    def classifiers(self, given: np.ndarray, walk: np.ndarray, nodes: Nodes) -> np.ndarray:
        """What the clusters say of these nodes, and a rival for each way in which they fail:
        classes of very unequal size, classes that are not round, and misleading features."""
        grown, _ = self.centres.grow(given, WALK * walk)
        following = settled(np.log(grown).T, given, self.neighbours).T
        nearest = NEAREST_ALONE * self._nearest(given, nodes)
        rivals = np.array([following[:, nodes], nearest, WALK_ALONE * walk[:, nodes]])
        return np.stack([grown[:, nodes], *softmax(rivals, axis=1)])

    def weights(self, classifiers: np.ndarray, given: np.ndarray) -> np.ndarray:
        """The clusters lead, unless a rival cuts far fewer edges or gets more labels right."""
        reached = np.isin(self.graph.components, self.graph.components[labelled(given)])
        ends = self.ends.compress(reached[self.ends[0]], axis=1)
        points = -CUT_POINTS * np.log([_cut(each.argmax(axis=0), ends) for each in classifiers])
        points[0] += PRIOR_POINTS
        for hidden in held_out_folds(given, labelled(given), FOLDS):
            rest = without(given, hidden)
            predicted = self.classifiers(rest, self._walk(rest), hidden).argmax(axis=1)
            points += (predicted == given[hidden]).sum(axis=1)
        return softmax(points).astype(np.float32)

    def _walk(self, given: np.ndarray) -> np.ndarray:
        """Poisson learning: within a component, each class that has a label there is a source
        of equal strength, and a sink of the others. The rest score -1."""
        nodes, components = labelled(given), self.graph.components
        counts = counts_by_component(self.graph, given)
        present, there = counts > 0, components[nodes]
        rivals = present.sum(axis=1, keepdims=True)
        strengths = one_hot(given[nodes]) / counts[there].clip(min=1)
        sinks = present[there] * strengths.sum(axis=1, keepdims=True) / rivals[there]
        sources = np.zeros((len(given), counts.shape[1]))
        sources[nodes] = strengths - sinks
        absent = (~present & (rivals > 0)).take(components, axis=0)
        # The sources of each component sum to zero, so there is no mean to set aside.
        return np.ascontiguousarray((unit_rows(self.walks.solve(sources)) - absent).T, np.float32)

    def _nearest(self, given: np.ndarray, nodes: Nodes) -> np.ndarray:
        """The cosine to the most similar labelled node of each class."""
        directions, classes = self.centres.directions, range(class_count(given))
        members = (np.flatnonzero(given == k)[:NEAREST_PER_CLASS] for k in classes)
        return np.array([(directions[each] @ directions[nodes].T).max(axis=0) for each in members])


def _cut(predicted: np.ndarray, ends: np.ndarray) -> float:
    """The edges between classes, as a share of what chance gives."""
    first, second = predicted.take(ends)
    shares = np.bincount(first) / max(1, len(first))
    return float((1 + np.count_nonzero(first != second)) / (1 + len(first) * (1 - shares @ shares)))


def counts_by_component(graph: Graph, given: np.ndarray) -> np.ndarray:
    """Components × classes: how many labels each has."""
    nodes = labelled(given)
    counts = np.zeros((graph.components.max() + 1, class_count(given)), dtype=np.int32)
    np.add.at(counts, (graph.components[nodes], given[nodes]), 1)
    return counts


def surest(probabilities: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Each class claims the surer part of the nodes that are predicted to be of it."""
    predicted, classes = probabilities.argmax(axis=1), probabilities.shape[1]
    confidence = (probabilities.max(axis=1) - 1 / classes - ROUNDING).clip(min=0)
    sizes = np.bincount(predicted[(given == UNKNOWN) & (confidence > 0)], minlength=classes)
    return most_confident(predicted, confidence, given, np.ceil(CLAIMED_SHARE * sizes).astype(int))
