"""Dates and durations, as seconds."""

import warnings

import numpy as np
import pandas as pd

from deeper_insights.features.columns.column import MOSTLY, CellError, Column

MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
TIME = r"(?:,? ?T?\d{1,2}:\d\d.*)?"
YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{TIME}|\d{{4}}-(?:0\d|1[0-2])"
YEAR_LAST = rf"\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d){TIME}"
WORDED = rf"(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?),?[- ]\d{{2,4}}{TIME}"
DURATION = r"(?:\d+ days? )?\d{1,2}:\d\d:\d\d(?:\.\d+)?"
DATE = f"{YEAR_FIRST}|{YEAR_LAST}|{WORDED}|{DURATION}"


def read_dates(column: Column, day_first: bool | None = None) -> np.ndarray:
    times = column.cells if column.cells.dtype.kind in "mM" else _parsed(column, day_first)
    if times.dtype.kind == "M":
        times = pd.to_datetime(times, utc=True) - pd.Timestamp("1970", tz="UTC")
    return times.dt.total_seconds().to_numpy("float64", na_value=np.nan)


def order_of(column: Column) -> str:
    """`dmy` or `mdy` if some dates end with the year, and else just `date`."""
    if column.cells.dtype.kind in "mM":
        return "date"
    text = column.text[column.text.str.fullmatch(YEAR_LAST)]
    if text.empty:
        return "date"
    first, second = text.str.extract(r"(\d+)\D(\d+)").astype(int).to_numpy().T
    if (first.max() > 12) != (second.max() > 12):
        return "dmy" if first.max() > 12 else "mdy"
    if (first == second).all() or text.str.match(r"\d+\.").all():
        return "dmy"
    line = text.index[(first != second).argmax()]
    cause = f"'{text[line]}' may begin with the day or the month."
    raise CellError(column, line, cause, "dmy", "mdy")


def _parsed(column: Column, day_first: bool | None) -> pd.Series:
    text = column.text
    if text.str.fullmatch(DURATION).mean() > MOSTLY:
        return pd.to_timedelta(text, errors="coerce")
    year_last = text.str.fullmatch(YEAR_LAST)
    if day_first is None:
        day_first = order_of(column) == "dmy"
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(text, utc=True, format="ISO8601", errors="coerce")
        for rest, first in ((year_last, day_first), (times.isna() & ~year_last, False)):
            if rest.any():
                found = pd.to_datetime(
                    text[rest], utc=True, errors="coerce", format="mixed", dayfirst=first
                )
                times = times.dt.as_unit("us").mask(rest, found.dt.as_unit("us"))
    return times
