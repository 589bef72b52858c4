"""`snakemake tasks`."""

from collections.abc import Iterator
from typing import NamedTuple

from deeper_insights.settings.config import Config
from deeper_insights.settings.names import slug
from deeper_insights.settings.schema import require
from deeper_insights.studies.sources import Measured
from deeper_insights.studies.specs import INTERVAL, Spec, TableSpec, only_if


class Problem(NamedTuple):
    """A question about a named graph. `problems.py` has a function of the same name."""

    task: str
    download: str
    title: str


PROBLEMS = {
    "twitch_views": Problem("number", "twitch_en", "Twitch views"),
    "twitch_days": Problem("number", "twitch_en", "Twitch account age"),
    "walmart_baskets": Problem("tags", "walmart", "Walmart baskets"),
    "twitch_partners": Problem("search", "twitch_en", "Twitch partners"),
    "walmart_products": Problem("search", "walmart", "Walmart products"),
}
# Each table's task, the column that it shows, and its caption.
TABLES = {
    "number_error": ("number", "error_removed", "Share of the median's absolute error removed"),
    "number_ranks": ("number", "rank_correlation", "Rank correlation with the true values"),
    "number_coverage": ("number", "coverage", "True values within the 90% intervals"),
    "tags_micro_f1": ("tags", "micro_f1", "Micro-F1 of the chosen tags"),
    "tags_macro_f1": ("tags", "macro_f1", "Macro-F1 of the chosen tags"),
    "tags_told_micro_f1": ("tags", "told_micro_f1", "Micro-F1, if told how many tags a node has"),
    "tags_told_macro_f1": ("tags", "told_macro_f1", "Macro-F1, if told how many tags a node has"),
    "search_precision": ("search", "average_precision", "Average precision for a rare class"),
}


def specs(config: Config) -> Iterator[Spec]:
    names = {name: own.title for name, own in PROBLEMS.items() if name not in config["graphs"]}
    for table, (task, value, caption) in TABLES.items():
        runs = [_runs(config, task, slug(name)) for name in config["tasks"][task]]
        yield TableSpec(
            table,
            only_if(runs, "tasks"),
            "by_graph",
            f"{caption} (%), {INTERVAL}.",
            {"runs": runs},
            {"value": value, "names": names},
        )


def _runs(config: Config, task: str, name: str) -> Measured:
    ours = [problem for problem, own in PROBLEMS.items() if own.task == task]
    require(f"tasks.{task}", name, [*ours, *config["graphs"]], "graph")
    is_own, settings = name in config["graphs"], config["tasks"]
    arguments = {"task": task, "name": name, "runs": settings["runs"]}
    arguments["budgets"] = settings["counter_examples" if task == "search" else "labels"]
    dataset, part = (name, task) if is_own else (PROBLEMS[name].download, name)
    return Measured("tasks.trials", dataset, part, ["auto"], arguments)
