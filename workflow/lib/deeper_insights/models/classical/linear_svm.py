"""A linear support vector machine on a node's features, its neighbours' mean and its edges."""

import warnings

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from deeper_insights.core.threads import by_rows
from deeper_insights.features.structural import typed_degrees
from deeper_insights.features.weighting import tf_idf, unit_scales
from deeper_insights.graphs import filters
from deeper_insights.graphs.graph import Graph, canonical, normalise_rows, per_graph
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.settings.options import Amount, Positive

# A margin runs from −1 to 1. Times this, its softmax is about as sure as it is right.
LOGITS_PER_MARGIN = 4
# liblinear's own default for the dual problem. scikit-learn's 1e-4 takes longer for nothing.
TOLERANCE = 0.1


def by_margins(
    graph: Graph,
    labels: np.ndarray,
    rng: np.random.Generator,
    penalty: Positive = 2,
    neighbours: Amount = 1,
    links: Amount = 0.5,
) -> np.ndarray:
    """Logits. Each of the three parts has length 1, times `neighbours` and `links` for those."""
    nodes, classes = labelled(labels), class_count(labels)
    if classes == 1:
        return np.ones((graph.nodes, 1))
    own, mean, edges = per_graph(_parts, graph)
    x = sp.hstack([own[nodes], neighbours * mean[nodes] @ own, links * edges[nodes]], "csr")
    seen = np.flatnonzero(np.bincount(x.indices))  # the other columns' weights would stay at zero
    model = LinearSVC(C=1 / penalty, dual=True, tol=TOLERANCE, random_state=rng.integers(2**31))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # With one label per class, scikit-learn suspects that the classes are measurements.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(canonical(x[:, seen], np.float64), labels[nodes])

    weights = np.zeros((x.shape[1], len(model.coef_)), dtype=np.float32)
    weights[seen] = model.coef_.T
    of_own, of_mean, of_edges = np.split(weights, [own.shape[1], 2 * own.shape[1]])
    # Weights first: the mean of sparse rows is far denser than they are.
    margins = own @ of_own + neighbours * (mean @ (own @ of_mean)) + links * (edges @ of_edges)
    margins = margins + model.intercept_
    return LOGITS_PER_MARGIN * (np.hstack([-margins, margins]) if classes == 2 else margins)


def _parts(graph: Graph) -> tuple[sp.csr_array, sp.csr_array, sp.csr_array]:
    """The features, the operator that gives their mean over the neighbours, and each node's row
    of the adjacency with its degrees by direction and type."""
    own, mean = tf_idf(graph.features), canonical(normalise_rows(graph.adjacency))
    lengths = by_rows(lambda rows: norm(mean[rows] @ own, axis=1), graph.nodes)
    mean = sp.diags_array(unit_scales(own, lengths)) @ mean
    # With its loop, a node's row meets those of its neighbours and not only of theirs.
    rows = tf_idf(filters.with_loops(graph.adjacency.sign()))
    edges = sp.hstack([rows, tf_idf(canonical(typed_degrees(graph)))], "csr")
    return own, canonical(mean), edges
