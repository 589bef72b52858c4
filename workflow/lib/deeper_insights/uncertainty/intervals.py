"""Intervals that hold a wanted share of the true values: normalised conformal prediction.

A regression learns how large an error is to be expected from a node's prediction and from the
evidence around it. The held-out errors then tell how many such errors wide an interval must be.
"""

from collections.abc import Mapping

import numpy as np

from deeper_insights.graphs.target import assign_folds
from deeper_insights.uncertainty.sample import Sample

PENALTY = 8  # pulls the regression towards one width for all, about as so many labels would
LEAST_ERROR = 0.01  # of the mean error: the regression cannot take an error of zero
FOLDS = 5


def least_labels(coverage: float) -> int:
    """With fewer, even the largest error does not bound so large a share."""
    return int(np.ceil(round(coverage / (1 - coverage), 6)))


def fit_widths(sample: Sample, errors: np.ndarray, coverage: float) -> dict[str, np.ndarray]:
    """`errors` are absolute, and on the scale of the outputs."""
    factor = conformal_factor(errors / held_out_errors(sample, errors), coverage)
    return _fit_errors(sample, errors) | {"width_factor": np.array(factor)}


def half_widths(
    widths: Mapping[str, np.ndarray], outputs: np.ndarray, support: np.ndarray
) -> np.ndarray:
    """NaN if the labels were too few."""
    return widths["width_factor"] * _expected_errors(widths, outputs, support)


def expected_errors(widths: Mapping[str, np.ndarray], sample: Sample) -> np.ndarray:
    return _expected_errors(widths, sample.outputs, sample.support)


def conformal_factor(scores: np.ndarray, coverage: float) -> float:
    """A further score stays below it with the chance `coverage`."""
    if len(scores) < least_labels(coverage):
        return np.nan
    return float(np.quantile(scores, coverage, method="weibull"))


def held_out_errors(sample: Sample, errors: np.ndarray) -> np.ndarray:
    """The error to expect of each row, from a regression that has not seen it."""
    expected, rows = np.ones(len(sample)), np.arange(len(sample))
    for fold in assign_folds(sample.outputs[:, 0], FOLDS):
        rest = np.delete(rows, fold)
        widths = _fit_errors(sample[rest], errors[rest])
        expected[fold] = expected_errors(widths, sample[fold])
    return expected


def _fit_errors(sample: Sample, errors: np.ndarray) -> dict[str, np.ndarray]:
    from sklearn.linear_model import GammaRegressor

    measures = _measures(sample.outputs, sample.support)
    if not errors.any():  # there is nothing to learn, and one width serves all
        measures, errors = np.zeros((1, measures.shape[1])), np.ones(1)
    spread = measures.std(axis=0)
    spread[spread < np.finfo(np.float32).eps] = 1
    scale = np.array([measures.min(axis=0), measures.max(axis=0), measures.mean(axis=0), spread])
    model = GammaRegressor(alpha=PENALTY / len(measures))
    model.fit(_terms(measures, scale), errors.clip(min=LEAST_ERROR * errors.mean()))
    return {"width_scale": scale, "width_weights": np.append(model.intercept_, model.coef_)}


def _expected_errors(
    widths: Mapping[str, np.ndarray], outputs: np.ndarray, support: np.ndarray
) -> np.ndarray:
    terms = _terms(_measures(outputs, support), widths["width_scale"])
    weights = widths["width_weights"]
    return np.exp(weights[0] + terms @ weights[1:])


def _measures(outputs: np.ndarray, support: np.ndarray) -> np.ndarray:
    """The prediction, the degree, and how unsteady a mean over the labelled neighbours is."""
    return np.column_stack([outputs[:, 0], np.log1p(support[:, 0]), (1 + support[:, 1]) ** -0.5])


def _terms(measures: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Errors are often larger at both ends of a measure. None is extrapolated."""
    lowest, highest, mean, deviation = scale
    standard = (measures.clip(lowest, highest) - mean) / deviation
    return np.hstack([standard, np.abs(standard)])
