"""A scene's numbers as strict JSON and as text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import count, listing, number
from linviz.core.data.features import SCALED
from linviz.core.objectives.discrete import outline
from linviz.core.training.fitting import HELD_OUT, Fitting
from linviz.core.training.judging import baseline
from linviz.core.training.trace import Trace
from linviz.engine.prediction import prediction_report
from linviz.engine.solution import Solution
from linviz.scene import Lesson, Scene
from linviz.scene.variants import compared_values

# Significant digits in the table, unless a model needs more to be usable.
DIGITS = 10


def _strict(values: Mapping[str, float]) -> dict[str, float | None]:
    return {name: float(value) if math.isfinite(value) else None for name, value in values.items()}


def _metrics(fitting: Fitting | None, values: Mapping[str, Any]) -> dict[str, Any]:
    def plain(name: str, value: Any) -> Any:
        metric = fitting and fitting.metric(name)
        return np.array(value, dtype=int).tolist() if metric and metric.counts else _strict({name: value})[name]

    return {name: plain(name, value) for name, value in values.items()}


def _metric_title(fitting: Fitting | None, name: str) -> str:
    metric = fitting and fitting.metric(name)
    return ("held-out " if name.startswith(HELD_OUT) else "") + (metric.title if metric else "loss")


def _model(solution: Solution, theta: Array, loss: float, metrics: Mapping[str, float]) -> dict[str, Any]:
    problem = solution.problem
    raw = problem.raw(theta)
    return {
        "theta": _strict(problem.named(theta)),
        "raw": None if raw is None else _strict(problem.named(raw)),
        **_strict({"loss": loss}),
        "metrics": _metrics(problem.fitting, metrics),
        **({} if problem.objective.discrete is None else problem.objective.discrete.report(theta)),
        **_prediction(solution, theta),
    }


def _prediction(solution: Solution, theta: Array) -> dict[str, Any]:
    fitting = solution.problem.fitting
    if fitting is None or solution.asked_terms is None:
        return {}
    return {"prediction": prediction_report(fitting, fitting.predictor(theta)(solution.asked_terms))}


def _evaluation(solution: Solution) -> dict[str, Any]:
    fitting = solution.problem.fitting
    if fitting is None:
        return {}
    found: dict[str, Any] = {"baseline": _metrics(fitting, baseline(fitting))}
    if (validation := solution.validation) is not None:
        measured = {"loss": math.nan if validation.loss is None else validation.loss, **validation.metrics}
        found["cross_validation"] = {"folds": validation.folds, **_metrics(fitting, measured), "note": validation.note}
    return found


def _step(solution: Solution, trace: Trace, step: int) -> dict[str, Any]:
    theta = trace.thetas[step]
    fitting = solution.problem.fitting
    return _model(solution, theta, trace.reading(step)["loss"], fitting.evaluate(theta) if fitting else {})


def report(solution: Solution) -> dict[str, Any]:
    """Of a comparison, the first variant's, with all of them under `vary`."""
    scene = solution.scene
    if scene.vary is None:
        return _report(solution)
    pairs = zip(compared_values(scene), solution.variants, strict=True)
    variants = [{"value": value, **_report(variant)} for value, variant in pairs]
    return {**_report(solution), "vary": {"setting": scene.vary.setting, "variants": variants}}


@np.errstate(all="ignore")
def _report(solution: Solution) -> dict[str, Any]:
    scene = solution.scene
    design = solution.problem.design
    optimum = solution.optimum
    best = None
    if optimum is not None and optimum.exists:
        best = {"kind": optimum.kind, **_model(solution, optimum.theta, optimum.loss, optimum.metrics)}
    runs = [
        {
            "optimizer": trace.optimizer.name,
            "settings": trace.optimizer.model_dump(mode="json"),
            "status": trace.status,
            "steps": trace.steps,
            **_step(solution, trace, trace.steps),
            "best": {"step": (lowest := int(trace.outline.argmin())), **_step(solution, trace, lowest)},
            "note": trace.note,
        }
        for trace in solution.traces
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
            **({"classes": list(scene.class_names)} if scene.classifies else {}),
            "terms": {each.name: design.term_names[each.term] for each in scene.parameters if each.term is not None},
        }
    checks = [
        {"matches": each.matches, "step": each.step, "causes": list(each.causes), "text": repr(each)}
        for each in solution.checks
    ]
    homework: dict[str, Any] = {"checks": checks} if checks else {}
    if solution.mark is not None:
        homework["exercise"] = {"solved": solution.mark.solved, "text": repr(solution.mark)}
    return {**about, "optimum": best, "runs": runs, **_evaluation(solution), **homework}


def page_titles(lesson: Lesson) -> list[str]:
    """Each scene's number and caption, on one line."""
    return [f"{n}. {' '.join(scene.caption.split()) or describe(scene)}" for n, scene in enumerate(lesson.scenes, 1)]


def describe(scene: Scene) -> str:
    """What is being fitted, in a line."""
    if scene.formula is not None:
        return f"J = {scene.formula}"
    target = scene.target + (f" = {scene.positive_label}" if scene.two_classes else "")
    return f"{target} from {listing(scene.features, 4)}"


def objective_words(scene: Scene) -> list[str]:
    """The settings that make up J, where they are not the plainest."""
    if scene.formula is not None:
        return []
    settings = [
        f"{scene.loss.hint_for(name).label} {number(value)}" for name, value in scene.loss if type(value) is float
    ]
    words = [
        "" if scene.model.linear else scene.model.title,
        scene.loss.title,
        *settings,
        *(["halved"] if getattr(scene.loss, "half", False) else []),
        "" if scene.class_weight is None else "classes weighted",
        "summed" if scene.reduction == "sum" else "",
        _penalty_words(scene) if scene.lam else "",
        f"degree {scene.degree}" if scene.degree > 1 else "",
        SCALED[scene.scale],
    ]
    return [word for word in words if word]


