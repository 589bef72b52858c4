"""Names of nodes and classes: their spellings and their order.

Ids that are plain whole numbers are held as integers while a file is read, which is far cheaper
than text. They become text again in the `Dataset`.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

PLAIN_NUMBER = r"0|-?[1-9]\d{0,17}"  # fits 64 bits, and is written back as it was
DIGITS = r"-?\d+"
FLOAT_SPELLING = r"-?(?:0|[1-9]\d*)(?:\.0+|,0)|-?\d(?:\.\d+)?[eE]\+?\d{1,2}"


def index(ids: Any) -> pd.Index:
    return pd.Index(ids, tupleize_cols=False)


def is_text(ids: Any) -> bool:
    return isinstance(ids.dtype, pd.StringDtype)


def as_text(ids: Any) -> Any:
    """A series or an index as text. Arrow spares integers the way through Python's strings."""
    if ids.dtype.kind not in "iu":
        return ids.astype("str")
    text = pd.array(pa.array(ids).cast(pa.large_string()), dtype="str")
    return pd.Series(text, ids.index) if isinstance(ids, pd.Series) else pd.Index(text)


def compact(ids: Any) -> Any:
    """A series or an index as integers, if that loses nothing."""
    if not is_text(ids) or ids.hasnans or not ids.str.fullmatch(PLAIN_NUMBER).all():
        return ids
    numbers = pa.array(ids.array).cast(pa.int64()).to_numpy()
    return pd.Series(numbers, ids.index) if isinstance(ids, pd.Series) else pd.Index(numbers)


def joined(batches: list[pd.Series]) -> pd.Series:
    """One series, which is text if any batch is."""
    batches = [batch for batch in batches if len(batch)] or batches[:1]
    if any(map(is_text, batches)):
        batches = list(map(as_text, batches))
    return pd.concat(batches)


def numbered(ids: pd.Series | pd.Index) -> tuple[np.ndarray, pd.Index]:
    """Each id's position among the distinct ids, or -1 for a blank; and those ids."""
    if ids.dtype == np.int64 and len(ids) and ids.min() >= 0 and ids.max() < 4 * len(ids):
        values = ids.to_numpy(np.int64)  # a table of them all is much quicker than hashing
        present = np.zeros(values.max() + 1, dtype=bool)
        present[values] = True
        return (present.cumsum(dtype=np.int32) - 1)[values], pd.Index(np.flatnonzero(present))
    codes, distinct = ids.factorize()
    return codes.astype(np.int32), index(distinct)


def respellings(text: pd.Index) -> dict[str, str]:
    """Whole numbers that are written as floats, such as 1e+05 and 12.0, and their digits."""
    spellings = {name: _digits(name) for name in text[text.str.fullmatch(FLOAT_SPELLING)]}
    return {name: digits for name, digits in spellings.items() if name != digits}


def respelled(names: Any) -> pd.Index:
    """As text, with one spelling for each whole number and one Unicode form for each letter."""
    text = as_text(names := index(names))
    if names.dtype.kind in "iu":
        return text
    text = _replaced(text, respellings(text))
    return text if text.str.isascii().all() else text.str.normalize("NFC")


def matched(groups: list[pd.Index], fixed: bool) -> tuple[list[pd.Index], dict[str, str]]:
    """The ids of all inputs in one spelling, and what was respelled.

    The first group is the graph's. It is `fixed` if Python objects name the nodes.
    """
    if all(group.dtype.kind == "i" or group.empty for group in groups):
        return [group.astype(np.int64) for group in groups], {}
    if fixed:
        return [groups[0], *(_as_among(group, groups[0]) for group in groups[1:])], {}
    groups = _in_one_form(list(map(as_text, groups)))
    others = groups[0][:0].append([group[~group.str.fullmatch(DIGITS)] for group in groups])
    spellings = respellings(others.unique()) if others.str.fullmatch(FLOAT_SPELLING).all() else {}
    if not others.isin(list(spellings)).all():
        return groups, {}
    return list(map(respelled, groups)), spellings


def positions(ids: pd.Index, among: pd.Index) -> np.ndarray:
    """Where each id is, be it a number here and text there; -1 if nowhere."""
    found = among.get_indexer(ids)
    if (found < 0).any():
        text = respelled(among)
        first = np.flatnonzero(~text.duplicated())
        again = text[first].get_indexer(respelled(ids[found < 0]))
        found[found < 0] = np.append(first, -1)[again]
    return found


def order(distinct: pd.Index) -> np.ndarray:
    """Where the ids are, with n2 before n10. Results then do not depend on the order of rows."""
    if distinct.empty or (distinct.dtype.kind in "iu" and distinct.min() >= 0):
        return distinct.argsort()
    text = pd.Series(distinct.map(str) if distinct.dtype == object else as_text(distinct))
    keys = {"stem": text.str.rstrip("0123456789"), "size": text.str.len(), "id": text}
    return (
        pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys]).to_numpy().astype(int)
    )


def in_order(ids: Any) -> pd.Index:
    distinct = index(ids).unique()
    return distinct[order(distinct)]


def fold(name: object) -> str:
    """A name as a reader sees it: without case, padding or the many encodings of one letter."""
    text = " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split()).rstrip(".")
    return _digits(text) if re.fullmatch(FLOAT_SPELLING, text) else text


def folded(names: Any) -> pd.Index:
    return pd.Index(list(map(fold, names)), dtype="str")


def quoted(ids: Any, most: int = 5) -> str:
    names = [repr(str(name)) for name in list(ids[:most])]
    return ", ".join(names) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def _digits(name: str) -> str:
    number = Decimal(name.replace(",", "."))
    return str(int(number)) if number == int(number) else name


def _in_one_form(groups: list[pd.Index]) -> list[pd.Index]:
    """An id that is written in several Unicode forms gets the composed one."""
    forms = groups[0].append(groups[1:])
    forms = forms[~forms.str.isascii()].unique()
    composed = forms.str.normalize("NFC")
    twins = composed.duplicated(False)
    spellings = dict(zip(forms[twins], composed[twins], strict=True))
    return [_replaced(group, spellings) for group in groups]


def _replaced(text: pd.Index, spellings: dict[str, str]) -> pd.Index:
    return text.where(~text.isin(list(spellings)), text.map(spellings)) if spellings else text


def _as_among(ids: pd.Index, among: pd.Index) -> pd.Index:
    found = positions(ids, among)
    if (found >= 0).all():
        return among[found]
    names = ids.to_numpy(object, copy=True)
    names[found >= 0] = among[found[found >= 0]].to_numpy(object)
    return index(list(names))
