"""Every built-in step, by name. A new step is one file and one line here.

All else follows from its signature:

- A class is a network, and a function is not.
- A parameter or class attribute with a default and a type from `options.py` is an option.
- A parameter that is named after an embedding or an expansion gets that step's result.
- `added` and `absorption` get those keys of the config's `expansion`. `teacher` gets the teacher's
  predictions, `fit` a function that trains the teacher anew, and `layers` the teacher's depth.
- `rng` gets the run's random generator.
- The labels come as a `Target` if they are annotated so, and otherwise as class numbers.
"""

from functools import cache
from math import inf
from typing import NamedTuple

from deeper_insights.settings.signatures import Declaration, declaration


class Entry(NamedTuple):
    """Where a step is, and the few facts that its signature cannot show."""

    path: str  # within the library
    blends: bool = False  # an expansion that also scores every node, for `blend`
    features: str = "optional"  # or unused, or needed
    hidden_from: float = 2  # the fewest `layers` with which a network has hidden units

    @property
    def declared(self) -> Declaration:
        return _declared(self.path)


EMBEDDINGS = {
    "structural": Entry("features.structural:embed"),
    "deepwalk": Entry("features.deepwalk:embed"),
    "smoothed": Entry("features.smoothed:embed"),
    "stand_in": Entry("features.stand_in:embed"),
    "spaces": Entry("features.spaces:embed"),
}

EXPANSIONS = {
    "cotraining": Entry("expansion.cotraining:by_walks"),
    "selftraining": Entry("expansion.selftraining:by_teacher"),
    "union": Entry("expansion.combined:union"),
    "intersection": Entry("expansion.combined:intersection"),
    "multistage": Entry("expansion.multistage:in_stages"),
    "clusters": Entry("expansion.clusters:grow", blends=True),
}

MODELS = {
    "auto": Entry("models.auto.model:fit"),
    "lp": Entry("models.classical.propagation:by_walks", features="unused"),
    "poisson": Entry("models.classical.poisson:by_potentials", features="unused"),
    "logistic": Entry("models.classical.logistic:by_features", features="needed"),
    "correct_smooth": Entry("models.classical.correct_smooth:by_residuals"),
    "linear_svm": Entry("models.classical.linear_svm:by_margins"),
    "trees": Entry("models.classical.trees:by_forest"),
    "gcn": Entry("models.neural.models:GCN"),
    "fcn": Entry("models.neural.models:FCN"),
    "cheby": Entry("models.neural.models:Cheby"),
    "self_weight": Entry("models.neural.remedies:SelfWeight"),
    "sgc": Entry("models.neural.remedies:SGC", hidden_from=inf),
    "gin": Entry("models.neural.remedies:GIN", hidden_from=1),
    "appnp": Entry("models.neural.remedies:APPNP"),
    "ppnp": Entry("models.neural.remedies:PPNP"),
    "jk": Entry("models.neural.remedies:JumpingKnowledgeNet", hidden_from=1),
    "mlp_laplacian": Entry("models.neural.remedies:LaplacianPerceptron"),
    "deep_gcn": Entry("models.neural.deep:DeepGCN"),
    "deep_self_weight": Entry("models.neural.deep:DeepSelfWeight"),
    "deep_gin": Entry("models.neural.deep:DeepGIN", hidden_from=1),
    "residual": Entry("models.neural.deep:Residual"),
    "pairnorm": Entry("models.neural.deep:PairNorm"),
    "dropedge": Entry("models.neural.deep:DropEdge"),
    "gat": Entry("models.neural.attention:GAT"),
    "graphsage": Entry("models.neural.later:GraphSAGE"),
    "gcnii": Entry("models.neural.later:GCNII", hidden_from=1),
    "gprgnn": Entry("models.neural.later:GPRGNN"),
}

TABLES = {"embedding": EMBEDDINGS, "expansion": EXPANSIONS, "model": MODELS}


def fused_layer(model: str) -> str | None:
    """The import path of the same network for the fused engine, if that has it."""
    path = f"models.fused.layers:{model}"
    return f"deeper_insights.{path}" if model in MODELS and _declared(path).signature else None


@cache
def _declared(path: str) -> Declaration:
    return declaration(f"deeper_insights.{path}")
