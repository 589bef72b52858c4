"""Turn the table of all labels into a target, and the check labels into one of the same task."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.target import Target, Task
from deeper_insights.reading import ids
from deeper_insights.reading.labels import marks, tags
from deeper_insights.reading.labels.classes import ClassLabels
from deeper_insights.reading.labels.numbers import NumberLabels, why_numbers
from deeper_insights.reading.labels.search import SearchLabels, sought
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.options import Options, hint
from deeper_insights.tasks.search import Search

# By the names of their tasks. `ClassLabels` says what each method is for.
KINDS: dict[str, Any] = {
    "class": ClassLabels,
    "number": NumberLabels,
    "tags": tags.TagLabels,
    "search": SearchLabels,
}


class Targets(NamedTuple):
    target: Target
    check: Target  # of the same task; a class that it lacks is numbered beyond its names
    check_names: pd.Index  # the task's names, and then those classes
    reviewed: np.ndarray  # the nodes of the corrections
    added: np.ndarray  # those of them that had no label before
    every: pd.Series  # any node's label, from whichever source
    summary: list[str]
    warnings: list[str]


def read(table: LabelTable, options: Options) -> Targets:
    summary = marks.drop(table, options)
    name, reason = _kind(table, options)
    summary += KINDS[name].parse(table, options)
    given, corrections, check = table.by_node()
    is_open = options.positive is not None or given.empty  # else corrections change no target
    positive = sought(pd.concat([given, corrections]) if is_open else given, name, table, options)
    if search := positive is not None and SearchLabels(Search(positive)):
        search.judge(table, options)
        given, corrections, check = table.by_node()
        reason = "the labels are its examples" if options.positive is None else "the option says"
    learnt = corrections.combine_first(given)
    both = learnt.index.intersection(check.index)
    learnt = learnt.drop(both)

    kind = search or KINDS[name].of(learnt, table)
    (target, _), (checked, names) = (_target(kind, cells, table) for cells in (learnt, check))
    reviewed = corrections.index.to_numpy(int)
    added = corrections.index.difference(given.index).to_numpy(int)
    summary += [f"Target: {kind.noun}, as {reason}"] if len(target) else []
    counts = kind.counts(target.values) if len(target) else "none"
    summary.append(f"Given labels: {len(target):,} ({counts})")
    if len(reviewed):
        same = (corrections == given.reindex(reviewed)).sum()
        changed = len(reviewed) - len(added) - same
        summary.append(f"Corrections: {changed:,} changed, {same:,} confirmed, {len(added):,} new")
    summary += [f"Check labels, only scored on: {len(check):,}"] if len(check) else []
    warnings = list(_about_check(len(both), names[len(kind.names) :]))
    every = check.combine_first(learnt)
    return Targets(target, checked, names, reviewed, added, every, summary, warnings)


def of_task(table: LabelTable, task: Task, options: Options) -> Target:
    """The table's check labels, for a task that was settled before."""
    kind = KINDS[task.name](task)
    table.names = kind.names
    marks.drop(table, options)
    kind.parse(table, options)
    return _target(kind, table.by_node()[-1], table)[0]


def in_brief(target: Target, check: Target) -> str:
    about = KINDS[target.task.name](target.task).in_brief()
    found = f"{len(target):,} labels {about}" if len(target) else "no labels"
    return found + (f", and {len(check):,} check labels" if len(check) else "")


def _kind(table: LabelTable, options: Options) -> tuple[str, str]:
    """Class, number or tags, and why. The labels of a search are read as classes or tags."""
    if options.target == "number" and options.positive is not None:
        raise InputError(f"{hint('positive')} names a class, and the target is a number.")
    if options.target not in (None, "search"):
        return str(options.target), "the option says"
    told = [part.kind for part in table.parts if part.role == "labels"]
    if told := [kind for kind in told if kind not in (None, "search")]:
        return str(told[0]), "in the output that the labels come from"
    rows = table.deciding()
    cells = rows["label"].unique()
    if any(isinstance(cell, frozenset) and len(cell) > 1 for cell in cells):
        return "tags", "some nodes have several"
    mark, has_rows = tags.separator(cells), tags.has_several_rows(rows)
    # Tags may be numbered. But a comma may be a number's, and a measurement may be given twice.
    digits = r"\d[.,]\d" if has_rows else r"\d"
    may_be_numbers = mark in (None, ",") and any(re.search(digits, str(cell)) for cell in cells)
    is_free = options.positive is None and options.target is None
    if may_be_numbers and is_free and (reason := why_numbers(rows, table, options)):
        return "number", reason
    if mark or has_rows:
        return "tags", "some nodes have several, which recur"
    return "class", "each label is one name or code"


def _target(kind: Any, cells: pd.Series, table: LabelTable) -> tuple[Target, pd.Index]:
    values, names = kind.values(cells)
    return Target(kind.task, len(table.nodes), cells.index.to_numpy(int), values), names


def _about_check(overlap: int, unseen: pd.Index) -> Iterator[str]:
    if overlap:
        yield f"{overlap:,} node(s) with a check label have a label too, which is not learnt from."
    if len(unseen):
        yield f"Only check labels have the class(es) {ids.quoted(unseen)}, so no prediction will."
