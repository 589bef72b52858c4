"""A fitted model that can be saved. It repeats its answers, and answers for new nodes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import generator
from deeper_insights.core.storage import PathLike
from deeper_insights.features.columns import encoder
from deeper_insights.graphs.target import Target
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.saved import archive, drift
from deeper_insights.predicting.saved.arrivals import NEW, Arrivals, Layers, Situation
from deeper_insights.predicting.saved.edges import EdgeRules
from deeper_insights.predicting.saved.ensemble import Ensemble
from deeper_insights.predicting.saved.known import KnownNodes
from deeper_insights.predicting.saved.memory import Memory
from deeper_insights.predicting.saved.network import Network
from deeper_insights.predicting.saved.reader import Batch, Reader
from deeper_insights.predicting.saved.student import Guesses, Student
from deeper_insights.predicting.saved.teacher import FOLDS, Teacher
from deeper_insights.predicting.tables import with_kept
from deeper_insights.reading.edges.links import SharedValues
from deeper_insights.reading.edges.two_kinds import Kinds
from deeper_insights.reading.ids import fold
from deeper_insights.reading.options import hint
from deeper_insights.tasks.registry import TASKS
from deeper_insights.tasks.task import NO_WISHES, Calibration, Task, Wishes, task_of
from deeper_insights.tasks.wording import counted
from deeper_insights.uncertainty.sample import Evidence, Sample

NOTABLE_SHARE = 0.2  # of the new nodes; fewer are not worth a refit, however unlike they are
IN_WORDS = {
    Situation.LINKED: "with edges to the known graph",
    Situation.APART: "with edges to new nodes only",
    Situation.ALONE: "without edges",
}


class Answers(NamedTuple):
    table: pd.DataFrame
    summary: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Record:
    """How some nodes fared when their labels were hidden, and the calibration that follows."""

    evidence: Evidence
    calibration: Calibration
    traits: list[np.ndarray]  # of groups of old nodes; new nodes should be like one of them


@dataclass(frozen=True, eq=False)
class Model:
    reader: Reader
    known: KnownNodes
    student: Student
    wishes: Wishes
    record: Record  # of the known nodes
    records: list[Record]  # of new nodes, for each `Situation`

    @classmethod
    def of(cls, result: Result) -> Self:
        """This fits the method up to five more times, with nodes hidden."""
        data, evidence = result.data, result.evidence
        fitted = data.graph, result.target, result.outputs, result.of_labelled_kind
        labelled, rng = result.given | data.check.is_given, generator(result.seed, "student")
        student, held_out = Student.of(Teacher(*fitted, result.refit), labelled, rng)
        linked = held_out[Situation.LINKED][0]
        records = [_record(result, student, *each, linked) for each in held_out]
        without_others = evidence._replace(others=evidence.others[:0])  # they are among the outputs
        record = Record(without_others, result.calibration, [])
        assert data.settled is not None
        reader = Reader.of(data.settled, data.graph)
        return cls(reader, KnownNodes.of(result), student, result.wishes, record, records)

    def save(self, path: PathLike) -> None:
        archive.save(path, self)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model = archive.load(path, cls, STORED)
        model.reader.encoder.relocate(None, "cpu")  # this machine may have no GPU
        return model

    @property
    def task(self) -> Task:
        return task_of(self.known.target)

    def predict(
        self,
        graph: Any = None,
        features: Any = None,
        nodes: Any = None,
        wishes: Wishes = NO_WISHES,
        **reading_options: Any,
    ) -> Answers:
        """A row for each node of the input. Without any input, for the known nodes."""
        self._check_target(reading_options.get("target"), reading_options.get("positive"))
        model = self._with_wishes(wishes)
        batch = self.reader.read(self.known, graph, features, nodes, reading_options)
        positions = batch.positions[: len(batch.nodes)]
        old, new = np.flatnonzero(positions != NEW), np.flatnonzero(positions == NEW)
        tables = []
        if len(old) or not len(new):
            tables.append(model._known_rows(positions[old]).set_axis(old))
        summary, warnings = [_about_counts(len(old), len(new))], batch.warnings
        for situation, rows, guesses in model._guesses(batch):
            sources = np.where(np.isnan(guesses.outputs[:, 0]), "unreachable", "new")
            table = self.task.with_sources(model._new_rows(situation, guesses), sources)
            tables.append(table.set_axis(new[rows]))
            summary += model._about_new(situation, guesses, table)
            if len(rows) >= NOTABLE_SHARE * len(new):
                warnings += model._about_drift(situation, guesses, batch.new.features[rows])
        table = with_kept(batch.nodes, pd.concat(tables).sort_index(), batch.kept)
        return Answers(self.task.in_order(table), summary, warnings)

    def predict_node(
        self,
        node: Any,
        columns: Mapping[str, Any] | None = None,
        edges: Iterable[tuple] = (),
        features: Any = None,
    ) -> tuple[dict[str, Any], list[str]]:
        """One node's row of `predict`, and any warnings."""
        cells = {} if columns is None else dict(columns)  # it may be a data frame's row
        batch = self.reader.read_node(self.known, node, cells, edges, features)
        if batch.positions[0] != NEW:
            table, source = self._known_rows(batch.positions[:1]), {}
        else:
            situation, _, guesses = next(each for each in self._guesses(batch) if each[1][0] == 0)
            table = self._new_rows(situation, guesses)
            source = {"source": "unreachable" if np.isnan(guesses.outputs[0, 0]) else "new"}
        row = dict(zip(table.columns.tolist(), table.to_numpy(object)[0], strict=True))
        row.pop("rank", None)  # by itself a node would always be the first
        return {"node": node, **row, **source}, batch.warnings

    def _check_target(self, target: str | None, positive: object) -> None:
        """They may repeat what the model was fitted for, but cannot change it."""
        task, sought = self.task, getattr(self.task, "positive", None)
        is_other = positive is not None and (sought is None or fold(positive) != fold(sought))
        if is_other or (target not in (None, task.name) and sought is None):
            what = task.title if sought is None else f"a search for '{sought}'"
            option = hint("positive" if is_other else "target")
            raise InputError(
                f"{option}: the model is for {what}. For anything else, fit a new one."
            )

    def _with_wishes(self, wishes: Wishes) -> Self:
        """Calibrated anew, if they differ from those that the model was saved with."""
        self.task.check(wishes)
        both = zip(wishes, self.wishes, strict=True)
        wishes = Wishes(*(saved if wish is None else wish for wish, saved in both))
        if wishes == self.wishes:
            return self
        memory, sources = self.student.memory, self.known.sources(np.arange(len(self.known.ids)))
        others = memory.of_labelled_kind & ~np.isin(sources, ["given", "unreachable"])
        evidence = self.record.evidence._replace(others=memory.outputs[others])
        record, *records = (
            replace(each, calibration=self.task.calibrate(each.evidence, wishes))
            for each in (replace(self.record, evidence=evidence), *self.records)
        )
        return replace(self, wishes=wishes, record=record, records=records)

    def _known_rows(self, positions: np.ndarray) -> pd.DataFrame:
        memory, sources = self.student.memory, self.known.sources(positions)
        outputs = np.where((sources == "unreachable")[:, None], np.nan, memory.outputs[positions])
        support, given = self.known.support[positions], self.known.given_among(positions)
        table = self.task.table(outputs, self.record.calibration, support, given)
        if "accepted" in table:
            table["accepted"] &= memory.of_labelled_kind[positions]
            table["accepted"] |= given.is_given
        return self.task.with_sources(table, sources)

    def _guesses(self, batch: Batch) -> Iterator[tuple[Situation, np.ndarray, Guesses]]:
        """For each situation that occurs, its rows among the new nodes and their guesses."""
        if not len(batch.new.described):
            return
        new = Arrivals.of(batch.new.features, batch.arcs, batch.positions, self.student.layers)
        situations, guesses = self.student.guess(new)
        is_answered = self.known.sources(new.known) != "unreachable"
        has_evidence = np.append(batch.new.described, is_answered)
        guesses.outputs[~_reached(new.adjacency, has_evidence)] = np.nan
        for situation in Situation:
            if len(rows := np.flatnonzero(situations == situation)):
                yield situation, rows, guesses.rows(rows)

    def _new_rows(self, situation: Situation, guesses: Guesses) -> pd.DataFrame:
        calibration = self.records[situation].calibration
        table = self.task.answers(guesses.outputs, calibration, guesses.support)
        if "accepted" in table:
            table["accepted"] &= guesses.of_labelled_kind
        return table

    def _about_new(
        self, situation: Situation, guesses: Guesses, table: pd.DataFrame
    ) -> Iterator[str]:
        record, answered = self.records[situation], ~np.isnan(guesses.outputs[:, 0])
        if len(table := table[answered & guesses.of_labelled_kind]):
            trust = self.task.about_new(record.evidence, record.calibration, self.wishes, table)
            accepted = f", {table['accepted'].sum():,} accepted" if "accepted" in table else ""
            yield f"New nodes {IN_WORDS[situation]}: {len(table):,}{accepted}. {trust}"
        if count := np.count_nonzero(~answered):
            yield f"New nodes {IN_WORDS[situation]}, unanswered for lack of evidence: {count:,}."

    def _about_drift(
        self, situation: Situation, guesses: Guesses, features: sp.csr_array
    ) -> Iterator[str]:
        student, start = self.student, f"A refit is due: the new nodes {IN_WORDS[situation]}"
        new, old = drift.traits(guesses, features, student.memory.mean), self.records[situation]
        if found := drift.differences(new, old.traits, student.columns, self.reader.encoder.blocks):
            yield (
                f"{start} are unlike the old ones. They {' and '.join(found)}. So their "
                "confidence, intervals and estimate may not hold."
            )
        share = len(guesses.outputs) / len(self.known.ids)
        if situation == Situation.LINKED and share > 1 / (FOLDS - 1):
            yield f"{start} have made it {share:.0%} larger."


