"""Correct and Smooth (Huang et al. 2021): spread a logistic regression's errors on the labelled
nodes over the graph, subtract them, and smooth the result.

It gives what PyG's `CorrectAndSmooth` does, which takes longer to import and to build than to run.
"""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph, canonical, inverse, per_graph
from deeper_insights.graphs.labels import UNKNOWN, one_hot
from deeper_insights.models.classical.logistic import by_features
from deeper_insights.settings.options import Count, Positive, Rate

MOST_SCALE = 1000  # the authors do not rescale an error that would need more


def by_residuals(
    graph: Graph,
    labels: np.ndarray,
    penalty: Positive = 0.01,
    steps: Count = 20,
    correction: Rate = 0.8,
    smoothing: Rate = 0.6,
) -> np.ndarray:
    operator = per_graph(_operator, graph)

    def spread(start: np.ndarray, weight: float, lowest: int) -> np.ndarray:
        values = start = start.astype(np.float32)
        for _ in range(steps):
            values = (weight * (operator @ values) + (1 - weight) * start).clip(lowest, 1)
        return values

    base, truth = by_features(graph, labels, penalty), one_hot(labels)
    known = (labels != UNKNOWN)[:, None]
    errors = known * (truth - base)
    expected = spread(errors, correction, -1)
    # Every node's error is taken to be as large as the labelled nodes' mean.
    scale = (
        abs(errors).sum()
        / known.sum()
        * inverse(abs(expected).sum(axis=1, keepdims=True, dtype=float))
    )
    corrected = base + np.where(scale > MOST_SCALE, 1, scale) * expected
    scores = spread(np.where(known, truth, corrected), smoothing, 0)
    return scores / scores.sum(axis=1, keepdims=True)


def _operator(graph: Graph) -> sp.csr_array:
    return canonical(filters.symmetric(graph.adjacency))
