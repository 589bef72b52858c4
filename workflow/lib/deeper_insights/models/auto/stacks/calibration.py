"""From least squares' estimates of indicators, which may be any numbers, to probabilities."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.stacks import MOST_OUTPUTS, Stack
from deeper_insights.models.auto.tables import subsample

USUAL = np.array([0, 1, 1, 0.3])  # the means of the coefficients' prior, whose deviation is 1
KEPT_SHARE = 0.01  # of those, so that a ranking is left when every view fails


def calibrated(stack: Stack, problem: Problem) -> Stack:
    # A node's own label must not count in the shares that it is judged by.
    truth = problem.examples.outputs
    shares = np.empty_like(truth)
    for fold in problem.folds:
        shares[fold] = _shares(np.delete(truth, fold, axis=0))
    coefficients = _calibration(stack.out_of_fold, shares, truth)
    link = partial(_probabilities, coefficients, _shares(truth))
    hidden = _probabilities(coefficients, shares, stack.out_of_fold)
    return replace(stack, link=link, out_of_fold=hidden)


def _shares(indicators: np.ndarray) -> np.ndarray:
    """Of the examples that have each column, by Laplace's rule."""
    return (indicators.sum(axis=0) + 1) / (len(indicators) + 2)


def _calibration(estimates: np.ndarray, shares: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The coefficients of one logistic regression for all columns. None is negative but the
    intercept, so that a larger estimate always ranks higher."""
    rows = subsample(np.arange(len(truth)), MOST_OUTPUTS // truth.shape[1])
    terms = _terms(shares[rows], estimates[rows]).reshape(len(USUAL), -1)
    truth = truth[rows].ravel()

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = coefficients @ terms, coefficients - USUAL
        value = (np.logaddexp(0, logits) - truth * logits).sum() + pull @ pull / 2
        return value, terms @ (expit(logits) - truth) + pull

    bounds = [(None, None), *((KEPT_SHARE * usual, None) for usual in USUAL[1:])]
    return minimize(loss, USUAL, jac=True, bounds=bounds).x.astype(np.float32)


def _probabilities(
    coefficients: np.ndarray, shares: np.ndarray, estimates: np.ndarray
) -> np.ndarray:
    return expit(np.tensordot(coefficients, _terms(shares, estimates), 1))


def _terms(shares: np.ndarray, estimates: np.ndarray) -> np.ndarray:
    """Log odds rise quickly with the first evidence for a rare column, and then more slowly."""
    excess, variances = estimates - shares, shares * (1 - shares)
    terms = 1, logit(shares), np.arcsinh(excess / variances), excess / np.sqrt(variances)
    return np.array(np.broadcast_arrays(*terms), dtype=np.float32)
