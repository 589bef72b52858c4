"""Grow each class from its labelled nodes into a cluster of an embedding, by soft k-means.

Scores are classes × nodes here, so that sums over the classes run along memory.
The constants were set once, on Cora, CiteSeer and PubMed with seeds other than 0.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from deeper_insights.graphs.graph import Graph, inverse, unit_rows
from deeper_insights.graphs.labels import labelled, one_hot
from deeper_insights.graphs.products import Nodes

ALL = slice(None)
ROUNDS = 4  # more gained nothing
HUB_DISCOUNT = 0.6  # a node's vote for a centre is its degree to the minus this
# Logits per unit of cosine: to the mean of a class's labelled nodes, and to its cluster's centre.
PROTOTYPES, CLUSTERS = 3.5, 15.0
STRESS = 0.25  # the power of its spread by which a component counts in the first of those cosines
# The second sees this many components, or one more than the classes, and then fades out.
CLUSTER_DIMENSIONS, FADE_POWER, FADED_AT = 9, 4, 3
BALANCE = 0.6  # the pull of the clusters' sizes towards the labels' shares: 0 is none, 1 is exact
BALANCE_STEPS = 3
PRIOR_COUNT = 0.2  # added to each class's labels, which evens their shares a little
CHOSEN_DAMPING = 3  # equal counts were chosen, not drawn, and say little about the sizes
# Confidence is this many logits per log(classes), and grows as this power of the labels per class.
LOGIT_SCALE, LOGIT_GROWTH = 1.8, 0.25
# A walk beside the prototypes has its full weight at so many labels per class, and fades with more.
WALK_LABELS, WALK_FADE = 3, 0.8


def hub_votes(graph: Graph) -> np.ndarray:
    """Smoothing makes a hub resemble every class around it, so it would blur a centre."""
    return (1 + graph.adjacency.sum(axis=1).astype(np.float32)) ** -HUB_DISCOUNT


class Centroids(NamedTuple):
    """The grown clusters, which can score any rows of the embedding."""

    spread: np.ndarray  # of the embedding's components
    prototypes: np.ndarray  # the mean of each class's labelled nodes, times its weight
    centres: np.ndarray  # of each class's cluster, likewise
    offsets: np.ndarray
    scale: float  # the inverse temperature

    def logits(self, rows: np.ndarray) -> np.ndarray:
        near = self.prototypes @ stressed(rows, self.spread).T
        whitened = _whitened(rows, self.spread, len(self.centres))
        return self.scale * (near + self.centres @ whitened.T + self.offsets)


class Centres:
    """Set up once per embedding, whose columns are components, the largest first."""

    def __init__(
        self,
        embedding: np.ndarray,
        votes: np.ndarray | float = 1.0,
        rounds: int = ROUNDS,
        balance: float = BALANCE,
    ) -> None:
        self.embedding, self.rounds, self.balance = embedding, rounds, balance
        self.votes = np.broadcast_to(np.float32(votes), len(embedding))
        self.spread = np.linalg.norm(embedding, axis=0)
        self.directions = stressed(embedding, self.spread)
        self.whitened: dict[int, np.ndarray] = {}

    def grow(
        self, given: np.ndarray, walk: np.ndarray | float = 0.0, counts: np.ndarray | None = None
    ) -> tuple[np.ndarray, Centroids]:
        """The probabilities, and the clusters without the walk.

        The more labels, the less the centres may move from them. `counts` stand in for the
        numbers of each class's labels.
        """
        nodes = labelled(given)
        counts = np.bincount(given[nodes]) if counts is None else counts
        per_class, prior = float(counts.mean()), counts + PRIOR_COUNT
        balance = self.balance / (1 if np.ptp(counts) else CHOSEN_DAMPING)
        prototypes = PROTOTYPES * self._centres(one_hot(given[nodes]).T, self.directions, nodes)
        anchor = prototypes @ self.directions.T + (WALK_LABELS / per_class) ** WALK_FADE * walk
        if len(counts) not in self.whitened:
            self.whitened = {len(counts): _whitened(self.embedding, self.spread, len(counts))}
        space, anchored = self.whitened[len(counts)], per_class / (per_class + 1)
        logits, centres = anchor, np.zeros((len(counts), space.shape[1]), dtype=np.float32)
        for _ in range(self.rounds):
            members = pinned(balanced(logits, prior, balance)[0], given)
            centres = (1 - anchored) * CLUSTERS * self._centres(members, space)
            logits = anchored * anchor + centres @ space.T
        # Confidence should grow with the labels, whichever evidence carries the weight.
        weight = anchored * PROTOTYPES + (1 - anchored) * CLUSTERS
        scale = LOGIT_SCALE * math.log(len(counts)) * per_class**LOGIT_GROWTH / weight
        offsets = np.log(balanced(logits, prior, balance)[1])[:, None]
        centroids = Centroids(self.spread, anchored * prototypes, centres, offsets, scale)
        return softmax(scale * (logits + offsets), axis=0), centroids

    def _centres(self, members: np.ndarray, space: np.ndarray, nodes: Nodes = ALL) -> np.ndarray:
        return unit_rows((members * self.votes[nodes]) @ space[nodes])


def stressed(rows: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Stresses the main components, which a handful of labels can estimate."""
    return unit_rows(rows * spread**STRESS)


def _whitened(rows: np.ndarray, spread: np.ndarray, classes: int) -> np.ndarray:
    """A few components at equal variance, so that no single one decides the clusters."""
    size = max(CLUSTER_DIMENSIONS, classes + 1)
    spread = spread[: FADED_AT * size]
    rank = np.arange(1, len(spread) + 1)
    scale = (inverse(spread) / (1 + (rank / size) ** FADE_POWER)).astype(np.float32)
    return unit_rows(rows[:, : len(spread)] * scale)


def balanced(
    logits: np.ndarray, prior: np.ndarray, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """A softmax whose class sizes are drawn towards `prior`, by damped Sinkhorn steps; and the
    factor that this puts on each class."""
    shares, weights = softmax(logits, axis=0), np.ones(len(prior), dtype=np.float32)
    wanted = (prior / prior.sum() * shares.shape[1]).astype(np.float32)
    for _ in range(BALANCE_STEPS):
        weights = (wanted / (shares @ (1 / (weights @ shares)))) ** strength
    shares *= weights[:, None]
    return shares / shares.sum(axis=0), weights


def pinned(shares: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Sets each labelled node's shares to its label, in place."""
    nodes = labelled(given)
    shares[:, nodes] = one_hot(given[nodes]).T
    return shares
