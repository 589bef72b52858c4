"""The stacks for outputs that stand each by itself: a number, tags, or the score of a search.

The views' scores are on the outputs' own scale, so non-negative least squares joins them.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import nnls

from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.stacks import MOST_OUTPUTS, Loss, Stack
from deeper_insights.models.auto.stacks.calibration import calibrated
from deeper_insights.models.auto.tables import ROUNDING, subsample

# The means of the weights' Gaussian prior, and their deviations.
FOR_NUMBERS = {"forest": 0.5, "linear": 0.4, "surroundings": 0.05, "walk": 0.05}
FOR_INDICATORS = {
    "forest": 0.3,
    "linear": 0.3,
    "own": 0.1,
    "surroundings": 0.2,
    "communities": 0.1,
    "walk": 0.5,
    "self_training": 0.5,
}
NUMBERS_DEVIATION, INDICATORS_DEVIATION = 0.22, 0.15
ROBUST_ROUNDS = 5  # of reweighting, towards Huber's loss
DEVIATIONS_PER_MEDIAN = 1.48  # of a normal distribution's absolute values
STAKES_POWER = 0.4  # at 1, the few largest values would decide alone


def centred(sample: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    return partial(np.add, -sample.mean(axis=0), dtype=np.float32)


def for_numbers(problem: Problem) -> Stack:
    def importance(predicted: np.ndarray, errors: np.ndarray) -> np.ndarray:
        usual = DEVIATIONS_PER_MEDIAN * np.median(abs(errors)) + ROUNDING
        stakes = problem.task.stakes(predicted)[:, None] ** STAKES_POWER
        weights = stakes / np.maximum(abs(errors), usual)
        return weights / weights.mean() / usual**2

    return _least_squares(problem, FOR_NUMBERS, NUMBERS_DEVIATION, importance, ROBUST_ROUNDS)


def for_indicators(problem: Problem) -> Stack:
    def importance(predicted: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return np.full_like(errors, 1 / (errors.var() + ROUNDING))

    stack = _least_squares(problem, FOR_INDICATORS, INDICATORS_DEVIATION, importance, 1)
    return calibrated(stack, problem)


def _least_squares(
    problem: Problem,
    prior_weights: dict[str, float],
    deviation: float,
    importance: Callable[[np.ndarray, np.ndarray], np.ndarray],
    rounds: int,
) -> Stack:
    """`importance` weighs the squared errors, given the predictions and their errors so far."""
    names, outputs = list(problem.scores), problem.examples.outputs
    scores = np.stack([each.hidden for each in problem.scores.values()], axis=-1)
    prior = np.array([prior_weights.get(name, 0) for name in names])

    def fit(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = subsample(rows, MOST_OUTPUTS // outputs.shape[1])
        x, y, weights = scores[rows].astype(float), outputs[rows], prior
        intercepts = (y - x @ weights).mean(axis=0)
        for _ in range(rounds):
            predicted = x @ weights + intercepts
            precisions = importance(predicted, y - predicted)
            shares = precisions / precisions.sum(axis=0)
            roots, mean = np.sqrt(precisions), (shares * y).sum(axis=0)
            centre = np.einsum("ij,ijk->jk", shares, x)
            design = (roots[..., None] * (x - centre)).reshape(-1, len(names))
            # By the normal equations, as their factor is so much smaller than the design.
            factor = np.linalg.cholesky(design.T @ design + np.eye(len(names)) / deviation**2)
            moments = design.T @ (roots * (y - mean)).ravel() + prior / deviation**2
            weights = nnls(factor.T, np.linalg.solve(factor, moments))[0]
            intercepts = mean - centre @ weights
        return weights, intercepts

    # Some view fits a few labels by luck, so each fold gets the weights of the other folds.
    rows, out_of_fold = np.arange(len(outputs)), np.zeros_like(outputs)
    for fold in problem.folds if len(rows) > 1 else []:
        weights, intercepts = fit(np.delete(rows, fold))
        out_of_fold[fold] = scores[fold] @ weights + intercepts
    weights, intercepts = fit(rows)
    by_name = dict(zip(names, weights.tolist(), strict=True))
    return Stack(
        by_name, dict.fromkeys(names, np.zeros(1, "f")), intercepts, np.asarray, out_of_fold
    )


SQUARED, LOGISTIC = Loss(centred, for_numbers), Loss(centred, for_indicators)
