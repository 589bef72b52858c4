"""Which test tells which pair of graphs apart."""

import pandas as pd

from deeper_insights.reporting.table import Table, Titles, listing


def weisfeiler_lehman(data: pd.DataFrame, titles: Titles) -> Table:
    shown = data.replace({True: "tells apart", False: "cannot"})
    names = {"Wl": "WL", "Gin": "GIN"}
    return Table(data, listing(shown, titles).rename(columns=names))
