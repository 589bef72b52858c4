"""Views that judge a node by the labels which random walks from it meet."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse.csgraph import dijkstra

from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.products import Nodes, quickest_width, times
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import Table

LONG_WALK = 50  # steps, on average; long walks find the borders of communities
# A node that is further from every label follows the nearest. Above so many labels one is near,
# and the walks shorten with the root of their number.
MOST_STEPS, LEAST_STEPS, SHORTER_ABOVE = 30, 10, 200
LEAST_SHARE = 0.01  # of the walkers at a node, so that no class is ruled out
SHORT_WALK, SHORT_STEPS = 8, 12  # for a mean of values, which should be a local one
SHRINKAGE = (
    0.5  # towards the overall mean, which weighs this share of what a usual node's walks meet
)


def nearby_labels(problem: Problem) -> Scores | None:
    if not problem.inputs.graph.edges:
        return None
    fit = _class_shares if problem.examples.are_classes else _mean
    return problem.cross_validate(partial(fit, problem.inputs))


@dataclass(frozen=True)
class LogShares:
    visits: np.ndarray

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        visits = np.ascontiguousarray(self.visits[nodes].T)
        return np.log(LEAST_SHARE + visits * inverse(visits.sum(axis=0)), dtype=np.float32).T


def _class_shares(inputs: Inputs, examples: Examples) -> Table:
    """Personalised PageRank over the degree. In a component, each class sends equally many."""
    graph, nodes, classes = inputs.graph, examples.nodes, examples.outputs.argmax(axis=1)
    components, degree = graph.components, inputs.neighbours.degree[nodes]
    pairs = components[nodes].astype(int) * len(nodes) + classes
    _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    sources = examples.outputs / (counts[places] * np.where(degree > 0, degree, 1))[:, None]
    steps = np.clip(MOST_STEPS * (SHORTER_ABOVE / len(nodes)) ** 0.5, LEAST_STEPS, MOST_STEPS)
    visits = _walk(inputs, nodes, sources, LONG_WALK, round(steps))
    if (far := np.isin(components, components[nodes]) & ~visits.any(axis=1)).any():
        search = {"unweighted": True, "min_only": True, "return_predecessors": True}
        visits[far] = visits[dijkstra(graph.adjacency, indices=nodes, **search)[2][far]]
    return LogShares(visits)


def _mean(inputs: Inputs, examples: Examples) -> Table:
    """Of the outputs less their overall mean, and nearer to 0 where the walks meet few labels."""
    centred = examples.outputs - examples.outputs.mean(axis=0)
    degree = inputs.neighbours.degree[examples.nodes, None]
    # The root, as a hub is met by many more walks but says more about its surroundings too.
    sources = np.pad(centred, [(0, 0), (0, 1)], constant_values=1) / np.sqrt(1 + degree)
    visits = _walk(inputs, examples.nodes, sources, SHORT_WALK, SHORT_STEPS)
    usual = sources[:, -1].sum() / len(visits) * SHORT_WALK
    return visits[:, :-1] / (visits[:, -1:] + np.float32(SHRINKAGE * usual))


def _walk(
    inputs: Inputs, nodes: np.ndarray, sources: np.ndarray, length: float, steps: int
) -> np.ndarray:
    """For each node, the sum of the `sources` that a walk from it meets at those `nodes`."""
    count, width = inputs.graph.nodes, sources.shape[1]
    visits, onward = (
        np.zeros((count, quickest_width(count, width)), dtype=np.float32),
        1 - 1 / length,
    )
    # The longest walks start first, and weaker, which spares damping every node at every step.
    for step in reversed(range(steps)):
        visits[nodes, :width] += onward**step * sources
        visits = times(inputs.neighbours.mean, visits) if step else visits
    return visits[:, :width]
