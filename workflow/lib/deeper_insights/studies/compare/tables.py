"""Means with ranks, and paired tests against a reference."""

import pandas as pd

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.evaluation.paired import CELL, by_run, compare
from deeper_insights.evaluation.published import KEY
from deeper_insights.reporting import table
from deeper_insights.reporting.table import MISSING, Marked, Table, Titles, listing, with_interval

SPREAD_COLUMNS = {"interval": "ci95", "deviation": "deviation"}
OFF = ["false", "none"]


def for_their_paper(titles: Titles) -> Titles:
    """Whether a method is in Li et al.'s paper means nothing in another."""
    return titles | {
        "method": {k: title.replace(" †", "") for k, title in titles["method"].items()}
    }


def summary(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    means = summarise(scores, KEY, metric)
    means["deviation"] = scores.groupby(KEY, sort=False)[metric].std().to_numpy()
    return means.assign(rank=_ranks(means, metric))


def ranked_means(scores: pd.DataFrame, titles: Titles, metric: str, spread: str) -> Table:
    means, titles = summary(scores, metric), for_their_paper(titles)
    best = means["rank"] == means.groupby(CELL)["rank"].transform("min")
    columns = means[metric], means[SPREAD_COLUMNS[spread]], means["rank"], best
    cells = [
        Marked(f"{with_interval(mean, half)} ({rank:g})", "best" if is_best else "")
        for mean, half, rank, is_best in zip(*columns, strict=True)
    ]
    grid = table.spread(means, titles, [*CELL, "runs"], ["method"], cells)
    methods = means["method"].unique()
    complete = means[means.groupby(CELL)["method"].transform("size") == len(methods)]
    overall = complete.groupby("method")["rank"].mean().reindex(methods)
    grid.loc[len(grid)] = ["Mean rank", "", "", *(_rank_text(rank) for rank in overall)]
    partial = len(complete) < len(means)
    return Table(means, grid, "The mean rank is over the rows that have every method." * partial)


def paired_tests(
    scores: pd.DataFrame, titles: Titles, metric: str, spread: str, reference: str
) -> Table:
    cells = {}
    for cell, group in scores.groupby(CELL, sort=False):
        runs = by_run(group, metric)
        if reference in runs and (others := [name for name in runs if name != reference]):
            deviations = runs[others].sub(runs[reference], axis=0).std().to_numpy()
            tests = compare(runs, [(name, reference) for name in others])
            cells[cell] = tests.assign(deviation=deviations)
    if not cells:
        return Table(pd.DataFrame(columns=KEY), pd.DataFrame({"Method": [MISSING]}))
    data = pd.concat(cells, names=CELL).reset_index(CELL).reset_index(drop=True)
    pairs = zip(data["difference"], data[SPREAD_COLUMNS[spread]], strict=True)
    grid = listing(
        data[[*KEY, "runs", "difference", "p_holm"]],
        for_their_paper(titles),
        difference=[with_interval(mean, half, "+z.1f") for mean, half in pairs],
        p_holm=".2g",
    )
    weak = data["runs"][~data["testable"]]
    note = f"With {weak.max()} runs no such test can reach 5%." if len(weak) else ""
    return Table(data, grid.rename(columns={"P holm": "p"}), note)


def differences(titles: Titles, methods: dict[str, dict[str, str]]) -> Table:
    """`methods` has the settings of each. One that a method lacks is off for it."""
    values = pd.DataFrame(methods)
    values = values[values.mask(values.isin(OFF)).nunique(axis=1, dropna=False) > 1]
    data = values.rename_axis("setting").reset_index().melt("setting", var_name="method")
    grid = table.spread(
        data, for_their_paper(titles), ["setting"], ["method"], list(data["value"].fillna("–"))
    )
    rules = {own["checkpoint"] for own in methods.values() if "checkpoint" in own}
    note = "The networks keep their weights by different checkpoint rules." * (len(rules) > 1)
    return Table(data.dropna(), grid, note if len(data) else "There are none.")


def _ranks(means: pd.DataFrame, metric: str) -> pd.Series:
    """Rounding keeps equal means tied, which floating point would not."""
    return means.round({metric: 9}).groupby(CELL)[metric].rank(ascending=False)


def _rank_text(rank: float) -> str:
    return MISSING if pd.isna(rank) else f"{rank:.1f}"
