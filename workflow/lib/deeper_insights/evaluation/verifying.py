"""Whether a rerun gives the results of an earlier one, cell by cell."""

import numpy as np
import pandas as pd

from deeper_insights.evaluation.intervals import half_width
from deeper_insights.evaluation.published import KEY

IDENTICAL, NOISE, DIFFERENT, UNMATCHED = "identical", "within noise", "DIFFERENT", "not shipped"
FALSE_ALARMS = 0.01  # the chance that noise alone makes any one of all the cells differ
DECIMALS = 6  # what lies beyond is rounding


def compare_cells(ours: pd.DataFrame, shipped: pd.DataFrame) -> pd.DataFrame:
    """Both have the columns of KEY, `run` and `value`. The runs that both have are paired.

    Two tests may find a cell different. The paired one sees a small shift in many runs. The other
    holds the shift against the scatter of all shipped runs, and so sees a large one in few.
    """
    pairs = ours.merge(shipped, "left", [*KEY, "run"], suffixes=("", "_shipped"))
    pairs["value"] = pairs["value"].where(pairs["value_shipped"].notna())
    pairs["difference"] = (pairs["value"] - pairs["value_shipped"]).round(DECIMALS)
    cells = pairs.groupby(KEY, sort=False).agg(
        runs=("value_shipped", "count"),
        here=("value", "mean"),
        shipped=("value_shipped", "mean"),
        difference=("difference", "mean"),
        deviation=("difference", "std"),
        identical=("difference", lambda differences: (differences == 0).sum()),
    )
    scatter = shipped.groupby(KEY)["value"].agg(["std", "count"]).reindex(cells.index)
    level, runs = 1 - FALSE_ALARMS / (2 * max((cells["runs"] > 0).sum(), 1)), cells["runs"]
    unpaired = half_width(scatter["std"], scatter["count"], level)
    unpaired *= np.sqrt(2 * scatter["count"] / runs)
    # A few runs may differ by the same amount by chance, as accuracies come in steps.
    paired = half_width(cells["deviation"], runs, level).where(2.0 ** (1 - runs) < 1 - level)
    cells["tolerance"] = np.fmin(paired, unpaired)
    cases = [runs == 0, cells["identical"] == runs, cells["difference"].abs() <= cells["tolerance"]]
    cells["verdict"] = np.select(cases, [UNMATCHED, IDENTICAL, NOISE], DIFFERENT)
    return cells.drop(columns=["deviation", "identical"]).reset_index()
