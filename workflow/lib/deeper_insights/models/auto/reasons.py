"""Say in plain words what a prediction relied on."""

import numpy as np

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.products import times, with_values

# Bounds on how much likelier than chance an edge's ends share a class, where 1 is always.
LIKE, UNLIKE = 0.15, -0.05
GUESSING = 0.15  # the mean confidence is less than this share of the way from chance to certainty
NAMED_SHARE = 2 / 3  # views are named until they have this much of the weight


def reason(
    graph: Graph,
    probabilities: np.ndarray,
    confidence: float,
    shares: dict[str, float],
    checked: bool,
) -> str:
    """`confidence` is the mean among unlabelled nodes, and `shares` are the weights by title.

    `checked` is whether labels could be hidden.
    """
    if not shares:
        return "Nothing in the graph tells the classes apart."
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    count = np.searchsorted(np.cumsum([shares[title] for title in ranked]), NAMED_SHARE) + 1
    views = ", ".join(f"{title} ({shares[title]:.0%})" for title in ranked[:count])
    chance = 1 / probabilities.shape[1]
    if confidence - chance < GUESSING * (1 - chance):
        finding = "Little in the graph tells the classes apart"
    else:
        finding = _edges(graph, probabilities)
    caveat = "" if checked else " With so few labels, none could be hidden to check that."
    return f"{finding}; the prediction relied most on {views}.{caveat}"


def _edges(graph: Graph, probabilities: np.ndarray) -> str:
    """By the probabilities, as the classes alone look smooth whenever they were smoothed."""
    if not graph.edges:
        return "There are no edges"
    ends = times(
        with_values(graph.adjacency, graph.adjacency.data / graph.adjacency.sum()), probabilities
    )
    like, chance = (
        (ends * probabilities).sum(dtype=float),
        (ends.sum(axis=0, dtype=float) ** 2).sum(),
    )
    if like - chance > LIKE * (1 - chance):
        return "The edges join like nodes"
    if like - chance < UNLIKE * (1 - chance):
        return "The edges join unlike nodes"
    return "The edges join like and unlike nodes about as chance would"
