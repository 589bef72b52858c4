"""Labels that are sets of tags, and what separates the tags in a cell."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.reading import ids
from deeper_insights.reading.labels.classes import ClassLabels, as_set, in_one_spelling
from deeper_insights.reading.labels.table import LabelTable, each_distinct
from deeper_insights.reading.options import Options
from deeper_insights.tasks.tags import SEPARATOR, Tags

SEPARATORS = ";|,"
BRACKETED = re.compile(r"\[.*\]|\{.*\}|c?\((['\"]).*\1,?\)")
SEVERAL = 0.1  # of the nodes: if fewer have a second row, it is more likely a slip than a tag


class TagLabels(ClassLabels):
    noun, task_type = "tags", Tags

    @classmethod
    def parse(cls, table: LabelTable, options: Options) -> list[str]:
        """Each part has a separator of its own, which does not split an earlier part's tags."""
        sets, known = table.rows["label"].copy(), set[object]()
        for _, cells in table.rows.groupby("part")["label"]:
            mark = separator(distinct := cells.unique(), is_declared=True)
            found = {c: as_set(c) if c in known else split(c, mark) for c in distinct}
            known.update(*found.values())
            sets.loc[cells.index] = each_distinct(cells, found.get)
        sets, summary = in_one_spelling(sets, table)
        table.rows = table.rows.assign(label=sets)
        return summary

    @classmethod
    def of(cls, cells: pd.Series, table: LabelTable) -> Self:
        kind = super().of(cells, table)
        if joined := [name for name in kind.names if SEPARATOR in str(name)]:
            cause = f"the tag(s) {ids.quoted(joined)} hold '{SEPARATOR}', which separates tags."
            raise InputError(f"{table.where}: {cause} Rename them.")
        return kind

    def values(self, cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
        """A tag that the task lacks is left out."""
        tags = cells.reset_index(drop=True).explode()
        values = np.zeros((len(cells), len(self.names) + 1), dtype=bool)
        values[tags.index, self.names.astype(object).get_indexer(tags)] = True
        return values[:, :-1], self.names


def separator(cells: Collection[Any], is_declared: bool = False) -> str | None:
    """What joins the tags in these distinct cells. Unless tags `is_declared`, they must recur."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    for mark in (mark for mark in SEPARATORS if any(mark in text for text in texts)):
        sets = [set(map(ids.fold, split(text, mark))) for text in texts]
        uses = Counter(tag for found in sets for tag in found)
        recur = [
            uses[tag] > 1 for tag in {tag for found in sets if len(found) > 1 for tag in found}
        ]
        # A comma may be part of a name, as in "Lyon, France", so there most parts must recur.
        is_doubtful = mark == "," and not any(map(BRACKETED.fullmatch, texts))
        if is_declared or sum(recur) > (len(recur) / 2 if is_doubtful else 0):
            return mark
    return None


def split(cell: Any, mark: str | None) -> frozenset[Any]:
    if not isinstance(cell, str):
        return as_set(cell)
    if BRACKETED.fullmatch(cell):
        inner = cell.removeprefix("c")[1:-1]
        quoted = [tag for _, tag in re.findall(r"""(['"])(.*?)\1""", inner)]
        parts = quoted or re.split("[,;]", inner)
    else:
        parts = cell.split(mark) if mark else [cell]
    return frozenset(filter(None, map(str.strip, parts)))


def has_several_rows(rows: pd.DataFrame) -> bool:
    """Whether, within one file, enough nodes have rows with different labels."""
    again = rows[rows.duplicated(["part", "node"], keep=False)]
    distinct = set(zip(again["part"], again["node"], map(ids.fold, again["label"]), strict=True))
    counts = Counter((part, node) for part, node, _ in distinct)
    return sum(count > 1 for count in counts.values()) >= max(2, SEVERAL * rows["node"].nunique())
