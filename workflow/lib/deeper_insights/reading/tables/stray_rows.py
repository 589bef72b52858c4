"""Rows within a table that are no part of it: a header that is repeated, a total, a remark."""

from collections.abc import Sequence

import pandas as pd

from deeper_insights.reading import ids
from deeper_insights.reading.parts import Edges, Origin
from deeper_insights.reading.tables.cells import NUMBER, TOTAL
from deeper_insights.reading.tables.sheet import Sheet

FOOTER_ROWS = 5
END_OF_SENTENCE = "</s>"  # word2vec writes a vector for it


def dropped_from_edges(
    rows: pd.DataFrame, sheet: Sheet, ends: list[int], origin: Origin
) -> pd.DataFrame:
    if not any(ids.is_text(rows[i]) for i in ends):
        return rows
    source, target = (ids.as_text(rows[i]) for i in ends)
    stray = (source == sheet.name(ends[0])) & (target == sheet.name(ends[1]))
    for at in range(len(rows) - 1, max(len(rows) - FOOTER_ROWS, 0), -1):
        first, second = ("" if pd.isna(c) else c for c in (source.iloc[at], target.iloc[at]))
        if not _is_footer(first, second, pd.concat([source.iloc[:at], target.iloc[:at]])):
            break
        stray.iloc[at] = True
    return _without(rows, stray, origin)


def node_rows(
    sheet: Sheet,
    node: int,
    edges: Edges,
    origin: Origin,
    text: Sequence[int] = (),
    values: Sequence[int] = (),
) -> pd.DataFrame:
    """These columns of a table with a row per node. The `origin` learns what was left out."""
    rows, origin.id_name = sheet.read([node], text, values), sheet.name(node)
    if not ids.is_text(rows[node]):
        return rows
    footer = [cell for cell in rows[node].tail(FOOTER_ROWS).dropna() if TOTAL.fullmatch(cell)]
    strays = [cell for cell in (*footer, END_OF_SENTENCE) if not edges.count_known([cell])]
    is_header = rows[node] == sheet.name(node)
    for other in [i for i in rows if i != node][:1] if is_header.any() else []:
        is_header &= rows[other].astype("str") == sheet.name(other)
    return _without(rows, rows[node].isin(strays) | is_header, origin)


def _is_footer(first: str, second: str, earlier: pd.Series) -> bool:
    """Such as `Total,42`, `#a remark` or a sentence, unless the `earlier` ids look like that."""
    if first.startswith("#"):
        return not (earlier.str.match("#[^ ]").any() or (earlier == second).any())
    if " " in first and not second and not earlier.str.contains(" ").any():
        return True
    word, count = (first, second) if first else (second, first)
    is_total = TOTAL.fullmatch(word) and (count in ("", word) or NUMBER.fullmatch(count))
    return bool(is_total) and not (earlier == word).any()


def _without(rows: pd.DataFrame, stray: pd.Series, origin: Origin) -> pd.DataFrame:
    if not stray.any():
        return rows
    lines = ", ".join(map(str, rows.index[stray][:FOOTER_ROWS]))
    origin.how.append(f"without the total, remark or repeated header in {origin.unit} {lines}")
    return rows[~stray]
