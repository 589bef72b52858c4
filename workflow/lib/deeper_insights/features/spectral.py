"""A node's communities: the leading eigenvectors of the graph, weighed as NetMF weighs them."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.features.smoothed import orthonormal
from deeper_insights.graphs.products import times

# Added to every degree, or small components and dangling trees would take all the eigenvectors.
REGULARISATION = 2
WINDOW = 10  # the longest walk that counts, as in DeepWalk and NetMF (Qiu et al. 2018)
# Subspace iteration with a Chebyshev filter, which damps the eigenvalues from -1 to `DAMPED`.
ROUNDS, DEGREE, DAMPED = 3, 6, 0.1


def communities(adjacency: sp.csr_array, start: np.ndarray) -> np.ndarray:
    """One column fewer than the random vectors `start` have, the weightiest first.

    SciPy's `eigsh` finds one vector after another, which takes three times as long.
    """
    scale = sp.diags_array((adjacency.sum(axis=1) + REGULARISATION) ** -0.5)
    step, basis = sp.csr_array(scale @ adjacency @ scale, dtype=np.float32), start
    centre, radius = (DAMPED - 1) / 2, (DAMPED + 1) / 2
    shifted = ((step - centre * sp.eye_array(step.shape[0])) / radius).astype(np.float32)
    for _ in range(ROUNDS):
        before, basis = basis, times(shifted, basis)
        for _ in range(DEGREE - 1):
            before, basis = basis, 2 * times(shifted, basis) - before
        basis = orthonormal(basis)
    values, directions = np.linalg.eigh(basis.T @ times(step, basis))
    weights = np.power.outer(values, np.arange(1, WINDOW + 1)).sum(axis=1).clip(min=0)
    # The leading vector only repeats the degrees.
    return basis @ (directions * np.sqrt(weights))[:, -2::-1]
