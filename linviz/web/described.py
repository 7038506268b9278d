"""Described controls as plain data for the front end, and the way back from its events to what they do."""

from collections.abc import Iterable
from typing import Any

from linviz.session.controls.parts import Part, Row, Section, Table
from linviz.web.strokes import css


class Described:
    def __init__(self) -> None:
        self._parts: dict[str, Part] = {}

    def area(self, name: str, sections: Iterable[Section]) -> list[dict[str, Any]]:
        """Each part gets an id that starts with `name`. Parts that are no longer in this area cease to work."""
        self._parts = {key: part for key, part in self._parts.items() if not key.startswith(f"{name}/")}
        return [self._section(f"{name}/{section.title}", section) for section in sections]

    def act(self, key: str, value: Any, gesture: object) -> bool:
        """False if the value is refused."""
        part = self._parts.get(key)
        if isinstance(part, Table):
            row, column, typed = value
            return bool(row < part.sheet.rows and column in part.sheet.editable and part.sheet.edit(row, column, typed))
        return part is not None and part.act(value, gesture) is not False

    def _section(self, key: str, section: Section) -> dict[str, Any]:
        buttons = [self._part(key, button) for button in section.buttons]
        return {
            "id": key,
            "title": section.title,
            "buttons": buttons,
            "rows": [self._row(key, row) for row in section.rows],
        }

    def _row(self, section: str, row: Row) -> dict[str, Any]:
        key = f"{section}/{row.key}"
        parts = [*([row.compare] if row.compare and row.pinned else []), *row.parts]
        return {"id": key, "label": row.label, "tip": row.tip, "parts": [self._part(key, part) for part in parts]}

    def _part(self, row: str, part: Part) -> dict[str, Any]:
        key = f"{row}/{part.name}"
        self._parts[key] = part
        fields = {name: value for name, value in vars(part).items() if name not in ("act", "sheet")}
        if fields.get("dot"):
            fields["dot"] = css(fields["dot"])
        if isinstance(part, Table):
            sheet = part.sheet
            columns = range(len(sheet.headings))
            cells = [[sheet.row_name(at), *(sheet.cell(at, column) for column in columns)] for at in range(sheet.rows)]
            fields |= {"headings": list(sheet.headings), "cells": cells, "editable": list(sheet.editable)}
        return {**fields, "id": key, "type": type(part).__name__}
