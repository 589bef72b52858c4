"""A search for more nodes like some examples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.target import Target
from deeper_insights.tasks.task import (
    Assessment,
    Calibration,
    InGraph,
    Task,
    Wishes,
    condition,
    counted_source,
)
from deeper_insights.tasks.wording import amount, percent, very_likely, with_interval
from deeper_insights.uncertainty.estimate import Estimate
from deeper_insights.uncertainty.hit_rates import (
    HitRates,
    confirms_share,
    fit_hit_rates,
    ranks_among,
)
from deeper_insights.uncertainty.sample import Evidence, Sample
from deeper_insights.uncertainty.selection import clearest, compare

# Random nodes stand in for counter-examples up to this number. Few of them are what is sought.
COUNTER_EXAMPLES = 1000
FIRST = (10, 100, 1000)  # the lengths of the lists whose hits are estimated
FEWEST_HITS = 5  # among the labels; fewer tell nothing of where the hits lie
SHARES = 7  # that are tried, of those that a random sample leaves possible
WATCHED = 100  # the first ranks, which a node is said to enter or leave
NEARLY_NONE = 1e-6  # the least that the output's six decimals tell from none
TYPICAL_TOP = 0.2  # if half the examples rank in this share, one in the lower half is suspect


@dataclass(frozen=True, eq=False)
class Search(Task):
    """A value is true for an example and false for a counter-example.

    The one output ranks the nodes. It lies between 0 and 1, but is not by itself a probability.
    """

    positive: object  # the name of the class that is sought

    name = "search"
    loss = "logistic"
    title = "a search"
    columns = ("rank", "score")
    answer = "rank"
    wishes = ("share",)
    how_to_label = " with the class's name for a hit and any other word for a miss"
    follows_ranking = True

    @property
    def names(self) -> np.ndarray:  # type: ignore[override]
        return np.array([self.positive], dtype=object)

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values[:, None]

    def strata(self, values: np.ndarray) -> np.ndarray:
        return values.astype(int)

    def background(self, values: np.ndarray) -> int:
        return max(COUNTER_EXAMPLES - int((~values).sum()), 0)

    def can_learn(self, values: np.ndarray) -> bool:
        return bool(values.any())

    def labels(self, values: np.ndarray) -> pd.Series:
        return pd.Series(np.where(values, str(self.positive), f"not {self.positive}"), dtype="str")

    def evidence(
        self, labels: np.ndarray, hidden: Sample, others: np.ndarray, in_graph: InGraph
    ) -> Evidence:
        """Examples are sought out as a rule, so the graph has to confirm a random sample."""
        found = super().evidence(labels, hidden, others, in_graph)
        if found.sample and confirms_share(hidden, others[:, 0]):
            return found
        why = "Your labels do not tell how common the class is."
        return Evidence(hidden, None, others, note=why)

    def calibrate(self, evidence: Evidence, wishes: Wishes) -> Calibration:
        """The probability at some scores, if the class's share is known."""
        if not (rates := _hit_rates(evidence, wishes)):
            return {}
        falling = np.sort(evidence.others[:, 0])[::-1]
        scores, bands = np.unique(falling[rates.middles.astype(int)], return_index=True)
        return {"scores": np.r_[0, scores, 1], "probabilities": np.r_[0, rates.mean[bands], 1]}

    def answers(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray
    ) -> pd.DataFrame:
        scores = pd.Series(outputs[:, 0], dtype=float)
        ranks = scores.rank(method="first", ascending=False).astype("Int64")
        if calibration:
            scores[:] = np.interp(scores, calibration["scores"], calibration["probabilities"])
        return pd.DataFrame({"rank": ranks, "score": scores.round(6)})

    def table(
        self, outputs: np.ndarray, calibration: Calibration, support: np.ndarray, given: Target
    ) -> pd.DataFrame:
        """Only a label scores 0 or 1, so the examples come first and the counter-examples last."""
        return super().table(
            outputs.clip(NEARLY_NONE, 1 - NEARLY_NONE), calibration, support, given
        )

    def in_order(self, table: pd.DataFrame) -> pd.DataFrame:
        """Ranked anew, as known and new nodes may each have been ranked by themselves."""
        table = table.sort_values(["score", "rank"], ascending=[False, True])
        ranks = pd.Series(range(1, len(table) + 1), table.index, "Int64")
        return table.assign(rank=ranks.where(table["score"].notna()))

    def estimate(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> Assessment:
        nodes, ranking = len(evidence.others), _where_examples_rank(evidence)
        if not (rates := _hit_rates(evidence, wishes)):
            unknown = f"How many hits to expect is not known. {_why_not(evidence, wishes)}"
            return Assessment(" ".join([*ranking, unknown]))
        precision, share = rates.average_precision(), rates.share
        hits = {count: rates.hits(count) for count in FIRST if count <= nodes}
        estimates = {"average_precision": precision, "baseline": Estimate(share)}
        estimates |= {f"hits_at_{count}": found for count, found in hits.items()}
        whole, count = "{:,.0f}".format, max((n for n in hits if n <= WATCHED), default=nodes)
        found = rates.hits(count)
        assumed = "This holds if the share that you gave is right and your examples are typical."
        headline = (
            f"Expect about {whole(found.value)} hits among the first {count} "
            f"unlabelled nodes{very_likely(found, whole)}. A random order would have "
            f"{amount(share * count)}. {assumed if wishes.share else condition(evidence)}"
        )
        source = "your labels and the share" if wishes.share else counted_source(evidence)
        details = [
            f"Average precision: {with_interval(precision)}, from {source}",
            f"The class's share, and a random order's average precision: {amount(100 * share)}%",
            *(f"Hits among the first {n:,}: {with_interval(e, whole)}" for n, e in hits.items()),
            *ranking,
        ]
        figure = f"Estimated average precision: {percent(precision.value)}"
        return Assessment(headline, figure, details, estimates)

    def about_new(
        self, evidence: Evidence, calibration: Calibration, wishes: Wishes, table: pd.DataFrame
    ) -> str:
        hits = (
            f"Expect about {table['score'].sum():,.0f} hit(s) among them. " if calibration else ""
        )
        return hits + self.about_wishes(evidence, calibration, wishes)

    def about_wishes(self, evidence: Evidence, calibration: Calibration, wishes: Wishes) -> str:
        if calibration:
            return "As the class's share is known, each score is the probability of a hit."
        return "The scores only rank the nodes, and are no probabilities."

    def score(self, table: pd.DataFrame, truth: np.ndarray) -> float:
        """The average precision."""
        if not truth.any():
            raise InputError(f"labels: a score needs at least one '{self.positive}' among them.")
        hits = truth[np.argsort(_ranks(table), kind="stable")]
        return float(np.mean((hits.cumsum() / np.arange(1, len(hits) + 1))[hits]))

    def losses(self, table: pd.DataFrame, truth: np.ndarray) -> np.ndarray:
        """The share of the rows of the other kind that a row is on the wrong side of."""
        merit = -_ranks(table)
        above_hit = ranks_among(merit, merit[~truth]) / max(np.count_nonzero(~truth), 1)
        below_miss = ranks_among(-merit, -merit[truth]) / max(np.count_nonzero(truth), 1)
        return np.where(truth, above_hit, below_miss)

    def suspects(self, evidence: Evidence, calibration: Calibration) -> pd.DataFrame:
        """Only if the search works: examples that rank low, and others that rank above most."""
        hidden, others = evidence.hidden, evidence.others[:, 0]
        places = ranks_among(hidden.outputs[:, 0], others) / max(len(others), 1)
        examples = places[hidden.truth]
        rows = np.empty(0, dtype=int)
        if len(examples) >= FEWEST_HITS and np.median(examples) < TYPICAL_TOP:
            above_most = places < np.quantile(examples, 0.25)
            rows = np.flatnonzero(np.where(hidden.truth, places > 0.5, above_most))
            rows = rows[np.argsort(-np.abs(places - ~hidden.truth)[rows], kind="stable")]
        columns = {
            "given": self.labels(hidden.truth[rows]),
            "likelier": self.labels(~hidden.truth[rows]),
            "score": self.answers(hidden.outputs[rows], calibration, hidden.support[rows])["score"],
        }
        return pd.DataFrame(columns).set_axis(hidden.nodes[rows])

    def doubt(self, outputs: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        return outputs[:, 0]

    def guesses(self, table: pd.DataFrame) -> tuple[pd.Series, pd.Series | float]:
        """The name to copy if the node is a hit, and its score."""
        return pd.Series(str(self.positive), table.index), table["score"]

    def to_review(self, outputs: np.ndarray, table: pd.DataFrame) -> tuple[np.ndarray, str]:
        return table["rank"].dropna().sort_values().index.to_numpy(), "the best candidates"

    def changes(self, before: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
        """Of the nodes without a label, those that entered or left the first `WATCHED`."""
        free = (before["source"] != "given").to_numpy() & (now["source"] != "given").to_numpy()
        old, new = (1 + _ranks(table)[free].argsort().argsort() for table in (before, now))
        change = pd.Series(0.0, now.index)
        change[free] = ((old <= WATCHED) != (new <= WATCHED)) * np.abs(np.log(new / old))
        return change

    def share_changed(self, changes: pd.Series) -> float:
        return float((changes > 0).sum() / (2 * WATCHED))


def _ranks(table: pd.DataFrame) -> np.ndarray:
    return pd.to_numeric(table["rank"], errors="coerce").to_numpy(float, na_value=np.inf)


def _measured_on(evidence: Evidence, wishes: Wishes) -> Sample | None:
    """Labels that show where the hits lie, if the class's share is known."""
    sample = evidence.sample
    if wishes.share and not (sample and sample.truth.sum() >= FEWEST_HITS):
        sample = None if _follow_the_ranking(evidence) else evidence.hidden
    enough = sample and len(evidence.others) and sample.truth.sum() >= FEWEST_HITS
    return sample if enough else None


def _follow_the_ranking(evidence: Evidence) -> bool:
    """Labels from the top of an earlier ranking show in counter-examples that rank high."""
    scores = evidence.hidden.outputs[~evidence.hidden.truth, 0]
    return bool(clearest([compare(scores, evidence.others[:, 0], "", "rank high")]))


def _hit_rates(evidence: Evidence, wishes: Wishes) -> HitRates | None:
    if not (sample := _measured_on(evidence, wishes)):
        return None
    if wishes.share:
        shares = np.array([wishes.share])
    else:  # quantiles of Jeffreys's posterior
        counts = np.count_nonzero(sample.truth), np.count_nonzero(~sample.truth)
        shares = betaincinv(*np.add(counts, 0.5), (np.arange(SHARES) + 0.5) / SHARES)
    return fit_hit_rates(sample, evidence.others[:, 0], shares)


def _why_not(evidence: Evidence, wishes: Wishes) -> str:
    if wishes.share and _follow_the_ranking(evidence):
        return "Your labels follow an earlier ranking. Give such rounds as --corrections."
    if wishes.share or evidence.sample:
        return f"That needs at least {FEWEST_HITS} hits among the {evidence.source}."
    return (
        f"{evidence.note} For a figure, give its share of the nodes as --share, or label a random "
        "sample (suggest --random) and give it as --check-labels."
    )


def _where_examples_rank(evidence: Evidence) -> list[str]:
    """This needs no share."""
    hidden, others = evidence.hidden, evidence.others[:, 0]
    if hidden.truth.sum() < FEWEST_HITS or not len(others):
        return []
    rank = 1 + int(np.median(ranks_among(hidden.outputs[hidden.truth, 0], others)))
    return [
        f"While hidden, half of your examples rank among the first {rank:,} of {len(others):,} "
        f"unlabelled nodes; by chance it would be the first {len(others) // 2:,}."
    ]
