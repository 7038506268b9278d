"""What a user can say about reading a table."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from linviz.core.base.errors import InputError
from linviz.core.base.settings import Hint, Settings

# The first rows, in which the header is looked for.
HEAD_ROWS = 300

Separator = Literal["comma", "semicolon", "tab", "bar", "spaces"]
SEPARATORS: dict[Separator, str] = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}
_SPELLED = {mark: name for name, mark in SEPARATORS.items()} | {"\\t": "tab", "space": "spaces"}
_MARKS = {"point": ".", "dot": ".", "comma": ","}


def _encoding(name: str | None) -> str | None:
    """An emptied field goes back to the guess."""
    if not name:
        return None
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding “{name:.40}”. Try utf-8, cp1250, cp1251 or shift-jis.") from None
    return name


class Reading(Settings):
    """Corrections to the reader's guesses; None leaves a guess alone."""

    sheet: Annotated[str | None, Field(coerce_numbers_to_str=True), Hint("Sheet")] = None
    separator: Annotated[
        Separator | None, BeforeValidator(lambda given: _SPELLED.get(str(given), given)), Hint("Separator")
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, BeforeValidator(lambda given: _MARKS.get(str(given), given)), Hint("Decimal mark")
    ] = None
    encoding: Annotated[
        str | None, AfterValidator(_encoding), Hint("Encoding", "How the text is stored, such as cp1250 or shift-jis.")
    ] = None
    header: Annotated[
        int | None, Field(ge=0, lt=HEAD_ROWS), Hint("Header row", "The row with the names, from 1; 0 for none.")
    ] = None
