"""The scene: its fields, and what follows from them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from linviz.core.base.errors import InputError
from linviz.core.base.limits import (
    MAX_FOLDS,
    MAX_RUNS,
    MAX_STEPS,
    MAX_VARIANTS,
)
from linviz.core.base.notation import NOTATIONS, ClassCoding, Notation, NotationName
from linviz.core.base.settings import Hint, Settings
from linviz.core.base.text import count, listing
from linviz.core.data.classes import class_names, positive_class
from linviz.core.data.design import Recipe
from linviz.core.data.features import Scale, term_count, unusual_size
from linviz.core.data.generators import GENERATORS, Generator
from linviz.core.data.inputs import Feature, feature_of
from linviz.core.data.table import Table
from linviz.core.losses import LOSSES
from linviz.core.losses.base import logit
from linviz.core.models import MODELS, Model, Parameter
from linviz.core.objectives.formula import formula_for, formula_objective, is_objective
from linviz.core.objectives.on_data import Reduction
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.penalties import PENALTIES
from linviz.scene.checks import check_scene
from linviz.scene.exercise import Exercise, Secret
from linviz.scene.fields import AnyLoss, AnyModel, AnyOptimizer, AnyPenalty
from linviz.scene.frozen import FrozenDict
from linviz.scene.model_parameters import first_values_of, parameters_of, per_class
from linviz.scene.notebook import picture_of
from linviz.scene.personal import personal_table
from linviz.scene.showing import Showing, showing
from linviz.scene.suitability import classifies
from linviz.scene.view import OVERLAYS, View

LARGEST_PARAMETER = 1e150

_FROZEN = AfterValidator(lambda given: FrozenDict(given))
_Parameter = Annotated[float, Field(ge=-LARGEST_PARAMETER, le=LARGEST_PARAMETER)]
Parameters = Annotated[Mapping[str, _Parameter], _FROZEN]
_Weights = Annotated[Mapping[str, Annotated[float, Field(ge=1e-9, le=1e9)]], _FROZEN]
_Guessed = Annotated[Mapping[Literal["scale", "steps", "optimizer"], str | int], _FROZEN]


def _formula(given: Any) -> Any:
    """A class of the user's own is kept by its name."""
    return formula_for(given) if is_objective(given) else given


def _data(given: Any) -> Table | Generator:
    return given if isinstance(given, Table) else GENERATORS.parse(given)


def _table_of(data: Table | Generator) -> Table:
    return data if isinstance(data, Table) else data.table


def _table(given: Any) -> Table:
    if not isinstance(given, Table):
        raise InputError("Give the test table as a file or a data frame.")
    return given


class Run(Settings):
    optimizer: AnyOptimizer = Field(default_factory=OPTIMIZERS["gd"])
    # None starts where the scene does.
    start: Parameters | None = None
    visible: bool = True
    # A position in the palette, so that a run keeps its colour when others come and go.
    colour: Annotated[int, Field(ge=0, lt=MAX_RUNS)] = 0


class Variation(Settings):
    """A setting whose other values are shown beside the scene's own. `scene.variants` makes the scenes."""

    setting: str
    # As on the command line.
    others: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_VARIANTS - 1)]


