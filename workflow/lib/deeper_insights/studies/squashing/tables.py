"""Tables of the study of over-squashing."""

import pandas as pd

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.reporting.table import Table, Titles, intervals, listing


def over_squashing(data: pd.DataFrame, titles: Titles) -> Table:
    pairs = data[(data["kind"] == "pair") & (data["added_percent"] == 0)].astype({"hops": int})
    pairs = pairs.assign(share=pairs["influence"] / pairs["bound"])
    summary = pairs.groupby("hops").agg(
        pairs=("share", "size"),
        resistance=("resistance", "median"),
        influence=("influence", "median"),
        bound=("bound", "median"),
        largest_share_of_bound=("share", "max"),
    )
    ranks = pairs.groupby("hops")[["influence", "resistance"]].corr("spearman")
    summary["rank_correlation"] = ranks["influence"].xs("resistance", level=1)
    summary = summary.reset_index()
    forms = dict.fromkeys(["influence", "bound", "largest_share_of_bound"], ".1e")
    grid = listing(summary, titles, resistance=".2f", rank_correlation="z.2f", **forms)
    return Table(summary, grid, "Rank correlation: Spearman's, of influence and resistance.")


def rewiring(data: pd.DataFrame, titles: Titles) -> Table:
    groups = far_pairs(data).groupby("added_percent")
    runs = data[data["kind"] == "run"]
    summary = (
        groups[["resistance", "influence"]]
        .median()
        .join(runs.groupby("added_percent")["signal_left"].first())
        .reset_index()
        .merge(summarise(runs, ["added_percent"]))
    )
    text = {"resistance": ".2f", "influence": ".1e", "signal_left": ".1f"}
    note = f"Far: {far_pairs(data)['hops'].min():.0f} hops or more before rewiring."
    return Table(summary, listing(summary, titles, accuracy=intervals(summary), **text), note)


def far_pairs(data: pd.DataFrame) -> pd.DataFrame:
    """Those in the last quarter of the distances."""
    return data[data["hops"] >= 0.75 * data["hops"].max()]
