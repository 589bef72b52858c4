"""Time a saved model's answer for one new node, on generated graphs of several sizes."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import generator
from deeper_insights.core.threads import using_threads
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.saved.model import Model
from deeper_insights.studies.speed import generated

FORM = "parquet"
ASKED, EDGES = 200, 10  # new nodes, and the edges of each


def measure(threads: int, sizes: list[int]) -> pd.DataFrame:
    with using_threads(threads):
        return pd.DataFrame([_timed(nodes) for nodes in sizes])


def _timed(nodes: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        generated.write_graph(folder := Path(name), nodes, FORM)
        edges, labels, features = (folder / f"{role}.{FORM}" for role in generated.ROLES)
        predictor = Predictor(edges, features)
        Model.of(predictor.fit(predictor.read(labels), folds=5)).save(path := folder / "model")
        model, megabytes = Model.load(path), path.stat().st_size / 1e6
    rng, seconds = generator("new node", nodes), []
    for _ in range(ASKED):
        numbers = rng.normal(size=generated.FEATURES[FORM])
        links = [("new", neighbour) for neighbour in rng.integers(nodes, size=EDGES)]
        start = time.process_time()
        model.predict_node("new", edges=links, features=numbers)
        seconds.append(time.process_time() - start)
    return {"nodes": nodes, "milliseconds": 1000 * np.median(seconds), "file_megabytes": megabytes}
