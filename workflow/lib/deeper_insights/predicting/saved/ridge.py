"""Ridge regression of many outputs at once, on a product of sparse matrices."""

import numpy as np
import scipy.sparse as sp

PENALTY = 2.0  # for rows of length 1
SOLVED = 1e-12  # a squared residual below this takes no further step
STEPS = 10  # more gave the same answers


def ridge(factors: list[sp.csr_array], outputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By preconditioned conjugate gradients.

    scikit-learn's Ridge needs the product written out, and passes over it once for each output.
    """
    weights = weights.astype(np.float32)[:, None]

    def pulled_back(residuals: np.ndarray) -> np.ndarray:
        for factor in factors:
            residuals = factor.T @ residuals
        return residuals

    def predicted(coefficients: np.ndarray) -> np.ndarray:
        for factor in reversed(factors):
            coefficients = factor @ coefficients
        return coefficients

    squares = weights  # of each column, if the factors' entries were independent
    for factor in factors:
        squares = factor.power(2).T @ squares
    penalty = np.float32(PENALTY * squares.sum() / (weights.sum() or 1) or 1)
    coefficients = np.zeros((len(squares), outputs.shape[1]), np.float32)
    residuals = pulled_back(weights * outputs)
    direction = residuals / (squares + penalty)
    size = np.einsum("ij,ij->j", residuals, direction)
    for _ in range(STEPS):
        change = pulled_back(weights * predicted(direction)) + penalty * direction
        step = size / (np.einsum("ij,ij->j", direction, change) + SOLVED)
        coefficients += step * direction
        residuals -= step * change
        descent, last = residuals / (squares + penalty), size
        size = np.einsum("ij,ij->j", residuals, descent)
        direction = descent + size / (last + SOLVED) * direction
    return coefficients
