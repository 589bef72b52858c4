"""Tables of numbers, tags and searches."""

import pandas as pd

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.reporting.table import Table, Titles, intervals, spread

COLUMNS = {
    "auto": "Auto",
    "trees": "Extra trees",
    "boosting": "Boosting",
    "commonest": "Commonest tags",
    "walk": "Walk",
    "pagerank": "PageRank",
    "chance": "Chance",
    "all": "All nodes",
    "few_edges": "The third with fewest edges",
    "many_edges": "The third with most edges",
}


def by_graph(runs: pd.DataFrame, titles: Titles, value: str, names: dict[str, str]) -> Table:
    runs = runs.dropna(subset=value)
    if runs["dataset"].nunique() > 1:
        means = runs.groupby(["labels", "method", "run"], sort=False, as_index=False)[value].mean()
        runs = pd.concat([runs, means.assign(dataset="Mean")])
    data = summarise(runs, ["dataset", "labels", "method"], value)
    titles = {"dataset": titles["dataset"] | names, "method": COLUMNS}
    down = ["dataset", "labels", "runs"]
    return Table(data, spread(data, titles, down, ["method"], intervals(data, value)))
