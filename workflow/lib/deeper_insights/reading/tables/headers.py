"""Whether a table's first row names its columns. A row that names a node does not."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from deeper_insights.features.columns.column import is_gap
from deeper_insights.reading import files, ids
from deeper_insights.reading.formats.text import WHITESPACE, Text
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.parts import Edges, Features, Labels, Origin
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import (
    NUMBER,
    are_numbers,
    are_words,
    bare_name,
    has_fractions,
    is_counter,
    shape,
)
from deeper_insights.reading.tables.sample import Sample
from deeper_insights.reading.tables.sheet import Sheet

TITLE_LINES = 20
COLUMN_NAME = re.compile(r"[^\W\d]{3,}([ .-][^\W\d]+)*")  # unlike most ids


def settle_for_edges(sheet: Sheet) -> None:
    """`has_header` stays None if the table alone cannot tell; see `with_first_row_settled`."""
    if files.suffix(sheet.source) == ".cites":
        sheet.has_header = False
    items = sheet.options.listed("edge_columns")
    find(sheet, *(_words(items) or [names.SOURCE, names.TARGET]))
    _settle_top(sheet)
    columns = [i for item in items for i in sheet.matches(item)] or [0, 1, 2]
    ends, weight = columns[:2], columns[2:]
    if sheet.has_header is None and (
        all(_stands_out(sheet, i) for i in ends) or any(_names_numbers(sheet, i) for i in weight)
    ):
        # A first edge with a mistyped weight is no header: its ends recur.
        below = {cell for i in ends for cell in sheet.below(i)}
        sheet.has_header = below.isdisjoint(_top(sheet, i) for i in ends) or None


def settle_for_nodes(sheet: Sheet, edges: Edges, others: Sequence[Sheet] = ()) -> None:
    """For a table with a row per node. `others` are such tables whose headers are settled."""
    if files.suffix(sheet.source) == ".content" or _drop_word2vec_sizes(sheet):
        sheet.has_header = False
    elif sheet.top[:2] == ["node", "label"]:  # our own files, whatever `header` says of others
        sheet.has_header = True
    labels, features = map(sheet.options.listed, ("label_columns", "feature_columns"))
    items = {"labels": labels, "features": features}.get(sheet.role, labels or features)
    if not (_words(items) and find(sheet, *_words(items))):
        find(sheet, names.NODE, *([names.LABEL] if sheet.role == "labels" else []))
    _settle_top(sheet)
    if sheet.has_header is None:
        node = int(items[0]) - 1 if len(items) > 1 and items[0].isdecimal() else 0
        headings = [name for other in others if other.has_header for name in other.top]
        sheet.has_header = _is_from_pandas(sheet) or _heads_nodes(sheet, node, edges, headings)


def find(sheet: Sheet, *wanted: Collection[str]) -> bool:
    """Take as the header a row with one name from each of `wanted`. All above it is a title."""
    rows = [] if sheet.has_header is False or sheet.is_typed else list(sheet.sample.rows.items())
    for at, (line, cells) in enumerate(rows[:TITLE_LINES]):
        words = {cell: bare_name(cell) for cell in cells if not NUMBER.fullmatch(cell)}
        found = [{cell for cell in words if words[cell] in group} for group in wanted]
        if not all(found):
            continue
        below = [row for _, row in rows[at + 1 :] if row != cells]
        # A node may be called "source" too, but then it recurs, or has no such partner.
        is_new = sheet.has_header or all(map(set().union(*found).isdisjoint, below))
        if is_new and (at == 0 or len(cells) >= max(map(len, below), default=0) - 1):
            sheet.sample, sheet.has_header = sheet.sample.starting_at(line), True
            return True
    return False


def with_first_row_settled(
    edges: Edges, parts: Sequence[Labels | Features], options: Options
) -> Edges:
    """The other inputs judge a first row that the table of edges left in doubt."""
    if not (edges.may_have_header and edges.ends.shape[1] > 1):
        return edges
    first = list(map(str, edges.nodes[edges.ends[:, 0]]))
    is_counted = first == ["0", "1"] and (edges.weight is None or edges.weight[0] == 2)
    if not (is_counted or (edges.doubtful_names and not are_numbers(first))):
        return edges
    mentioned = {name for part in parts for name in first if ids.as_text(part.nodes).eq(name).any()}
    headings = {part.origin.id_name for part in parts}
    if not headings.isdisjoint(first):
        return _without_first(edges, first)
    if _begins_with_0_1(edges, "0" in mentioned) if is_counted else mentioned:
        return edges
    lacks_them = any(isinstance(part, Features) for part in parts) or options.edge_columns
    if edges.doubtful_names and (not edges.count_known(["2"]) if is_counted else lacks_them):
        return _without_first(edges, first)
    origins = [part.origin for part in parts]
    cause = f"cannot tell whether {first} is a header or an edge."
    mend = f"{if_header(edges.origin, origins)} If not, give --header {_headed(origins) or 'none'}."
    raise edges.origin.error(edges.line(0), f"{cause} {mend}")


def if_header(origin: Origin, origins: list[Origin]) -> str:
    """The option lists every file with a header, and so must the advice."""
    roles = ",".join(filter(None, [_headed(origins), origin.role]))
    return f"If this line is a header, give {hint('header', roles)}."


def _headed(origins: list[Origin]) -> str:
    return ",".join(dict.fromkeys(o.role for o in origins if "with a header" in o.how))


def _begins_with_0_1(edges: Edges, zero_is_mentioned: bool) -> bool:
    """Whether a list begins so of its own accord. pandas also heads two columns with 0,1."""
    numbers = ids.compact(ids.as_text(edges.nodes))
    if numbers.dtype.kind != "i":
        return False
    ends = numbers.to_numpy()[edges.ends]
    rest = ends[:, 1:]
    if (np.diff(pd.unique(ends.T.ravel())) == 1).all() or (rest.sum(axis=0) == 1).any():
        return True  # the nodes are numbered as they appear, or the edge is there again
    in_order = any((np.diff(side) >= 0).all() for side in (*rest, rest.min(0), rest.max(0)))
    return (zero_is_mentioned or 0 in rest) and (in_order or rest[:, 0].min() <= 1)


def _without_first(edges: Edges, header: list[str]) -> Edges:
    assert edges.lines is not None
    origin = edges.origin.copy()
    origin.how[origin.how.index("no header")] = "with a header"
    return replace(
        edges,
        ends=edges.ends[:, 1:],
        weight=None if edges.weight is None else edges.weight[1:],
        types=None if edges.types is None else edges.types[1:],
        origin=origin,
        lines=edges.lines[1:],
        may_have_header=False,
        header=tuple(header),
    ).without_unused_nodes()


def _heads_nodes(sheet: Sheet, node: int, edges: Edges, headings: list[str]) -> bool:
    top, name = sheet.top, _top(sheet, node)
    if all(map(COLUMN_NAME.fullmatch, edges.doubtful_names)):
        headings = [*headings, *edges.doubtful_names]
    if edges.count_known([name]) and name not in headings:
        return False
    is_numbered = top == ["0", "1"] or (len(top) > 3 and is_counter(top[1:]))
    if is_numbered or any(_names_numbers(sheet, i) for i in range(sheet.width)[:50]):
        return True
    if sheet.width > 1 and (NUMBER.fullmatch(top[-1]) or top[-1] in sheet.below(len(top) - 1)):
        return sheet.role == "nodes"
    familiar = {*names.NODE, *names.LABEL, *map(bare_name, [*edges.header, *headings])}
    is_familiar = not familiar.isdisjoint(map(bare_name, top))
    is_odd = _stands_out(sheet, node) if sheet.width > 1 else edges.count_known(sheet.below(0)) > 0
    return sheet.role == "nodes" or is_familiar or is_odd


def _settle_top(sheet: Sheet) -> None:
    """Explain a top row that is blank at first, or shorter than the rows below it."""
    if sheet.has_header is False or not isinstance(sheet.table, Text):
        return
    sample = sheet.sample
    whole = next(line for line, row in sample.rows.items() if len(row) == sheet.width)
    if sheet.has_header is None and sample.first_line < whole <= TITLE_LINES:
        sheet.sample = sample.starting_at(whole)
        if sheet.top[0] and not any(_names_numbers(sheet, i) for i in range(sheet.width)):
            sheet.sample = sample
    if _has_row_names(sheet, sheet.table):
        sheet.sample = Sample(sheet.sample.rows | {sheet.sample.first_line: ["", *sheet.top]})
    if sheet.has_header is None and not sheet.top[0] and all(sheet.column(0)[1:]):
        sheet.has_header = True  # as pandas and R write it, above their row names


def _has_row_names(sheet: Sheet, text: Text) -> bool:
    """R's write.table gives the row names no header cell."""
    (line, top), *rest = sheet.sample.rows.items()
    first = [row[0] for _, row in rest]
    lengths = {text.lengths[other] for other, _ in rest[: max(1, len(rest) - 1)]}
    even = lengths == {sheet.width} or text.separator == WHITESPACE  # which hides blank cells
    short = even and text.lengths[line] == len(top) == sheet.width - 1
    if not (short and len(set(first)) == len(first) and all(top)):
        return False
    if text.lines[line - 1].startswith('"'):
        return True
    numbered = all(map(str.isdecimal, first))
    if sheet.role == "edges":  # or else the header lacks the name of the weights
        weights = len(top) == 2 and has_fractions([row[-1] for _, row in rest])
        return bool(sheet.has_header) and numbered and not weights
    words = not any(map(NUMBER.fullmatch, top[1:])) and top[0] not in first
    return words and (numbered or bare_name(top[0]) not in names.NODE)


