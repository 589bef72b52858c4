"""From an entry of `definitions` to a method whose every step is looked up and checked."""

from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import Any, Literal

from deeper_insights.core.errors import InputError
from deeper_insights.settings import lookup
from deeper_insights.settings.methods import (
    Architecture,
    AuthorsDetails,
    Batches,
    Method,
    Network,
    Schedule,
    Step,
)
from deeper_insights.settings.options import Flag, Options, Share, Text, keys_of, schema_of
from deeper_insights.settings.schema import read_yaml, require, validated
from deeper_insights.settings.steps import EXPANSIONS, MODELS, TABLES, fused_layer

NETWORK_KEYS = keys_of(Architecture, Schedule, AuthorsDetails, Batches)
# A search varies these first. The order matters, as the first of the best candidates wins.
STEP_KEYS = (
    *("model", "options", "expansion", "expansion_options"),
    *("embedding", "attributes", "blend"),
)


@dataclass(frozen=True, kw_only=True)
class Definition(Architecture, Schedule, AuthorsDetails, Batches):
    """The keys of an entry of `definitions`, with one value each."""

    title: Text = ""
    model: Text = "gcn"
    options: Options = field(default_factory=dict)
    expansion: Text = "none"
    expansion_options: Options = field(default_factory=dict)
    blend: Share = 0
    embedding: Text = "none"
    attributes: Flag = True
    unit_length: Flag = False
    choose_on: Literal["validation", "given"] = "validation"
    predictions: Text = ""
    validated: Flag = False

    def values(self, *keys: str) -> dict[str, Any]:
        return {key: getattr(self, key) for key in keys}


DEFINITION_SCHEMA = schema_of(keys_of(Definition))
DEFAULTS = asdict(Definition())
# These values ask for nothing, and so are in order where nothing would read them.
NEUTRAL = {k: v for k, v in DEFAULTS.items() if k not in NETWORK_KEYS} | {"checkpoint": "last"}


def method_of(config: dict[str, Any], name: str, **changes: Any) -> Method:
    """A definition that lists values becomes a search over every combination of them."""
    values = config["training"] | _rivals_rule(config, name) | config["definitions"][name] | changes
    key, listed, stated = f"definitions.{name}", _listed(values), _stated(config, name)
    candidates = {}
    for combination in product(*listed.values()):
        chosen = dict(values)
        for path, value in zip(listed, combination, strict=True):
            outer, _, inner = path.partition(".")
            chosen[outer] = chosen[outer] | {inner: value} if inner else value
        definition = Definition(**validated(chosen, DEFINITION_SCHEMA, key))
        description = ", ".join(map("{}={}".format, listed, combination))
        candidates[description] = _single(config, name, definition, stated)
    if not candidates:
        raise InputError(f"{key}: a list of values cannot be empty.")
    first = next(iter(candidates.values()))
    if not changes:
        _refuse_unread(key, stated, list(candidates.values()), bool(listed))
    if len(candidates) == 1:
        return first
    if first.choose_on == "given" and any(each.expansion for each in candidates.values()):
        raise InputError(f"{key}.choose_on: given cannot be combined with an expansion.")
    return replace(first, candidates=candidates)


def teacher_of(config: dict[str, Any], name: str) -> Method:
    require("expansion.teacher", name, config["definitions"], "method")
    definition = config["definitions"][name]
    if definition.get("expansion", "none") != "none" or "predictions" in definition:
        raise InputError(
            f"expansion.teacher: {name} cannot teach. "
            "Allowed: a method without expansion that is trained here."
        )
    return method_of(config, name)


def embedding_step(name: str) -> Step:
    return lookup.built_in_step("embedding", name, {}, {})


