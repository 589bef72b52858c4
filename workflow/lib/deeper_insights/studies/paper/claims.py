"""The paper's ten claims, each turned into inequalities that the runs confirm, refute or leave
open. Where the paper gives a figure, a quarter of it is tolerated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from deeper_insights.evaluation.paired import by_run, compare
from deeper_insights.evaluation.published import KEY
from deeper_insights.evaluation.verdicts import (
    NOT_MEASURED,
    Support,
    above_zero,
    all_above_zero,
    at_least,
    signed,
)
from deeper_insights.settings import budgets
from deeper_insights.settings.catalogue import NAMED, PAPER
from deeper_insights.studies.paper.karate import PAPER_DEPTHS, like_the_figure

EXPANSIONS = ["cotraining", "selftraining", "union", "intersection"]
RIVALS = ["lp", "cheby", "gcn_noval", "gcn_val", "cotraining", "selftraining", "intersection"]


class Finding(NamedTuple):
    measured: str
    support: Support


class NotMeasuredError(Exception):
    """The configuration left out a cell that a claim needs."""


@dataclass
class Evidence:
    scores: pd.DataFrame
    separation: pd.DataFrame
    convergence: pd.DataFrame

    def __post_init__(self) -> None:
        self.cells = dict(list(self.scores.set_index("run").groupby(KEY, sort=False)))

    def runs(self, dataset: str, budget: str, method: str, value: str = "accuracy") -> pd.Series:
        if (dataset, budget, method) not in self.cells:
            raise NotMeasuredError
        return self.cells[dataset, budget, method][value]

    def lead(self, dataset: str, budget: str, method: str, other: str) -> pd.Series:
        return self.runs(dataset, budget, method) - self.runs(dataset, budget, other)

    def rates(self, dataset: str) -> list[str]:
        found = {b for d, b, _ in self.cells if d == dataset and budgets.is_rate(b)}
        if not found:
            raise NotMeasuredError
        return sorted(found, key=budgets.amount)

    def expansion_leads(self, dataset: str, budget: str) -> list[pd.Series]:
        return [self.lead(dataset, budget, method, "gcn_noval") for method in EXPANSIONS]


def _per_graph(values: list[float], form: str) -> str:
    pairs = zip(PAPER, values, strict=True)
    return ", ".join(f"{NAMED[dataset].title} {form.format(value)}" for dataset, value in pairs)


def convolution_helps(evidence: Evidence) -> Finding:
    gain = evidence.lead("cora", "20perclass", "gcn_1layer", "fcn_1layer")
    return Finding(f"{gain.mean():+z.1f} points", all_above_zero([gain - 13.5, 22.5 - gain]))


def two_layers_separate(evidence: Evidence) -> Finding:
    scores = evidence.separation.pivot(index="run", columns="layers", values="silhouette")
    scores = scores[list(PAPER_DEPTHS)]
    means = ", ".join(f"{mean:.2f}" for mean in scores.mean())
    text = (
        f"silhouette at 1 to 5 layers: {means}; two are best in "
        f"{like_the_figure(scores)[0]:.0f}% of {len(scores)} draws"
    )
    return Finding(text, all_above_zero([scores[2] - scores[k] for k in scores if k != 2]))


def smoothing_converges(evidence: Evidence) -> Finding:
    left = evidence.convergence["distance"].max()
    exact = signed(1e-9 - left, p=0)  # nothing is sampled
    return Finding(f"relative distance {left:.0e} after 1000 steps", exact)


def gcn_degrades(evidence: Evidence) -> Finding:
    if any(len(evidence.rates(dataset)) < 2 for dataset in PAPER):
        raise NotMeasuredError
    low, high = (
        [evidence.lead(d, evidence.rates(d)[end], "gcn_noval", "lp") for d in PAPER]
        for end in (0, -1)
    )
    margins = [-lead for lead in low] + [b - a for a, b in zip(low, high, strict=True)]
    text = "; ".join(
        f"at the {name} rate {_per_graph([lead.mean() for lead in leads], '{:+z.1f}')}"
        for name, leads in (("lowest", low), ("highest", high))
    )
    return Finding(f"GCN-V minus LP {text}", all_above_zero(margins))


def expansion_gains(evidence: Evidence) -> Finding:
    gains, parts = [], []
    cells = (("cora", "1pct", 0.23), ("citeseer", "1pct", 0.28), ("pubmed", "0.05pct", 0.37))
    for dataset, budget, claimed in cells:
        leads = evidence.expansion_leads(dataset, budget)
        base = evidence.runs(dataset, budget, "gcn_noval")
        gains.append(max(lead.mean() for lead in leads) / base.mean())
        parts.append(at_least(1, [above_zero(lead - 0.75 * claimed * base) for lead in leads]))
    return Finding(_per_graph(gains, "{:+z.0%}"), at_least(len(parts), parts))


def union_is_best(evidence: Evidence) -> Finding:
    """By the tests of the paired table, which are corrected already."""
    rates, closest, parts = evidence.rates("cora"), [], []
    for rate in rates:
        leads = {rival: evidence.lead("cora", rate, "union", rival).mean() for rival in RIVALS}
        closest.append(min(leads.values()))
        runs = by_run(evidence.scores.query("dataset == 'cora' and budget == @rate"))
        tests = compare(runs, [("union", other) for other in runs if other != "union"])
        p = tests.set_index("other")["p_holm"]
        parts += [signed(leads[rival], p[rival]) for rival in RIVALS]
    text = f"best at {sum(lead > 0 for lead in closest)} of {len(rates)} rates"
    text += f"; lead over the best rival {min(closest):+z.1f} to {max(closest):+z.1f}"
    return Finding(text, Support(max(s.true for s in parts), min(s.false for s in parts)))


def advantage_fades(evidence: Evidence) -> Finding:
    leads = [evidence.expansion_leads(dataset, "20perclass") for dataset in PAPER]
    text = _per_graph([max(lead.mean() for lead in graph) for graph in leads], "{:+z.1f}")
    margins = [2 - lead for graph in leads for lead in graph]
    return Finding(f"the largest lead: {text}", all_above_zero(margins))


def union_beats_baselines(evidence: Evidence) -> Finding:
    union = evidence.runs("cora", "2pct", "union")
    return Finding(f"{union.mean():.1f}", above_zero(union - 75.7))


def cheby_is_poor(evidence: Evidence) -> Finding:
    leads = [evidence.lead(d, r, "gcn_noval", "cheby") for d in PAPER for r in evidence.rates(d)]
    text = f"below GCN-V at {sum(lead.mean() > 0 for lead in leads)} of {len(leads)} rates"
    return Finding(text, at_least(len(leads) // 2 + 1, list(map(above_zero, leads))))


def pseudo_labels_trade_off(evidence: Evidence) -> Finding:
    def mean(dataset: str, method: str, value: str) -> pd.Series:
        cells = [evidence.runs(dataset, rate, method, value) for rate in evidence.rates(dataset)]
        return pd.concat(cells, axis=1).mean(axis=1)

    texts, margins = [], []
    for value, winner, form in (
        ("added_precision", "intersection", "{:+z.1f} points"),
        ("added_labels", "union", "{:+z.0f} labels"),
    ):
        others = [method for method in EXPANSIONS if method != winner]
        leads = [[mean(d, winner, value) - mean(d, m, value) for m in others] for d in PAPER]
        closest = [min(lead.mean() for lead in graph) for graph in leads]
        texts.append(f"{winner.title()}'s lead: {_per_graph(closest, form)}")
        margins += [lead for graph in leads for lead in graph]
    return Finding("; ".join(texts), all_above_zero(margins))


CLAIMS: list[tuple[str, str, Callable[[Evidence], Finding]]] = [
    (
        "One convolution lifts a one-layer network by about 18 points on Cora.",
        "the gain is 13.5 to 22.5 points",
        convolution_helps,
    ),
    (
        "On the karate club two layers separate the factions best; more mix them again.",
        "the mean silhouette is highest at two layers",
        two_layers_separate,
    ),
    (
        "Repeated smoothing converges on each component, to a constant or to a multiple of the "
        "root of the degree.",
        "both forms come within 1e-9 of that limit",
        smoothing_converges,
    ),
    (
        "With scarce labels a GCN degrades faster than LP, and without validation falls below it.",
        "on each graph GCN-V loses more than LP, and is below it at the lowest rate",
        gcn_degrades,
    ),
    (
        "The best expansion beats GCN-V by a relative 23% (Cora, 1%), 28% (CiteSeer, 1%) and "
        "37% (PubMed, 0.05%).",
        "on each graph some expansion gains at least three quarters of the paper's figure",
        expansion_gains,
    ),
    (
        "Union is the best method on Cora at every rate.",
        "the paired table finds it ahead of each of the paper's other methods at each rate",
        union_is_best,
    ),
    (
        "With enough labels the advantage disappears.",
        "at 20 per class each of the four expansions leads GCN-V by under 2 points on each graph",
        advantage_fades,
    ),
    (
        "Union with 54 labels on Cora beats the earlier baselines that had 140.",
        "it is above the best of them, 75.7",
        union_beats_baselines,
    ),
    ("Cheby does poorly in most settings.", "it is below GCN-V at most rates", cheby_is_poor),
    (
        "Intersection's added labels are the most precise, and Union's the most numerous.",
        "each leads the other three expansions on each graph, averaged over the rates",
        pseudo_labels_trade_off,
    ),
]


def judge(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for number, (statement, criterion, measure) in enumerate(CLAIMS, start=1):
        try:
            measured, support = measure(evidence)
            rows.append((number, statement, criterion, measured, support.verdict))
        except NotMeasuredError:
            rows.append((number, statement, criterion, "left out of this run", NOT_MEASURED))
    return pd.DataFrame(rows, columns=["claim", "statement", "holds_if", "measured", "verdict"])
