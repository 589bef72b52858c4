"""What each of Auto's views is worth."""

import pandas as pd

from deeper_insights.reporting.table import Table, Titles, listing, spread


def _changes(data: pd.DataFrame) -> pd.DataFrame:
    """By graph, budget and variant: how accuracy, and its distance from confidence, change."""
    cell = ["dataset", "budget"]
    groups = data.groupby([*cell, "without"], sort=False, as_index=False)
    means = groups[["accuracy", "confidence"]].mean()
    means["gap"] = (means.pop("confidence") - means["accuracy"]).abs()
    whole = means[cell].merge(means[means["without"] == "nothing"])
    means[["accuracy", "gap"]] -= whole[["accuracy", "gap"]]
    return means[means["without"] != "nothing"]


def ablation(data: pd.DataFrame, titles: Titles) -> Table:
    changes = _changes(data)
    means = changes.groupby(["without", "budget"], sort=False, as_index=False)["accuracy"].mean()
    grid = spread(means, titles, ["without"], ["budget"], [f"{x:+z.1f}" for x in means["accuracy"]])
    groups = changes.groupby("without", sort=False)
    worst = listing(changes.loc[groups["accuracy"].idxmin()], titles, accuracy="+z.1f")
    grid["Largest loss"] = [
        f"{a} ({d}, {b})" for a, d, b in worst[["Accuracy", "Data set", "Budget"]].to_numpy()
    ]
    grid["Confidence gap"] = [f"{x:+z.1f}" for x in groups["gap"].mean()]
    return Table(changes, grid)
