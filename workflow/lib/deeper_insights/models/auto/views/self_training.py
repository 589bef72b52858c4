"""Self-training: every node is an example of what a first view says, so that the features' minor
components can be used too."""

import numpy as np

from deeper_insights.core.threads import by_rows
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import ROUNDING
from deeper_insights.models.auto.views.clusters import grown
from deeper_insights.models.auto.views.kernel import regress

RIDGE = 0.002  # per node, against features of length 1: it only keeps the solve stable
# A node keeps this share of its own scores, for about the reach of a two-layer network.
TELEPORT, STEPS = 0.15, 3


def typical_features(problem: Problem) -> Scores | None:
    """It gained nothing for tags, whose examples all count."""
    inputs, nodes = problem.inputs, problem.inputs.sample.nodes

    def of_clusters(examples: Examples) -> np.ndarray:
        return _taught(inputs, grown(inputs, examples).members)

    def of_likeliest(examples: Examples) -> np.ndarray:
        teacher = sum(
            regress(space, examples)[nodes] for space in (inputs.surroundings, inputs.own)
        )
        scores = _taught(inputs, np.clip(teacher, 0, None))
        return scores * (np.std(teacher) / max(scores[nodes].std(), ROUNDING))

    if inputs.has_features and problem.examples.are_classes:
        return problem.cross_validate(of_clusters)
    if inputs.has_features and problem.examples.has_background:
        return problem.cross_validate(of_likeliest)
    return None


def _taught(inputs: Inputs, teacher: np.ndarray) -> np.ndarray:
    """`teacher` has a row for each of the sampled nodes."""
    components, rows, gram = inputs.all_components
    gram = gram + RIDGE * len(rows) * np.eye(len(gram), dtype=gram.dtype)
    slopes, mean = np.linalg.solve(gram, rows.T @ teacher), teacher.mean(axis=0)
    fitted = by_rows(lambda nodes: components[nodes] @ slopes + mean, inputs.graph.nodes)
    return inputs.neighbours.spread(fitted, TELEPORT, STEPS)
