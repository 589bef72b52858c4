"""Turn the table of all labels into a target, and the check labels into one of the same task."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.target import Target, Task
from deeper_insights.reading import ids, limits
from deeper_insights.reading.labels import kinds
from deeper_insights.reading.labels.table import LabelTable, has_several_rows
from deeper_insights.reading.options import Options, hint
from deeper_insights.tasks.classes import Classes
from deeper_insights.tasks.number import Number
from deeper_insights.tasks.search import Search
from deeper_insights.tasks.tags import Tags

NAMES_LISTED = 10
NOUNS = {"class": "classes", "number": "numbers", "tags": "tags"}
YES = {"yes", "true", "1"}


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
    summary = table.drop_marks(options)
    kind, reason = _kind(table, options)
    summary += table.as_numbers(options) if kind == "number" else table.as_names(kind == "tags")
    given, corrections, check = table.by_node(as_tags=kind == "tags")
    is_open = options.positive is not None or given.empty  # else corrections change no target
    positive = _positive(
        table, pd.concat([given, corrections]) if is_open else given, kind, options
    )
    if positive is not None:
        answers = {positive} | ({"yes", "Yes"} - set(given.explode()))
        given, corrections, check = (_are_among(c, answers) for c in (given, corrections, check))
        reason = "the labels are its examples" if options.positive is None else "the option says"
    learnt = corrections.combine_first(given)
    both = learnt.index.intersection(check.index)
    learnt = learnt.drop(both)

    task = _task(kind, learnt, table) if positive is None else Search(positive)
    target, _ = _target(task, learnt, len(table.nodes))
    checked, names = _target(task, check, len(table.nodes))
    reviewed = corrections.index.to_numpy(int)
    added = np.setdiff1d(reviewed, given.index)
    what = NOUNS[kind] if positive is None else f"a search for '{positive}'"
    summary += [f"Target: {what}, as {reason}"] if len(target) else []
    summary.append(f"Given labels: {len(target):,} ({_counts(target)})")
    if len(reviewed):
        same = (corrections == given.reindex(reviewed)).sum()
        changed = len(reviewed) - len(added) - same
        summary.append(f"Corrections: {changed:,} changed, {same:,} confirmed, {len(added):,} new")
    summary += [f"Check labels, only scored on: {len(check):,}"] if len(check) else []
    warnings = list(_about_check(len(both), names[len(_names(task)) :]))
    every = check.combine_first(learnt)
    return Targets(target, checked, names, reviewed, added, every, summary, warnings)


def of_task(table: LabelTable, task: Task, options: Options) -> Target:
    """The table's check labels, for a task that was settled before."""
    table.names = ids.index([task.positive]) if isinstance(task, Search) else _names(task)
    table.drop_marks(options)
    as_tags = isinstance(task, Tags | Search)
    _ = table.as_numbers(options) if isinstance(task, Number) else table.as_names(as_tags)
    cells = table.by_node(as_tags)[-1]
    cells = _are_among(cells, {task.positive, "yes"}) if isinstance(task, Search) else cells
    return _target(task, cells, len(table.nodes))[0]


def in_brief(target: Target, check: Target) -> str:
    task = target.task
    if isinstance(task, Classes | Tags):
        about = f"of {len(task.names):,} {NOUNS[task.name]}"
    else:
        about = f"for '{task.positive}'" if isinstance(task, Search) else "that are numbers"
    found = f"{len(target):,} labels {about}" if len(target) else "no labels"
    return found + (f", and {len(check):,} check labels" if len(check) else "")


