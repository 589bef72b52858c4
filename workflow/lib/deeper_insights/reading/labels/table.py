"""The rows of all label sources in one table, so that every source is cleaned alike."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.reading import ids
from deeper_insights.reading.options import hint
from deeper_insights.reading.parts import Labels

ROLES = pd.CategoricalDtype(["labels", "corrections", "check labels"])
FOR_SEVERAL = f"For several labels, give {hint('target', 'tags')}."


class LabelTable:
    """`rows` has a node's number, a label, and the part, line and role that they come from."""

    def __init__(
        self, placed: list[tuple[Labels, np.ndarray]], nodes: pd.Index, complete: list[bool]
    ) -> None:
        """Each part comes with its node numbers. A `complete` one has a row for every node."""
        self.parts, self.nodes, self.complete = [part for part, _ in placed], nodes, complete
        self.names = pd.Index([])  # of classes or tags, if they were settled before
        self.where = " and ".join(p.origin.name for p in self.parts if p.role == "labels")
        tables = [_rows(part, places, number) for number, (part, places) in enumerate(placed)]
        nothing = pd.DataFrame(columns=["node", "label", "part", "line", "role", "repeated"])
        self.rows = pd.concat(tables or [nothing], ignore_index=True)

    def deciding(self) -> pd.DataFrame:
        """The rows that say what kind the target is: the labels, or else whatever there is."""
        found = (self.rows[self.rows["role"] == role] for role in ROLES.categories)
        return next((rows for rows in found if len(rows)), self.rows).reset_index(drop=True)

    def refuse(self, wrong: Any, cause: Callable[[pd.Series], str]) -> None:
        """Raise for the first row that is `wrong`, if any."""
        if wrong.any():
            row = self.rows[wrong].iloc[0]
            raise self.parts[row["part"]].origin.error(row["line"], cause(row))

    def by_node(self) -> list[pd.Series]:
        """The labels, the corrections and the check labels. Of the last two, a later part wins."""
        found: list[pd.Series] = []
        for role in ROLES.categories:
            if (rows := self.rows[self.rows["role"] == role]).empty:
                found.append(pd.Series([], pd.Index([], int), object))
                continue
            if role != "labels":
                rows = rows[rows["part"] == rows.groupby("node")["part"].transform("max")]
            if role == "corrections":  # the labels that our own output only repeats
                rows = rows[~(rows["repeated"] & rows["label"].eq(rows["node"].map(found[0])))]
            found.append(self._one_each(rows.drop_duplicates(["node", "label"])))
        return found

    def _one_each(self, rows: pd.DataFrame) -> pd.Series:
        """The sets of one node are joined. Two other labels contradict each other."""
        labels = rows.set_index("node")["label"].astype(object)
        if (again := labels.index.duplicated(keep=False)).any():
            if not isinstance(labels.iloc[0], frozenset):
                node = labels.index[labels.index.duplicated()][0]
                raise self._contradiction(
                    *(row for _, row in rows[labels.index == node].iterrows())
                )
            joined = labels[again].groupby("node").agg(lambda sets: frozenset().union(*sets))
            labels = pd.concat([labels[~again], joined])
        return labels.sort_index()

    def _contradiction(self, first: pd.Series, second: pd.Series, *_: pd.Series) -> Exception:
        origin, node = self.parts[first["part"]].origin, self.nodes[first["node"]]
        place = f"{origin.unit} {first['line']} of {origin.name}"
        both = ids.quoted([first["label"], second["label"]])
        cause = f"node '{node}' has two labels, {both} (the first on {place}). {FOR_SEVERAL}"
        return self.parts[second["part"]].origin.error(second["line"], cause)


def each_distinct(cells: pd.Series, change: Callable[[Any], Any]) -> pd.Series:
    """As `map`, but `change` sees each distinct cell once, and its result keeps its type."""
    codes, distinct = cells.factorize()
    return pd.Series(list(map(change, distinct)), dtype=object).take(codes).set_axis(cells.index)


def _rows(part: Labels, places: np.ndarray, number: int) -> pd.DataFrame:
    filled, labels = part.labels.notna().to_numpy(), part.labels.dropna().astype(object)
    held_out, repeated = (
        np.broadcast_to(x, len(places))[filled] for x in (part.held_out, part.repeated)
    )
    roles = np.where(held_out, *ROLES.categories.get_indexer(["check labels", part.role]))
    return pd.DataFrame(
        {
            "node": places[filled].astype(int),
            "label": labels.reset_index(drop=True),
            "part": number,
            "line": labels.index,
            "role": pd.Categorical.from_codes(roles, dtype=ROLES),
            "repeated": repeated,
        }
    )
