"""Our networks beside their published accuracy."""

import pandas as pd

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.reporting.table import Table, Titles, intervals, listing


def public_split(data: pd.DataFrame, baselines: pd.DataFrame, titles: Titles) -> Table:
    public = baselines[baselines["budget"] == "public"]
    quoted = public.assign(method=public["method"].str.lower(), published=public["accuracy"])
    summary = summarise(data, ["dataset", "method"]).merge(
        quoted[["dataset", "method", "published"]]
    )
    summary["difference"] = summary["accuracy"] - summary["published"]
    return Table(summary, listing(summary, titles, accuracy=intervals(summary), difference="+z.1f"))
