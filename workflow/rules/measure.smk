"""Run any registered part of a study. The studies, the audit and the ablation all use this."""

MEASURED = "<results>/measured/{study}/{dataset}/{part}.npz"
MEASUREMENTS = {}


def measurement(study, dataset, part="all", uses=(), changes=None, **arguments):
    """The file that `studies.<study>.measure(case, **arguments)` fills.

    The job gets just the settings of the methods that it `uses`, so that no other setting
    reruns it. `changes` are applied to those settings.
    """
    config = {"seed": SEED}
    methods = [METHODS[name] for name in uses]
    if any(method.expansion != "none" for method in methods):
        methods.append(settings.teacher)
        config["expansion"] = settings["expansion"]
    if methods:
        config |= {key: settings[key] for key in ("splits", "training", "engine", "device")}
        config["definitions"] = {m.id: settings["definitions"][m.id] for m in methods}
    MEASUREMENTS[study, dataset, part] = {
        "settings": {"config": merged(config, changes or {}), "arguments": arguments},
        "methods": methods,
    }
    return MEASURED.format(study=study, dataset=dataset, part=part)


def measuring_inputs(wildcards):
    methods = MEASUREMENTS[tuple(wildcards)]["methods"]
    if "layers" in MEASUREMENTS[tuple(wildcards)]["settings"]["arguments"]:
        methods = [*methods, replace(methods[0], layers=1)]  # other depths need the other engine
    sources = [file for method in methods for file in model_source(method.model)]
    return {
        "code": [*code("study", f"studies.{wildcards.study}", *late_code(*methods)), *sources],
        "compiled": compiled(*methods),
    }


rule study:
    input:
        unpack(measuring_inputs),
        graph=GRAPH,
        truth=TRUTH,
    output:
        MEASURED,
    log:
        "<logs>/study/{study}/{dataset}/{part}.log",
    wildcard_constraints:
        study=r"\w+",
        part=r"[^/]+",
    resources:
        mem_mb=memory(3500, 20),
        runtime=minutes(30, 2),
    params:
        settings=lambda w: MEASUREMENTS[tuple(w)]["settings"],
    script:
        "../scripts/study.py"
