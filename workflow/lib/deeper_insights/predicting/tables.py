"""The tables that users get, in their own names for the nodes."""

import numpy as np
import pandas as pd

from deeper_insights.reading.dataset import Dataset


def about_nodes(
    data: Dataset, nodes: np.ndarray, columns: pd.DataFrame, shown: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row for each of the nodes, indexed by its number: its id, these columns and the user's.

    The user's are those to keep, or else those `shown`. A name of theirs that is taken gets
    `input_` before it.
    """
    table = columns.set_axis(nodes)
    table.insert(0, "node", pd.Series(data.nodes[nodes], nodes))
    if (kept := shown if data.kept is None else data.kept) is None:
        return table
    names = list(table)
    for name in kept:
        while name in names:
            name = f"input_{name}"
        names.append(name)
    return pd.concat([table, kept.loc[nodes]], axis=1).set_axis(names, axis=1)
