"""The table with a row for each class or tag."""

import numpy as np
import pandas as pd

from deeper_insights.tasks.wording import percent
from deeper_insights.uncertainty.estimate import Estimate, share
from deeper_insights.uncertainty.sample import Sample

LEAST_LABELS = 10  # with fewer, an interval spans most of the range
MEASURES = ("precision", "recall")


def precision_and_recall(
    names: np.ndarray, sample: Sample | None, predicted: np.ndarray, true: np.ndarray
) -> pd.DataFrame:
    """`predicted` and `true` are booleans, the sample's rows × `names`. NaN where labels lack."""

    def measured(holds: np.ndarray, rows: np.ndarray) -> Estimate:
        enough = sample and rows.sum() >= LEAST_LABELS
        return share(sample, holds, rows) if sample and enough else Estimate(np.nan)

    rows = [(*measured(t, p), *measured(p, t)) for p, t in zip(predicted.T, true.T, strict=True)]
    columns = [measure + end for measure in MEASURES for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, pd.Index(names, tupleize_cols=False), columns)


def printable(by_class: pd.DataFrame) -> pd.DataFrame:
    """As text, and without a measure that no row has."""
    table = by_class.filter(["given", "predicted"]).map("{:,}".format)
    for measure in MEASURES:
        if (figures := by_class.filter(regex=f"^{measure}")).notna().any(axis=None):
            table[measure] = [
                "" if np.isnan(value) else f"{percent(value)} ({percent(low)} to {percent(high)})"
                for value, low, high in figures.to_numpy()
            ]
    return table