def _rivals_rule(config: dict[str, Any], name: str) -> dict[str, Any]:
    """A user's network is compared under the checkpoint rule of its rival: `compare.reference`,
    or else the first of our networks among `methods`. A rule that the user has set comes first."""
    definitions, training = config["definitions"], config["training"]
    if (
        name not in config["methods"]
        or not lookup.import_path(definitions[name].get("model"))
        or training["checkpoint"] != DEFAULTS["checkpoint"]
    ):
        return {}
    for rival in filter(None, [config["compare"]["reference"], *config["methods"]]):
        theirs = DEFAULTS | training | definitions[rival]
        model = MODELS.get(str(theirs["model"]))
        trained = theirs["blend"] != 1 and not theirs["predictions"]
        if trained and model and model.declared.is_class:
            return {"checkpoint": theirs["checkpoint"]}
    return {}


def _listed(values: dict[str, Any]) -> dict[str, list[Any]]:
    """A list among the options of a user's step is one value; to search there, list them whole."""
    values = {key: DEFAULTS[key] for key in STEP_KEYS} | values
    listed = {key: value for key, value in values.items() if isinstance(value, list)}
    for kind in ("model", "expansion"):
        key = lookup.OPTIONS_KEY[kind]
        if str(values[kind]) in TABLES[kind] and isinstance(values[key], dict):
            listed |= {f"{key}.{k}": v for k, v in values[key].items() if isinstance(v, list)}
    return listed


def _stated(config: dict[str, Any], name: str) -> list[str]:
    """The keys that the user's own definition sets, as against ours of the same id."""
    definition, more = config["definitions"][name], read_yaml("config/methods.yaml")
    ours = (read_yaml("config/config.yaml")["definitions"] | more).get(name, {})
    if name in more and lookup.import_path(definition.get("model")):
        ours = {}  # it took the place of ours whole
    keys = [k for k, value in definition.items() if value not in (ours.get(k), NEUTRAL.get(k))]
    options, our_options = definition.get("expansion_options"), ours.get("expansion_options", {})
    for each in options if isinstance(options, list) else [options]:
        if isinstance(each, dict):
            keys += [f"expansion_options.{k}" for k, v in each.items() if v != our_options.get(k)]
    return [key for key in keys if key != "title"]


def _refuse_unread(key: str, stated: list[str], candidates: list[Method], search: bool) -> None:
    """A setting that reaches no step would make the method look tuned."""
    read = [setting for each in candidates for setting in each.settings]
    read += ["options"] if "model" in read else []
    read += ["expansion_options"] if any(each.expansion for each in candidates) else []
    read += ["choose_on"] if search else []
    for setting in stated:
        if setting not in read:
            raise InputError(
                f"{key}.{setting} would have no effect, as no step of this method reads it. "
                f"Allowed: {', '.join(dict.fromkeys(read))}."
            )


def _single(config: dict[str, Any], name: str, chosen: Definition, stated: list[str]) -> Method:
    key = f"definitions.{name}"
    if chosen.predictions:
        return Method(
            name,
            Step("model", "elsewhere", ""),
            predictions=chosen.predictions,
            validated_elsewhere=chosen.validated,
            settings=chosen.values("predictions", "validated"),
        )
    _check_combination(key, chosen)
    entry, declared = MODELS.get(chosen.model), lookup.declared_by("model", chosen.model)
    # A user's model gets the keys that it has parameters for, unless our training loop uses them.
    free = keys_of(Architecture) if declared.is_class else keys_of(Architecture, Schedule, Batches)
    passed = [k for k in stated if k in free and declared.takes(k) and k not in chosen.options]
    options = chosen.options if entry else chosen.values(*passed) | chosen.options
    model = _step(config, key, "model", chosen.model, options)
    embedding, expansion = (
        None if step == "none" else _step(config, key, kind, step, given)
        for kind, step, given in [
            ("embedding", chosen.embedding, {}),
            ("expansion", chosen.expansion, chosen.expansion_options),
        ]
    )

    network, features = None, entry.features if entry else "optional"
    settings: dict[str, Any] = {}
    if chosen.blend < 1:
        settings |= chosen.values("model", *passed)
        settings |= {f"options.{k}": v for k, v in model.options.items() if k not in passed}
        if features != "unused":
            settings |= chosen.values("embedding", "attributes")
            settings |= chosen.values("unit_length") if chosen.attributes else {}
        if declared.is_class is not False:
            network = _network(config, name, chosen, model)
            settings |= chosen.values(*_read_by_network(chosen))
        if network and declared.is_class is None:
            network = replace(network, stated=tuple(k for k in stated if k in NETWORK_KEYS))
    return Method(
        name,
        network.model if network else model,
        network,
        embedding,
        expansion,
        features=features if chosen.attributes else "unused",
        settings=settings | _expansion_settings(config, chosen, expansion),
        **chosen.values("blend", "unit_length", "choose_on"),
    )


