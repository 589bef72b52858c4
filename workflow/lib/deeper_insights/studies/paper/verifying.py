"""`snakemake verify`: the paper's runs here against those that ship with the workflow."""

from collections.abc import Mapping

import pandas as pd

from deeper_insights.core.frames import load_frame
from deeper_insights.evaluation.published import KEY
from deeper_insights.evaluation.verifying import IDENTICAL, NOISE, UNMATCHED

KARATE = "karate"


def runs_in_files(scores: list[str], separation: list[str]) -> pd.DataFrame:
    """Each run's accuracy, and each measure of the karate club's factions, as `value`."""
    trained = load_frame(scores).rename(columns={"accuracy": "value"})
    karate = load_frame(separation).melt(["layers", "run"], var_name="method")
    karate = karate.assign(dataset=KARATE, budget=karate["layers"].astype(str) + " layers")
    return pd.concat([trained, karate])[[*KEY, "run", "value"]].drop_duplicates([*KEY, "run"])


def in_words(cells: pd.DataFrame, machines: Mapping[str, Mapping[str, str]]) -> str:
    """The machines, a grid of verdicts for each data set, and their counts."""
    parts = [
        "\n".join([f"{title}:", *(f"  {name}: {value}" for name, value in facts.items())])
        for title, facts in machines.items()
    ]
    differences = cells["difference"].map(" {:+z.1f}".format)
    differences[cells["verdict"].isin([IDENTICAL, UNMATCHED])] = ""
    shown = cells["verdict"].replace(NOISE, "noise") + differences  # to fit a terminal
    for dataset, own in cells.assign(shown=shown).groupby("dataset", sort=False):
        grid = own.pivot_table("shown", "method", "budget", aggfunc="first", sort=False)
        parts.append(grid.fillna("").rename_axis(index=None, columns=dataset).to_string())
    counts = cells["verdict"].value_counts()
    summary = ", ".join(f"{count} {verdict.lower()}" for verdict, count in counts.items())
    return "\n\n".join([*parts, f"Of {len(cells)} cells: {summary}."])
