"""Frozen, validated settings whose fields say how they are shown."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from linviz.core.base.errors import InputError
from linviz.core.base.text import no_such

# A field of this type holds points in the free parameters. The window edits it as a table, and by clicks.
Points = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Hint:
    """How a form shows a field. Put it in the field's `Annotated`, beside pydantic's bounds."""

    label: str
    help: str = ""
    slider: tuple[float, float] | None = None
    log: bool = True
    # What None means, for a field that may be left out.
    unset: str = "auto"
    # Shown under "More".
    advanced: bool = False
    # Takes the settings; the field is hidden while this is false.
    when: Callable[[Any], bool] | None = None
    # Whether its value means something else once the features are scaled, as a step size does.
    has_units: bool = False
    # Whether it is about distances between models, which a discrete model space does not have.
    continuous: bool = False
    # Of a text: values to compare it with.
    others: tuple[str, ...] = ()


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def make(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise InputError with one sentence."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(cls._sentence(error)) from None
        except UnicodeError:
            raise InputError("A name or text is not valid Unicode.") from None

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Only the fields. pydantic walks all attributes, and another thread may be adding a cached one."""
        for name in type(self).__pydantic_fields__:
            yield name, getattr(self, name)

    def edit(self, **changes: Any) -> Self:
        """A validated copy with these changes."""
        return self.make({**dict(self), **changes})

    @classmethod
    def hint_for(cls, field: str) -> Hint:
        hints = (item for item in cls.model_fields[field].metadata if isinstance(item, Hint))
        return next(hints, Hint(field.replace("_", " ")))

    @classmethod
    def _sentence(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
            return str(cause)
        place = [str(part) for part in first["loc"]]
        if first["type"] == "extra_forbidden":
            return no_such("setting", ".".join(place), cls.model_fields if len(place) == 1 else [])
        name = cls.hint_for(place[0]).label if len(place) == 1 and place[0] in cls.model_fields else ".".join(place)
        if first["type"] == "missing":
            return f"“{name}” is missing."
        rule = first["msg"].partition(", unable")[0].replace("Input should", "must").replace("valid ", "")
        return f"{name or 'The input'}{' ' if rule.startswith('must') else ': '}{rule}, not “{first['input']!s:.40}”."


def points_field(settings: Settings) -> str | None:
    """The name of its field of type `Points`, if it has one."""
    return next((name for name, field in type(settings).model_fields.items() if field.annotation == Points), None)
