"""The runs that a job has finished, in a file that outlives the job.

Snakemake deletes a job's output before it runs the job again, so this file is none of its outputs.
"""

import io
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from deeper_insights.core.errors import InputError

Arrays = dict[str, Any]


class KeptRuns:
    """One result for each run's name, so a changed setting replaces results and adds none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not self._open():  # a damaged file is started anew
            path.unlink(missing_ok=True)
            self._open()
        self._write("PRAGMA synchronous = OFF")  # a power cut then costs only a retraining
        self._write("CREATE TABLE IF NOT EXISTS runs (name PRIMARY KEY, checksum, record)")

    def __len__(self) -> int:
        return self.database.execute("SELECT count(*) FROM runs").fetchone()[0]

    def get(self, name: str, fingerprint: str) -> Arrays | None:
        """Nothing if the run is new, was made from something else, or is damaged."""
        query = "SELECT checksum, record FROM runs WHERE name = ?"
        with suppress(sqlite3.DatabaseError, TypeError):
            for checksum, saved in self.database.execute(query, (name,)).fetchall():
                if checksum == _checksum(fingerprint, saved):
                    record = np.load(io.BytesIO(saved), allow_pickle=False)
                    return {field: record[field].copy() for field in record.dtype.names}
        return None

    def put(self, name: str, fingerprint: str, arrays: Arrays) -> None:
        # As the fields of one record, which is saved several times sooner than an .npz archive.
        values = tuple(map(np.asarray, arrays.values()))
        kind = [(key, value.dtype, value.shape) for key, value in zip(arrays, values, strict=True)]
        np.save(file := io.BytesIO(), np.array(values, kind), allow_pickle=False)
        saved = file.getvalue()
        self._write(
            "REPLACE INTO runs VALUES (?, ?, ?)", name, _checksum(fingerprint, saved), saved
        )

    def close(self) -> None:
        self.database.close()

    def _open(self) -> bool:
        """Whether the file is sound."""
        # Only one job uses a file, and some cluster file systems have no locks.
        address = f"{self.path.absolute().as_uri()}?nolock=1"
        self.database = sqlite3.connect(address, isolation_level=None, uri=True)
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            return self.database.execute("PRAGMA quick_check").fetchone() == ("ok",)
        return False

    def _write(self, statement: str, *values: str | bytes) -> None:
        try:
            self.database.execute(statement, values)
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"Cannot write {self.path}: {error}. Free some space or delete it, then run again."
            ) from error


def _checksum(fingerprint: str, saved: bytes) -> str:
    return f"{fingerprint} {zlib.crc32(saved)}"
