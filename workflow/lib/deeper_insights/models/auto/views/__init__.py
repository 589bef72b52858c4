"""The views: cheap base models, each of which looks for the target in another place."""

from collections.abc import Callable
from typing import NamedTuple

from deeper_insights.models.auto.problem import Problem, Scores
from deeper_insights.models.auto.views import (
    clusters,
    column,
    forest,
    kernel,
    linear,
    relevant,
    self_training,
    walks,
)


class View(NamedTuple):
    title: str
    score: Callable[[Problem], Scores | None]


# In the order in which they run: a view may read the scores of those before it.
VIEWS = {
    "clusters": View("clusters of smoothed features", clusters.of_smoothed_features),
    "vote": View("clusters after the neighbours' vote", clusters.neighbours_vote),
    "own_clusters": View("clusters of own features", clusters.of_own_features),
    "self_training": View("features typical of the surest nodes", self_training.typical_features),
    "own": View("own features", kernel.own_features),
    "neighbours": View("neighbours' features", kernel.neighbours_features),
    "surroundings": View("wider neighbourhood", kernel.surroundings),
    "links": View("shared neighbours", kernel.shared_neighbours),
    "communities": View("communities", kernel.communities),
    "role": View("number of edges", kernel.role),
    "walk": View("nearby labels", walks.nearby_labels),
    "column": View("one telling column", column.best_column),
    "linear": View("single features and edges", linear.single_inputs),
    "relevant": View("the most telling inputs", relevant.relevant_descriptors),
    "forest": View("decision trees", forest.trees),
}
