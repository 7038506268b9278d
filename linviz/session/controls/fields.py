"""A row of controls for each field of a settings class."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from linviz.core.base.settings import Hint, Settings
from linviz.core.base.text import rounded
from linviz.panels.drawing.measure import TextMeasure
from linviz.session.controls.numerals import exact_number, narrow_number, typed_number
from linviz.session.controls.parts import Act, Entry, Part, Row, Slider, Switch, choice, entry

NOTCHES = 300
# In pixels: the type size, the width of a field beside a slider, and what any loses to its frame and a reset button.
TYPE_SIZE, NARROW_FIELD, _FRAME, _RESET_BUTTON = 12, 108, 18, 26
_WORDS = {
    ".": "point (1.5)",
    ",": "comma (1,5)",
    "relu": "ReLU",
    "l2": "unit norm (l2)",
    "optimum": "the optimum",
    "step": "step",
    "w": "w, b and η",
    "w-alpha": "w, b and α",
    "theta": "θ₀, θ₁ and α",
    "-1/1": "−1 and 1",
    "0/1": "0 and 1",
}

# Takes the field, its new value and the gesture.
Edit = Callable[[str, Any, object], Any]


class _Field(NamedTuple):
    hint: Hint
    # The type without None, and whether None is allowed; and whether 0 is the least value.
    base: Any
    optional: bool
    from_zero: bool
    default: Any


@cache
def _field(kind: type[Settings], name: str) -> _Field:
    info = kind.model_fields[name]
    union = get_origin(info.annotation) in (Union, UnionType)
    options = get_args(info.annotation) if union else (info.annotation,)
    base: Any = next(option for option in options if option is not NoneType)
    base = get_args(base)[0] if get_origin(base) is Annotated else base
    from_zero = any(getattr(bound, "ge", None) == 0 for bound in info.metadata)
    return _Field(kind.hint_for(name), base, NoneType in options, from_zero, info.default)


class SliderScale:
    """From a slider's notches to values and back. Its range stretches to take a typed value."""

    def __init__(self, field: _Field) -> None:
        assert field.hint.slider is not None
        self._usual = self._low, self._high = field.hint.slider
        self._log = field.hint.log
        self._whole = field.base is int
        self._zero = field.from_zero and self._log
        self.stepped = self._whole and not self._log
        self.last = round(self._high - self._low) if self.stepped else NOTCHES
        self.notch = 0

    def moved_to(self, notch: int) -> float:
        self.notch = notch
        share = notch / self.last
        if not self._log:
            value = self._low + share * (self._high - self._low)
            return round(value) if self._whole else round(value, 2 - math.floor(math.log10(self._high - self._low)))
        if self._zero and not notch:
            return 0
        value = rounded(self._low * (self._high / self._low) ** share)
        return round(value) if self._whole else value

    def share(self, value: float) -> float:
        """How far along the slider a value lies."""
        if not self._log:
            return (value - self._low) / (self._high - self._low)
        return (math.log(value) - math.log(self._low)) / math.log(self._high / self._low) if value > 0 else 0.0

    def show(self, value: float) -> None:
        if self._log and not self._whole and 1e-100 < value < 1e100 and not self._low <= value <= self._high:
            self._low = min(self._usual[0], value / 100)
            self._high = max(self._usual[1], value * 100)
        # Left alone where it already stands for the value, or the arrow keys could never leave a rounded one.
        if self.moved_to(self.notch) != value:
            self.notch = round(self.last * min(max(self.share(value), 0), 1))


class FieldRows:
    """It remembers how far each slider has been stretched."""

    def __init__(self, measure: TextMeasure) -> None:
        self._measure = measure
        self._scales: dict[tuple[type, str], SliderScale] = {}

    def rows(
        self,
        settings: Settings,
        edit: Edit,
        fields: Iterable[str] | None = None,
        advanced: bool = True,
        automatic: Settings | None = None,
        without: Collection[str] = (),
        dangers: Callable[[str], Iterable[tuple[float, str]]] = lambda field: (),
    ) -> Iterator[Row]:
        """By default for all fields. `automatic` has what values of None have come to.

        `dangers` gives, for a field, the values from which on its slider is underlined, each with the colour.
        """
        kind = type(settings)
        every = (
            sorted(kind.model_fields, key=lambda name: _field(kind, name).hint.advanced) if fields is None else fields
        )
        for name in every:
            field = _field(kind, name)
            value = getattr(settings, name)
            hint = field.hint
            # An advanced field shows anyway once it has been changed, so that nothing unseen is at work.
            wanted = (advanced or not hint.advanced or value != field.default) and name not in without
            if not wanted or (hint.when is not None and not hint.when(settings)):
                continue
            act = partial(edit, name)
            resolved = getattr(automatic, name, None)
            parts = self._parts(field, value, resolved, act)
            if parts and hint.slider is not None and field.base in (int, float):
                scale = self._scales.setdefault((kind, name), SliderScale(field))
                parts = (_slider(hint, scale, resolved if value is None else value, act, dangers(name)), *parts)
            if parts:
                yield Row(name, hint.label, parts, hint.help, setting=name)

    def _parts(self, field: _Field, value: Any, automatic: Any, act: Act) -> tuple[Part, ...]:
        """None for a type that has no control of its own."""
        hint = field.hint
        if get_origin(field.base) is Literal:
            unset = hint.unset + (f": {_WORDS.get(automatic, automatic)}" if automatic and value is None else "")
            values = (None,) * field.optional + get_args(field.base)
            items = [(unset if each is None else _WORDS.get(each, str(each)), each) for each in values]
            return (choice(hint.label, items, value, lambda chosen: act(chosen, None)),)
        if field.base in (int, float):
            return (self._number(field, value, automatic, act),)
        if field.base is str:
            placeholder = hint.unset if field.optional else ""
            return (entry(hint.label, value or "", lambda text: act(text, None), placeholder=placeholder),)
        return (Switch(hint.label, value, act=act),) if field.base is bool else ()

    def _number(self, field: _Field, value: float | None, automatic: float | None, act: Act) -> Entry:
        hint = field.hint

        def fits(text: str, beside: int = 0) -> bool:
            # Without a slider it has the whole row.
            return hint.slider is None or self._measure.width(text, TYPE_SIZE) + beside + _FRAME <= NARROW_FIELD

        def enter(text: str) -> None:
            percent = re.fullmatch(r"(\d+\.?\d*)%", typed := typed_number(text))
            act(None if field.optional and text in ("", hint.unset) else f"{percent[1]}e-2" if percent else typed, None)

        text = "" if value is None else narrow_number(value, partial(fits, beside=_RESET_BUTTON * field.optional))
        placeholder = hint.unset if field.optional else ""
        if field.optional and automatic is not None:
            placeholder += " " + narrow_number(automatic, lambda number: fits(f"{hint.unset} {number}"))
        resets = field.optional and value is not None
        return entry(
            hint.label,
            text,
            enter,
            placeholder=placeholder,
            tip=f"Exactly {exact_number(value)}" if value and float(text) != value else "",
            narrow=hint.slider is not None,
            reset=f"Back to “{hint.unset}”. Emptying the field does the same." if resets else "",
        )


def _slider(
    hint: Hint, scale: SliderScale, value: float | None, act: Act, dangers: Iterable[tuple[float, str]]
) -> Slider:
    if value is not None:
        scale.show(value)
    return Slider(
        f"{hint.label} slider",
        scale.notch,
        scale.last,
        1 if scale.stepped else 5,
        tuple((scale.share(edge), colour) for edge, colour in dangers),
        act=lambda notch, gesture: act(scale.moved_to(notch), gesture),
    )
