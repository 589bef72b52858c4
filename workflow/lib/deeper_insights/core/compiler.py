"""Numba's decorators as this project uses them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

from deeper_insights.core import vector
from deeper_insights.core.code import content, digest


@cache
def _revision(folder: Path) -> str:
    """Part of the name of the cached code. Numba notices edits to a function's own file only, and
    nodes with different CPUs that share one name can overwrite each other's machine code."""
    files = [*sorted(folder.glob("*.py")), Path(__file__), Path(vector.__file__)]
    return digest(*map(content, files), get_host_cpu_name(), get_host_cpu_features().flatten())


class _EntryPoint:
    """Numba runs whatever its cache holds, so its files are used only if their checksum fits."""

    def __init__(self, function: Callable[..., Any]) -> None:
        source = Path(function.__code__.co_filename)
        function.__qualname__ += f"_{_revision(source.parent)}"
        self.function, self.name = function, f"{source.stem}.{function.__qualname__}"

    def __call__(self, *arguments: Any) -> Any:
        compilations = self.dispatcher.stats.cache_misses.total()
        try:
            result = self.dispatcher(*arguments)
        except OSError:  # from the cache, before the call: compiled code opens no file
            self.dispatcher = self._jit(cache=False)
            return self.dispatcher(*arguments)
        folder, _, misses = self.dispatcher.stats
        if folder and misses.total() > compilations:
            with suppress(OSError):
                self._checksum_file(folder).write_bytes(self._checksum(folder))
        return result

    @cached_property
    def dispatcher(self) -> Any:
        try:
            cached = self._jit(cache=True)
            folder = cached.stats.cache_path
            stored = self._checksum_file(folder)
            if not stored.exists() or stored.read_bytes() != self._checksum(folder):
                for file in self._cache_files(folder):
                    file.unlink(missing_ok=True)
        except (OSError, RuntimeError):  # the latter if Numba finds no folder that it can write
            return self._jit(cache=False)
        return cached

    def _jit(self, cache: bool) -> Any:
        return numba.njit(cache=cache, error_model="numpy", nogil=True)(self.function)

    def _cache_files(self, folder: str) -> list[Path]:
        return sorted(Path(folder).glob(f"{self.name}-*.nb[ic]"))

    def _checksum_file(self, folder: str) -> Path:
        return Path(folder, f"{self.name}.checksum")

    def _checksum(self, folder: str) -> bytes:
        return digest(*map(content, self._cache_files(folder))).encode()


def entry_point(function: Callable[..., Any]) -> Any:
    """Called from Python, and compiled once per kind of CPU. A damaged or unwritable cache costs
    only the time to compile."""
    return _EntryPoint(function)


def compiled(function: Callable[..., Any]) -> Any:
    """Called from compiled code only, which spares compiling its Python wrappers."""
    options: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return numba.njit(**options)(function)
