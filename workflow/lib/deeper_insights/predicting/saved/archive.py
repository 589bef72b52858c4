"""A model's file: a ZIP archive of NumPy arrays, and a JSON text that says how they fit together.

Only the classes that the caller lists are ever built from it, and no code is read.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import PathLike, writing

FORMAT, VERSION = "deeper-insights model", 1
T = TypeVar("T")
ZIP_SIGNATURE = b"PK\x03\x04"


def save(path: PathLike, model: Any) -> None:
    arrays: dict[str, Any] = {}
    contents = _described(model, "model", arrays)
    header = json.dumps({"format": FORMAT, "version": VERSION, "contents": contents})
    with writing(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **arrays
        )


def load(path: PathLike, whole: type[T], parts: Iterable[type]) -> T:
    try:
        with Path(path).open("rb") as file:
            if file.read(len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
                raise _foreign(path)
            file.seek(0)
            arrays = np.load(file, allow_pickle=False)
            header = json.loads(arrays["header"].tobytes()) if "header" in arrays else {}
            if header.get("format") != FORMAT:
                raise _foreign(path)
            if header["version"] > VERSION:
                raise InputError(
                    f"{path} is a model of format {header['version']}, and this release reads up "
                    f"to {VERSION}. Upgrade deeper-insights."
                )
            classes = {each.__name__: each for each in parts}
            described = header["contents"]["fields"]
            return whole(**_built({"mapping": described}, arrays, classes))
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from error
    except Exception as error:  # zipfile, json and NumPy each report damage their own way
        raise InputError(
            f"The model {path} is damaged or cut short. Copy it again, or save a new one."
        ) from error


def _foreign(path: PathLike) -> InputError:
    return InputError(f"{path} is no model that deeper-insights has saved.")


def _described(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    """JSON for a value, whose arrays of numbers are added to `arrays` under its name."""

    def parts(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
        return {key: _described(part, f"{name}.{key}", arrays) for key, part in pairs}

    if isinstance(value, pd.Index):
        return {"index": _described(value.to_numpy(), name, arrays)}
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return {"names": list(map(_plain, value.tolist()))}
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": name}
    if sp.issparse(value):
        pieces = ((key, getattr(value, key)) for key in ("data", "indices", "indptr"))
        return {"matrix": parts(pieces), "shape": list(map(int, value.shape))}
    if is_dataclass(value) or hasattr(value, "_fields"):
        keys = getattr(value, "_fields", None) or [field.name for field in fields(value)]
        return {
            "class": type(value).__name__,
            "fields": parts((k, getattr(value, k)) for k in keys),
        }
    if isinstance(value, Mapping):
        return {"mapping": parts(value.items())}
    if isinstance(value, list):
        return {"list": list(parts(enumerate(value)).values())}
    return {"value": _plain(value)}


def _built(description: Any, arrays: Any, classes: dict[str, type]) -> Any:
    def parts(described: dict[str, Any]) -> dict[str, Any]:
        return {key: _built(part, arrays, classes) for key, part in described.items()}

    match description:
        case {"index": values}:
            return pd.Index(_built(values, arrays, classes), tupleize_cols=False).infer_objects()
        case {"names": values}:
            return np.fromiter(map(_hashable, values), object, len(values))
        case {"array": name}:
            return arrays[name]
        case {"matrix": pieces, "shape": shape}:
            matrix = sp.csr_array(tuple(parts(pieces).values()), tuple(shape))
            matrix.check_format(full_check=True)
            return matrix
        case {"class": name, "fields": described}:
            return classes[name](**parts(described))
        case {"mapping": described}:
            return parts(described)
        case {"list": described}:
            return [_built(part, arrays, classes) for part in described]
    return _hashable(description["value"])


def _plain(value: Any) -> Any:
    """A name that JSON has no form for, such as a date, becomes text."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
