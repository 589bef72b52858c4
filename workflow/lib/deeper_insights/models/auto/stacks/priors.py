"""The views' prior weights for classes, which decide when there are too few labels to hide any.

Views that look at different things agree only if they have found something real. Weights are in
logits per standard deviation of a view's scores, and were fitted to graphs on seeds other than 0.
"""

import numpy as np

from deeper_insights.features.structural import directions
from deeper_insights.graphs.graph import unit_rows
from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.tables import rows_of

FULL_AGREEMENT = 0.2  # of a node's features with its neighbours'; more adds nothing
ENOUGH_PER_CLASS = 10  # labels, at which a table's clusters and boundaries are trusted alike
SETTLING = 0.8, 0.92  # shares of the classes' variance: from a good column to one that settles them
FAINT_COMMUNITIES = 0.7, 0.9  # from a smoothness at which they are, to one at which they are not
FULLY_ONE_SIDED = 1.5  # the deviation among the nodes of log(leaving / arriving)


def prior_weights(problem: Problem, sample: dict[str, np.ndarray]) -> np.ndarray:
    """`sample` holds each view's standardised scores of some unlabelled nodes."""

    def agreement(first: str, second: str) -> float:
        if first not in sample or second not in sample:
            return 0
        return max(float(np.mean(sample[first] * sample[second])), 0)

    communities = agreement("walk", "links")
    weights = {"linear": 0.05, "relevant": 0.3}
    if not problem.inputs.graph.edges:
        # With many labels per class, a boundary between them is worth more than clusters.
        labels = len(problem.examples.nodes) / problem.examples.outputs.shape[1]
        known = labels / (labels + ENOUGH_PER_CLASS)
        weights = {
            "own_clusters": 0.5 * (1 - known),
            "own": 0.5 * known,
            "linear": known,
            "relevant": 0.3,
        }
    elif problem.inputs.has_features:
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
        smoothness = _smoothness(problem)
        smooth = min(smoothness**2, 1)
        # Where communities are faint and some nodes mostly send, others receive, classes are roles.
        faint = np.interp(smoothness, FAINT_COMMUNITIES, [1, 0])
        roles = faint * min(_one_sidedness(problem) / FULLY_ONE_SIDED, 1)
        weights |= {
            "surroundings": (1 - roles) * communities,
            "walk": (1 - roles) * 0.6 * smooth,
            "links": (1 - roles) * 0.3 * (1 - smooth),
            "role": 0.3 * (1 - smooth) + 0.4 * roles,
            "linear": 0.05 + 0.6 * roles,
        }
    if "column" in sample:
        # The nearer one column comes to settling the class, the less other views may disturb it.
        settled = np.interp(_explained_by_column(problem), SETTLING, [0, 1])
        weights = {name: (1 - settled) * weight for name, weight in weights.items()}
        weights["column"] = 0.1 + 3 * settled
    # A view that gives all nodes and classes the same score has nothing to weigh.
    ordered = [weights.get(name, 0) * scores.any() for name, scores in sample.items()]
    return np.array(ordered, dtype=np.float32)


def _explained_by_column(problem: Problem) -> float:
    """Among the examples whose value the other folds had."""
    hidden, outputs = problem.scores["column"].hidden, problem.examples.outputs
    known = hidden.any(axis=1)
    both = unit_rows(np.reshape([hidden[known], (outputs - outputs.mean(axis=0))[known]], (2, -1)))
    return max(float(both[0] @ both[1]), 0) ** 2


def _one_sidedness(problem: Problem) -> float:
    degrees = [np.log1p(edges.sum(axis=1)) for edges in directions(problem.inputs.plain)]
    return float(np.std(degrees[0] - degrees[1])) if degrees else 0


def _smoothness(problem: Problem) -> float:
    """The correlation of the walk's scores with their mean over the neighbours."""
    if "walk" not in problem.scores:
        return 0
    walk, around = problem.scores["walk"], problem.inputs.neighbours.mean[problem.sample]
    neighbours = np.unique(around.indices)
    return float(np.mean(walk.sample * (around[:, neighbours] @ rows_of(walk.table, neighbours))))
