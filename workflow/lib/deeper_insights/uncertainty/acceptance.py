"""Which predictions can be accepted, so that a wanted share of them is right?"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri

from deeper_insights.uncertainty.estimate import wilson

RISK = 0.1  # of falling short of the wanted precision by more than a little
# The precision may be so many standard errors below the expected, and then short by this much.
ERRORS, SHORTFALL = 1.8, 0.015
FAR_SHORT = 0.2  # the labels must rule out that a class's own precision is this much lower
# The priors' deviations: of the slope, the bend near certainty, and a class's own log-odds.
SLOPE, BEND, CLASS_DEVIATION = 10, 2, 0.5
SUREST = 1e-4  # the least doubt that is told from none


class Predictions(NamedTuple):
    classes: np.ndarray
    confidence: np.ndarray


class Acceptance(NamedTuple):
    thresholds: np.ndarray  # the least confidence for each class; infinite if none is accepted
    needed: int  # about so many random labels would let some be accepted; 0 if that is not the lack


def least_labels(precision: float) -> int:
    """So many right in a row would be unlikely if the precision were lower."""
    return int(np.ceil(np.log(RISK) / np.log(precision)))


def fit_acceptance(
    tried: Predictions,
    right: np.ndarray,
    weights: np.ndarray,
    made: Predictions,
    classes: int,
    precision: float,
) -> Acceptance:
    """The most of the predictions `made`, from the likeliest down, whose expected precision is
    high enough. Those `tried` are held out, and known to be `right` or wrong."""
    thresholds, least = np.full(classes, np.inf), least_labels(precision)
    if len(right) < least or not len(made.classes):
        return Acceptance(thresholds, least)
    chance_tried, chance = _chances(tried, right, weights, made, classes)
    promising = np.count_nonzero(_running_mean(np.sort(chance)[::-1]) >= precision) / len(chance)

    floors = _class_floors(tried, right, weights, classes, precision - FAR_SHORT)
    floors[np.bincount(made.classes[chance >= precision], minlength=classes) == 0] = np.inf
    # All held-out rows still check the chances: those of the classes that passed were lucky.
    chance[made.confidence < floors[made.classes]] = 0

    accepted = chance >= _least_chance(chance_tried, right, weights, chance, precision)
    np.minimum.at(thresholds, made.classes[accepted], made.confidence[accepted])
    if accepted.any() or not promising:
        return Acceptance(thresholds, 0)
    return Acceptance(thresholds, int(max(least / promising, 2 * len(right))))


def _class_floors(
    tried: Predictions, right: np.ndarray, weights: np.ndarray, classes: int, bearable: float
) -> np.ndarray:
    """For each class, the confidence down to which its own labels rule out a lower precision."""
    floors, order = np.full(classes, np.inf), np.argsort(-tried.confidence, kind="stable")
    for k in np.unique(tried.classes):
        rows = order[tried.classes[order] == k]
        shares, trials = _running_mean(right[rows], weights[rows]), _running_trials(weights[rows])
        holds = wilson(shares, trials, ndtri(1 - RISK / 2))[0] >= bearable
        holds[:-1] &= np.diff(tried.confidence[rows]) < 0  # a threshold cannot part equal ones
        if holds.any():
            floors[k] = 0 if holds[-1] else tried.confidence[rows[holds][-1]]
    return floors


def _least_chance(
    chance_tried: np.ndarray,
    right: np.ndarray,
    weights: np.ndarray,
    chance: np.ndarray,
    precision: float,
) -> float:
    """The lowest chance above which all classes together reach the precision."""
    ordered, order = np.sort(chance[chance > 0])[::-1], np.argsort(-chance_tried, kind="stable")
    seen = np.searchsorted(-chance_tried[order], -ordered, side="right")
    residual = np.append(0, _running_mean((right - chance_tried)[order], weights[order]))[seen]
    trials = np.append(1, _running_trials(weights[order]))[seen]
    margin = (ERRORS * np.sqrt(precision * (1 - precision) / trials) - SHORTFALL).clip(min=0)
    reached = _running_mean(ordered) + residual - margin >= precision
    return ordered[reached & (seen >= least_labels(precision))].min(initial=np.inf)


def _chances(
    tried: Predictions, right: np.ndarray, weights: np.ndarray, made: Predictions, classes: int
) -> list[np.ndarray]:
    """That each prediction is right: beta calibration, with a term for each class."""
    from sklearn.linear_model import LogisticRegression

    if right.all() or not right.any():
        return [np.full(len(each.classes), float(right[0])) for each in (tried, made)]

    def terms(predictions: Predictions) -> np.ndarray:
        confidence = predictions.confidence.astype(float).clip(SUREST, 1 - SUREST)
        return np.column_stack([SLOPE * logit(confidence), BEND * np.log1p(-confidence)])

    by_class = CLASS_DEVIATION * (tried.classes[:, None] == np.arange(classes))
    model = LogisticRegression()
    model.fit(np.hstack([terms(tried), by_class]), right, weights / weights.mean())
    slopes, offsets = model.coef_[0, :2], model.intercept_ + CLASS_DEVIATION * model.coef_[0, 2:]
    return [expit(terms(each) @ slopes + offsets[each.classes]) for each in (tried, made)]


def _running_mean(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    weights = np.ones(len(values)) if weights is None else weights
    return (weights * values).cumsum() / weights.cumsum()


def _running_trials(weights: np.ndarray) -> np.ndarray:
    return weights.cumsum() ** 2 / (weights**2).cumsum()
