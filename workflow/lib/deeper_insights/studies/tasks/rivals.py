"""What one would try without this library. Each sees the graph and the given labels alone."""

from itertools import product

import numpy as np
import scipy.sparse as sp
from scipy.stats import skew
from sklearn.base import RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
from sklearn.metrics import precision_recall_curve
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.target import Target

COMPONENTS = 48  # of the features; trees do poorly on thousands of sparse columns
DAMPING, STEPS = 0.85, 30  # PageRank's usual chance to walk on, of which 1% is left after the steps
# The walk for tags gets the best of these on its own labels. A pull is in typical amounts of walk.
DAMPINGS, PULLS, FOLDS = (0.5, DAMPING), (0.01, 0.3, 1, 3), 5


def regressors(seed: int) -> dict[str, RegressorMixin]:
    """Boosting learns the error that it is scored by, in leaves small enough for 100 labels."""
    return {
        "trees": ExtraTreesRegressor(300, min_samples_leaf=2, max_features=0.5, random_state=seed),
        "boosting": HistGradientBoostingRegressor(
            "absolute_error",
            learning_rate=0.05,
            max_iter=200,
            min_samples_leaf=8,
            random_state=seed,
        ),
    }


def columns(graph: Graph) -> np.ndarray:
    """The features and the degree, each with its means over one and two hops."""
    if graph.features.shape[1] > COMPONENTS:
        left, sizes, _ = randomized_svd(graph.features, COMPONENTS, random_state=0)
        own = left * sizes
    else:
        own = graph.features.toarray()
    own = np.column_stack([own, np.log1p(np.diff(graph.adjacency.indptr))])
    mean = normalize(graph.adjacency, "l1")
    return np.hstack([own, near := mean @ own, mean @ near])


def regress(model: RegressorMixin, x: np.ndarray, given: Target) -> np.ndarray:
    """It learns log(1 + y) where that halves the skew."""
    y = given.values
    if y.min() >= 0 and abs(skew(np.log1p(y))) < abs(skew(y)) / 2:
        return np.expm1(model.fit(x[given.rows], np.log1p(y)).predict(x))
    return model.fit(x[given.rows], y).predict(x)


def commonest_tags(given: Target) -> tuple[np.ndarray, np.ndarray]:
    """Scores and chosen tags, the same for every node."""
    scores = np.tile(given.values.mean(axis=0), (given.nodes, 1))
    return scores, _chosen(scores, _best_cut(scores[given.rows], given.values)[1])


def walked_tags(graph: Graph, given: Target, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Scores and chosen tags, from the labels that a walk from each node ends on."""
    step, folds = normalize(graph.adjacency, "l1"), given.folds(FOLDS, rng)

    def means(target: Target, damping: float) -> dict[float, np.ndarray]:
        known = np.zeros((target.nodes, 1 + target.values.shape[1]), np.float32)
        known[target.rows] = np.column_stack([np.ones(len(target)), target.values])
        amount, sums = np.hsplit(_walked(step, known, damping), [1])
        typical, usual = np.median(amount[amount > 0]), target.values.mean(axis=0)
        return {p: (sums + p * typical * usual) / (amount + p * typical) for p in PULLS}

    hidden = {key: np.zeros(given.values.shape) for key in product(DAMPINGS, PULLS)}
    for damping, fold in product(DAMPINGS, folds):
        for pull, scores in means(given.without(fold), damping).items():
            hidden[damping, pull][given.rows.searchsorted(fold)] = scores[fold]
    cuts = {key: _best_cut(scores, given.values) for key, scores in hidden.items()}
    damping, pull = max(cuts, key=cuts.__getitem__)
    scores = means(given, damping)[pull]
    return scores, _chosen(scores, cuts[damping, pull][1])


def pagerank(graph: Graph, given: Target) -> np.ndarray:
    """Where a walk that keeps returning to the examples spends its time."""
    examples = np.bincount(given.rows[given.values], minlength=given.nodes)
    return _walked(normalize(graph.adjacency, "l1").T, examples / examples.sum(), DAMPING)


def _walked(step: sp.sparray, start: np.ndarray, damping: float) -> np.ndarray:
    now = start
    for _ in range(STEPS):
        now = (1 - damping) * start + damping * (step @ now)
    return now


def _best_cut(scores: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The best micro-F1, and the threshold that gives it."""
    precision, recall, cuts = precision_recall_curve(truth.ravel(), _likeliest_kept(scores).ravel())
    f1 = (2 * precision * recall / (precision + recall).clip(min=1e-12))[:-1]
    return f1.max(), cuts[f1.argmax()]


def _chosen(scores: np.ndarray, cut: float) -> np.ndarray:
    return _likeliest_kept(scores) >= cut


def _likeliest_kept(scores: np.ndarray) -> np.ndarray:
    return np.where(np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None], 1, scores)
