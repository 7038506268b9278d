"""A scene's numbers as strict JSON and as text."""

import math
from collections.abc import Mapping
from typing import Any

from linviz.core.arrays import Array
from linviz.core.equation import faithful_digits
from linviz.core.features import SCALED
from linviz.core.trace import Trace
from linviz.core.wording import count, listing, number
from linviz.engine.numbers import Numbers
from linviz.scene import Scene

METRICS = {
    "r2": "R²",
    "accuracy": "accuracy",
    "errors": "errors",
    "test_loss": "held-out loss",
    "test_r2": "held-out R²",
    "test_accuracy": "held-out accuracy",
    "test_errors": "held-out errors",
}


def _strict(values: Mapping[str, float]) -> dict[str, float | None]:
    return {name: float(value) if math.isfinite(value) else None for name, value in values.items()}


def _metrics(values: Mapping[str, float]) -> dict[str, float | None]:
    counts = {name: int(values[name]) for name in ("errors", "test_errors") if name in values}
    return {**_strict(values), **counts}


def _model(numbers: Numbers, theta: Array, loss: float, metrics: Mapping[str, float]) -> dict[str, Any]:
    problem = numbers.problem
    return {
        "theta": _strict(problem.named(theta)),
        "raw": _strict(problem.named(problem.raw(theta))),
        **_strict({"loss": loss}),
        "metrics": _metrics(metrics),
    }


def _step(numbers: Numbers, trace: Trace, step: int) -> dict[str, Any]:
    metrics = trace.reading(step)
    return _model(numbers, trace.thetas[step], metrics.pop("loss"), metrics)


def report(numbers: Numbers) -> dict[str, Any]:
    scene, design, optimum = numbers.scene, numbers.problem.design, numbers.optimum
    best = None
    if optimum is not None and optimum.exists:
        best = {"kind": optimum.kind, **_model(numbers, optimum.theta, optimum.loss, optimum.metrics)}
    runs = [
        {
            "optimizer": trace.optimizer.name,
            "settings": trace.optimizer.model_dump(mode="json"),
            "status": trace.status,
            "steps": trace.steps,
            **_step(numbers, trace, trace.steps),
            "best": {"step": (lowest := int(trace.outline.argmin())), **_step(numbers, trace, lowest)},
            "note": trace.note,
        }
        for trace in numbers.traces
    ]
    about: dict[str, Any] = {"rows": 0, "dropped": 0}
    if design is not None:
        about = {
            "rows": design.rows,
            "dropped": design.dropped,
            "held_out": len(design.test.x) if design.test else 0,
            "features": list(scene.features),
            "target": scene.target,
            "positive": scene.positive_label,
            "terms": dict(zip(scene.names, design.term_names, strict=False)),
        }
    return {**about, "optimum": best, "runs": runs}


def describe(scene: Scene) -> str:
    """What is being fitted, in a line."""
    if scene.formula is not None:
        return f"J = {scene.formula}"
    target = scene.target + (f" = {scene.positive_label}" if scene.classifies else "")
    return f"{target} from {listing(scene.features, 4)}"


def objective_words(scene: Scene) -> list[str]:
    """The settings that make up J, where they are not the plainest."""
    if scene.formula is not None:
        return []
    settings = [f"{scene.loss.hint(name).label} {number(value)}" for name, value in scene.loss if type(value) is float]
    words = [
        scene.loss.title,
        *settings,
        *(["halved"] if getattr(scene.loss, "half", False) else []),
        "summed" if scene.reduction == "sum" else "",
        f"{scene.penalty.title}, λ = {number(scene.lam)}" if scene.lam else "",
        f"degree {scene.degree}" if scene.degree > 1 else "",
        SCALED[scene.scale],
    ]
    return [word for word in words if word]


def report_text(numbers: Numbers) -> str:
    """The report as a table with a column for each run, and one for the optimum."""
    scene, content = numbers.scene, report(numbers)
    models = {f"{index}. {run['optimizer']}": run for index, run in enumerate(content["runs"], 1)}
    if content["optimum"]:
        models[content["optimum"]["kind"]] = content["optimum"]

    thetas = [trace.thetas[-1] for trace in numbers.traces] + ([numbers.optimum.theta] if numbers.optimum else [])
    design = numbers.problem.design
    digits = max([10, *(faithful_digits(design, theta) for theta in thetas if design is not None)])

    def row(label: str, values: list[Any], digits: int = 10) -> list[str]:
        return [label, *(f"{value:.{digits}g}" if isinstance(value, int | float) else value or "" for value in values)]

    columns = list(models.values())
    rows = [["", *models], *(row(key, [model.get(key) for model in columns]) for key in ("status", "steps"))]
    for part, suffix in (("theta", ""), ("raw", " in data units"))[: 1 if scene.scale == "none" else 2]:
        for name in scene.names:
            term = f" ({content['terms'][name]})" if name in content.get("terms", ()) else ""
            rows.append(row(name + (suffix or term), [model[part][name] for model in columns], digits))
    rows.append(row("loss J", [model["loss"] for model in columns]))
    rows += [row(METRICS[name], [model["metrics"][name] for model in columns]) for name in columns[0]["metrics"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["   ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for first, *rest in rows]
    heading = [describe(scene), *([count(content["rows"], "row")] if content["rows"] else []), *objective_words(scene)]
    labels = [f"{index}. {trace.optimizer.label()}" for index, trace in enumerate(numbers.traces, 1)]
    return "\n".join([" · ".join(heading), *labels, "", *(line.rstrip() for line in table)])


def run_notes(numbers: Numbers) -> list[str]:
    return [f"{trace.optimizer.name}: {trace.note}" for trace in numbers.traces if trace.note]
