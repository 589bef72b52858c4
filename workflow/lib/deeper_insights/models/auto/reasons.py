"""Say in plain words what a prediction relied on."""

import numpy as np

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.products import times, with_values
from deeper_insights.models.auto.problem import Problem

# Bounds on how much likelier than chance an edge's ends share a class, where 1 is always.
LIKE, UNLIKE = 0.15, -0.05
GUESSING = 0.15  # the mean confidence is less than this share of the way from chance to certainty
NAMED_SHARE = 2 / 3  # views are named until they have this much of the weight


def reason(problem: Problem, outputs: np.ndarray, shares: dict[str, float]) -> str:
    """`shares` are the views' weights by their titles, the largest first."""
    if not shares:
        return "Nothing in the graph tells the labels apart."
    count = np.searchsorted(np.cumsum(list(shares.values())), NAMED_SHARE) + 1
    views = ", ".join(f"{title} ({share:.0%})" for title, share in list(shares.items())[:count])
    if not problem.examples.are_classes:
        return f"The prediction relied most on {views}."
    chance, confidence = 1 / outputs.shape[1], outputs[problem.sample].max(axis=1).mean()
    if confidence - chance < GUESSING * (1 - chance):
        finding = "Little in the graph tells the classes apart"
    else:
        finding = _edges(problem.inputs.graph, outputs)
    caveat = "" if problem.folds else " With so few labels, none could be hidden to check that."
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