class Scene(Settings):
    """Everything that decides a picture. It has either `data` or a `formula`."""

    data: Annotated[Table | Generator, PlainValidator(_data)] | None = Field(None, exclude=True)
    formula: Annotated[
        str | None,
        BeforeValidator(_formula),
        Hint("J =", "A formula in one or two variables, such as 2*x^2 + x + 1.", unset=""),
    ] = None
    # Columns, or formulas over them.
    features: tuple[str, ...] = ()
    target: str = ""
    # The label of the positive class; None takes the natural one.
    positive: str | None = None
    degree: Annotated[
        int,
        Field(ge=1, le=15),
        Hint("Degree", "Add the features' powers and products up to this degree.", (1, 15), log=False),
    ] = 1
    scale: Annotated[Scale, Hint("Scaling", "How each term is scaled. The target never is.")] = "none"
    test_fraction: Annotated[
        float,
        Field(ge=0, le=0.9),
        Hint("Held out", "The share of rows kept out of training.", (0, 0.9), log=False, advanced=True),
    ] = 0.0
    # Whether each class has its share of them.
    stratified: bool = True
    # Or a table of their own, with the same columns.
    test: Annotated[Table, PlainValidator(_table)] | None = Field(None, exclude=True)
    folds: Annotated[
        int | None,
        Field(ge=2, le=MAX_FOLDS),
        Hint(
            "Folds",
            "Cross-validate the optimum in so many folds of the training rows.",
            (2, 20),
            log=False,
            unset="off",
            advanced=True,
        ),
    ] = None
    gaps: Annotated[
        Literal["drop", "fill"],
        Hint(
            "Gaps",
            "Drop a row with a gap, or fill that from the training rows.",
            when=lambda scene: scene.has_gaps,
            advanced=True,
        ),
    ] = "drop"
    # "balanced", or a weight for each class that is named.
    class_weight: Annotated[
        Literal["balanced"] | _Weights | None, Hint("Class weights", "“balanced”, or weights such as yes=5, no=1.")
    ] = None
    # A new row, by its columns, whose prediction is shown.
    predict: Annotated[Mapping[str, float | str], _FROZEN] | None = None
    model: Annotated[AnyModel, Hint("Model", "How the parameters turn a row into a score.")] = Field(
        default_factory=MODELS["linear"]
    )
    loss: Annotated[AnyLoss, Hint("Loss", "What a wrong prediction costs.")] = Field(default_factory=LOSSES["squared"])
    reduction: Annotated[Reduction, Hint("Reduction", "Whether J is divided by the rows.", advanced=True)] = "mean"
    penalty: Annotated[AnyPenalty, Hint("Penalty", "What λ multiplies.", when=lambda scene: scene.lam > 0)] = Field(
        default_factory=PENALTIES["l2"]
    )
    lam: Annotated[
        float, Field(ge=0, le=1e100), Hint("λ", "The strength of the penalty on the weights.", (1e-4, 1e6))
    ] = 0.0
    # The parameters that the penalty covers. None leaves that to the model, which spares its bias. Weights that
    # only a higher degree has may be among them.
    penalize: Annotated[
        Literal["all"] | tuple[str, ...] | None,
        Hint("Penalize", "The parameters that the penalty covers, such as w3, w4."),
    ] = None
    notation: Annotated[
        NotationName, Hint("Notation", "The letters for the parameters and the learning rate.", advanced=True)
    ] = "w"
    classes_as: Annotated[
        ClassCoding,
        Hint("Classes as", "How formulas number the classes.", advanced=True, when=lambda scene: scene.two_classes),
    ] = "-1/1"
    threshold: Annotated[
        float,
        Field(gt=0, lt=1),
        Hint(
            "Threshold",
            "The probability from which on the positive class is predicted.",
            (0.01, 0.99),
            log=False,
            advanced=True,
            when=lambda scene: scene.probabilistic,
        ),
    ] = 0.5
    # Parameters that are left out start at their first values, which for a linear model are zero.
    start: Parameters = Field(default_factory=FrozenDict)
    pins: Parameters = Field(default_factory=FrozenDict)
    runs: tuple[Run, ...] = Field(default_factory=lambda: (Run(),))
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS), Hint("Steps", "How many steps each run takes.", (1, 10_000))] = 100
    seed: Annotated[int, Field(ge=0, lt=2**32), Hint("Seed", "Decides batches, searches and the held-out rows.")] = 0
    vary: Variation | None = None
    view: View = Field(default_factory=View)
    # The step at which the scene opens.
    step: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0
    caption: Annotated[str, Field(max_length=2000)] = ""
    # For whoever lectures. They are saved, but are in no picture.
    speaker_notes: Annotated[str, Field(max_length=10_000)] = ""
    exercise: Exercise | None = None
    # Who works on the exercise, and the answer as it was typed.
    student: Annotated[str, Field(max_length=200)] = ""
    answer: Annotated[str, Field(max_length=200, coerce_numbers_to_str=True)] = ""
    # What linviz chose so that a table's run arrives. It is pointed out for as long as the scene has those values.
    guessed: _Guessed = Field(default_factory=FrozenDict)

    @property
    def table(self) -> Table:
        if self.data is None:
            raise InputError("There is no data: give a table, a built-in data set or a formula.")
        return self._personal_table if self.personalized else _table_of(self.data)

    @property
    def personalized(self) -> bool:
        return self.exercise is not None and self.exercise.personal and bool(self.student.strip())

    def hides(self, secret: Secret, even_if_revealed: bool = False) -> bool:
        listed = self.exercise is not None and secret in self.exercise.hide
        return listed and (even_if_revealed or not self.view.revealed)

    def may_show(self, member: Any) -> bool:
        """Whether a panel or an overlay keeps this page's secrets."""
        return self.exercise is None or not any(map(self.hides, member.gives_away))

    @cached_property
    def _personal_table(self) -> Table:
        assert self.data is not None
        table = _table_of(self.data)
        has_classes = classifies(self.loss, table[self.target])
        read = [name for feature in self.features for name in feature_of(feature, table).columns]
        loose = read if has_classes or self.loss.squashed else [self.target]
        nudged = next((name for name in loose if table[name].numeric), None)
        return personal_table(self.data, self.student, nudged, self.target if has_classes else None)

    @cached_property
    def chosen_features(self) -> tuple[Feature, ...]:
        return tuple(feature_of(name, self.table) for name in self.features)

    @property
    def column_names(self) -> tuple[str, ...]:
        """The columns that the features read."""
        return tuple(dict.fromkeys(name for feature in self.chosen_features for name in feature.columns))

    @property
    def has_gaps(self) -> bool:
        return self.gaps == "fill" or any(self.table[name].missing for name in self.column_names)

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe(
            self.chosen_features,
            tuple(self.table[name] for name in self.column_names),
            self.table[self.target],
            self.positive_label,
            self.many,
            self.degree,
            self.scale,
            self.gaps == "fill",
            self.class_weight,
            self.test_fraction,
            self.seed if self.test_fraction else 0,
            self.stratified,
            self.test,
        )

    @cached_property
    def showing(self) -> Showing:
        """What feature space shows."""
        return (
            Showing()
            if self.formula is not None
            else showing(self.chosen_features, self.table, self.view.axes, not self.many)
        )

    @cached_property
    def terms(self) -> int:
        return term_count(tuple(feature.codes for feature in self.chosen_features), self.degree)

    @property
    def whole_model(self) -> Model:
        """The model; for many classes, a copy of it for each."""
        return per_class(self.model, len(self.class_names)) if self.many else self._single_model

    @cached_property
    def _single_model(self) -> Model:
        fits_numbers = self.layered and not (self.classifies or self.loss.squashed)
        size = unusual_size(self.table[self.target].values) if fits_numbers else None
        return self.model if size is None else self.model.for_targets(*size)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        if self.formula is not None:
            return tuple(Parameter(name, penalized=False) for name in formula_objective(self.formula).names)
        return parameters_of(self.whole_model, self.terms)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def covered(self) -> tuple[bool, ...]:
        """For each parameter, whether the penalty covers it."""
        if self.penalize is None:
            return tuple(parameter.penalized for parameter in self.parameters)
        return tuple(self.penalize == "all" or name in self.penalize for name in self.names)

    @property
    def letters(self) -> Notation:
        return NOTATIONS[self.notation]

    @cached_property
    def _symbols(self) -> list[str]:
        return self.letters.symbols(self.names)

    @property
    def symbols(self) -> list[str]:
        """The parameters as the blackboard has them."""
        return list(self._symbols)

    @property
    def layered(self) -> bool:
        return self.formula is None and self.model.layered

    @property
    def discrete(self) -> bool:
        """Whether nothing lies between one model and the next."""
        return self.formula is None and self.model.discrete

    @property
    def dimensions(self) -> int:
        """The directions in which a model can move."""
        return 0 if self.discrete else len(self.free_names)

    @property
    def first_values(self) -> Parameters:
        """Where the parameters start that a start leaves out."""
        if self.formula is not None:
            return FrozenDict()
        return first_values_of(self.whole_model, self.terms, self.seed)

    @property
    def free_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name not in self.pins) if self.pins else self.names

    @property
    def along_path(self) -> bool:
        """Whether model space shows the plane along the selected run's path, and not two of the parameters."""
        # That plane is aimed at the optimum.
        return self.view.plane is None and self.dimensions > 2 and not self.hides("optimum")

    @property
    def classifies(self) -> bool:
        return self.formula is None and classifies(self.loss, self.table[self.target])

    @property
    def many(self) -> bool:
        """Whether every class has a score of its own."""
        return self.formula is None and self.loss.targets == "many"

    @property
    def two_classes(self) -> bool:
        return self.classifies and not self.many

    @property
    def class_names(self) -> tuple[str, ...]:
        """In the order of confusion matrices and probabilities; none for regression."""
        if self.many:
            return tuple(self.table[self.target].classes)
        positive = self.positive_label
        return () if positive is None else class_names(self.table[self.target], positive)

    @property
    def probabilistic(self) -> bool:
        return self.classifies and self.loss.squashed

    @property
    def positive_label(self) -> str | None:
        """None for regression, and for many classes."""
        return positive_class(self.table[self.target], self.positive) if self.two_classes else None

    @property
    def cut(self) -> float:
        """The score from which on the positive class is predicted."""
        return logit(self.threshold) if self.probabilistic else 0.0

    @property
    def run(self) -> Run:
        """The selected run."""
        return self.runs[self.view.run]

    @property
    def active_overlays(self) -> list[Any]:
        """Those that are on and apply, in drawing order. Each is a `linviz.panels.Overlay`."""
        switched_on = [overlay for kind in OVERLAYS if (overlay := kind()).is_on(self)]
        return [overlay for overlay in switched_on if overlay.applies(self) and self.may_show(overlay)]

    def blank_page(self) -> "Scene":
        """A copy to go on working in, without what was written for this page."""
        return self.edit(caption="", speaker_notes="", exercise=None, student="", answer="", step=0)

    def start_of(self, run: Run) -> Parameters:
        if (own := run.optimizer.own_start()) is not None and len(own) == len(self.free_names):
            return dict(zip(self.free_names, own, strict=True))
        return self.start if run.start is None else run.start

    def __repr__(self) -> str:
        subject = f"J = {self.formula}"
        if self.formula is None:
            rows = count(self.table.rows, "row")
            subject = (
                f"{self.target} from {listing(self.features, 4)} ({self.table.title}, {rows}); {self.loss.name} loss"
            )
        optimizers = listing(run.optimizer.name for run in self.runs)
        return f"<Scene: {subject}; {count(self.steps, 'step')} of {optimizers}>"

    def __str__(self) -> str:
        return repr(self)

    def _repr_png_(self) -> bytes | None:
        return picture_of(self)

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_scene(self)
        return self
