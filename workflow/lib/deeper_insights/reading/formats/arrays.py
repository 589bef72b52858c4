"""Matrices and arrays, in memory or in the files of NumPy, SciPy and Matrix Market."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.reading import files, ids, limits
from deeper_insights.reading.parts import Origin

FILES = (".npz", ".npy", ".mtx")
KEYS = {"edges": "adj", "labels": "labels", "features": "attr"}  # Shchur et al.'s gnn-benchmark


class Stored(NamedTuple):
    values: Any
    origin: Origin
    nodes: Any = None  # the rows' ids, if they bring any
    classes: np.ndarray | None = None  # the names of numbered classes
    mask: np.ndarray | None = None  # the rows whose label counts


def as_array(values: Any) -> Any:
    """A NumPy or SciPy array from those, from lists, or from a dense or sparse tensor."""
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float if values.dtype.kind in "biuf" else object), np.nan)
    if not hasattr(values, "detach"):
        return values if sp.issparse(values) else np.asarray(values)
    tensor = values.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    if "sparse" not in str(tensor.layout):
        return tensor.numpy()
    tensor = tensor.to_sparse_coo().coalesce()
    return sp.coo_array((tensor.values().numpy(), tensor.indices().numpy()), shape=tensor.shape)


def as_numbers(values: Any, name: str) -> Any:
    """An array of real numbers, of a type that SciPy computes with. Duplicates in COO add up."""
    try:
        array = as_array(values)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        exact = array.dtype.itemsize <= 2 or array.dtype == np.float32
        dtype = np.float32 if exact and array.dtype.kind in "biuf" else np.float64
        if not sp.issparse(array):
            return array.astype(dtype, copy=False)
        array = array if array.format == "coo" else array.tocoo()
        is_mask, data = array.dtype == bool, array.data.astype(dtype)
        array = sp.csr_array((data, array.coords), shape=array.shape)
        return array.sign() if is_mask else array
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: every node needs equally many numbers: {error}") from error


def stored(source: Any, role: str, name: str = "") -> Stored:
    """The labels or the features, from a file, a mapping or anything like an array."""
    if files.is_path(source):
        if (found := _load(source, role)) is None:
            raise InputError(f"{source} has no array '{KEYS[role]}', which would hold the {role}.")
        return found
    origin = Origin(name or role, "row", ["an array"], is_file=False)
    if isinstance(source, Mapping) and not sp.issparse(source):
        return Stored(list(source.values()), origin, ids.index(list(source)))
    return Stored(source, origin)


def graph_in(path: Path) -> tuple[Stored, Stored | None, Stored | None]:
    """The matrix, and the labels and features of a gnn-benchmark archive."""
    if (matrix := _load(path, "edges")) is None:
        raise InputError(f"{path} has no adj_data, adj_indices, adj_indptr and adj_shape.")
    return matrix, _load(path, "labels", by_name=True), _load(path, "features", by_name=True)


def _load(source: Any, role: str, by_name: bool = False) -> Stored | None:
    """What a file holds for a role: an array with the role's name, or else its only one."""
    if by_name and files.suffix(source) != ".npz":
        return None
    path = files.existing(source)
    kind = "Matrix Market" if files.suffix(path) == ".mtx" else "NumPy's format without pickles"
    origin = Origin(str(path), "edge" if role == "edges" else "row", [kind.split(" without")[0]])
    with files.reading_as(kind, path):
        if files.suffix(path) == ".mtx":
            return Stored(_matrix_market(path), origin)
        with path.open("rb") as file:
            archive = np.load(file, allow_pickle=False)
            if isinstance(archive, np.ndarray):
                return Stored(archive, origin)
            values = _from_archive(path, archive, role, by_name)
            names, classes = _names(archive, "node_names"), _names(archive, "class_names")
        if values is None:
            return None
        if names is not None and len(set(names)) != values.shape[0]:
            raise ValueError("node_names does not name each node once")
        return Stored(values, origin, names, classes)


def _matrix_market(path: Path) -> Any:
    from scipy.io import mminfo, mmread

    rows, columns, entries, *_ = mminfo(path)
    for what, size in {"nodes": rows, "features": columns, "rows": entries}.items():
        limits.check(what, size, path)
    return mmread(path, spmatrix=False)


def _from_archive(path: Path, archive: Any, role: str, by_name: bool) -> Any:
    name = KEYS[role]
    is_scipy = "format" in archive and not by_name  # from scipy.sparse.save_npz
    for prefix in (f"{name}_", f"{name}_matrix.", *([""] if is_scipy else [])):
        if f"{prefix}shape" in archive:
            shape = tuple(map(int, archive[f"{prefix}shape"]))
            limits.check("nodes", shape[0], path)
            limits.check("features", shape[1], path)
            if prefix:
                parts = tuple(archive[prefix + part] for part in ("data", "indices", "indptr"))
            matrix = sp.csr_array(parts, shape=shape) if prefix else sp.load_npz(path)
            if hasattr(matrix, "check_format"):
                matrix.check_format(full_check=True)
            return matrix
    others = {"edges": [], "labels": ["y"], "features": ["x", "features"]}[role]
    others += archive.files if len(archive.files) == 1 else []
    keys = [f"{name}_matrix", name, *([] if by_name else others)]
    return next((archive[key] for key in keys if key in archive), None)


def _names(archive: Mapping[str, np.ndarray], key: str) -> np.ndarray | None:
    """Names that were pickled are left unread, and numbers stand in."""
    try:
        return archive[key].astype(str)
    except (KeyError, ValueError):
        return None
