"""What is each part of `cluster_expand` worth?"""

from dataclasses import replace

import pandas as pd

from deeper_insights.settings.methods import Method
from deeper_insights.studies.audit import ablated
from deeper_insights.studies.case import Case


def measure(case: Case, budget: str, runs: int) -> pd.DataFrame:
    variants = {name: _ablated(case, name) for name in ablated.VARIANTS}
    variants["no network"] = case.config.method("cluster_expand", blend=1)
    variants["network alone"] = case.config.method("cluster_expand", blend=0)
    rows = [
        (case.dataset, budget, name, *scored)
        for name, variant in variants.items()
        for scored in case.accuracies(variant, budget, runs)
    ]
    return pd.DataFrame(rows, columns=["dataset", "budget", "variant", "run", "accuracy"])


def _ablated(case: Case, variant: str) -> Method:
    method, path = case.config.method("cluster_expand"), f"{ablated.__name__}:grow"
    step = method.expansion and replace(method.expansion, path=path, options={"variant": variant})
    return replace(method, expansion=step)
