"""Extremely randomised trees (Geurts et al. 2006) on columns that describe a node and its
surroundings: what a practitioner of tabular data would try."""

import numpy as np
import scipy.sparse as sp
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.utils.extmath import randomized_svd

from deeper_insights.core.threads import by_rows
from deeper_insights.features.structural import directions, typed_degrees
from deeper_insights.features.weighting import tf_idf
from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph, canonical, inverse, normalise_rows, per_graph
from deeper_insights.graphs.labels import held_out_folds, labelled, one_hot, without
from deeper_insights.settings.options import Count, PositiveShare

COMPONENTS = 48  # of the features, and half as many of the edges
FOLDS = 5  # in which the labelled nodes get their walks' shares
STEPS, ONWARD = 6, 0.8  # of a walk: its length, and the weight of each further step


def by_forest(
    graph: Graph,
    labels: np.ndarray,
    rng: np.random.Generator,
    trees: Count = 200,
    tried: PositiveShare = 0.25,
) -> np.ndarray:
    """Each split is the best on a random share `tried` of the columns."""
    nodes, fixed = labelled(labels), per_graph(_label_free_columns, graph)
    shares = [
        _as_shares(links @ one_hot(labels).astype("f")) for links in per_graph(_directions, graph)
    ]
    parts = [fixed, *shares, walk_shares(graph, labels, rng)]
    model = ExtraTreesClassifier(trees, max_features=float(tried), random_state=rng.integers(2**31))
    model.fit(np.hstack([part[nodes] for part in parts]), labels[nodes])
    return by_rows(
        lambda rows: model.predict_proba(np.hstack([part[rows] for part in parts])), graph.nodes
    )


def _directions(graph: Graph) -> list[sp.csr_array]:
    """All edges, and then those that leave and those that arrive, if they have a direction."""
    return [canonical(links) for links in (graph.adjacency, *directions(graph))]


def _label_free_columns(graph: Graph) -> np.ndarray:
    """Components of the features with their means over one and two hops, components of the
    edges, degrees with their mean, and degrees by the edges' direction and type."""
    mean = canonical(normalise_rows(graph.adjacency))
    few = graph.features.shape[1] <= COMPONENTS
    own = graph.features.toarray() if few else _components(tf_idf(graph.features), COMPONENTS)
    near = mean @ own
    edges = _components(tf_idf(filters.with_loops(graph.adjacency)), COMPONENTS // 2)
    degrees = np.log1p(np.column_stack([np.diff(mean.indptr), graph.adjacency.sum(axis=1)]))
    columns = [own, near, mean @ near, edges, degrees, mean @ degrees, typed_degrees(graph)]
    return np.column_stack([column.astype("f") for column in columns])


def _components(x: sp.csr_array, count: int) -> np.ndarray:
    left, values, _ = randomized_svd(x, min(count, *x.shape), n_iter=4, random_state=0)
    return left * values


def walk_shares(graph: Graph, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each class's share of the labels that short walks meet. A walk can return to its start, so
    a labelled node gets those of a fold that hides its label."""
    step = per_graph(_step, graph)

    def walk(known: np.ndarray) -> np.ndarray:
        reached = total = one_hot(known).astype("f")
        for _ in range(STEPS):
            reached = step @ reached
            total = total + reached
        return _as_shares(total)

    shares = walk(labels)
    for fold in held_out_folds(labels, rng.permutation(labelled(labels)), FOLDS):
        shares[fold] = walk(without(labels, fold))[fold]
    return shares


def _step(graph: Graph) -> sp.csr_array:
    return canonical(ONWARD * filters.symmetric(graph.adjacency))


def _as_shares(amounts: np.ndarray) -> np.ndarray:
    return amounts * inverse(amounts.sum(axis=1, keepdims=True)).astype("f")
