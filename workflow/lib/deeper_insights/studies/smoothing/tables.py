"""Tables of the studies of smoothing."""

import pandas as pd

from deeper_insights.reporting.table import Table, Titles, listing
from deeper_insights.studies.smoothing.spectral import convolution_response, pagerank_response


def smoothing_limit(data: pd.DataFrame, titles: Titles) -> Table:
    shown = data[data["step"].isin([10, 100, 1000])]
    return Table(data, listing(shown, titles, rate=".4f", distance=".1e", bound=".1e"))


def spectrum(data: pd.DataFrame, titles: Titles) -> Table:
    groups = data.groupby("self_loops", sort=False)["eigenvalue"]
    summary = groups.agg(zeros=lambda values: (values.abs() < 1e-9).sum(), largest="max")
    for steps in (1, 2, 4, 8):
        summary[f"response_k{steps}"] = convolution_response(summary["largest"], steps)
    summary["response_pagerank"] = pagerank_response(summary["largest"])
    summary = summary.reset_index()
    return Table(summary, listing(summary, titles, **dict.fromkeys(summary.columns[2:], ".3f")))
