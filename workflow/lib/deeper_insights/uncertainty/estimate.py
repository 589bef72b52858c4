"""Figures from a sample, each with its interval."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from deeper_insights.uncertainty.sample import Sample

LEVEL = 0.95
Z = float(ndtri((1 + LEVEL) / 2))
FEWEST_TERMS = 10  # if fewer make up most of a sum, its mean says little of the next ones
TAIL, FEWEST_IN_TAIL = (0.7, 0.95), 4  # fewer will do there, as a log-normal tail is a heavy one


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


def share(sample: Sample, holds: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Estimate:
    """The share of the `rows` for which something `holds`."""
    value = float(np.average(holds[rows], weights=sample.weights[rows]))
    return Estimate(value, *map(float, wilson(value, sample.trials(rows))))


def wilson(
    shares: np.ndarray | float, trials: np.ndarray | float, errors: float = Z
) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval, of so many standard errors either way."""
    prior = errors**2 / trials
    centre = (shares + prior / 2) / (1 + prior)
    half = np.sqrt(prior * np.abs(shares * (1 - shares)) + prior**2 / 4) / (1 + prior)
    return (centre - half).round(12).clip(0, 1), (centre + half).round(12).clip(0, 1)  # all is 1


def ratio(sample: Sample, numerators: np.ndarray, denominators: np.ndarray) -> Estimate:
    """The ratio of two sums of terms that are not negative.

    The interval is the delta method's on the log scale, so it reaches further up than down.
    """
    top, bottom = numerators.mean(), denominators.mean()
    if not top or len(sample) < 2:
        return Estimate(float(top / (bottom or 1)))
    error = np.std(numerators / top - denominators / bottom, ddof=1) / np.sqrt(sample.trials())
    factor = np.exp(stdtrit(len(sample) - 1, (1 + LEVEL) / 2) * error)
    return Estimate(*map(float, top / bottom * np.array([1, 1 / factor, factor])))


def is_steady(terms: np.ndarray) -> bool:
    """Whether their sum is not that of a few huge ones, by Kish's effective number.

    A sample may just have missed the huge ones. So that number is also taken for a log-normal tail
    through two of its quantiles.
    """
    terms = terms / (terms.max() or 1)
    lower, upper = np.quantile(terms, TAIL)
    spread = np.log(upper / lower) / np.ptp(ndtri(TAIL)) if lower else 0
    seen = terms.sum() ** 2 >= min(FEWEST_TERMS, len(terms) / 6) * (terms**2).sum()
    return bool(seen and len(terms) * np.exp(-(spread**2)) >= min(FEWEST_IN_TAIL, len(terms) / 6))


def median(sample: Sample, values: np.ndarray) -> Estimate:
    """The interval is between the quantiles that a share of a half could be mistaken for."""
    return Estimate(*map(float, np.quantile(values, [0.5, *wilson(0.5, sample.trials())])))
