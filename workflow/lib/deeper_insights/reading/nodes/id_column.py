"""Which column of a table with a row per node holds the ids."""

from functools import cache

from deeper_insights.features.columns.column import MOSTLY
from deeper_insights.reading.parts import Edges
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import (
    are_flags,
    are_numbers,
    are_words,
    bare_name,
    has_fractions,
    is_counter,
)
from deeper_insights.reading.tables.sheet import Sheet

COLUMNS_TO_TRY = 50


def node_column(sheet: Sheet, edges: Edges) -> int:
    """A familiar name; or else the first column that names about as many nodes as any does."""

    @cache
    def known(column: int) -> int:
        return edges.count_known(sheet.column(column))

    if sheet.id_column is not None:
        return sheet.id_column
    unnamed = sheet.row_names()
    named = [i for i in sheet.named(names.NODE) if i not in unnamed]
    if any(map(known, named)):
        return max(named, key=lambda i: (bare_name(sheet.top[i]) != "index" and known(i), known(i)))
    spared = {*unnamed, *sheet.named({*names.LABEL, ":ignore"})}
    others = [i for i in range(sheet.width)[:COLUMNS_TO_TRY] if i not in spared]
    # Beside a label, or a feature and its value, there is only room for the ids.
    room = 2 if sheet.role == "labels" else 3 if sheet.named(names.FEATURE) else 0
    if (
        others
        and sheet.width - len(unnamed) == room
        and known(others[0])
        and not are_flags(sheet.column(others[0]))
    ):
        return others[0]
    likely = [
        i
        for i in others
        if i == others[0] or sheet.name(i).lower().endswith("id") or are_words(sheet.below(i))
    ]
    candidates = [*named, *(i for i in likely if _could_be_ids(sheet.column(i)))]
    counts = {i: known(i) for i in (*candidates, *unnamed, *others[:1])}
    return next((i for i in counts if counts[i] >= MOSTLY * max(counts.values())), 0)


def without_edges(sheet: Sheet) -> int | None:
    """No edges tell which cells are ids, so a column has to be named or to look like them."""
    if named := sheet.named(names.NODE - {"name", "index"}):
        return named[0]
    cells = sheet.column(0)
    are_codes = sum(" " not in cell for cell in cells) > MOSTLY * len(cells)
    looks_so = is_counter(cells) if are_numbers(cells) else are_codes
    first = [0] if sheet.width > 1 and (looks_so or names.ID_OF.fullmatch(sheet.name(0))) else []
    candidates = (*first, *sheet.named({"name", "index"}), *sheet.row_names())
    return next((i for i in candidates if sheet.read(text=[i])[i].dropna().is_unique), None)


def _could_be_ids(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) and not has_fractions(filled)


def lacks_ids(sheet: Sheet, edges: Edges, labels_lack_ids: bool) -> bool:
    """Whether the first column cannot be ids, and the rows can be numbered instead."""
    if sheet.id_column is not None or sheet.named(names.NODE | {""}) or edges.positions is None:
        return False
    cells = sheet.column(0)
    if sheet.width == 1 or has_fractions(cells):
        return True
    repeats = len(set(cells)) < len(cells)
    could_be_long = sheet.width == 3 or sheet.options.feature_layout == "long"
    if labels_lack_ids:
        return are_numbers(cells) and (repeats or 2 * edges.count_known(cells) < len(cells))
    return are_numbers(cells) and 2 * len(set(cells)) <= len(cells) and not could_be_long
