"""What answers for new nodes. It learns to repeat any method's outputs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from deeper_insights.core.threads import blocks
from deeper_insights.features.relevance import fullest
from deeper_insights.predicting.saved.arrivals import Arrivals, Layers, Situation
from deeper_insights.predicting.saved.ensemble import NETWORKS, Ensemble
from deeper_insights.predicting.saved.memory import OTHER_KIND, Memory, Votes, Voting
from deeper_insights.predicting.saved.teacher import Teacher, hidden_examples

MOST_EXAMPLES, MOST_EXAMPLE_OUTPUTS = 20_000, 1_000_000  # nodes to learn from, and × outputs
MOST_TYPED_VOTES = 400  # layers × outputs
COLUMNS = 64  # of a node's own features, which the networks see besides the votes


class Guesses(NamedTuple):
    """A row for each of some new nodes."""

    outputs: np.ndarray  # NaN if there were too few nodes to learn from
    support: np.ndarray  # as in `uncertainty.sample`
    of_labelled_kind: np.ndarray
    columns: np.ndarray

    def rows(self, rows: np.ndarray) -> "Guesses":
        return Guesses(*(array[rows] for array in self))


@dataclass(frozen=True)
class Student:
    memory: Memory
    layers: Layers
    columns: np.ndarray
    # For each situation that there were nodes for. The second are None if all are of one kind.
    ensembles: list[Ensemble | None]
    kinds: list[Ensemble | None]

    @classmethod
    def of(
        cls, teacher: Teacher, wanted: np.ndarray, rng: np.random.Generator
    ) -> tuple[Self, list[tuple[np.ndarray, Guesses]]]:
        """Also returns the hidden nodes of each situation, with its held-out guesses for them.

        Of many hidden nodes only some are used, among them all that are `wanted`.
        """
        graph, target, outputs, of_labelled_kind, _ = teacher
        layers = Layers.of(graph, np.clip(MOST_TYPED_VOTES // outputs.shape[1], 4, 16))
        columns, memory = fullest(graph.features, COLUMNS), teacher.memory(layers)
        most = min(MOST_EXAMPLES, MOST_EXAMPLE_OUTPUTS // outputs.shape[1])

        ensembles, kinds, held_out = [], [], []
        for nodes, votes in hidden_examples(teacher, layers, wanted, most, rng):
            own, is_kind = graph.features[nodes][:, columns].toarray(), of_labelled_kind[nodes]
            ensemble = kind = None
            guessed = np.full((len(nodes), outputs.shape[1]), np.nan, np.float32)
            if len(nodes) >= NETWORKS:
                weights = np.where(is_kind, 1, OTHER_KIND)
                examples = memory.outputs[nodes].astype(np.float32), weights
                ensemble, guessed = Ensemble.trained(target.task.loss, votes, own, *examples, rng)
            if ensemble and not is_kind.all():
                examples = is_kind[:, None].astype(np.float32), np.ones(len(nodes))
                kind, _ = Ensemble.trained("logistic", _blank(votes), own, *examples, rng)
            ensembles.append(ensemble)
            kinds.append(kind)
            held_out.append((nodes, Guesses(guessed, votes.counts[:, :2], is_kind, own)))
        return cls(memory, layers, columns, ensembles, kinds), held_out

    def guess(self, new: Arrivals) -> tuple[np.ndarray, Guesses]:
        """Also returns each node's situation."""
        voting = Voting(self.memory, new, self.memory.from_features(new.features))
        own = new.features[:, self.columns].toarray()
        is_trained = np.array([ensemble is not None for ensemble in self.ensembles])
        situations = np.where(is_trained[new.situations], new.situations, Situation.ALONE)
        outputs = np.full((new.count, len(self.memory.mean)), np.nan, np.float32)
        found = Guesses(outputs, np.zeros((new.count, 2)), np.ones(new.count, bool), own)
        for situation, (ensemble, kind) in enumerate(zip(self.ensembles, self.kinds, strict=True)):
            members = np.flatnonzero(situations == situation)
            for nodes in (members[block] for block in blocks(len(members))):
                if ensemble and len(nodes):
                    votes = voting.on(nodes)
                    outputs[nodes] = ensemble(votes, own[nodes])
                    found.support[nodes] = votes.counts[:, :2]
                    if kind:
                        found.of_labelled_kind[nodes] = kind(_blank(votes), own[nodes])[:, 0] > 0.5
        return situations, found


def _blank(votes: Votes) -> Votes:
    """A node's kind is told by its edges and columns, without any vote."""
    return votes._replace(values=np.zeros((len(votes.values), 1, 1), np.float32))
