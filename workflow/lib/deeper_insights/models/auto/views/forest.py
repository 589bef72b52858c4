"""Extra trees, for what no distance shows: thresholds, and rules that hold for some nodes only.

The trees are scikit-learn's, and the forest is ours, so that they can split on few projections.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.seeds import generator
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Problem, Scores
from deeper_insights.models.auto.tables import Table, rows_of
from deeper_insights.models.auto.views.descriptors import descriptors

LEAST_LABELS = 10
TREES = 100
CODES = 16  # more outputs are projected at random on so many numbers (Joly et al. 2014)
# These bound the time and the memory: labels in a tree, and its leaves times the outputs.
MOST_IN_BAG, MOST_LEAF_VALUES = 5000, 40_000


class Growth(NamedTuple):
    tried: float  # the share of the descriptors that a split chooses from
    in_bag: float  # the share of the labels that a tree sees; it is asked about the others
    least_per_leaf: int


# A single output leaves time for finer trees. A background is noisy, and wants coarser ones.
FOR_ONE, FOR_SEVERAL, FOR_BACKGROUND = (
    Growth(0.5, 0.8, 1),
    Growth(0.25, 0.6, 2),
    Growth(0.25, 0.6, 5),
)


@dataclass(frozen=True)
class Forest:
    descriptors: Table
    trees: list[Any]
    means: list[np.ndarray]  # of each tree: its nodes × outputs

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        rows = self.descriptors[nodes]
        sums = np.zeros((len(rows), self.means[0].shape[1]), dtype=np.float32)
        for tree, means in zip(self.trees, self.means, strict=True):
            sums += means.take(tree.apply(rows), axis=0)
        return sums / len(self.trees)


def trees(problem: Problem) -> Scores | None:
    """Classes have the view `relevant` in their place."""
    examples = problem.examples
    if len(examples.nodes) < LEAST_LABELS or examples.are_classes:
        return None
    growth = FOR_ONE if examples.outputs.shape[1] == 1 else FOR_SEVERAL
    forest = Forest(descriptors(problem), [], [])
    rows = rows_of(forest.descriptors, examples.nodes)
    hidden = _grow(
        forest, rows, examples.outputs, FOR_BACKGROUND if examples.has_background else growth
    )
    return problem.scored(forest, hidden)


def _grow(forest: Forest, rows: np.ndarray, outputs: np.ndarray, growth: Growth) -> np.ndarray:
    """Returns each example's scores from the trees that did not see it."""
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    (count, width), rng = outputs.shape, generator("forest")
    sums, votes = np.zeros_like(outputs), np.zeros((count, 1), dtype=np.float32)
    settings = {
        "max_features": growth.tried,
        "min_samples_leaf": growth.least_per_leaf,
        "max_leaf_nodes": max(MOST_LEAF_VALUES // width, width),
        "random_state": np.random.RandomState(0),
    }
    for _ in range(TREES):
        seen, unseen = np.split(
            rng.permutation(count), [min(int(growth.in_bag * count), MOST_IN_BAG)]
        )
        codes = np.eye(width) if width <= CODES else rng.standard_normal((width, CODES))
        with config_context(skip_parameter_validation=True):
            model = ExtraTreeRegressor(**settings)
            tree = model.fit(rows[seen], outputs[seen] @ codes, check_input=False).tree_
        leaves = tree.apply(rows)
        shares = (1 / tree.n_node_samples[leaves[seen]]).astype("f"), (leaves[seen], seen)
        means = sp.coo_array(shares, (tree.node_count, count)) @ outputs
        sums[unseen] += means[leaves[unseen]]
        votes[unseen] += 1
        forest.trees.append(tree)
        forest.means.append(means)
    return sums / votes.clip(min=1)