def _kind(table: LabelTable, options: Options) -> tuple[str, str]:
    """Class, number or tags, and why. The labels of a search are read as classes or tags."""
    if options.target == "number" and options.positive is not None:
        raise InputError(f"{hint('positive')} names a class, and the target is a number.")
    if options.target in NOUNS:
        return str(options.target), "the option says"
    if told := [part.kind for part in table.parts if part.role == "labels" and part.kind in NOUNS]:
        return str(told[0]), "in the output that the labels come from"
    rows = table.deciding()
    cells = rows["label"].unique()
    if any(isinstance(cell, frozenset) and len(cell) > 1 for cell in cells):
        return "tags", "some nodes have several"
    mark, has_rows = kinds.separator(cells), has_several_rows(rows)
    # Tags may be numbered. But a comma may be a number's, and a measurement may be given twice.
    digits = r"\d[.,]\d" if has_rows else r"\d"
    may_be_numbers = mark in (None, ",") and any(re.search(digits, str(cell)) for cell in cells)
    if may_be_numbers and options.positive is None and options.target is None:
        values, headings = table.numbers(rows, options), [part.name for part in table.parts]
        if reason := kinds.why_numbers(rows["label"], values, headings, table.where):
            return "number", reason
    if mark or has_rows:
        return "tags", "some nodes have several, which recur"
    return "class", "each label is one name or code"


def _positive(table: LabelTable, labels: pd.Series, kind: str, options: Options) -> Any:
    """The class that is sought, in the labels' spelling; or None if this is no search."""
    names = ids.in_order(labels.explode().dropna().infer_objects() if kind != "number" else [])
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


def _are_among(cells: pd.Series, names: set[Any]) -> pd.Series:
    return cells.explode().isin(names).groupby(level=0).any().astype(object)


def _task(kind: str, cells: pd.Series, table: LabelTable) -> Task:
    if kind == "number":
        return Number.of(cells.to_numpy(float) if len(cells) else np.zeros(1))
    names = ids.in_order(cells.explode().dropna().infer_objects())
    limits.check("classes", len(names), table.where)
    limits.check("nodes × classes", len(table.nodes) * len(names), table.where)
    return Tags(names.to_numpy()) if kind == "tags" else Classes(names.to_numpy())


def _target(task: Task, cells: pd.Series, nodes: int) -> tuple[Target, pd.Index]:
    """Also the task's names, followed by any other classes. Any other tags are left out."""
    names = _names(task)
    if isinstance(task, Classes):
        others = cells[~cells.isin(names)].infer_objects()
        names = names.append(ids.in_order(others)) if len(others) else names
        values = names.astype(object).get_indexer(cells).astype(np.int16)
    elif isinstance(task, Tags):
        tags = cells.reset_index(drop=True).explode()
        values = np.zeros((len(cells), len(names) + 1), dtype=bool)
        values[tags.index, names.astype(object).get_indexer(tags)] = True
        values = values[:, :-1]
    else:
        values = cells.to_numpy(bool if isinstance(task, Search) else float)
    return Target(task, nodes, cells.index.to_numpy(int), values), names


def _names(task: Task) -> pd.Index:
    return ids.index(list(task.names) if isinstance(task, Classes | Tags) else [])


def _about_check(overlap: int, unseen: pd.Index) -> Iterator[str]:
    if overlap:
        yield f"{overlap:,} node(s) with a check label have a label too, which is not learnt from."
    if len(unseen):
        yield f"Only check labels have the class(es) {ids.quoted(unseen)}, so no prediction will."


def _counts(target: Target) -> str:
    task, values = target.task, target.values
    if not len(target):
        return "none"
    if isinstance(task, Number):
        return f"from {values.min():,g} to {values.max():,g}"
    if isinstance(task, Search):
        return f"{values.sum():,} example(s), {(~values).sum():,} counter-example(s)"
    sizes, names = values.sum(axis=0) if values.ndim > 1 else np.bincount(values), _names(task)
    if len(names) > NAMES_LISTED:
        return f"{sizes.min():,} to {sizes.max():,} of each of {len(names):,} {NOUNS[task.name]}"
    return ", ".join(f"{size:,} of '{name}'" for name, size in zip(names, sizes, strict=True))
