"""Extra trees, for what no distance shows: thresholds, and rules that hold for some nodes only.

The trees are scikit-learn's. Its forest's out-of-bag scores would not do: a node's descriptors hold
its neighbours' labels, which must be hidden from the trees too.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.seeds import generator
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Problem, Scores
from deeper_insights.models.auto.tables import Table, rows_of
from deeper_insights.models.auto.views.descriptors import Joined, from_labels, without_labels

LEAST_LABELS = 10  # fewer would leave a fold's trees nothing to split
TREES_PER_FOLD = 20  # the usual hundred in all
CODES = 16  # more outputs are projected at random on so many numbers (Joly et al. 2014)
# These bound the time and the memory: labels in a tree, and its leaves times the outputs.
MOST_IN_BAG, MOST_LEAF_VALUES = 5000, 40_000


class Growth(NamedTuple):
    tried: float  # the share of the descriptors that a split chooses from
    least_per_leaf: int
    reads: tuple[str, ...] = ()  # the views whose scores join the descriptors, at twice their cost


FOR_SEVERAL = Growth(0.25, 2)
FOR_ONE = Growth(0.5, 1, ("linear", "walk"))  # a single output leaves time for more
FOR_BACKGROUND = Growth(0.25, 6)  # it is noisy, and wants coarser trees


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
    """Each fold is scored by the trees that were grown without it, and other nodes by all trees.

    Classes have the view `relevant` in their place.
    """
    nodes, outputs = problem.examples.nodes, problem.examples.outputs
    if len(nodes) < LEAST_LABELS or problem.examples.are_classes:
        return None
    growth = FOR_ONE if outputs.shape[1] == 1 else FOR_SEVERAL
    growth = FOR_BACKGROUND if problem.examples.has_background else growth
    read = [problem.scores[name] for name in growth.reads if name in problem.scores]
    nested = [problem.nested(scores) for scores in read]
    fixed, hidden, rng = without_labels(problem), np.empty_like(outputs), generator("forest")
    descriptors = Joined([fixed, from_labels(problem, nodes, outputs), *(s.table for s in read)])
    forest = Forest(descriptors, [], [])
    for number, fold in enumerate(problem.folds):
        seen = np.delete(np.arange(len(nodes)), fold)
        described = Joined([fixed, from_labels(problem, nodes[seen], outputs[seen])])
        rows = np.hstack([rows_of(described, nodes), *(each[number] for each in nested)])
        part = _grow(rows, seen, outputs, growth, rng)
        hidden[fold] = part[fold]
        forest.trees.extend(part.trees)
        forest.means.extend(part.means)
    return problem.scored(forest, hidden)


def _grow(
    rows: np.ndarray,
    usable: np.ndarray,
    outputs: np.ndarray,
    growth: Growth,
    rng: np.random.Generator,
) -> Forest:
    """On the `usable` ones of the examples' descriptors `rows`."""
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    forest, width = Forest(rows, [], []), outputs.shape[1]
    settings = {
        "max_features": growth.tried,
        "min_samples_leaf": growth.least_per_leaf,
        "max_leaf_nodes": max(MOST_LEAF_VALUES // width, width),
        "random_state": np.random.RandomState(rng.integers(2**31)),
    }
    for _ in range(TREES_PER_FOLD):
        seen = rng.permutation(usable)[:MOST_IN_BAG]
        codes = np.eye(width) if width <= CODES else rng.standard_normal((width, CODES))
        with config_context(skip_parameter_validation=True):
            model = ExtraTreeRegressor(**settings)
            tree = model.fit(rows[seen], outputs[seen] @ codes, check_input=False).tree_
        leaves = tree.apply(rows[seen])
        shares = (1 / tree.n_node_samples[leaves]).astype(np.float32), (leaves, seen)
        forest.trees.append(tree)
        forest.means.append(sp.coo_array(shares, (tree.node_count, len(rows))) @ outputs)
    return forest
