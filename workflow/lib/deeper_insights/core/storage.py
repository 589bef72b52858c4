"""Files that are whole or absent, and `.npz` archives that carry a format version."""

import errno
import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from deeper_insights.core.errors import InputError

FORMAT_VERSION = 2
SCRATCH = ".partial-"
NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
OWNER_ONLY = 0o700  # until a file has its permissions, nobody else may read it

PathLike = str | os.PathLike[str]


@contextmanager
def writing(path: PathLike) -> Iterator[Path]:
    """Yield a namesake in a scratch folder, which replaces `path` if the block succeeds.

    A symbolic link stays, and its target is replaced. A replaced file's permissions are kept.
    """
    path = Path(path)
    if path.parent.name.startswith(SCRATCH):  # an outer block sees to it
        yield path
        return
    with _explaining(path):
        target = _target(path)
        prefix = f"{SCRATCH}{zlib.crc32(os.fsencode(target.name)):08x}-"
        folder = target.with_name(f"{prefix}{os.getpid()}")
        try:
            for left in target.parent.glob(f"{prefix}*"):
                if not _is_running(left.name.removeprefix(prefix)):
                    shutil.rmtree(left, ignore_errors=True)
            folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            yield (scratch := folder / path.name)
            if target.exists():
                copy_permissions(target, scratch)
            scratch.replace(target)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def check_writable(path: Path) -> None:
    """Raise now what `writing` would raise after the work, and leave nothing behind."""
    with _explaining(path):
        nearest = next(folder for folder in _target(path).parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def copy_permissions(source: Path, to: Path) -> None:
    """As far as this user and this file system may."""
    status = source.stat()
    for owner in (-1, status.st_uid):  # anyone may keep a group of theirs, but only root the owner
        with suppress(OSError):
            os.chown(to, owner, status.st_gid)
    with suppress(OSError):
        shutil.copymode(source, to)


def _target(path: Path) -> Path:
    """Where any links lead. A folder, a device or a pipe must never be replaced by a file."""
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(mode := path.stat().st_mode):
            raise OSError("it is a folder" if stat.S_ISDIR(mode) else "it is not a regular file")
    return path.resolve()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        remedy = "Free some space" if error.errno in NO_ROOM else "Check the path"
        raise InputError(f"Cannot write {path}: {cause}. {remedy}, then run again.") from error


def _is_running(process: str) -> bool:
    try:
        os.kill(int(process), 0)  # signal 0 only asks
    except ProcessLookupError:
        return False
    except (PermissionError, ValueError, OverflowError):
        pass
    return True


def save_text(path: PathLike, text: str) -> None:
    with writing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def save_arrays(path: PathLike, compress: bool = False, /, **arrays: Any) -> None:
    save = np.savez_compressed if compress else np.savez
    with writing(path) as scratch, scratch.open("wb") as file:
        save(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)


def load_arrays(path: PathLike) -> dict[str, np.ndarray]:
    with Path(path).open("rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False))
            version = int(arrays.pop("format_version"))
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib and NumPy each report damage their own way
            raise InputError(
                f"{path} is damaged. Delete it and run again: the workflow will remake it."
            ) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade deeper-insights, or delete the file to remake it."
        )
    return arrays
