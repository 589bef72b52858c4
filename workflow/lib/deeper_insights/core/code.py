"""Find code by its import path, and fingerprint all that it rests on."""

import ast
import hashlib
import os
import pkgutil
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import LIBRARY

DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "pyyaml"}  # where the two names differ
INSTALLED = {"site-packages", "dist-packages"}
# Reading more would hold up every start of the workflow; size and time then stand for the content.
HASHED_BYTES = 2**26
DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef


def resolve(path: str) -> Any:
    """The object at `module:name`, installed or under the working folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"Cannot import {path}: {error}{_place(error)}") from error


def _place(error: Exception) -> str:
    """The lines that failed while modules were being run."""
    if isinstance(error, SyntaxError):
        return f"\nIn {error.filename}, line {error.lineno}."
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    return "".join(f"\nIn {frame.filename}, line {frame.lineno}." for frame in frames)


def locate(module: str) -> Path | None:
    """A module's file, or a bare package's folder, found without running any of its code."""
    top, *rest = module.split(".")
    spec = find_spec(top) if top and top not in ("__main__", *sys.builtin_module_names) else None
    folders = spec.submodule_search_locations if spec else [Path.cwd() / top]
    if spec and not folders:
        return Path(spec.origin or "")
    for base in (Path(folder, *rest) for folder in folders or []):
        for path in (base / "__init__.py", base.with_name(f"{base.name}.py"), base):
            if path.exists():
                return path
    return None


def digest(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def content(path: str | Path) -> str:
    """Changes when the file or folder does, even by a rename within it or by an older copy."""
    path = Path(path)
    if not path.is_file():
        return digest(*((file.name, content(file)) for file in sorted(path.glob("*"))))
    status = path.stat()
    if status.st_size > HASHED_BYTES:
        return digest(status.st_size, status.st_mtime_ns)
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def fingerprint(script: Path, *modules: str) -> str:
    """Of a script, of `modules`, and of whatever they import, directly or not."""
    own, imported = _source(script, "")
    found = {"": own} | _marks({*imported, *modules})
    return digest(*sorted(item for item in found.items() if item[1]))


def own_files(modules: Iterable[str]) -> list[Path]:
    """Of these modules and all that they import, the files that are neither ours nor installed."""
    theirs = {name for name in modules if name and name.partition(".")[0] != LIBRARY.name}
    paths = {locate(name) for name, mark in _marks(theirs).items() if mark}
    files = (path.resolve() for path in paths if path and path.suffix == ".py")
    return sorted(
        path for path in files if not (path.is_relative_to(LIBRARY) or INSTALLED & set(path.parts))
    )


def _marks(waiting: set[str]) -> dict[str, str]:
    found = {"": ""}
    while waiting:
        module = waiting.pop()
        found[module], imported = _module(module)
        waiting |= {module.rpartition(".")[0], *imported} - found.keys()
    return {name: mark for name, mark in found.items() if name}


@cache
def _module(name: str) -> tuple[str, set[str]]:
    """A module's mark and its imports. The mark of another's installed package is its version."""
    top = name.partition(".")[0]
    path = None if top in sys.stdlib_module_names else locate(name)
    if path is None or path.is_dir():
        return "", set()
    if top != LIBRARY.name and INSTALLED & set(path.parts):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(DISTRIBUTIONS.get(top, top)) if name == top else "", set()
    if path.suffix != ".py":
        return content(path), set()
    return _source(path, name if path.stem == "__init__" else name.rpartition(".")[0])


@cache
def _source(path: Path, package: str) -> tuple[str, set[str]]:
    """A file counts together with the files beside it that it names."""
    beside = {entry.name for entry in os.scandir(path.parent) if entry.is_file()}
    mark, nodes = _read(path)
    marks, imports = [mark], set()
    for node in nodes:
        match node:
            case ast.Constant(value=str(name)) if name in beside:
                marks.append(_read(path.with_name(name))[0])
            case ast.Import(names=names):
                imports |= {alias.name for alias in names}
            case ast.ImportFrom(module=module, names=names, level=level):
                parents = package.rsplit(".", level - 1)[0] if level else ""
                base = ".".join(filter(None, [parents, module]))
                imports |= {base, *(f"{base}.{alias.name}" for alias in names)}
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__")
                | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                imports.add(package + name if name.startswith(".") else name)
    return digest(*marks), imports


def _read(path: Path) -> tuple[str, list[ast.AST]]:
    """A file's mark, and the nodes of its syntax tree. Python counts by that tree: without its
    comments, its layout, its docstrings and what only a type checker reads."""
    nodes: list[ast.AST] = []
    with suppress(SyntaxError, ValueError):  # the job that imports it will say so
        nodes += [ast.parse(path.read_bytes())] if path.suffix == ".py" else []
    documented = []
    for node in nodes:  # which grows meanwhile
        if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            node.body = []
        elif isinstance(node, DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            documented.append(node)
        nodes.extend(ast.iter_child_nodes(node))
    names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    if not names & {"__doc__", "getdoc"}:  # or the file works with its docstrings
        for node in documented:
            del node.body[0]
    return ast.dump(nodes[0], annotate_fields=False) if nodes else content(path), nodes
