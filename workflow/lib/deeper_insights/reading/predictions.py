"""Tables with a row per run and node: splits, and predictions that were made elsewhere."""

from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import PathLike
from deeper_insights.reading import ids
from deeper_insights.reading.options import Options
from deeper_insights.reading.tables import headers
from deeper_insights.reading.tables.cells import as_names
from deeper_insights.reading.tables.sheet import Sheet


def read_runs(path: PathLike, value: str, optional: tuple[str, ...] = ()) -> pd.DataFrame:
    """The columns run, node and `value`, and those of `optional` that the file has."""
    sheet, needed = Sheet(path, "predictions", Options()), ("run", "node", value)
    sheet.is_escaped = True
    headers.find(sheet, *({name} for name in needed))
    found = {name: sheet.named({name}) for name in (*needed, *optional)}
    if any(len(found[name]) != 1 for name in needed):
        raise sheet.error(f"the columns {', '.join(needed)} are needed, and these are {sheet.top}.")
    [run], [node] = found.pop("run"), found.pop("node")
    texts = {name: columns[0] for name, columns in found.items() if columns}
    cells = sheet.read([node], list(texts.values()), [run])
    runs = pd.Series(sheet.numbers(cells[run], sheet.decimal([run]), "run"), cells.index)
    if (wrong := (runs < 0) | (runs % 1 != 0)).any():
        raise sheet.origin.error(wrong.idxmax(), "a run is a whole number, counted from 0.")
    rows = pd.DataFrame({"run": runs.astype(int), "node": cells[node]})
    named = {name: as_names(cells[column]) for name, column in texts.items()}
    return rows.assign(**named).astype({name: "str" for name in named if name != "label"})


def positions(names: pd.Series, among: np.ndarray) -> np.ndarray:
    """-1 for a name that is not there."""
    return ids.positions(ids.as_text(ids.index(names)), pd.Index(among, dtype="str"))


def refuse(path: PathLike, rows: pd.DataFrame, cause: str, wrong: Any) -> None:
    if np.any(wrong):
        (_, run), *others = rows.iloc[np.argmax(wrong), :3].items()
        where = ", ".join(f"{name} '{cell}'" for name, cell in others)
        raise InputError(f"{path}, run {run}, {where}: {cause}.")
