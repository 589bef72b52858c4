"""Send a job's output to its log, and its progress and failure to the terminal as well."""

import atexit
import gc
import logging
import os
import resource
import sys
import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from deeper_insights.core.errors import InputError

SECONDS_BETWEEN_REPORTS = 5
T = TypeVar("T")

# In a job, a message of level INFO reaches the terminal and the log, and one of DEBUG the log.
logger = logging.getLogger(__name__)


def log_to(path: str, show_warnings: bool = False) -> None:
    terminal = logging.StreamHandler(os.fdopen(os.dup(2), "w"))
    terminal.setLevel(logging.INFO)
    with Path(path).open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    logger.addHandler(terminal)  # first, because the log's disk may be full
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.DEBUG)
    logger.propagate = False

    sys.excepthook = _report_error
    if show_warnings:
        warnings.showwarning = lambda message, *_: logger.warning("Warning: %s", message)
    # Searching the imported libraries for garbage, now and on exit, would slow a short job down.
    gc.freeze()
    atexit.register(gc.freeze)


def _report_error(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    if isinstance(error, InputError):
        logger.error("\n".join([f"Error: {error}", *getattr(error, "__notes__", [])]))
    else:
        logger.error("".join(traceback.format_exception(kind, error, trace)).rstrip())


def with_progress(runs: Sequence[T], job: str) -> Iterator[T]:
    """Report now and then how many runs are done. A short job does so in its log only."""
    started = reported = time.monotonic()
    for done, run in enumerate(runs, start=1):
        yield run
        now = time.monotonic()
        if now - reported >= SECONDS_BETWEEN_REPORTS or done == len(runs):
            reported, taken = now, now - started
            left = timedelta(seconds=round(taken / done * (len(runs) - done)))
            level = logging.INFO if taken >= SECONDS_BETWEEN_REPORTS else logging.DEBUG
            logger.log(level, "%s: %d of %d runs done, %s left", job, done, len(runs), left)


def peak_megabytes() -> int:
    return megabytes(resource.getrusage(resource.RUSAGE_SELF))


def megabytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
