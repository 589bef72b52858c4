"""Each node has a number."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from deeper_insights.graphs.target import Target
from deeper_insights.tasks.task import (
    Assessment,
    Calibration,
    Task,
    Wishes,
    condition,
    counted_source,
    most_doubtful,
    withheld,
)
from deeper_insights.tasks.wording import amount, percent, very_likely, with_interval
from deeper_insights.uncertainty import intervals
from deeper_insights.uncertainty.estimate import Estimate, is_steady, median, ratio, share
from deeper_insights.uncertainty.sample import Evidence, Sample
from deeper_insights.uncertainty.selection import Difference, compare, mean_ranks

STRATA = 5  # ranges of the values, each with as many labels
# The widths that are tried, as shares of the values' range. At the first the scale is straight.
WIDTHS = 10.0 ** np.arange(2, -6.5, -0.5)
LEAST_GAIN = 0.02  # in the correlation with normal scores; for less the scale stays straight
COVERAGE = 0.9  # of the intervals, unless the user asks for another
FARTHEST = 10  # times the labels' range; even of a heavy tail few values lie further beyond it
SUSPECT_ABOVE = 6  # times the error to be expected, which is 4 deviations of a normal one
REVIEWED_SHARE = 0.1  # of the predictions: those with the widest intervals
NOTABLE_CHANGE = 0.25  # standard deviations of the labels, on the outputs' scale
DIGITS = 6  # that are written of a prediction
MEASURES = {
    "absolute_error": ("Mean absolute error", amount),
    "median_error": ("Median absolute error", amount),
    "r2": ("R²", "{:.2f}".format),
    "rank_correlation": ("Rank correlation with the true values", "{:.2f}".format),
    "coverage": ("Coverage of the intervals", percent),
}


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
    names = np.empty(0, dtype=str)
    title = "numbers"
    columns = ("value", "low", "high")
    answer = "value"
    wishes = ("coverage",)

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        """On the scale that makes these values most nearly normal."""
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

    def stakes(self, outputs: np.ndarray) -> np.ndarray:
        """The slope of `decode`."""
        return np.cosh(self.mean + self.deviation * outputs[:, 0].astype(float))

    def strata(self, values: np.ndarray) -> np.ndarray:
        return np.sort(values).searchsorted(values) * STRATA // max(len(values), 1)

    def labels(self, values: np.ndarray) -> pd.Series:
        return pd.Series(values, dtype=float)

    def differences(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray
    ) -> list[Difference]:
        words = "seem to have lower values than most", "seem to have higher values than most"
        return [compare(hidden.outputs[:, 0], others[:, 0], *words)]

    def calibrate(self, evidence: Evidence, wishes: Wishes) -> Calibration:
        """On the given labels, unless check labels or random ones show that this does not hold."""
        hidden, sample, coverage = evidence.hidden, evidence.sample, wishes.coverage or COVERAGE
        widths = intervals.fit_widths(hidden, self._errors(hidden), coverage)
        if sample and len(sample) >= intervals.least_labels(coverage):
            scores = self._errors(sample) / intervals.expected_errors(widths, sample)
            _, low, high = share(sample, scores <= widths["width_factor"])
            if not low <= coverage <= high:
                widths["width_factor"] = np.array(intervals.conformal_factor(scores, coverage))
        return widths | {"bounds": self._bounds(hidden.truth)}

    def _errors(self, sample: Sample) -> np.ndarray:
        """On the outputs' scale."""
        return np.abs(self.encode(sample.truth) - self._within_range(sample.outputs))[:, 0]

    def _within_range(self, outputs: np.ndarray) -> np.ndarray:
        return outputs.clip(*self.encode(np.array([self.lowest, self.highest]))[:, 0])

    def _bounds(self, values: np.ndarray) -> np.ndarray:
        """No value lies beyond zero if no label does, or beyond an end that many labels share."""
        shared = [np.count_nonzero(values == end) > 2 for end in (self.lowest, self.highest)]
        least, most = self.farthest
        low = self.lowest if shared[0] else 0 if self.lowest >= 0 else least
        high = self.highest if shared[1] else 0 if self.highest <= 0 else most
        return np.array([low, high])

    @property
    def farthest(self) -> tuple[float, float]:
        """That an interval may reach. Among many zeros, the scale alone would reach billions."""
        reach = FARTHEST * (self.highest - self.lowest)
        return round(self.lowest - reach, self._decimals()), round(
            self.highest + reach, self._decimals()
        )

    def answers(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray
    ) -> pd.DataFrame:
        half = intervals.half_widths(calibration, outputs, support)[:, None]
        middle, digits = self._within_range(outputs), self._decimals()
        ends = (self.decode(middle + side * half).round(digits) for side in (-1, 1))
        low, high = (end.clip(*calibration["bounds"]) for end in ends)
        value = self.decode(middle).round(digits).clip(self.lowest, self.highest)
        return pd.DataFrame(
            {"value": value, "low": np.minimum(low, value), "high": np.maximum(high, value)}
        )

    def _decimals(self) -> int:
        """Enough for `DIGITS` of the smallest difference that the scale tells apart."""
        return DIGITS - 1 - int(np.floor(np.log10(self.width * self.deviation)))

    def table(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray, given: Target
    ) -> pd.DataFrame:
        table = self.answers(outputs, calibration, support)
        table.iloc[given.rows] = np.tile(given.values[:, None], len(self.columns))
        return table

    def estimate(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        if not (sample := evidence.sample):
            return Assessment(withheld("How large the errors are", evidence))
        table = self.answers(sample.outputs, calibration, sample.support)
        estimates = self._measures(sample, table)
        guessing = np.abs(sample.truth - np.median((evidence.hidden or sample).truth))
        if error := estimates.get("absolute_error"):
            kind, start, baseline = "Mean", "On average a prediction is off by", guessing.mean()
            estimates["baseline"] = Estimate(float(baseline))
        else:
            kind, start = "Median", "Half of the predictions are off by less than"
            error, baseline = estimates["median_error"], np.median(guessing)
        headline = (
            f"{start} {amount(error.value)}{very_likely(error, amount)}. For always guessing the "
            f"median that would be {amount(baseline)}. {condition(evidence)}"
        )
        details = [f"From {counted_source(evidence)}:"]
        for name, (title, shown) in MEASURES.items():
            if name in estimates:
                details.append(f"{title}: {with_interval(estimates[name], shown)}")
            elif name != "coverage":
                details.append(f"{title}: not known, as a few huge values decide it")
        poor = "The values were predicted no better than by their median. Give more labels."
        warnings = [poor] if error.value >= baseline > 0 else []
        figure = f"{kind} absolute error: {amount(error.value)}"
        return Assessment(headline, figure, details, estimates, warnings)

    def _measures(self, sample: Sample, table: pd.DataFrame) -> dict[str, Estimate]:
        truth, errors = sample.truth, self.losses(table, sample.truth)
        found = {"median_error": median(sample, errors)}
        found["rank_correlation"] = Estimate(_rank_correlation(table, truth))
        if is_steady(errors):
            found["absolute_error"] = ratio(sample, errors, np.ones(len(sample)))
        if is_steady(errors) and is_steady((truth - truth.mean()) ** 2) and truth.var():
            found["r2"] = Estimate(self.score(table, truth))
        if table["low"].notna().all():
            held = (table["low"] <= truth) & (truth <= table["high"])
            found["coverage"] = share(sample, held.to_numpy())
        return found

    def about_wishes(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> str:
        coverage = wishes.coverage or COVERAGE
        wanted = f"{100 * coverage:g}% of the true values"
        if np.isnan(calibration["width_factor"]):
            least = intervals.least_labels(coverage)
            return f"There are no intervals: holding {wanted} needs {least} labels."
        if not evidence.sample:
            return f"The intervals would hold {wanted} if the labels were a random sample."
        return f"The intervals from low to high are made to hold {wanted}."

    def score(self, table: pd.DataFrame, truth: np.ndarray) -> float:
        """R², the share of the variance that is explained."""
        return float(1 - np.mean(self.losses(table, truth) ** 2) / (truth.var() or np.nan))

    def losses(self, table: pd.DataFrame, truth: np.ndarray) -> np.ndarray:
        return np.abs(_values(table) - truth)

    def suspects(self, evidence: Evidence, calibration: Calibration) -> pd.DataFrame:
        hidden, errors = evidence.hidden, self._errors(evidence.hidden)
        surprise = errors / intervals.held_out_errors(hidden, errors)
        rows = np.flatnonzero(surprise > SUSPECT_ABOVE)
        # The largest error first: a wild value also spoils the predictions of nodes like it.
        rows = rows[np.argsort(-errors[rows], kind="stable")]
        table = self.answers(hidden.outputs[rows], calibration, hidden.support[rows])
        table.insert(0, "given", hidden.truth[rows])
        return table.rename(columns={"value": "likelier"}).set_axis(hidden.nodes[rows])

    def doubt(self, outputs: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        """The interval's width on the outputs' scale, where a large value's is not wide as such."""
        low, high = (self.encode(table[end].to_numpy())[:, 0] for end in ("low", "high"))
        return (high - low) / (np.nanmax(high - low, initial=0) or 1)

    def to_review(self, outputs: np.ndarray, table: pd.DataFrame) -> tuple[np.ndarray, str]:
        count = int(REVIEWED_SHARE * len(table))
        return most_doubtful(table, self.doubt(outputs, table), count), "the widest intervals"

    def changes(self, before: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
        old, new = (self.encode(_values(table))[:, 0] for table in (before, now))
        change = np.where(np.isnan(old) != np.isnan(new), 1, np.abs(new - old))
        return pd.Series(np.where(change > NOTABLE_CHANGE, change, 0), now.index)


def _values(table: pd.DataFrame) -> np.ndarray:
    return pd.to_numeric(table["value"], errors="coerce").to_numpy(float)


def _rank_correlation(table: pd.DataFrame, truth: np.ndarray) -> float:
    first, second = mean_ranks(_values(table)), mean_ranks(truth)
    return float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0
