"""Multi-stage self-training (Sun et al. 2020): Self-training in rounds, each with a teacher that
has learnt from the labels added so far."""

from collections.abc import Callable

import numpy as np

from deeper_insights.expansion.quotas import most_confident, quotas
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.graph import Graph
from deeper_insights.settings.options import Count


def in_stages(
    graph: Graph,
    given: np.ndarray,
    fit: Callable[..., np.ndarray],
    added: float,
    layers: int,
    stages: Count = 3,
) -> Expansion:
    """The stages share Self-training's quota equally."""
    quota = quotas(graph, given, added, layers)
    claims, labels = np.zeros((graph.nodes, len(quota)), dtype=bool), given
    for stage in range(stages):
        taught = fit(labels, "stage", stage)
        due = quota * (stage + 1) // stages - claims.sum(axis=0)
        claims |= most_confident(taught.argmax(axis=1), taught.max(axis=1), labels, due)
        labels = Expansion(claims).labels(given)
    return Expansion(claims)
