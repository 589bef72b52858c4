"""Logistic regression on the features alone: what the edges have to improve on."""

import warnings

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import class_count, labelled
from deeper_insights.settings.options import Positive

MAX_ITERATIONS = 1000
MOST_ROWS_FOR_BASIS = 500  # with more, the basis takes longer to find than it saves
ROUNDING = 1e-10  # as a share of the largest eigenvalue


def by_features(graph: Graph, labels: np.ndarray, penalty: Positive = 0.01) -> np.ndarray:
    """Without features to go by, every class is equally likely."""
    nodes, classes = labelled(labels), class_count(labels)
    known = graph.features[nodes].astype(float)
    if not known.nnz or classes == 1:
        return np.full((graph.nodes, classes), 1 / classes)
    basis = _basis(known)
    model = LogisticRegression(C=1 / penalty, max_iter=MAX_ITERATIONS)
    with warnings.catch_warnings():
        # With one label per class, scikit-learn suspects that the classes are measurements.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(known @ basis, labels[nodes])
    logits = graph.features @ (basis @ model.coef_.T) + model.intercept_
    return softmax(np.hstack([0 * logits, logits]) if classes == 2 else logits, axis=1)


def _basis(rows: sp.csr_array) -> np.ndarray | sp.csr_array:
    """Orthonormal columns that span the rows. The best weights lie in that span, and the solver's
    time grows with the number of weights."""
    if rows.shape[0] > min(MOST_ROWS_FOR_BASIS, rows.shape[1]):
        return sp.eye_array(rows.shape[1], format="csc")[:, np.unique(rows.indices)]
    squares, directions = np.linalg.eigh((rows @ rows.T).toarray())
    kept = squares > ROUNDING * squares[-1]
    return rows.T @ (directions[:, kept] / np.sqrt(squares[kept]))