def _record(
    result: Result, student: Student, nodes: np.ndarray, guesses: Guesses, linked: np.ndarray
) -> Record:
    """The result's evidence, with the outputs that its nodes got when they were hidden."""
    row = np.full(result.target.nodes, -1)
    is_answered = ~np.isnan(guesses.outputs[:, 0]) & result.answered[nodes]
    row[nodes[is_answered]] = np.flatnonzero(is_answered)

    def as_hidden(sample: Sample) -> Sample:
        sample = sample[row[sample.nodes] >= 0]
        rows = row[sample.nodes]
        return replace(sample, outputs=guesses.outputs[rows], support=guesses.support[rows])

    target, old = result.target, result.evidence
    hidden = as_hidden(Sample.of(target.values, target.outputs, nodes=target.rows))
    sample = (as_hidden(old.sample) if old.sample else None) or None
    note = "No labelled node was like these." if old.sample and not sample else old.note
    others = guesses.outputs[is_answered & result.candidates[nodes]]
    others = others if len(others) else hidden.outputs
    source = "labelled nodes that were hidden with their edges"
    evidence = Evidence(hidden, sample, others, source, note)
    # Nodes that lack edges by nature may differ from those that were stripped of theirs.
    groups = np.arange(len(nodes)), np.flatnonzero(~np.isin(nodes, linked))
    features, mean = result.data.graph.features, student.memory.mean
    traits = [drift.traits(guesses.rows(rows), features[nodes[rows]], mean) for rows in groups]
    return Record(evidence, result.task.calibrate(evidence, result.wishes), traits)


def _reached(adjacency: sp.csr_array, has_evidence: np.ndarray) -> np.ndarray:
    """Whether each new node has evidence, or a path to a node that has."""
    count, size = adjacency.shape
    if has_evidence[:count].all():
        return has_evidence[:count]
    from scipy.sparse.csgraph import connected_components  # a slow import

    square = sp.vstack([adjacency, sp.csr_array((size - count, size))], format="csr")
    components = connected_components(square, directed=False)[1]
    return np.isin(components[:count], components[has_evidence])


def _about_counts(known: int, new: int) -> str:
    kept = f", and {counted(known, 'known node')}, whose answers stay as they were" if known else ""
    return f"Read {counted(new, 'new node')}{kept}."


# All that a file may hold. Their names and fields are its format.
STORED = (
    *(Record, Reader, EdgeRules, KnownNodes, Student, Memory, Layers, Ensemble, Network),
    *(Target, Wishes, Evidence, Sample, SharedValues, Kinds),
    *encoder.PARTS,
    *TASKS,
)
