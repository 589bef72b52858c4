"""Labels that name one class each, and the one spelling of each name."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from deeper_insights.reading import ids, limits
from deeper_insights.reading.labels.table import FOR_SEVERAL, LabelTable, each_distinct
from deeper_insights.reading.options import Options
from deeper_insights.tasks.classes import Classes

NAMES_LISTED = 10


@dataclass
class ClassLabels:
    task: Any
    noun: ClassVar = "classes"
    task_type: ClassVar[Any] = Classes

    @classmethod
    def parse(cls, table: LabelTable, options: Options) -> list[str]:
        """Turns the table's labels into what `of` and `values` take. Returns lines to report."""
        sets = each_distinct(table.rows["label"], as_set)
        cause = f"a class is needed, and this is a set of them. {FOR_SEVERAL}"
        table.refuse(each_distinct(sets, len) > 1, lambda _: cause)
        sets, summary = in_one_spelling(sets, table)
        labels = each_distinct(sets, lambda names: min(names, default=None))
        table.rows = table.rows.assign(label=labels).dropna()
        return summary

    @classmethod
    def of(cls, cells: pd.Series, table: LabelTable) -> Self:
        """With the task that learns from these cells."""
        names = names_in(cells)
        limits.check("classes", len(names), table.where)
        limits.check("nodes × classes", len(table.nodes) * len(names), table.where)
        return cls(cls.task_type(names.to_numpy()))

    @cached_property
    def names(self) -> pd.Index:
        return ids.index(list(self.task.names))

    def values(self, cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
        """As a target holds them; and the task's names, followed by any other classes."""
        others = names_in(cells[~cells.isin(self.names)])
        names = self.names.append(others) if len(others) else self.names
        return names.astype(object).get_indexer(cells).astype(np.int16), names

    def in_brief(self) -> str:
        return f"of {len(self.names):,} {self.noun}"

    def counts(self, values: np.ndarray) -> str:
        sizes = values.sum(axis=0) if values.ndim > 1 else np.bincount(values)
        if len(self.names) > NAMES_LISTED:
            return f"{sizes.min():,} to {sizes.max():,} of each {self.in_brief()}"
        return ", ".join(f"{n:,} of '{name}'" for name, n in zip(self.names, sizes, strict=True))


def as_set(cell: Any) -> frozenset[Any]:
    return cell if isinstance(cell, frozenset) else frozenset([cell])


def names_in(cells: pd.Series) -> pd.Index:
    return ids.in_order(list(set(chain.from_iterable(map(as_set, cells.unique())))))


def in_one_spelling(sets: pd.Series, table: LabelTable) -> tuple[pd.Series, list[str]]:
    """The sets of names in the table's rows; and a line to report if any name had several."""
    spelling = _spellings(sets[table.rows["role"] == "labels"], sets, table.names)
    changed = [f"'{a}' is '{b}'" for a, b in spelling.items() if str(a) != str(b)]
    summary = [f"Spellings joined: {len(changed):,} ({', '.join(changed[:5])})"] if changed else []
    return each_distinct(sets, lambda names: frozenset(map(spelling.get, names))), summary


def _key(name: object) -> str:
    """What the spellings of a name have in common. As classes, `a;b` and `b;a` are the same."""
    return ";".join(sorted(re.split(" ?[;|] ?", ids.fold(name))))


def _spellings(given: pd.Series, every: pd.Series, settled: pd.Index) -> dict[object, object]:
    """For each name in `every` set, the commonest of its spellings, above all in the `given`."""
    given_uses, uses = (Counter(chain.from_iterable(sets.tolist())) for sets in (given, every))
    keys = {_key(name) for name in given_uses}
    if len(keys) == 1 < len(given_uses) and len(min(keys)) <= 2:
        return {name: name for name in uses}  # only their case tells AA, Aa and aa apart
    ranked = sorted(uses, key=lambda name: (-given_uses[name], -uses[name], str(name)))
    best = {_key(name): name for name in reversed([*settled, *ranked])}
    if given_uses and all(isinstance(name, str) for name in given_uses):
        has_twins = len(keys) < len(given_uses) and all(re.fullmatch(ids.DIGITS, k) for k in keys)
        best = {key: key if has_twins else str(name) for key, name in best.items()}  # 1 and 1.0
    return {name: best[_key(name)] for name in uses}
