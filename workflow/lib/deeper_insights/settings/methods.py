"""A method is data: an embedding, an expansion and a model, all resolved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from deeper_insights.settings.options import Amount, Count, Flag, Positive, Rate

ENGINES = {
    "fused": "deeper_insights.models.fused.engine:FusedEngine",
    "torch": "deeper_insights.models.neural.engine:TorchEngine",
    "sampled": "deeper_insights.models.neural.sampled:SampledEngine",
}


@dataclass(frozen=True)
class Step:
    """The function or class at `path`, called with `options` and with the results of `needs`."""

    kind: str  # embedding, expansion or model; or learner, which `needs` a method left untrained
    name: str  # differs between two embeddings or expansions whose results differ
    path: str
    options: dict[str, Any] = field(default_factory=dict)
    needs: dict[str, "Step | Method"] = field(default_factory=dict)
    takes_target: bool = False  # or else a class number for each node

    @property
    def validated(self) -> bool:
        return any(need.validated for need in self.needs.values())


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """Our networks are built from these, and a user's from its options."""

    layers: Count = 2
    hidden: Count = 16
    dropout: Rate = 0.5


@dataclass(frozen=True, kw_only=True)
class Schedule:
    checkpoint: Literal["train_accuracy", "val_accuracy", "last"] = "train_accuracy"
    learning_rate: Positive = 0.02
    weight_decay: Amount = 5e-4
    epochs: Count = 200


@dataclass(frozen=True, kw_only=True)
class AuthorsDetails:
    """What the authors' code does beyond the paper. docs/protocol.md explains each."""

    output_relu: Flag = False
    separate_accuracy_pass: Flag = False
    keep_contested: Flag = False
    prediction_dropout: Flag = False


@dataclass(frozen=True, kw_only=True)
class Batches:
    batch_size: Count = 0  # nodes in each step; by default there are no batches
    fanout: Count = 10  # the most neighbours of a node that a batch takes in


@dataclass(frozen=True, kw_only=True)
class Network(Architecture, Schedule, AuthorsDetails, Batches):
    """All that an engine needs to build a model and to train it."""

    id: str = field(compare=False)  # of the method, for messages
    model: Step
    engine: str = "torch"  # one of ENGINES
    device: str = "cpu"
    # What the definition sets for training a user's model that may turn out to be a function.
    stated: tuple[str, ...] = ()

    @property
    def options(self) -> dict[str, Any]:
        return self.model.options


@dataclass(frozen=True)
class Method:
    id: str
    model: Step
    network: Network | None = None  # if the model is one, and is to be trained
    embedding: Step | None = None
    expansion: Step | None = None
    blend: float = 0  # the weight of the expansion's own probabilities in the prediction
    features: str = "optional"  # or unused, or needed
    unit_length: bool = False  # whether each node's features are brought to length one first
    # The settings to choose among, by their description.
    candidates: dict[str, "Method"] = field(default_factory=dict)
    choose_on: str = "validation"  # or given, for cross-validation on the given labels
    predictions: str = ""  # the files of a method that was run elsewhere
    validated_elsewhere: bool = False  # whether that used validation labels
    # The keys of its definition that reach a step, with their values, defaults included.
    settings: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    kind = "method"

    @property
    def name(self) -> str:
        return self.id

    @property
    def engine(self) -> str:
        return self.network.engine if self.network else "none"

    @property
    def variants(self) -> list["Method"]:
        return list(self.candidates.values()) or [self]

    @property
    def needs(self) -> dict[str, Step]:
        steps = (
            step
            for each in self.variants
            for step in (each.embedding, each.expansion, *each.model.needs.values())
        )
        return {f"{step.kind}_{step.name}": step for step in steps if isinstance(step, Step)}

    @property
    def takes_target(self) -> bool:
        """Whether it can predict more than classes, which are all that an expansion adds."""
        return all(each.model.takes_target and not each.expansion for each in self.variants)

    @property
    def validated(self) -> bool:
        """Whether any part of it sees validation labels."""
        if self.candidates:
            return self.choose_on == "validation" or any(each.validated for each in self.variants)
        if self.network and self.network.checkpoint == "val_accuracy":
            return True
        return self.validated_elsewhere or any(need.validated for need in self.needs.values())


def with_needs(*parts: Step | Method) -> Iterator[Step | Method]:
    """These steps and methods, and all that they rest on."""
    for part in parts:
        yield part
        yield from with_needs(*part.needs.values())
