"""Labels that are examples of the one class or tag that is sought, or counter-examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import ids
from deeper_insights.reading.labels.classes import as_set, names_in
from deeper_insights.reading.labels.table import LabelTable, each_distinct
from deeper_insights.reading.labels.tags import TagLabels
from deeper_insights.reading.options import Options, hint
from deeper_insights.tasks.search import Search

YES = {"yes", "y", "true", "1"}
NO = {"no", "n", "false", "0", "other", "not yes"}


@dataclass
class SearchLabels:
    task: Search

    def parse(self, table: LabelTable, options: Options) -> list[str]:
        summary = TagLabels.parse(table, options)
        self.judge(table, options)
        return summary

    def judge(self, table: LabelTable, options: Options) -> None:
        """Turns classes or tags into whether their node is an example."""
        rows, positive = table.rows, self.task.positive
        used = set(ids.folded(names_in(rows["label"][rows["role"] == "labels"])))
        if (name := ids.fold(positive)) == "yes" and options.positive is None:
            unclear = {n for n in names_in(rows["label"]) if ids.fold(n) not in used | YES | NO}
            mend = f"Name what is sought with {hint('positive')}."
            table.refuse(_have_any(rows, unclear), lambda _: f"is this label a yes or a no? {mend}")
        # Beside the class 2, a 1 is another class, and beside x so is y.
        alike = {"1"} if name.lstrip("-").isdecimal() else {"y"} if len(name) == 1 else set()
        yes = set() if name in NO else YES - used - alike
        hits = {positive, *(n for n in names_in(rows["label"]) if ids.fold(n) in yes)}
        # Several labels of a node, or of two files, are tags, of which one hit is enough.
        files = rows["part"].where(rows["role"] != "labels", -1)
        are_hits = _have_any(rows, hits).groupby([files, rows["role"], rows["node"]])
        table.rows = rows.assign(label=are_hits.transform("any"))

    @property
    def noun(self) -> str:
        return f"a search {self.in_brief()}"

    @property
    def names(self) -> pd.Index:
        return ids.index([self.task.positive])

    def values(self, cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
        return cells.to_numpy(bool), pd.Index([])

    def in_brief(self) -> str:
        return f"for '{self.task.positive}'"

    def counts(self, values: np.ndarray) -> str:
        return f"{values.sum():,} example(s), {(~values).sum():,} counter-example(s)"


def sought(labels: pd.Series, kind: str, table: LabelTable, options: Options) -> Any:
    """The class that is sought, in the labels' spelling; or None if this is no search."""
    names = names_in(labels[:0] if kind == "number" else labels)
    if options.positive is not None:
        found = names[ids.folded(names).isin(ids.folded([options.positive]))]
        if len(names) and not len(found):
            cause = f"no label is '{options.positive}'. The labels are {ids.quoted(names)}."
            raise InputError(f"{hint('positive')}: {cause}")
        return [*found, options.positive][0]
    is_search = any(part.kind == "search" for part in table.parts if part.role == "labels")
    if len(names) == 1 and kind == "class" and options.target != "class":
        return names.tolist()[0]
    if not (is_search or options.target == "search"):
        return None
    is_yes = ids.folded(names).isin(YES)
    if len(names) > 2 or is_yes.sum() != min(len(names), 1) or (is_search and "no" not in names):
        cause = f"cannot tell which of {ids.quoted(names)} is sought."
        raise InputError(f"{table.where}: {cause} Name it with {hint('positive')}.")
    return [*names[is_yes], "yes"][0]


def _have_any(rows: pd.DataFrame, names: set[Any]) -> pd.Series:
    return each_distinct(rows["label"], lambda cell: bool(names & as_set(cell))).astype(bool)