def _check_combination(key: str, chosen: Definition) -> None:
    blending = [name for name, entry in EXPANSIONS.items() if entry.blends]
    if chosen.blend and chosen.expansion not in blending:
        raise InputError(f"{key}.blend needs expansion: {' or '.join(blending)}. Allowed: 0.")
    if not chosen.attributes and chosen.embedding == "none":
        raise InputError(f"{key}.attributes: false needs an embedding.")
    if chosen.batch_size and chosen.model in MODELS:
        raise InputError(f"{key}.batch_size needs a model of your own. Ours need no batches.")
    if chosen.fanout != DEFAULTS["fanout"] and not chosen.batch_size:
        raise InputError(f"{key}.fanout needs a batch_size.")


def _step(config: dict[str, Any], key: str, kind: str, name: str, given: dict[str, Any]) -> Step:
    if lookup.import_path(name):
        return lookup.own_step(key, kind, name, given)
    checked = lookup.checked_options(key, kind, name, given)
    values = config["expansion"] | checked
    offered = {shared: values[shared] for shared in lookup.shared_keys(kind, name)}
    if "teacher" in offered:
        teacher = teacher_of(config, offered["teacher"])
        offered |= {
            "teacher": teacher,
            "fit": Step("learner", teacher.id, "", needs={"method": teacher}),
            "layers": teacher.network.layers if teacher.network else config["training"]["layers"],
        }
    return lookup.built_in_step(kind, name, checked, offered)


def _expansion_settings(
    config: dict[str, Any], chosen: Definition, expansion: Step | None
) -> dict[str, Any]:
    if expansion is None:
        return chosen.values("expansion")
    options = expansion.options
    if entry := EXPANSIONS.get(chosen.expansion):
        shared = config["expansion"] | chosen.expansion_options
        options = {key: options[key] for key in entry.declared.defaults}
        options |= {key: shared[key] for key in lookup.shared_keys("expansion", chosen.expansion)}
    own = {f"expansion_options.{key}": value for key, value in options.items()}
    blend = chosen.values("blend") if entry and entry.blends else {}
    return chosen.values("expansion") | own | blend


def _network(config: dict[str, Any], name: str, chosen: Definition, model: Step) -> Network:
    engine, device = "sampled" if chosen.batch_size else "torch", config["device"]
    layer = fused_layer(chosen.model) if chosen.layers <= 2 and device == "cpu" else None
    if layer and config["engine"] != "torch":
        engine, model = "fused", replace(model, path=layer)
    elif config["engine"] == "fused" and name in config["methods"] and chosen.model in MODELS:
        raise InputError(
            f"engine: fused trains {', '.join(filter(fused_layer, MODELS))} models of one or two "
            f"layers on the cpu, not {name} on the {device}. Allowed: auto, torch."
        )
    values = chosen.values(*NETWORK_KEYS)
    return Network(id=name, model=model, engine=engine, device=device, **values)


def _read_by_network(chosen: Definition) -> list[str]:
    """The keys from which a network is built, and by which it is trained."""
    if chosen.batch_size:  # `layers` is then the depth of a batch's neighbourhood
        return ["layers", *keys_of(Schedule, Batches)]
    entry = MODELS.get(chosen.model)
    keys = (keys_of(Architecture) if entry else {}) | keys_of(Schedule, AuthorsDetails)
    if entry and chosen.layers < entry.hidden_from:
        del keys["hidden"]
    if chosen.expansion == "none":
        del keys["keep_contested"]
    return list(keys)
