"""A lesson as one HTML file that runs by itself."""

import base64
import gzip
import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work
from linviz.core.base.limits import MAX_PAGE_BYTES
from linviz.core.base.registry import Named
from linviz.core.objectives.formula import OWN
from linviz.engine import Engine
from linviz.files.disk import replacing
from linviz.files.scene_file import file_content, parse_lesson
from linviz.panels.drawing.measure import FontFileMeasure
from linviz.panels.drawing.theme import THEMES
from linviz.scene import Lesson, Scene
from linviz.scene.variants import variants
from linviz.scene.view import OVERLAYS, PANELS
from linviz.session.document import Document
from linviz.web.assets import FRONT, fonts, script
from linviz.web.bridge import Bridge
from linviz.web.header import Look
from linviz.web.runtime import runtime

# The figure's sizes, on a laptop and on a phone, for which the first picture is drawn beforehand.
FIRST_SIZES = {"wide": (1060, 640), "narrow": (390, 600)}
# The browser itself then refuses any request.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'"
)


def write_page(lesson: Lesson, path: Path, look: Look) -> Work[list[Path]]:
    for scene in lesson.scenes:
        if (own := next(_own_classes(scene), None)) is not None:
            raise InputError(f"A page cannot run your own class {own}. In a notebook, linviz.widget can.")
    # Speaker notes are not for those who get the page.
    handed_out = lesson.edit(scenes=[scene.edit(speaker_notes="") for scene in lesson.scenes])
    saved = json.dumps(file_content(handed_out), allow_nan=False, separators=(",", ":"))
    content = gzip.compress(json.dumps({"lesson": saved, "look": look.model_dump()}).encode(), mtime=0)
    parts = {"content": content, **{name: gzip.compress(data, mtime=0) for name, data in fonts().items()}}
    _check_size(parts)
    # From the file's content, so that the first picture cannot show a column that the file leaves out.
    as_read = parse_lesson(saved, "The lesson")
    Engine().check_data(as_read.scenes[0])
    found = yield from runtime()
    parts = {name: file.read_bytes() for name, file in found.items()} | parts
    _check_size(parts)
    first = _first_pictures(as_read, look)
    yield None
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_html(lesson.title or "linviz", first, parts))
    return [path]


def _own_classes(scene: Scene) -> Iterator[str]:
    if scene.formula is not None and scene.formula.startswith(OWN):
        yield scene.formula.removeprefix(OWN)
    kinds: list[type[Named]] = [OVERLAYS[name] for name in scene.view.overlays]
    kinds += [kind for kind in PANELS if kind.slot in scene.view.panels]
    for each in (scene, *variants(scene)):
        members = (each.model, each.loss, each.penalty, each.data, each.view.second_loss)
        kinds += [
            type(member) for member in (*members, *(run.optimizer for run in each.runs)) if isinstance(member, Named)
        ]
    yield from (kind.__name__ for kind in kinds if not kind.built_in())


def _check_size(parts: dict[str, bytes]) -> None:
    # Base64 takes four letters for three bytes, and the scripts and first pictures take the rest.
    if sum(map(len, parts.values())) * 4 / 3 > 0.95 * MAX_PAGE_BYTES:
        raise InputError(
            f"With this much data the page would pass its limit of {MAX_PAGE_BYTES // 10**6} MB. Use fewer rows."
        )


def _first_pictures(lesson: Lesson, look: Look) -> dict[str, Any]:
    bridge = Bridge(Document(lesson), FontFileMeasure(), look)
    first = {}
    for theme in THEMES:
        for name, size in FIRST_SIZES.items():
            update, blob = bridge.whole(["theme", theme], ["size", *size])
            first[f"{theme} {name}"] = [update, _base64(gzip.compress(blob, mtime=0))]
    return first


def _html(title: str, first: dict[str, Any], parts: dict[str, bytes]) -> Iterator[str]:
    """The first picture comes before the large parts, so that it shows while those are still being read."""
    yield f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{html.escape(title)}</title>
<style>html, body, #linviz {{ height: 100%; margin: 0; }}
{(FRONT / "style.css").read_text(encoding="utf-8")}</style>
<div id="linviz"></div>
<noscript>This page needs JavaScript.</noscript>
<script>{{
{script("page.js")}
openPage({_inert(first)}, {_inert(script("worker.js"))});
}}</script>
"""
    for name, data in parts.items():
        yield f'<script type="text/plain" id="part-{name}">{_base64(data)}</script>'
        yield f'<script>linviz.take("{name}")</script>\n'


def _inert(value: Any) -> str:
    """JSON in which no text can end the script that it stands in."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
