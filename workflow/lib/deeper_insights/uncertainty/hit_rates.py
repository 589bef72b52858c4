"""How many of the nodes at each rank are what a search looks for.

The hit rate is taken to fall along a logistic curve in the rank's log-odds, from some ceiling. Its
mean is the class's share, which must be known: the labels' ranks only tell the curve's shape, and
they do so however many examples and counter-examples were drawn.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from deeper_insights.core.seeds import generator
from deeper_insights.uncertainty.estimate import LEVEL, Estimate, Z
from deeper_insights.uncertainty.sample import Sample

BANDS = 60  # of ranks, narrow at the top and wide at the bottom
SLOPES = np.linspace(0.2, 2.5, 24) ** 2
CEILINGS = np.array([0.15, 0.35, 0.55, 0.75, 0.9, 0.96, 0.985, 0.995, 0.999])  # most are near 1
BISECTIONS, WIDEST_OFFSET = 30, 200
DRAWS = 1000
TOLERANCE = 2  # the factor within which the unlabelled nodes must confirm the labels' share


class HitRates(NamedTuple):
    ends: np.ndarray  # the last rank of each band
    curves: np.ndarray  # the hit rate in each band, a row for each curve that was tried
    chances: np.ndarray  # that each curve is the true one

    @property
    def mean(self) -> np.ndarray:
        return self.chances @ self.curves

    @property
    def share(self) -> float:
        return float(np.average(self.mean, weights=np.diff(self.ends, prepend=0)))

    @property
    def middles(self) -> np.ndarray:
        return self.ends - np.diff(self.ends, prepend=0) / 2

    def hits(self, count: int) -> Estimate:
        """Among the first so many nodes."""
        return _summarised(self._draws(np.diff(self.ends.clip(max=count), prepend=0)).sum(axis=1))

    def average_precision(self) -> Estimate:
        hits = self._draws(np.diff(self.ends, prepend=0))
        precision = (hits.cumsum(axis=1) - (hits - 1) / 2) / (self.middles + 0.5)
        return _summarised((hits * precision).sum(axis=1) / hits.sum(axis=1).clip(min=1))

    def _draws(self, sizes: np.ndarray) -> np.ndarray:
        rng = generator("hit rates")
        return rng.binomial(sizes, rng.choice(self.curves, DRAWS, p=self.chances))


def ranks_among(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the `others` score higher; equal ones count half."""
    ordered = np.sort(others)
    below = ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")
    return len(others) - below / 2


def fit_hit_rates(sample: Sample, others: np.ndarray, shares: np.ndarray) -> HitRates:
    """`others` are the unlabelled nodes' scores, and `shares` equally likely shares of hits."""
    ends = np.unique(np.geomspace(1, len(others), BANDS).round().astype(int))
    sizes = np.diff(ends, prepend=0)
    grid = np.meshgrid(SLOPES, CEILINGS, shares)
    slopes, ceilings, share = (each.reshape(-1, 1) for each in grid)
    ceilings = share + (1 - share) * ceilings
    falling = -slopes * logit((ends - sizes / 2) / len(others))

    offsets = np.zeros_like(share)
    for step in WIDEST_OFFSET / 2.0 ** np.arange(BISECTIONS):
        curves = ceilings * expit(falling + offsets)
        offsets -= step * np.sign(curves @ sizes[:, None] / len(others) - share)

    bands = ends.searchsorted(ranks_among(sample.outputs[:, 0], others))
    hits, misses = (np.bincount(bands, is_so, len(ends)) for is_so in (sample.truth, ~sample.truth))
    # An example now and then lies anywhere, which must not flatten the whole curve.
    strays = 1 / (10 * (1 + hits.sum()))
    fit = np.log(curves / share + strays) @ hits + np.log((1 - curves) / (1 - share)) @ misses
    return HitRates(ends, curves, softmax(fit / sample.design_effect))


def confirms_share(sample: Sample, others: np.ndarray) -> bool:
    """Whether the unlabelled nodes' scores show about as large a share of hits as the labels have.

    Twenty examples and eighty others look just like a random sample of a class of 20%. Only this
    tells them apart (adjusted classify and count, Forman 2008).
    """
    scores, truth = sample.outputs[:, 0], sample.truth
    if truth.all() or not truth.any() or not len(others):
        return False
    share = truth.mean()
    cut = np.quantile(scores, 1 - share)
    groups = scores[truth], scores[~truth], others
    found, mistaken, above = rates = np.array([np.mean(group > cut) for group in groups])
    if found <= mistaken:
        return False
    sizes = np.array(list(map(len, groups)))
    variances = (rates * (1 - rates) + 1 / sizes) / sizes
    error = np.sqrt(variances @ np.square([share, 1 - share, 1])) / (found - mistaken)
    implied = (above - mistaken) / (found - mistaken)
    return bool(share / TOLERANCE < implied - Z * error and implied + Z * error < share * TOLERANCE)


def _summarised(draws: np.ndarray) -> Estimate:
    return Estimate(
        *map(float, (draws.mean(), *np.quantile(draws, 0.5 + np.r_[-1, 1] * LEVEL / 2)))
    )
