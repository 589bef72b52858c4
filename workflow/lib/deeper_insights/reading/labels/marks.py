"""Marks for "missing", such as NA and ?, among labels.

A few marks can be real values too: the region NA, or the class −1. Such a mark means "missing"
where it does the work of a blank cell. Elsewhere it is a value if the other values are like it.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import GAPS
from deeper_insights.reading import ids
from deeper_insights.reading.labels import numbers
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.options import Options, hint

NUMBERS = {"-1", "-99", "-100", "-999", "-9999"}
MARKS = GAPS | NUMBERS | {"??", "--", "–", "—", "n.a", "tbd", "missing", "unknown"}
MARKS |= {"unlabelled", "unlabeled", "unassigned"}
CODE = re.compile(r"[A-Z]{2,5}")  # such as EU or APAC


def drop(table: LabelTable, options: Options) -> list[str]:
    """Returns a line for the summary if there were any."""
    codes, distinct = table.rows["label"].factorize()
    texts = [";".join(map(str, c)) if isinstance(c, frozenset) else str(c) for c in distinct]
    names = np.array(list(map(ids.fold, texts)), dtype=object)
    # A class of our own output, or of a model, is beyond doubt.
    is_ours = table.rows["part"].isin([i for i, part in enumerate(table.parts) if part.kind])
    certain = {*names[pd.unique(codes[is_ours])], *map(ids.fold, table.names)} - {""}
    learnt = pd.unique(codes[table.rows["role"] != "check labels"])
    judged = {names[i]: texts[i] for i in learnt if names[i] not in certain}
    for_blanks = _for_blanks(table, names[codes], options)
    missing = _missing(judged, for_blanks, options) - certain - {""}
    is_mark = np.array([name in missing for name in names], dtype=bool)[codes]
    # A set without tags is a label, unless that is how unlabelled nodes are written.
    is_label = (distinct == frozenset())[codes] & ("" not in for_blanks)
    marked = table.rows["label"][is_mark]
    table.rows = table.rows[~is_mark & ((names != "")[codes] | is_label)]
    line = f"Marked as having no label: {len(marked):,}, by {ids.quoted(marked.unique())}"
    return [line] if len(marked) else []


def share_filled(labels: pd.Series, options: Options) -> float:
    """Of the cells that are neither blank nor possibly a mark."""
    codes, distinct = labels.factorize()
    is_mark = ids.folded(distinct).isin([*MARKS, *ids.folded(options.listed("unlabelled"))])
    return float(np.append(~is_mark, False)[codes].mean()) if len(codes) else 0


def _for_blanks(table: LabelTable, names: np.ndarray, options: Options) -> set[str]:
    """The marks without which no node would be unlabelled, or that most nodes have."""
    found = set[str]()
    possible = MARKS.union(map(ids.fold, options.listed("unlabelled")))
    for number, part in enumerate(table.parts):
        counts = Counter(names[(table.rows["part"] == number) & (table.rows["role"] == "labels")])
        has_blank = counts.total() < len(part.labels)
        present = sorted(possible & counts.keys(), key=lambda mark: (-counts[mark], mark))
        if counts.keys() == {"-1", "1"}:
            continue  # the usual names of two classes
        if present and table.complete[number] and not has_blank:
            found.add(present[0])
        found.update(mark for mark in present if 2 * counts[mark] > len(table.nodes))
    return found


def _missing(labels: dict[str, str], for_blanks: set[str], options: Options) -> set[str]:
    """The folded names that mean "no label". `labels` are those to learn from, by these names.

    The marks `for_blanks` do the work of a blank cell.
    """
    declared = set(map(ids.fold, options.listed("unlabelled")))
    if "" in declared:
        return declared
    found = (MARKS - declared) & labels.keys()
    others = pd.Series([labels[name] for name in labels.keys() - MARKS - declared], dtype="str")
    verdicts = {mark: _is_missing(mark, others, mark in for_blanks, options) for mark in found}
    for mark in (mark.upper() for mark in found if verdicts[mark] is None and not for_blanks):
        option = hint("unlabelled").replace(" ", f"={mark} ", 1)
        raise InputError(
            f"The label '{mark}' may be a class, or may mean that there is none. If it means "
            f"none, give {option}. If it is a class, give --unlabelled=''."
        )
    classes = {mark for mark in found if verdicts[mark] is False}
    # Check labels alone make no class of a word for "missing", but they may hold any number.
    return declared | (found | (MARKS - NUMBERS)) - classes


def _is_missing(mark: str, others: pd.Series, is_for_blanks: bool, options: Options) -> bool | None:
    """None if it cannot be told."""
    values = numbers.of_cells(others, options.decimal)
    are_numbers = options.target == "number" or np.isfinite(values).all()
    if mark in NUMBERS and (values <= int(mark) / 2).any():  # other values are about as low
        return False
    if is_for_blanks or (mark == "na" and are_numbers):
        return True
    if mark == "na":
        return False if others.str.fullmatch(CODE).any() else None
    if mark == "-1":  # beside the classes 0, 1, 2 and so on, it is as often a mark as one of them
        are_numbered = (
            {*values} <= {*range(3 * len(values))} and {*values} & {0, 1} and {*values} - {0, 1}
        )
        return False if options.target == "number" or (are_numbers and not are_numbered) else None
    return not (mark == "none" or (mark == "-" and "+" in set(others)))
