"""The column `accepted`, for the tasks whose answers are simply right or wrong."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from deeper_insights.tasks.task import Calibration
from deeper_insights.tasks.wording import named, percent
from deeper_insights.uncertainty.acceptance import Predictions, fit_acceptance, least_labels
from deeper_insights.uncertainty.sample import Evidence

Predict: TypeAlias = Callable[[np.ndarray], Predictions]  # from outputs


def calibrate(
    evidence: Evidence,
    predict: Predict,
    right: Callable[[np.ndarray, np.ndarray], np.ndarray],
    classes: int,
    precision: float | None,
) -> dict[str, np.ndarray]:
    """`right` judges outputs by the true values."""
    if precision is None:
        return {}
    thresholds, needed = np.full(classes, np.inf), least_labels(precision)
    if sample := evidence.sample:
        tried = predict(sample.outputs), right(sample.outputs, sample.truth), sample.weights
        thresholds, needed = fit_acceptance(*tried, predict(evidence.others), classes, precision)
    return {"accepted_from": thresholds, "labels_needed": np.array(needed)}


def column(predictions: Predictions, calibration: Calibration) -> dict[str, np.ndarray]:
    """No column unless a precision was asked for."""
    if "accepted_from" not in calibration:
        return {}
    return {"accepted": predictions.confidence >= calibration["accepted_from"][predictions.classes]}


def in_words(
    evidence: Evidence,
    calibration: Calibration,
    precision: float | None,
    made: Predictions,
    names: np.ndarray | None = None,
) -> str:
    if precision is None:
        return ""
    accepted, needed = column(made, calibration)["accepted"], int(calibration["labels_needed"])
    start = f"Accepted at a precision of {100 * precision:g}%:"
    if accepted.any() or not len(accepted):
        share = percent(accepted.sum() / max(len(accepted), 1))
        line = f"{start} {accepted.sum():,} of {len(accepted):,} predictions ({share})."
        left_out = np.setdiff1d(made.classes, made.classes[accepted])
        if names is None or not len(left_out):
            return line
        why = "for which the labels cannot confirm it"
        return f"{line} Nothing is accepted of the class(es) {named(names[left_out])}, {why}."
    if evidence.sample is None:
        return (
            f"{start} no prediction, as the labels do not tell how many are right. It needs at "
            f"least {needed:,} random labels, and better some hundred: draw them with "
            "suggest --random, and give them as --check-labels."
        )
    if needed:
        return (
            f"{start} no prediction, as {len(evidence.sample):,} labels are too few to be sure of "
            f"any. It needs about {needed:,} random labels (suggest --random)."
        )
    return f"{start} no prediction, as even the surest are wrong too often. Ask for less."
