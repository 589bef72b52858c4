"""The tables that users get, in their own names for the nodes."""

import numpy as np
import pandas as pd

from deeper_insights.reading.dataset import Dataset


def about_nodes(data: Dataset, nodes: np.ndarray, columns: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the nodes, indexed by its number."""
    return with_kept(data.nodes[nodes], columns.set_axis(nodes), data.kept)


def with_kept(ids: pd.Index, columns: pd.DataFrame, kept: pd.DataFrame | None) -> pd.DataFrame:
    """The ids, these columns and the user's own, whose names get `input_` if they are taken."""
    table = pd.concat([pd.Series(ids, columns.index, name="node"), columns], axis=1)
    if kept is None:
        return table
    names = list(table)
    for name in kept:
        while name in names:
            name = f"input_{name}"
        names.append(name)
    return pd.concat([table, kept.loc[table.index]], axis=1).set_axis(names, axis=1)


def without_kept(data: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    return table if data.kept is None else table.iloc[:, : table.shape[1] - data.kept.shape[1]]
