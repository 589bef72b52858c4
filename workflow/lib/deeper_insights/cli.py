"""The `deeper-insights` command. Heavy imports wait until a command runs."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from deeper_insights.core.errors import InputError
from deeper_insights.pipeline.launch import run_snakemake
from deeper_insights.reading.options import Options

OBJECTS_BETWEEN_COLLECTIONS = 500_000  # about as many as the imports make


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        run_snakemake(sys.argv[2:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names may not fit the locale
    arguments = vars(_parser().parse_args())
    # Both were a good part of a small graph's time: BLAS starting threads that `using_threads`
    # leaves idle, and the search for garbage among the libraries, on import and on exit.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Arrow's own allocator would keep what reading freed, where NumPy cannot reuse it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

    try:
        from deeper_insights.predicting.files import predict_files, suggest_file

        command = suggest_file if "count" in arguments else predict_files
        command(config={"seed": arguments.pop("seed")}, **arguments)
    except InputError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: this graph does not fit into the memory of this machine.")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)  # as a shell reports it


class _StoreOnce(argparse.Action):
    """Refuses a second value, which would silently replace the first."""

    is_given = False

    def __call__(self, parser: Any, arguments: Any, value: Any, option: str | None = None) -> None:
        if self.is_given and (first := getattr(arguments, self.dest)) != value:
            parser.error(f"{option} is given twice, as {first} and {value}. It takes one value.")
        self.is_given = True
        setattr(arguments, self.dest, value)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deeper-insights", description="Label a graph's nodes from a few given labels."
    )
    commands = parser.add_subparsers(required=True, metavar="{predict,suggest,run}")
    add = _with_inputs(commands.add_parser("predict", help="label your own graph"))
    add("--method", help="such as cluster_expand, union or lp; default: auto")
    add("--out", required=True, type=Path, help=".csv, .tsv, .parquet, .xlsx, .gexf or .graphml")
    add("--folds", type=int, default=5, help="of the leave-out estimate; 0 skips it; default: 5")
    add("--precision", type=float, help="such as 0.9: adds the column accepted, as often right")
    add("--coverage", type=float, help="for numbers: the share within low and high; default: 0.9")
    add("--share", type=float, help="for a search: the share of the nodes that are hits, if known")
    add("--previous", help="an earlier output: lists the answers that changed since")
    add("--save-model", type=Path, help="also write the model to this file")
    add("--load-model", type=Path, help="answer with this model: for new nodes, without labels")
    add = _with_inputs(commands.add_parser("suggest", help="list the nodes to label next"))
    add("--count", required=True, type=int, help="how many nodes")
    add("--out", required=True, type=Path, help=".csv, .tsv, .parquet or .xlsx")
    add("--random", action="store_true", help="draw a random sample, for --check-labels")
    add("--skip", action="append", help="an earlier list: its nodes are not offered again")
    commands.add_parser("run", help="run the workflow in this folder, with Snakemake's arguments")
    return parser


def _with_inputs(command: argparse.ArgumentParser) -> Callable[..., object]:
    """Returns the function that adds a further argument."""
    command.register("action", None, _StoreOnce)  # in place of the default, which keeps the last
    add = command.add_argument
    add("--edges", action="append", help="source, target and perhaps weight; or a graph file")
    add("--nodes", help="a table with an id, perhaps a label, and columns of any kind")
    add("--labels", action="append", help="node and label; give it again to join more files")
    add("--features", help="node and a column per number, or node, feature and value")
    add("--corrections", action="append", help="node and label; overrides all earlier labels")
    add("--check-labels", action="append", help="a random sample, which is only scored on")
    add("--threads", type=int, help="default: one per core; the results are the same with any")
    add("--seed", type=int, default=0, help="default: 0")
    reading = command.add_argument_group("reading the files")
    for option in fields(Options):
        # Only what is given is passed on, as a loaded model has defaults of its own.
        settings: dict[str, Any] = {**option.metadata, "default": argparse.SUPPRESS}
        if option.default is False:
            settings["action"] = "store_true"
        reading.add_argument(f"--{option.name.replace('_', '-')}", **settings)
    return add
