"""Tables of the survey."""

import pandas as pd

from deeper_insights.evaluation import ranks
from deeper_insights.evaluation.intervals import summarise
from deeper_insights.evaluation.published import KEY
from deeper_insights.reporting.accuracy import later_work, marked, ranked, too_few_runs
from deeper_insights.reporting.table import Table, Titles, intervals, spread
from deeper_insights.settings.budgets import amount
from deeper_insights.studies.survey.verdict import judge


def at_budget(scores: pd.DataFrame, facts: pd.DataFrame, titles: Titles, budget: str) -> Table:
    scores = scores[scores["budget"] == budget]
    summary = ranked(scores)
    given = scores.groupby("dataset", sort=False)["given_labels"].first()
    wanted = facts.set_index("dataset")["classes"][given.index] * int(amount(budget))
    short = ", ".join(
        f"{titles['dataset'][name]} has {given[name]} labels, not {wanted[name]}"
        for name in given.index[given < wanted]
    )
    note = f"A class gives at most half of its nodes, so {short}. " if short else ""
    grid = spread(summary, titles, ["method", "runs"], ["dataset"], marked(summary))
    summary["given_labels"] = summary["dataset"].map(given)
    return Table(summary, grid, note + too_few_runs(summary))


def overview(scores: pd.DataFrame, titles: Titles) -> Table:
    values = ["accuracy", "balanced_accuracy", "confidence"]
    cells = scores.groupby(KEY, sort=False)[values].mean()
    cells["confidence_gap"] = (cells.pop("confidence") - cells["accuracy"]).abs()
    runs = scores.groupby(["method", "budget"])["run"].nunique()
    groups = cells.groupby(["method", "budget"], sort=False)
    data = groups.mean().assign(graphs=groups.size(), runs=runs).reset_index()
    text = [
        f"{row.accuracy:.1f} / {row.balanced_accuracy:.1f}"
        + ("" if pd.isna(row.confidence_gap) else f" / {row.confidence_gap:.1f}")
        for row in data.itertuples()
    ]
    return Table(data, spread(data, titles, ["method", "graphs", "runs"], ["budget"], text))


def mean_ranks(scores: pd.DataFrame, titles: Titles) -> Table:
    """A method that some graphs cannot have is ranked on the others, in columns of their own."""
    rows = []
    for budget, runs in scores.groupby("budget", sort=False):
        means = ranks.shared_means(runs)
        blocks = {len(block): block for block in (means.dropna(), means.dropna(axis=1))}
        for graphs, block in sorted(blocks.items(), reverse=True):
            rows += [(budget, graphs, *ranked) for ranked in ranks.mean_ranks(block).items()]
    data = pd.DataFrame(rows, columns=["budget", "graphs", "method", "rank"]).dropna()
    order = data.groupby("method")["rank"].transform("mean")
    data = data.iloc[order.argsort(kind="stable")]
    shown = data.assign(graphs=data["graphs"].map("{} graphs".format))
    grid = spread(
        shown, titles, ["method"], ["budget", "graphs"], list(data["rank"].map("{:.1f}".format))
    )
    shared = scores.groupby(KEY).size().min()
    return Table(data, grid, f"Only the runs that all methods share count: {shared}.")


def shortfalls(scores: pd.DataFrame, titles: Titles) -> Table:
    data = ranks.shortfalls(scores)
    groups = data.groupby(["method", "budget"], sort=False)["shortfall"]
    worst = data.loc[groups.idxmax()]
    text = [
        f"{mean:.1f} / {row.shortfall:.1f}"
        + (f" ({titles['dataset'][row.dataset]})" if row.shortfall else "")
        for mean, row in zip(groups.mean(), worst.itertuples(), strict=True)
    ]
    return Table(data, spread(worst, titles, ["method"], ["budget"], text))


def gains(scores: pd.DataFrame, titles: Titles, baselines: dict[str, str]) -> Table:
    """Each graph in the data, and their mean in the grid."""
    runs, pair = ranks.gains(scores, baselines), ["method", "other", "budget"]
    overall = summarise(
        runs.groupby([*pair, "run"], sort=False)["gain"].mean().reset_index(), pair, "gain"
    )
    grid = spread(overall, titles, pair[:2], ["budget"], intervals(overall, "gain", "+z.1f"))
    data = summarise(runs, ["dataset", *pair], "gain")
    return Table(data, grid.rename(columns={"Other": "Its own GCN"}))


def leads(scores: pd.DataFrame, titles: Titles, ours: str) -> Table:
    """Of one method over each of the others: on each graph, and run by run over all graphs."""
    others = [name for name in scores["method"].unique() if name != ours]
    runs = pd.concat(ranks.gains(scores, {ours: other}) for other in others)
    overall = runs.groupby(["other", "run"], sort=False, as_index=False)["gain"].mean()
    runs = pd.concat([runs, overall.assign(dataset="Mean")])
    data = summarise(runs, ["other", "dataset"], "gain")
    grid = spread(data, titles, ["other", "runs"], ["dataset"], intervals(data, "gain", "+z.1f"))
    return Table(data, grid.rename(columns={"Other": "Method"}))


def verdict(
    scores: pd.DataFrame,
    facts: pd.DataFrame,
    titles: Titles,
    baselines: dict[str, str],
    budgets: list[str],
) -> Table:
    data = judge(ranks.gains(scores[scores["budget"].isin(budgets)], baselines), facts)
    text = map("{}: {}".format, data["verdict"], intervals(data, "gain", "+z.1f"))
    names = titles["method"]
    pairs = [f"{names[a]} over {names[b]}" for a, b in data[["method", "other"]].to_numpy()]
    return Table(data, spread(data.assign(pair=pairs), titles, ["dataset"], ["pair"], list(text)))


def like_for_like(
    scores: pd.DataFrame, quoted: pd.DataFrame, titles: Titles, ours: list[str]
) -> Table:
    return later_work(scores, quoted.assign(budget=quoted["budget"] + "ceil"), titles, ours)
