"""Numbers: a colour scale in steps that hold equally many nodes, so a heavy tail hides nothing."""

from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from deeper_insights.predicting.colours import scale_colours
from deeper_insights.predicting.displays.base import Display, Groups
from deeper_insights.predicting.evidence import indicators
from deeper_insights.tasks.number import Number

STEPS = 7  # of the scale; the eye matches no more to a legend
ROUNDING = 0.05  # of a prediction's size or its interval's width; finer digits mean nothing


class NumberDisplay(Display):
    scripts = ("numbers.js",)
    noun, plural, achievement = "value", "values", "got a value"
    caption = "The colour shows the value."

    @cached_property
    def values(self) -> np.ndarray:
        return self.result.answers["value"].to_numpy(float, na_value=np.nan)

    @cached_property
    def bounds(self) -> list[float]:
        """Round numbers between the steps."""
        values = self.values[~np.isnan(self.values)]
        if not len(values):
            return []
        marks = np.unique(np.quantile(values, np.linspace(0, 1, STEPS + 1)))
        room = np.minimum(np.diff(marks[:-1]), np.diff(marks[1:]))
        return sorted(set(map(_rounded, marks[1:-1], room / 2))) or marks[1:].tolist()

    @cached_property
    def groups(self) -> Groups:
        texts = [f"{bound:,.15g}" for bound in self.bounds]
        between = [f"{low} to under {high}" for low, high in pairwise(texts)]
        names = [f"under {texts[0]}", *between, f"{texts[-1]} or more"] if texts else ["any value"]
        codes = np.where(np.isnan(self.values), -1, np.digitize(self.values, self.bounds))
        return Groups(names, scale_colours(len(names)), codes, indicators(codes, len(names)))

    def node_data(self, nodes: np.ndarray) -> dict[str, Any]:
        table, is_given = self.result.answers.iloc[nodes], self.result.given[nodes]
        low, high = (table[end].to_numpy(float, na_value=np.nan) for end in ("low", "high"))

        def texts(values: np.ndarray) -> list[str | None]:
            steps = np.where(is_given, 0, ROUNDING * np.fmin(high - low, np.abs(values)))
            rounded = map(_rounded, values, steps)
            return [None if np.isnan(value) else f"{value:.15g}" for value in rounded]

        return {
            "labels": texts(self.values[nodes]),
            "low": texts(low),
            "high": texts(high),
            "bounds": self.bounds,
            "coverage": f"{100 * self.result.coverage:g}%",
        }

    def describe(self, outputs: np.ndarray) -> list[str]:
        return list(map(str, cast(Number, self.result.task).decode(outputs)))


def _rounded(value: float, step: float) -> float:
    """To the largest power of ten within `step`."""
    return round(float(value), -int(np.floor(np.log10(step)))) + 0 if 0 < step < np.inf else value
