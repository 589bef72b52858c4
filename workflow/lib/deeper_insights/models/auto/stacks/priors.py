"""The views' prior weights for classes, which decide when there are too few labels to hide any.

Views that look at different things agree only if they have found something real. Weights are in
logits per standard deviation of a view's scores, and were fitted to graphs on seeds other than 0.
"""

import numpy as np

from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.tables import rows_of

FULL_AGREEMENT = 0.2  # of a node's features with its neighbours'; more adds nothing
COLUMN = 3


def prior_weights(problem: Problem, sample: dict[str, np.ndarray]) -> np.ndarray:
    """`sample` holds each view's standardised scores of some unlabelled nodes."""

    def agreement(first: str, second: str) -> float:
        if first not in sample or second not in sample:
            return 0
        return max(float(np.mean(sample[first] * sample[second])), 0)

    communities = agreement("walk", "links")
    weights = {"linear": 0.05, "forest": 0.3}
    if problem.inputs.has_features:
        # Smoothing the features helps only if they follow the edges. Else one of the two misleads.
        together = min(agreement("own_clusters", "neighbours") / FULL_AGREEMENT, 1)
        clusters = together * agreement("clusters", "own_clusters")
        weights |= {
            "clusters": 0.9 * clusters,
            "self_training": 0.6 * clusters,
            "own_clusters": 0.25,
            "own": 0.05,
            "neighbours": 0.1,
            "walk": communities * (1 - 0.85 * together),
            "links": 0.3 * communities * (1 - together),
        }
    else:
        # On a lattice or a chain no other view can confirm the walk, but its classes are unbroken.
        smooth = min(_smoothness(problem) ** 2, 1)
        weights |= {
            "surroundings": communities,
            "walk": 0.6 * smooth,
            "links": 0.3 * (1 - smooth),
            "role": 0.3 * (1 - smooth),
        }
    if "column" in sample:
        hidden, outputs = problem.scores["column"].hidden, problem.examples.outputs
        explained = (
            max(np.corrcoef(hidden.ravel(), (outputs - outputs.mean(0)).ravel())[0, 1], 0) ** 4
        )
        weights = {name: (1 - explained) * weight for name, weight in weights.items()}
        weights["column"] = COLUMN * explained
    # A view that gives all nodes and classes the same score has nothing to weigh.
    ordered = [weights.get(name, 0) * scores.any() for name, scores in sample.items()]
    return np.array(ordered, dtype=np.float32)


def _smoothness(problem: Problem) -> float:
    """The correlation of the walk's scores with their mean over the neighbours."""
    if "walk" not in problem.scores:
        return 0
    walk, around = problem.scores["walk"], problem.inputs.neighbours.mean[problem.sample]
    neighbours = np.unique(around.indices)
    return float(np.mean(walk.sample * (around[:, neighbours] @ rows_of(walk.table, neighbours))))
