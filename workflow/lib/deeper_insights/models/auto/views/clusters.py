"""Views that let the unlabelled nodes shape the classes, which matters most with few labels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deeper_insights.expansion.centres import Centroids, pinned
from deeper_insights.expansion.settling import settled
from deeper_insights.graphs.labels import UNKNOWN
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.inputs import OWN_DIMENSIONS, Inputs
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import Table

# Nodes. In a larger graph few of them are near a label, and only their neighbours can correct them.
VOTING_ABOVE = 20_000


@dataclass(frozen=True)
class Clustered:
    space: np.ndarray
    centroids: Centroids

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return self.centroids.logits(self.space[nodes]).T


class Grown(NamedTuple):
    smoothed: Clustered
    own: Clustered
    members: np.ndarray  # of the smoothed clusters: the sampled nodes × classes
    given: np.ndarray  # each node's class number


def of_smoothed_features(problem: Problem) -> Scores | None:
    return _from_clusters(problem, lambda clusters: clusters.smoothed)


def of_own_features(problem: Problem) -> Scores | None:
    return _from_clusters(problem, lambda clusters: clusters.own)


def neighbours_vote(problem: Problem) -> Scores | None:
    inputs = problem.inputs

    def voted(clusters: Grown) -> Table:
        return settled(inputs.sample.whole(clusters.smoothed), clusters.given, inputs.neighbours)

    return _from_clusters(problem, voted) if inputs.graph.nodes > VOTING_ABOVE else None


def grown(inputs: Inputs, examples: Examples) -> Grown:
    if "clusters" not in examples.shared:
        examples.shared["clusters"] = _grow(inputs, examples)
    return examples.shared["clusters"]


def _from_clusters(problem: Problem, table: Callable[[Grown], Table]) -> Scores | None:
    if not (problem.inputs.has_features and problem.examples.are_classes):
        return None
    return problem.cross_validate(lambda examples: table(grown(problem.inputs, examples)))


def _grow(inputs: Inputs, examples: Examples) -> Grown:
    given = np.full(inputs.graph.nodes, UNKNOWN, dtype=np.int16)
    given[examples.nodes] = examples.outputs.argmax(axis=1)
    among, centres = inputs.sample.nodes, inputs.centres
    if not inputs.sample.is_all:
        among = np.append(among, np.setdiff1d(examples.nodes, among, assume_unique=True))
        centres = inputs.centres_among(among)
    # The counts may have been chosen, so the clusters grow as if all classes had as many.
    counts = examples.outputs.sum(axis=0, dtype=float)
    counts = np.full(len(counts), np.exp(np.log(counts).mean()))
    (members, smoothed), (_, own) = (each.grow(given[among], counts=counts) for each in centres)
    return Grown(
        Clustered(inputs.spaces.smoothed, smoothed),
        Clustered(inputs.spaces.own[:, :OWN_DIMENSIONS], own),
        pinned(members, given[among]).T[: len(inputs.sample.nodes)],
        given,
    )