def _penalty_words(scene: Scene) -> str:
    if scene.model.penalizes:
        return f"λ = {number(scene.lam)} on {scene.model.penalizes}"
    covered = [symbol for symbol, is_covered in zip(scene.symbols, scene.covered, strict=True) if is_covered]
    on = "" if scene.penalize is None else f" on {listing(covered, 4) if covered else 'no parameter'}"
    return f"{scene.penalty.title}{on}, λ = {number(scene.lam)}"


def report_text(solution: Solution) -> str:
    """For each variant, a table with a column for each run and one for the optimum."""
    blocks = []
    for variant in solution.variants:
        blocks.append("\n".join(filter(None, [variant.label, _table_text(variant)])))
        blocks += map(repr, filter(None, [*variant.checks, variant.mark]))
    return "\n\n".join(blocks)


def _table_text(solution: Solution) -> str:
    scene = solution.scene
    content = _report(solution)
    rows = _table_rows(solution, content)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["   ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for first, *rest in rows]
    size = [count(content["rows"], "row")] if content["rows"] else []
    heading = " · ".join([describe(scene), *size, *objective_words(scene)])
    labels = [f"{index}. {trace.optimizer.label()}" for index, trace in enumerate(solution.traces, 1)]
    return "\n".join([heading, *labels, "", *(line.rstrip() for line in table), *_outlines(solution)])


def _outlines(solution: Solution) -> Iterator[str]:
    """Discrete models are written out below the table, since their numbers say little."""
    if (space := solution.problem.objective.discrete) is None:
        return
    models = {f"{at}. {trace.optimizer.name}": trace.thetas[-1] for at, trace in enumerate(solution.traces, 1)}
    models |= {solution.optimum.kind: solution.optimum.theta} if solution.optimum else {}
    for heading, theta in models.items():
        yield from ("", f"{heading}: {space.size(theta)}", *outline(space.diagram(theta), "    "))


def _table_rows(solution: Solution, content: Mapping[str, Any]) -> list[list[str]]:
    models = {f"{index}. {run['optimizer']}": run for index, run in enumerate(content["runs"], 1)}
    if content["optimum"]:
        models[content["optimum"]["kind"]] = content["optimum"]
    columns = list(models.values())
    fitting = solution.problem.fitting
    thetas = [trace.thetas[-1] for trace in solution.traces] + ([solution.optimum.theta] if solution.optimum else [])
    digits = max([DIGITS, *(fitting.faithful_digits(theta) for theta in thetas if fitting is not None)])
    names = () if solution.scene.discrete else solution.scene.names
    terms = (
        {each.name: fitting.term_of(each, fitting.design.term_names) for each in fitting.parameters} if fitting else {}
    )
    rows = [["", *models]]
    rows += [_row(key, [model.get(key) for model in columns]) for key in ("status", "steps")]
    for name in names:
        label = f"{name} ({terms[name]})" if terms.get(name) else name
        rows.append(_row(label, [model["theta"][name] for model in columns], digits))
    if (solution.scene.scale != "none" or solution.scene.layered) and columns[0]["raw"] is not None:
        # Of a network, only the first and the last layer can differ.
        differing = [name for name in names if any(model["raw"][name] != model["theta"][name] for model in columns)]
        scaled = differing if solution.scene.layered else names
        rows += [_row(f"{name} in data units", [model["raw"][name] for model in columns], digits) for name in scaled]
    rows.append(_row("loss J", [model["loss"] for model in columns]))
    columns_besides = {
        "baseline": content.get("baseline"),
        f"{solution.scene.folds} folds": content.get("cross_validation"),
    }
    others = {heading: values for heading, values in columns_besides.items() if values is not None}
    rows[0] += others
    rows[-1] += _row("", [values.get("loss") for values in others.values()])[1:]
    for name in columns[0]["metrics"]:
        values = [*(model["metrics"][name] for model in columns), *(other.get(name) for other in others.values())]
        rows += _metric_rows(_metric_title(fitting, name), values, content.get("classes", ()))
    if "prediction" in columns[0]:
        predicted = [model["prediction"] for model in columns]
        rows.append(_row("prediction", [each["value"] for each in predicted]))
        for name in predicted[0].get("probabilities", ()):
            rows.append(_row(f"P({name})", [each.get("probabilities", {}).get(name) for each in predicted]))
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows]


def _metric_rows(title: str, values: list[Any], classes: Sequence[str]) -> list[list[str]]:
    """A matrix takes a row for each true class."""
    if not isinstance(values[0], list):
        return [_row(title, values)]
    lines = [[matrix and " ".join(map(str, matrix[label])) for matrix in values] for label in range(len(classes))]
    return [_row(f"{title}, true {name}", line) for name, line in zip(classes, lines, strict=True)]


def _row(label: str, values: list[Any], digits: int = DIGITS) -> list[str]:
    return [label, *(f"{value:.{digits}g}" if isinstance(value, int | float) else value or "" for value in values)]


def run_notes(solution: Solution) -> list[str]:
    notes = []
    for variant in solution.variants:
        whose = f"{variant.label}, " if variant.label else ""
        for trace in (each for each in variant.traces if each.note):
            cure = " Try the scaling “standard”." if trace.remedy is not None and trace.remedy.standardize else ""
            notes.append(f"{whose}{trace.optimizer.name}: {trace.note}{cure}")
        if variant is not solution:
            notes += [f"{variant.label}: {remark}" for remark in variant.remarks if remark not in solution.remarks]
    return notes
