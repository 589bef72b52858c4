"""Compiled code is kept between processes, and a cache that fails costs only the compilation."""

import resource
import runpy
import signal

import numba
import pytest

from deeper_insights.core import compiler

SCRIPT = """
import runpy
from pathlib import Path

from deeper_insights.core.compiler import entry_point

FACTOR = runpy.run_path(Path(__file__).with_name("factor.py"))["FACTOR"]

@entry_point
def times(x):
    return FACTOR * x
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports the script anew, as another process would: the result, and whether it was cached."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "script.py").write_text(SCRIPT)

    def run(factor=2):

        (tmp_path / "factor.py").write_text(f"FACTOR = {factor}")
        compiler._revision.cache_clear()
        times = runpy.run_path(tmp_path / "script.py", run_name="builtins")["times"]
        return times(21), bool(times.dispatcher.stats.cache_hits)

    return run


def test_an_edit_to_a_neighbouring_file_is_compiled(run):
    assert [run(2), run(2), run(3)] == [(42, False), (42, True), (63, False)]


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"\xff" * len(data),
    "a hole": lambda data: (
        data[: len(data) // 8].ljust(len(data) // 4, b"\0") + data[len(data) // 4 :]
    ),
}


@pytest.mark.parametrize("ending", ["nbi", "nbc", "checksum"])
def test_a_damaged_cache_is_made_again(run, tmp_path, ending):
    run()
    for damage in DAMAGE.values():
        [file] = tmp_path.glob(f"__pycache__/*.{ending}")
        file.write_bytes(damage(file.read_bytes()))
        assert [run(), run()] == [(42, False), (42, True)]


@pytest.mark.parametrize("ending", ["nbi", "nbc", "checksum"])
def test_a_file_that_cannot_be_replaced_is_done_without(run, tmp_path, ending):
    run()
    [file] = tmp_path.glob(f"__pycache__/*.{ending}")
    file.unlink()
    file.mkdir()
    assert run() == (42, False)


def test_no_folder_for_the_cache_is_needed(run, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    assert [run(), run()] == [(42, False), (42, False)]


def test_a_full_disk_is_done_without(run):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        result = run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [result, run(), run()] == [(42, False), (42, False), (42, True)]
