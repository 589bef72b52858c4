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
from deeper_insights.models.auto.tables import Product, Table, rows_of


class Growth(NamedTuple):
    tried: float
    in_bag: float
    least_per_leaf: int


LEAST_LABELS = 50  # with fewer, the trees earn no weight and are not worth their import
TREES = 100
# The share of the inputs that a split tries, and of the labels that a tree sees; it is asked about
# the others. Single outputs leave time for more of both, and for leaves of one label.
FOR_ONE_OUTPUT, FOR_SEVERAL = Growth(0.5, 0.8, 1), Growth(0.25, 0.6, 2)
CODES = 16  # more outputs are projected at random on so many numbers (Joly et al. 2014)
# These bound the time and the memory: labels in a tree, and its leaves times the outputs.
MOST_IN_BAG, MOST_LEAF_VALUES = 5000, 40_000
DIMENSIONS = 24  # of each space; the trees would seldom choose the further ones
READS = ("linear", "walk")  # the views whose scores are among the trees' inputs


@dataclass(frozen=True)
class Forest:
    inputs: list[Table]
    trees: list[Any]
    means: list[np.ndarray]  # of each tree: its nodes × outputs
    are_shares: bool

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        rows = _joined([part[nodes] for part in self.inputs])
        sums = np.zeros((len(rows), self.means[0].shape[1]), dtype=np.float32)
        for tree, means in zip(self.trees, self.means, strict=True):
            sums += means.take(tree.apply(rows), axis=0)
        return self.scores(sums / len(self.trees))

    def scores(self, means: np.ndarray) -> np.ndarray:
        """Between shares and their logarithms, which would make much of one tree."""
        return np.sqrt(means) if self.are_shares else means


@dataclass(frozen=True)
class AdjacentOutputs:
    """Their sum over a node's neighbours, by its weights. A node is not its own neighbour."""

    mean: sp.csr_array
    outputs: sp.csr_array

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return (self.mean[nodes] @ self.outputs).toarray()


def trees(problem: Problem) -> Scores | None:
    inputs, examples = problem.inputs, problem.examples
    if len(examples.nodes) < LEAST_LABELS or not problem.folds:
        return None
    given = sp.eye_array(inputs.graph.nodes, dtype="f", format="csc")[:, examples.nodes]
    outputs = sp.csr_array(given @ sp.csr_array(examples.outputs))
    parts: list[Table] = [inputs.degrees, *(space[:, :DIMENSIONS] for space in inputs.spaces)]
    if inputs.has_features:
        parts.append(Product(inputs.neighbours.mean, inputs.own[:, :DIMENSIONS].copy()))
    parts += [AdjacentOutputs(mean, outputs) for mean in inputs.directions]
    parts.append(problem.measurements)
    read = [problem.scores[name] for name in READS if name in problem.scores]
    rows = _joined([*(rows_of(part, examples.nodes) for part in parts), *(s.hidden for s in read)])
    forest = Forest([*parts, *(scores.table for scores in read)], [], [], examples.are_classes)
    return problem.scored(forest, _grow(forest, rows, examples.outputs))


def _grow(forest: Forest, rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Returns each example's scores from the trees that did not see it."""
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    (count, width), rng = outputs.shape, generator("forest")
    sums, votes = np.zeros_like(outputs), np.zeros((count, 1), dtype=np.float32)
    growth = FOR_ONE_OUTPUT if width == 1 else FOR_SEVERAL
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
        # Regression on indicators splits as Gini's impurity does.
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
    return forest.scores(sums / votes.clip(min=1))


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return np.ascontiguousarray(np.hstack(parts), dtype=np.float32)
