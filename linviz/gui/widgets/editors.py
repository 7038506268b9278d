"""An editor for each type of field."""

import math
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QWidget

from linviz.core.base.settings import Hint, Settings
from linviz.core.base.text import rounded
from linviz.gui.style import icon, setup, tooltip
from linviz.gui.widgets.inputs import Choice, Entry, Slider
from linviz.gui.widgets.numerals import exact_number, narrow_number, typed_number

NOTCHES = 300
# In pixels: the width of a field beside a slider, and what any field loses to its frame and to its reset button.
NARROW_FIELD = 108
_FRAME = 18
_RESET_BUTTON = 26
_WORDS = {
    ".": "point (1.5)",
    ",": "comma (1,5)",
    "l2": "unit norm (l2)",
    "optimum": "the optimum",
    "step": "step",
    "w": "w, b and η",
    "w-alpha": "w, b and α",
    "theta": "θ₀, θ₁ and α",
    "-1/1": "−1 and 1",
    "0/1": "0 and 1",
}


class FieldEditor(QWidget):
    # The new value, and the gesture that it is part of.
    edited = Signal(object, object)

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for part in parts:
            row.addWidget(part)
        self.setFocusProxy(parts[-1])

    def show_value(self, value: Any, automatic: Any = None) -> None:
        """`automatic` is what a value of None has come to."""
        raise NotImplementedError


class Switch(FieldEditor):
    def __init__(self, hint: Hint) -> None:
        self.box = setup(QCheckBox(), accessibleName=hint.label, focusPolicy=Qt.FocusPolicy.TabFocus)
        super().__init__(self.box)
        self.box.clicked.connect(lambda checked: self.edited.emit(checked, None))

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.setChecked(value)


class OneOf(FieldEditor):
    def __init__(self, hint: Hint, choices: tuple[Any, ...]) -> None:
        self.choice = Choice(hint.label)
        self._hint = hint
        self._choices = choices
        super().__init__(self.choice)
        self.choice.chosen.connect(lambda value: self.edited.emit(value, None))

    def show_value(self, value: Any, automatic: Any = None) -> None:
        unset = self._hint.unset + (f": {_WORDS.get(automatic, automatic)}" if automatic and value is None else "")
        self.choice.fill([(unset if each is None else _WORDS.get(each, str(each)), each) for each in self._choices])
        self.choice.select(value)


class TextEditor(FieldEditor):
    def __init__(self, hint: Hint) -> None:
        self.entry = Entry(hint.label)
        super().__init__(self.entry)
        self.entry.entered.connect(lambda text: self.edited.emit(text, None))

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.entry.show_text("" if value is None else str(value))


class NumberEditor(FieldEditor):
    """Typed entry, with a slider if the hint asks for one. The slider's range stretches to take a typed value."""

    def __init__(self, hint: Hint, whole: bool, optional: bool, reaches_zero: bool) -> None:
        self.entry = Entry(hint.label)
        self.slider = Slider(f"{hint.label} slider")
        super().__init__(self.slider, self.entry)
        self.slider.setVisible(hint.slider is not None)
        self._hint = hint
        self._whole = whole
        self._optional = optional
        self._zero = reaches_zero and hint.log
        self._low, self._high = hint.slider or (1.0, 2.0)
        self._stepped = whole and not hint.log
        if hint.slider:
            self.entry.setFixedWidth(NARROW_FIELD)
        self.slider.setRange(0, round(self._high - self._low) if self._stepped else NOTCHES)
        self.slider.setSingleStep(1 if self._stepped else 5)
        self.slider.moved.connect(lambda notch, gesture: self.edited.emit(self._value_at(notch), gesture))
        self.entry.entered.connect(self._typed)
        self.reset = self.entry.addAction(icon("remove", "#8893a4"), QLineEdit.ActionPosition.TrailingPosition)
        self.reset.setToolTip(tooltip(f"Back to “{hint.unset}”. Emptying the field does the same."))
        self.reset.triggered.connect(self._reset)

    def _reset(self) -> None:
        self.entry.setModified(False)
        self.entry.clearFocus()
        self.edited.emit(None, None)

    def _typed(self, text: str) -> None:
        self.edited.emit(None if self._optional and text in ("", self._hint.unset) else typed_number(text), None)

    def _value_at(self, notch: int) -> float:
        share = notch / self.slider.maximum()
        if not self._hint.log:
            value = self._low + share * (self._high - self._low)
            return round(value) if self._whole else round(value, 2 - math.floor(math.log10(self._high - self._low)))
        if self._zero and not notch:
            return 0
        value = rounded(self._low * (self._high / self._low) ** share)
        return round(value) if self._whole else value

    def share(self, value: float) -> float:
        """How far along the slider a value lies."""
        if not self._hint.log:
            return (value - self._low) / (self._high - self._low)
        return (math.log(value) - math.log(self._low)) / math.log(self._high / self._low) if value > 0 else 0.0

    def _fits(self, text: str, beside: int = 0) -> bool:
        """Whether the field has room for `text` and so many pixels more. Without a slider it has the whole row."""
        needed = self.entry.fontMetrics().horizontalAdvance(text) + beside + _FRAME
        return self._hint.slider is None or needed <= NARROW_FIELD

    def _show_text(self, value: float | None) -> None:
        button = _RESET_BUTTON if self._optional else 0
        text = "" if value is None else narrow_number(value, lambda text: self._fits(text, button))
        self.entry.show_text(text)
        shortened = value is not None and float(text) != value
        self.entry.setToolTip(f"Exactly {exact_number(value)}" if value and shortened else "")

    def _show_placeholder(self, automatic: float | None) -> None:
        text = unset = self._hint.unset
        if automatic is not None:
            text += " " + narrow_number(automatic, lambda number: self._fits(f"{unset} {number}"))
        self.entry.setPlaceholderText(text)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.reset.setVisible(self._optional and value is not None)
        self._show_text(value)
        if self._optional:
            self._show_placeholder(automatic)
        shown = automatic if value is None else value
        if shown is None or self._hint.slider is None or self.slider.isSliderDown():
            return
        if self._hint.log and not self._whole and 1e-100 < shown < 1e100 and not self._low <= shown <= self._high:
            self._low = min(self._hint.slider[0], shown / 100)
            self._high = max(self._hint.slider[1], shown * 100)
        # Left alone where it already stands for the value, or the arrow keys could never leave a rounded one.
        if self._value_at(self.slider.sliderPosition()) != shown:
            self.slider.setValue(round(self.slider.maximum() * min(max(self.share(shown), 0), 1)))


def editor_for(kind: type[Settings], field: str) -> FieldEditor | None:
    """None for a type that has no editor of its own."""
    info = kind.model_fields[field]
    hint = kind.hint_for(field)
    union = get_origin(info.annotation) in (Union, UnionType)
    options = get_args(info.annotation) if union else (info.annotation,)
    base: Any = next(option for option in options if option is not NoneType)
    base = get_args(base)[0] if get_origin(base) is Annotated else base
    optional = NoneType in options
    if get_origin(base) is Literal:
        return OneOf(hint, (None,) * optional + get_args(base))
    if base in (int, float):
        return NumberEditor(
            hint, base is int, optional, any(getattr(bound, "ge", None) == 0 for bound in info.metadata)
        )
    return Switch(hint) if base is bool else TextEditor(hint) if base is str else None
