"""Which columns of a table of edges hold the ends, the weight, the type and the direction."""

from typing import NamedTuple

import pandas as pd

from deeper_insights.reading.formats import exports
from deeper_insights.reading.options import hint
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import are_numbers, are_words, bare_name
from deeper_insights.reading.tables.sheet import Sheet

FEW_VALUES = 5  # so many could be the same in two columns by chance


class EdgeColumns(NamedTuple):
    source: int
    target: int
    weight: int | None
    type: int | None
    direction: int | None


def of_edges(sheet: Sheet, ends_come_first: bool = False) -> EdgeColumns:
    """`ends_come_first` in a table that a format's reader has made."""
    typed, items = map(sheet.options.listed, ("edge_types", "edge_columns"))
    types = [] if typed == ["none"] else sheet.chosen("edge_types", typed, range(1, 2))
    weights = sheet.named({"weight"}) or sheet.named(names.WEIGHT)
    if ends_come_first:
        chosen = [] if len(items) == 2 else sheet.chosen("edge_columns", items[-1:])
        source, target, weights = 0, 1, chosen if items else weights
    elif items:
        source, target, *weights = sheet.chosen("edge_columns", items, range(2, 4))
    else:
        source, target, *unnamed = _ends(sheet, weights + types)
        weights = unnamed or [i for i in weights if i not in types]
        if unnamed and not types and are_words(sheet.column(unnamed[0]), wholly=True):
            types, weights = [] if typed else unnamed, []
    directions = [i for i in sheet.named(names.DIRECTION) if _holds_directions(sheet, i)]
    if not (typed or types):
        taken = {source, target, *weights[:1], *directions}
        types = [i for name in names.EDGE_TYPE for i in sheet.named({name}) if i not in taken]
        types = [i for i in types if any(sheet.column(i))] or types
    first = (found[0] if found else None for found in (weights, types, directions))
    return EdgeColumns(source, target, *first)


def _ends(sheet: Sheet, taken: list[int]) -> list[int]:
    """The source, the target, and a third column if no name says what it is."""
    _check_is_edge_list(sheet)
    named = [
        sheet.named(group - names.ALSO_OTHER_THINGS) or sheet.named(group)
        for group in (names.SOURCE, names.TARGET)
    ]
    if not all(named) and set(named[0] + named[1]) <= set(sheet.named(names.TRIPLE)):
        named = [[], []]
    taken = [*taken, *named[0], *named[1], *sheet.named({":ignore", ":type"})]
    free, missing = [i for i in range(sheet.width) if i not in taken], named.count([])
    if len(real := [i for i in free if i not in sheet.row_names()]) >= missing:
        free = real
    if missing == 2 and [i for i in free if names.ID_OF.fullmatch(sheet.name(i))] == free[:2]:
        free = free[:2]
    if max(map(len, named)) > 1 or (missing and not missing <= len(free) <= missing + 1):
        raise sheet.unclear("edge_columns")
    if missing == 2 and len(free) == 3:
        free = _in_order(sheet, *free)
    columns = [found[0] if found else free.pop(0) for found in named]
    without_names = [sheet.name(i) for i in columns + free] == ["0", "1", "2"]
    return columns + (free if without_names or not sheet.has_header else [])


def _check_is_edge_list(sheet: Sheet) -> None:
    """No choice of columns would make edges of these."""
    if sheet.width < 2:
        raise sheet.error(f"two columns are needed, and there is one. Check {hint('separator')}.")
    if not sheet.has_header and len(set(map(len, sheet.sample.rows.values()))) > 2:
        raise sheet.error("the rows differ in length. For an adjacency list, name it .adjlist.")
    is_wide = sheet.width > 3 and not sheet.named(names.SOURCE | names.TARGET)
    if is_wide and exports.looks_like_matrix(sheet, range(1, sheet.width)):
        raise sheet.error(exports.NOT_SQUARE)


def _in_order(sheet: Sheet, *columns: int) -> list[int]:
    """Of three columns without familiar names, the ends are the two that share their values."""
    cells = [sheet.column(i) for i in columns]
    first, second, third = map(set, cells)
    if _ends_come_last(*cells):
        times = pd.to_numeric(cells[0], "coerce") if are_numbers(cells[0]) else cells[0]
        if len(second) > FEW_VALUES and pd.Index(times).is_monotonic_increasing:
            return list(columns[1:])  # a log, which begins each row with its time
        raise sheet.unclear("edge_columns", f"{columns[1] + 1},{columns[2] + 1}")
    names_last = not sheet.has_header and are_words(list(third), wholly=True)
    links_last = not first & second and len(second) < len(third) < 2 * len(first & third)
    if links_last or (names_last and (len(third) >= len(second) or third & (first | second))):
        example = "{},{} --edge-types {}".format(*(columns[i] + 1 for i in (0, 2, 1)))
        is_type = len(second) < len(third)  # as in head, relation, tail
        raise sheet.unclear("edge_columns", example if is_type else "")
    return list(columns)


def _ends_come_last(*columns: list[str]) -> bool:
    """A weight shares values with the targets only by chance, and now and then within a row."""
    first, second, third = map(set, columns)
    loops = sum(map(str.__eq__, *columns[1:]))
    if loops > 0.02 * len(columns[0]) or len(first) < 3 or 3 * len(third) < len(second):
        return False
    is_apart = len(first & (second | third)) <= len(first) / 4
    return _overlap(second, third) > (0.05 if is_apart else max(0.8, _overlap(first, second)))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)


def _holds_directions(sheet: Sheet, column: int) -> bool:
    """Gephi's `Type` does."""
    cells = {cell.lower() for cell in sheet.column(column) if cell}
    is_clear = bare_name(sheet.top[column]) == "directed" or cells & {"directed", "undirected"}
    return bool(is_clear) and cells <= names.ONE_WAY | names.BOTH_WAYS
