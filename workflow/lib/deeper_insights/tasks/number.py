"""Each node has a number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from deeper_insights.graphs.target import Task

STRATA = 5  # ranges of the values, each with as many labels
# The widths that are tried, as shares of the values' range. At the first the scale is straight.
WIDTHS = 10.0 ** np.arange(2, -6.5, -0.5)
LEAST_GAIN = 0.02  # in the correlation with normal scores; for less the scale stays straight


@dataclass(frozen=True, eq=False)
class Number(Task):
    """The one output is the standardised asinh((value − origin) / width).

    That is straight near the origin and logarithmic beyond the width, so it draws in a heavy tail
    on either side.
    """

    origin: float
    width: float
    mean: float
    deviation: float
    lowest: float  # of the given values; no prediction lies outside them
    highest: float

    name = "number"
    loss = "squared"

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        """On the scale that makes these values most nearly normal."""
        from scipy.special import ndtri  # a slow import, which most jobs can do without

        ordered, middle = np.sort(values), float(np.median(values))
        normal = ndtri((np.arange(len(values)) + 0.5) / len(values))
        widths = WIDTHS * (np.ptp(values) or 1)

        def normality(scale: tuple[float, float]) -> float:
            bent = np.arcsinh((ordered - scale[0]) / scale[1])
            return float(bent @ normal / (len(bent) * (bent.std() or 1)))

        straight = middle, widths[0]
        best = max(((o, w) for o in (middle, *ordered[[0, -1]]) for w in widths), key=normality)
        origin, width = best if normality(best) > normality(straight) + LEAST_GAIN else straight
        bent = np.arcsinh((values - origin) / width)
        return cls(*map(float, (origin, width, bent.mean(), bent.std() or 1, *ordered[[0, -1]])))

    def encode(self, values: np.ndarray) -> np.ndarray:
        bent = np.arcsinh((values[:, None] - self.origin) / self.width)
        return (bent - self.mean) / self.deviation

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """The inverse of `encode`, which may lie outside the given values."""
        bent = self.mean + self.deviation * outputs[:, 0].astype(float)
        return self.origin + self.width * np.sinh(bent)

    def strata(self, values: np.ndarray) -> np.ndarray:
        return np.sort(values).searchsorted(values) * STRATA // max(len(values), 1)
