"""A method in stages, as the workflow runs it: each job makes one part for all runs, and reads
the parts that it needs from the files of earlier jobs."""

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from deeper_insights.core.logs import logger, with_progress
from deeper_insights.core.storage import PathLike, load_arrays, save_arrays
from deeper_insights.expansion.result import Expansion
from deeper_insights.graphs.graph import Graph
from deeper_insights.learning.drawn import DrawnRun, drawn_runs
from deeper_insights.learning.kept import Arrays, KeptRuns
from deeper_insights.learning.learner import Learner, Run
from deeper_insights.learning.predictions import Predictions
from deeper_insights.settings.methods import Method, Step

EXPANDED = ("claims", "opinions")  # an Expansion's fields, as the files name them


class Stage(Learner):
    """`files` are a job's inputs: `graph`, and perhaps `given`, `validation`, `kept_since` and the
    lists `embeddings`, `expansions` and `teachers`, whose files are named after what they hold.
    `fingerprint` is that of the settings and the code of the part that the job makes.
    """

    current: DrawnRun  # the run that is being computed

    def __init__(
        self,
        files: Mapping[str, Any],
        seed: int,
        dataset: str,
        budgets: Sequence[str] = (),
        fingerprint: str = "",
    ) -> None:
        super().__init__(Graph.load(files["graph"]), seed, dataset)
        self.files, self.dataset = files, dataset
        self.budgets, self.fingerprint = budgets, fingerprint
        self.runs = drawn_runs(files, budgets, self.seed) if budgets else []
        self.stored = {
            kind: {Path(path).stem: load_arrays(path) for path in files.get(kind, [])}
            for kind in ("embeddings", "expansions", "teachers")
        }

    def embedding(self, step: Step) -> np.ndarray:
        stored = self.stored["embeddings"].get(step.name)
        return stored["embedding"] if stored else super().embedding(step)

    def expansion(self, step: Step, run: Run) -> Expansion:
        if stored := self.stored["expansions"].get(step.name):
            return Expansion(*_expanded(stored, self.current))
        return super().expansion(step, run)

    def teaching(self, teacher: Method, run: Run) -> tuple[np.ndarray, np.ndarray]:
        return _taught(self.stored["teachers"][teacher.id], self.current)

    def embed(self, step: Step, path: PathLike) -> None:
        self.load(step)
        started = time.process_time()
        embedding = self.embedding(step)
        save_arrays(path, embedding=embedding, seconds=self._seconds(time.process_time() - started))

    def expand(self, step: Step, path: PathLike) -> None:
        def compute(run: Run) -> Arrays:
            parts = zip(EXPANDED, self.expansion(step, run), strict=True)
            return {name: part for name, part in parts if part is not None}

        results, seconds = self._results(step, self.runs, compute, Path(path))
        arrays = {
            name: [drawn.dataset_columns(results[drawn.row].pop(name)) for drawn in self.runs]
            for name in EXPANDED
            if name in results[0]
        }
        save_arrays(path, "opinions" not in arrays, **arrays, seconds=seconds)

    def train(self, method: Method, runs: int, path: PathLike) -> None:
        """A method that this graph cannot have is stored with no runs."""

        def compute(run: Run) -> Arrays:
            outcome = self.outcome(method, run)
            return {
                "labels": outcome.outputs.argmax(axis=1).astype(np.int16),
                "confidence": outcome.outputs.max(axis=1).astype(np.float32),
                "trained_on": np.asarray(outcome.trained_on, np.int16),
                "chosen": outcome.chosen,
            }

        wanted = self.runs[: runs * len(self.budgets)] if self.can_run(method) else []
        results, seconds = self._results(method, wanted, compute, Path(path))
        rows = [
            (
                drawn.dataset_labels(result["labels"]),
                result["confidence"],
                drawn.dataset_labels(result["trained_on"]),
                str(result["chosen"]),
            )
            for drawn, result in zip(wanted, results, strict=True)
        ]
        Predictions.of(rows, seconds).save(path)

    def _results(
        self,
        part: Step | Method,
        runs: list[DrawnRun],
        compute: Callable[..., Arrays],
        output: Path,
    ) -> tuple[list[Any], float]:
        """Each run's result, kept or computed, and the mean of their CPU times."""
        job = f"{part.kind.title()} {part.name} on {self.dataset}"
        fingerprints = list(map(self._fingerprint_of, runs))
        with closing(KeptRuns(output.with_suffix(".kept"))) as kept:
            results: list[Any] = [kept.get(drawn.name, fingerprints[drawn.row]) for drawn in runs]
            new = [drawn for drawn in runs if results[drawn.row] is None]
            if found := len(runs) - len(new):
                logger.info("%s: %d of %d runs are kept from before", job, found, len(runs))
            if new:
                self.load(part)
            for drawn in with_progress(new, job):
                self.current, started = drawn, time.process_time()
                results[drawn.row] = compute(drawn.run) | {"seconds": time.process_time() - started}
                kept.put(drawn.name, fingerprints[drawn.row], results[drawn.row])
            if spare := len(kept) - len(runs):
                message = "%s (%.1f MB) also keeps %d runs that are not asked for now"
                logger.info(message, kept.path, kept.path.stat().st_size / 1e6, spare)
        seconds = sum(float(result["seconds"]) for result in results) / max(len(runs), 1)
        return results, self._seconds(seconds)

    def _fingerprint_of(self, drawn: DrawnRun) -> str:
        """Of all that a run is computed from, and of nothing that the other runs could change."""
        given, seed, validation = drawn.run
        arrays = [given] if validation is None else [given, validation]
        for stored in self.stored["expansions"].values():
            arrays += _expanded(stored, drawn)
        for stored in self.stored["teachers"].values():
            arrays += _taught(stored, drawn)
        return _digest(f"{self._fingerprint_of_all_runs}{seed}", arrays)

    @cached_property
    def _fingerprint_of_all_runs(self) -> str:
        text = self.fingerprint
        for path in filter(None, map(self.files.get, ("graph", "kept_since"))):
            with Path(path).open("rb") as file:
                text += hashlib.file_digest(file, "sha256").hexdigest()
        return _digest(text, (each["embedding"] for each in self.stored["embeddings"].values()))

    def _seconds(self, own: float) -> float:
        """With those of the parts that it rests on."""
        earlier = (arrays for kind in self.stored.values() for arrays in kind.values())
        return own + sum(float(arrays.get("seconds", 0)) for arrays in earlier)


def _expanded(stored: Arrays, drawn: DrawnRun) -> list[np.ndarray]:
    return [drawn.method_columns(stored[name][drawn.row]) for name in EXPANDED if name in stored]


def _taught(stored: Arrays, drawn: DrawnRun) -> tuple[np.ndarray, np.ndarray]:
    return drawn.method_labels(stored["labels"][drawn.row]), stored["confidence"][drawn.row]


def _digest(text: str, arrays: Iterable[np.ndarray]) -> str:
    digest = hashlib.sha256(text.encode())
    for array in arrays:
        digest.update(f"{array.dtype}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