def _drop_word2vec_sizes(sheet: Sheet) -> bool:
    """word2vec and node2vec begin with the numbers of rows and of values in a row."""
    rows, top = sheet.sample.rows, sheet.top
    if sheet.is_typed or len(rows) < 2 or len(top) != 2 or not all(map(str.isdecimal, top)):
        return False
    if not 2 < int(top[1]) + 1 == sheet.width or int(top[0]) < len(rows) - 2:
        return False
    sheet.sample = Sample(dict(list(rows.items())[1:]))
    return True


def _is_from_pandas(sheet: Sheet) -> bool:
    """Such as 0,1 above words or fractions."""
    is_counted = len(sheet.top) > 1 and sheet.top[0] == "0" and is_counter(sheet.top)
    return is_counted and (are_words(sheet.below(1), wholly=True) or has_fractions(sheet.below(0)))


def _stands_out(sheet: Sheet, column: int) -> bool:
    """Whether all cells under the top one look alike, and it does not."""
    shapes = {shape(cell) for cell in sheet.below(column) if not is_gap(cell)}
    is_odd = len(shapes) == 1 and shapes != {"9"} and shape(_top(sheet, column)) not in shapes
    return is_odd or _names_numbers(sheet, column)


def _names_numbers(sheet: Sheet, column: int) -> bool:
    """Whether the top row has a word in a column of numbers."""
    name = _top(sheet, column)
    return not (NUMBER.fullmatch(name) or is_gap(name)) and are_numbers(sheet.below(column))


def _top(sheet: Sheet, column: int) -> str:
    return sheet.top[column] if column < len(sheet.top) else ""


def _words(items: list[str]) -> list[set[str]]:
    return [{bare_name(item)} for item in items if not item.isdecimal()]
