"""The one place where a method is composed. The rules, the studies and `predict` all come here."""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from deeper_insights.core.code import resolve
from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import Seed, generator
from deeper_insights.expansion.result import Expansion
from deeper_insights.features.joining import with_embedding, with_unit_length
from deeper_insights.graphs.classification import Classification, class_numbers
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.labels import labelled
from deeper_insights.graphs.target import Target, assign_folds
from deeper_insights.learning import calling
from deeper_insights.models.result import Fit
from deeper_insights.settings.methods import ENGINES, Method, Network, Step

FOLDS = 3  # of the given labels, when they choose among settings
ENOUGH_HIDDEN = 300  # labels; once so many have been scored, the other folds are spared

Labels = TypeVar("Labels", Target, np.ndarray)


class Run(NamedTuple, Generic[Labels]):
    given: Labels  # a target, or a class number for each node, as a split holds them
    seed: Seed
    validation: np.ndarray | None = None  # class numbers

    @property
    def target(self) -> Target:
        return self.given if isinstance(self.given, Target) else Classification.target(self.given)

    @property
    def class_numbers(self) -> np.ndarray:
        return class_numbers(self.given) if isinstance(self.given, Target) else self.given


class Learner:
    """Keeps what depends on the graph alone, for all the runs and methods that follow."""

    def __init__(self, graph: Graph, seed: int = 0, dataset: str = "") -> None:
        self.graph, self.seed = graph, (seed, dataset)
        self.embeddings: dict[str, np.ndarray] = {}

    def fit(
        self, method: Method, given: Labels, seed: Seed, validation: np.ndarray | None = None
    ) -> np.ndarray:
        """Only the outputs."""
        return self.outcome(method, Run(given, seed, validation)).outputs

    def outcome(self, method: Method, run: Run) -> Fit:
        with calling.naming(method, run.seed):
            self._check(method, run)
            if method.candidates:
                search = self._cross_validate if method.choose_on == "given" else self._search
                return search(method, run)
            if not isinstance(run.target.task, Classification):
                return self._call_model(method, run)
            if method.expansion:
                return self._expand_and_train(method, method.expansion, run)
            return self._train(method, run)

    def labels(self, method: Method, run: Run) -> np.ndarray:
        """The class numbers that the method trains on."""
        if method.expansion is None:
            return run.class_numbers
        return self.expansion(method.expansion, run).labels(run.class_numbers)

    def can_run(self, method: Method) -> bool:
        return self.graph.has_features or method.features != "needed" or bool(method.embedding)

    def load(self, part: Step | Method) -> None:
        """Import a part's code, so that this is not counted in the part's time."""
        with calling.naming(part, self.seed):
            if isinstance(part, Step):
                resolve(part.path)
            elif network := calling.network_of(part):
                resolve(ENGINES[network.engine])
            elif part.blend < 1:
                resolve(part.model.path)

    def embedding(self, step: Step) -> np.ndarray:
        if step.name not in self.embeddings:
            needs = self._needs(step)
            with calling.naming(step, self.seed):
                result = calling.call(step, generator(*self.seed, step.name), self.graph, **needs)
                self.embeddings[step.name] = calling.as_embedding(step, result, self.graph)
        return self.embeddings[step.name]

    def expansion(self, step: Step, run: Run) -> Expansion:
        needs, rng = self._needs(step, run), generator(*run.seed, step.name)
        with calling.naming(step, run.seed):
            result = calling.call(step, rng, self.graph, _labels_for(step, run), **needs)
            return calling.as_expansion(step, result, run.class_numbers)

    def teaching(self, teacher: Method, run: Run) -> tuple[np.ndarray, np.ndarray]:
        """Each node's predicted class, and that class's probability."""
        probabilities = self.fit(teacher, *run)
        return probabilities.argmax(axis=1), probabilities.max(axis=1).astype(np.float32)

    def engine(self, method: Method) -> Any:
        """What trains the method's network."""
        return per_graph(_engine, self._seen_by(method), method.network)

    def _check(self, method: Method, run: Run) -> None:
        task = run.target.task
        if method.predictions:
            raise InputError(f"{method.id} was run elsewhere, and can only be scored.")
        if not (isinstance(task, Classification) or method.takes_target):
            raise InputError(
                f"{method.id} predicts only classes, and this target's kind is {task.name}. "
                "Allowed: auto, or a function of your own that takes a Target, with no expansion."
            )
        if not self.can_run(method):
            raise InputError(f"{method.id} needs features, and this graph has none.")
        if method.validated and (run.validation is None or not len(labelled(run.validation))):
            raise InputError(f"{method.id} needs validation labels, and there are none.")

    def _needs(self, step: Step, run: Any = None) -> dict[str, Any]:
        return {name: self._need(need, run) for name, need in step.needs.items()}

    def _need(self, need: Any, run: Run) -> Any:
        match need.kind:
            case "embedding":
                return self.embedding(need)
            case "expansion":
                return self.expansion(need, run)
            case "method":
                return self.teaching(need, run)
        method = need.needs["method"]
        return lambda labels, *names: self.fit(method, labels, (*run.seed, *names), run.validation)

    def _seen_by(self, method: Method) -> Graph:
        graph = per_graph(with_unit_length, self.graph) if method.unit_length else self.graph
        if method.embedding is None:
            return graph
        beside_features = method.features != "unused"
        return per_graph(with_embedding, graph, self.embedding(method.embedding), beside_features)

    def _expand_and_train(self, method: Method, step: Step, run: Run) -> Fit:
        """Only the outputs are kept of the model's result, as it took added labels for given."""
        expansion, further = self.expansion(step, run), None
        labels = expansion.labels(run.class_numbers)
        if (network := calling.network_of(method)) and network.keep_contested:
            labels, further = expansion.with_contested(run.class_numbers)
        own = expansion.probabilities if method.blend else None
        if own is not None and method.blend == 1:
            return Fit(own, trained_on=labels)
        outputs = self._train(method, Run(labels, run.seed, run.validation), further).outputs
        if own is not None:
            outputs = (1 - method.blend) * outputs + method.blend * own
        return Fit(outputs, trained_on=labels)

    def _train(self, method: Method, run: Run, further: np.ndarray | None = None) -> Fit:
        """On classes. `further` holds the other classes that claim a node."""
        labels, network = run.class_numbers, calling.network_of(method)
        if network is None:
            return self._call_model(method, run)._replace(trained_on=labels)
        rng = generator(*run.seed, method.id)
        validation = run.validation if network.checkpoint == "val_accuracy" else None
        probabilities = self.engine(method).train(labels, rng, validation, further)
        if not np.isfinite(probabilities).all():
            raise InputError(f"{method.id} diverged. Lower learning_rate, or scale the features.")
        return Fit(probabilities, trained_on=labels)

    def _call_model(self, method: Method, run: Run) -> Fit:
        step, rng = method.model, generator(*run.seed, method.id)
        needs = self._needs(step, run)
        result = calling.call(step, rng, self._seen_by(method), _labels_for(step, run), **needs)
        return calling.as_fit(step, result, run.target)

    def _cross_validate(self, method: Method, run: Run) -> Fit:
        """The first of the candidates that do best on the given labels when those are hidden.

        A class's only label is never hidden, so with one label each the first is the default.
        """
        target = run.target
        order = generator(*run.seed, "folds").permutation(len(target))
        order = order[np.bincount(target.strata)[target.strata[order]] > 1]
        merits, scored = dict.fromkeys(method.candidates, 0.0), 0
        for fold in assign_folds(target.strata[order], FOLDS):
            nodes, truth = target.rows[order[fold]], target.outputs[order[fold]]
            for description, candidate in method.candidates.items():
                outputs = self.fit(candidate, target.without(nodes), run.seed, run.validation)
                merits[description] += _merit(outputs[nodes], truth, target)
            if (scored := scored + len(fold)) >= ENOUGH_HIDDEN:
                break
        chosen = max(merits, key=merits.__getitem__)
        return self.outcome(method.candidates[chosen], run)._replace(chosen=chosen)

    def _search(self, method: Method, run: Run) -> Fit:
        """The first of the candidates that get the most validation labels right."""
        fits = (
            self.outcome(candidate, run)._replace(chosen=description)
            for description, candidate in method.candidates.items()
        )
        return max(fits, key=lambda fit: (fit.outputs.argmax(axis=1) == run.validation).sum())


def _labels_for(step: Step, run: Run) -> Target | np.ndarray:
    return run.target if step.takes_target else run.class_numbers.copy()


def _engine(graph: Graph, network: Network) -> Any:
    """Each engine takes seconds to import, so only the one in use is."""
    return resolve(ENGINES[network.engine])(graph, network)


def _merit(outputs: np.ndarray, truth: np.ndarray, target: Target) -> float:
    """How many classes are right, or for another kind of target minus the squared error."""
    if isinstance(target.task, Classification):
        return float((outputs.argmax(axis=1) == truth.argmax(axis=1)).sum())
    return -float(((outputs - truth) ** 2).sum())
