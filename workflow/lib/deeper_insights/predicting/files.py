"""The two commands, from a user's files to the files that they write."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from deeper_insights.core.storage import PathLike
from deeper_insights.core.threads import using_threads
from deeper_insights.predicting import output, summary, writing
from deeper_insights.predicting.arguments import as_wishes, check_whole, refuse_beside_loaded_model
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.saved.model import Model
from deeper_insights.tasks.task import Wishes, task_of

Paths = PathLike | Sequence[PathLike] | None


def predict_files(
    out: Path,
    config: Mapping[str, Any],
    edges: Paths = None,
    labels: Paths = None,
    features: PathLike | None = None,
    nodes: PathLike | None = None,
    method: str | None = None,
    corrections: Paths = None,
    check_labels: Paths = None,
    previous: PathLike | None = None,
    save_model: PathLike | None = None,
    load_model: PathLike | None = None,
    folds: int | None = None,
    threads: int | None = None,
    **options: Any,
) -> None:
    """`config` gives the seed, and stands in for a missing `method`, `folds` or wish."""
    settings = config.get("predict", {})
    given = {name: options.pop(name, None) for name in Wishes._fields}
    wishes = as_wishes(**{k: settings.get(k) if v is None else v for k, v in given.items()})
    check_whole("folds", folds := settings["folds"] if folds is None else folds, 0)
    graph = _one_or_several(edges), features, nodes
    rounds = [_paths(role) or None for role in (labels, corrections, check_labels)]
    # The previous output is not among them, and may be replaced: it is read before any writing.
    inputs = _paths(*graph, *rounds, load_model, options.get("encoder"))
    if load_model is not None:
        learning = {"labels": labels, "corrections": corrections, "check_labels": check_labels}
        refuse_beside_loaded_model(
            **learning, method=method, previous=previous, save_model=save_model
        )
        with using_threads(threads):
            return _answer_files(out, load_model, graph, inputs, wishes, options)
    model_file = Path(save_model) if save_model else None
    files = writing.PredictionFiles(out, previous is not None, model_file)
    files.check(inputs)

    with using_threads(threads):
        with _collecting_warnings() as notes:
            predictor = Predictor(*graph, method, config["seed"], config, **options)
            data = predictor.read_last(*rounds)
            if save_model is None:  # else the work may be for nodes to come
                predictor.check_leaves_work(data)
            output.check_texts(out, data.nodes, task_of(data.target).names, data.kept)
            result = predictor.fit(data, wishes, folds, previous)
            lines = result.summary
        notes += result.warnings
        named = [*inputs, *_paths(previous)]
        notes += files.write(result, named, _with_warnings(lines, notes), notes)
    _report([*summary.in_brief(result), _wrote(files.paths), _next_step(files.paths[-1])], notes)


def _answer_files(
    out: Path,
    saved: PathLike,
    graph: tuple[Paths, Paths, Paths],
    inputs: list[Path],
    wishes: Wishes,
    options: dict[str, Any],
) -> None:
    written = writing.check_answer_files(out, inputs)
    model = Model.load(saved)
    table, lines, notes = model.predict(*graph, wishes=wishes, **options)
    output.check_texts(out, pd.Index(table["node"]), model.task.names, table)
    notes += writing.write_answer_files(table, out, _with_warnings(lines, notes))
    _report([*lines, _wrote(written)], notes)


def suggest_file(
    out: Path,
    config: Mapping[str, Any],
    count: int,
    edges: Paths = None,
    labels: Paths = None,
    features: PathLike | None = None,
    nodes: PathLike | None = None,
    corrections: Paths = None,
    check_labels: Paths = None,
    random: bool = False,
    skip: Paths = None,
    threads: int | None = None,
    **options: Any,
) -> None:
    check_whole("count", count, 1)
    rounds = _paths(labels), _paths(corrections) or None, _paths(check_labels) or None
    writing.check_suggestion_file(out, _paths(edges, features, nodes, *rounds, skip))
    graph = _one_or_several(edges), features, nodes
    with using_threads(threads), _collecting_warnings() as notes:
        predictor = Predictor(*graph, seed=config["seed"], **options)
        data = predictor.read(*rounds, unlabelled_ok=True)
        task, table = task_of(data.target), predictor.suggest(data, count, random, _paths(skip))
    output.check_texts(out, pd.Index(table["node"]), task.names, table)
    notes += writing.write_suggestion_file(table, data.graph, out)
    later = "--corrections" if task.follows_ranking else "a further --labels"
    role = "--check-labels" if random else later
    advice = f"Fill in its column label{task.how_to_label}, then give it as {role}."
    _report([data.headline, f"Wrote {len(table):,} node(s) to {out}. {advice}"], notes)


def _with_warnings(lines: list[str], notes: list[str]) -> list[str]:
    return [*lines, *(f"Warning: {note}" for note in notes)]


def _wrote(paths: list[Path]) -> str:
    return f"Wrote {', '.join(map(str, paths))}"


def _next_step(page: Path) -> str:
    return (
        f"Next: review {page.name} in a browser and give its download as --corrections, "
        "or ask suggest which nodes to label."
    )


def _one_or_several(edges: Paths) -> Paths:
    return edges[0] if isinstance(edges, list) and len(edges) == 1 else edges or None


def _paths(*roles: Paths) -> list[Path]:
    lists = ([role] if isinstance(role, str | os.PathLike | None) else role for role in roles)
    return [Path(path) for paths in lists for path in paths if path]


@contextmanager
def _collecting_warnings() -> Iterator[list[str]]:
    """The list is filled when the block ends."""
    notes = list[str]()
    with warnings.catch_warnings(record=True) as caught:
        for category in (UserWarning, RuntimeWarning):
            warnings.simplefilter("always", category)
        yield notes
    notes += dict.fromkeys(str(warning.message) for warning in caught)


def _report(lines: list[str], notes: list[str]) -> None:
    print(*lines, sep="\n")
    for note in notes:
        print(f"Warning: {note}", file=sys.stderr)
