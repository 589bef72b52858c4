"""Which answers in our own output a user has changed: those that its figures contradict."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.reading import ids
from deeper_insights.tasks.number import DIGITS, Number
from deeper_insights.tasks.tags import SEPARATOR

# A value's distance from the middle of its interval, on the task's scale: what our own rounding
# explains, and what not even a scale from slightly other labels would.
ROUNDING, OFF_CENTRE = 2 * 10.0 ** (1 - DIGITS), 1e-3


class Edits(NamedTuple):
    seen: np.ndarray
    unknown: np.ndarray  # the rows in which an edit may have left no trace


def of_classes(labels: pd.Series, probabilities: np.ndarray, names: list[str]) -> np.ndarray:
    codes, distinct = labels.factorize()
    is_named = np.array([ids.folded(names) == name for name in (*ids.folded(distinct), None)])
    is_likeliest = (is_named[codes] & _are_largest(probabilities)).any(axis=1)
    return labels.notna().to_numpy() & ~is_likeliest


def of_numbers(value: np.ndarray, low: np.ndarray, high: np.ndarray, is_given: np.ndarray) -> Edits:
    """On the scale of the given values, a prediction is the middle of its interval, unless that
    was cut off at a bound."""
    is_exact = is_given & (low == high)
    seen = ~np.isnan(value) & is_exact & (value != low)
    if not is_exact.any():
        return Edits(seen, ~is_exact)
    task = Number.of(low[is_exact])
    at, start, end = (task.encode(column)[:, 0] for column in (value, low, high))
    offset = np.abs(at - (start + end) / 2)
    bounds = [0, task.lowest, task.highest, *task.farthest]
    is_cut = np.isclose(np.dstack([low, high]).T, bounds, rtol=1e-12, atol=0).any(axis=(0, 2))
    is_whole = ~np.isnan(offset) & ~is_exact & ~is_cut
    if not (is_whole.any() and np.median(offset[is_whole]) < ROUNDING):
        return Edits(seen, ~is_exact & ~np.isnan(value))  # rounded, or rows were deleted
    seen |= np.where(is_whole, offset > OFF_CENTRE, (value < low) | (value > high))
    seen |= is_whole & (low == high)
    seen |= ~np.isnan(value) & np.isnan(low)  # it had no answer
    return Edits(seen, ~(is_exact | is_whole & (offset < ROUNDING) | np.isnan(value)))


def of_tags(
    labels: pd.Series, probabilities: np.ndarray, names: list[str], is_new: np.ndarray
) -> Edits:
    """The chosen tags are those above one threshold, and perhaps each node's likeliest. A saved
    model has other thresholds for the rows that `is_new`."""
    codes, distinct = labels.factorize()
    sets = [set(map(ids.fold, str(cell).split(SEPARATOR))) - {""} for cell in (*distinct, "")]
    folded = list(ids.folded(names))
    chosen = np.array([[name in tags for name in folded] for tags in sets])[codes]
    has_other_tag = chosen.sum(axis=1) < np.array(list(map(len, sets)))[codes]
    seen = has_other_tag | np.isnan(probabilities[:, 0]) & chosen.any(axis=1)
    probabilities = np.where(is_new[:, None], np.nan, probabilities)
    likeliest = _are_largest(probabilities) & (probabilities > 0)
    rules = (
        _against_threshold(probabilities, chosen, likeliest & keeps) for keeps in (False, True)
    )
    found = min(rules, key=lambda edits: edits.seen.sum())
    return Edits(seen | found.seen, found.unknown | is_new)


def of_search(scores: np.ndarray, ranks: np.ndarray, is_given: np.ndarray) -> Edits:
    """Only a label scores 0 or 1, unless a spreadsheet has rounded the scores. Any other change
    says neither hit nor miss."""
    is_label = np.isin(scores, [0, 1])
    is_rounded = not (scores != scores.round(5))[scores > 0].any()
    by_rank = pd.Series(scores)[~is_label].iloc[ranks[~is_label].argsort()]
    is_moved = np.isin(np.arange(len(scores)), by_rank.index[by_rank.diff() > 0])
    return Edits(is_label & ~is_given & (not is_rounded), is_label & is_rounded | is_moved)


def _are_largest(probabilities: np.ndarray) -> np.ndarray:
    return probabilities == probabilities.max(axis=1, keepdims=True)


def _against_threshold(probabilities: np.ndarray, chosen: np.ndarray, kept: np.ndarray) -> Edits:
    """By the thresholds that explain most choices. One of a row's `kept` tags passes any."""
    judged = ~np.isnan(probabilities) & ~kept
    values, places = np.unique(probabilities[judged], return_inverse=True)
    mistakes = np.append(0, np.bincount(places, np.where(chosen[judged], 1, -1)).cumsum())
    best = np.flatnonzero(mistakes == mistakes.min())
    may_pass = probabilities >= np.append(values, np.inf)[best[0]]
    may_fail = probabilities <= np.append(-np.inf, values)[best[-1]]
    seen = (judged & ~np.where(chosen, may_pass, may_fail)).any(axis=1)
    seen |= kept.any(axis=1) & ~(kept & chosen).any(axis=1)
    return Edits(seen, (judged & may_pass & may_fail).any(axis=1))
