"""The front end in a notebook, computed by the kernel."""

import base64
import json
import uuid
from typing import Any

import anywidget
import traitlets

from linviz.panels.drawing.measure import FontFileMeasure
from linviz.scene import Lesson, Scene
from linviz.session.document import Document
from linviz.web.assets import FRONT, fonts, script
from linviz.web.bridge import Bridge
from linviz.web.header import Look
from linviz.web.svg import as_svg

# Of the picture that a saved notebook keeps.
STILL_SIZE = (1000, 620)


class Widget(anywidget.AnyWidget):  # type: ignore[misc,unused-ignore]
    """`scene` is the scene as the user has left it. Setting it shows another, which can be undone."""

    _esm = script("widget.js")
    _css = (FRONT / "style.css").read_text(encoding="utf-8")
    # The class of the still picture, which the live one hides.
    _still = traitlets.Unicode().tag(sync=True)

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(_still=f"linviz-still-{uuid.uuid4().hex}")
        self._bridge = Bridge(Document(lesson), FontFileMeasure(), Look())
        # Of several views, the one that has asked last.
        self._view: object = None
        self.on_msg(self._answer)

    @property
    def scene(self) -> Scene:
        return self._bridge.session.scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        session = self._bridge.session
        session.edit_lesson("Scene", session.document.with_scene(scene), afresh=True)
        self.send({"view": self._view})

    @property
    def lesson(self) -> Lesson:
        return self._bridge.session.finished_lesson()

    def _answer(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        view = message["view"]
        if "events" not in message:
            self.send({"view": view, "fonts": list(fonts())}, list(fonts().values()))
            return
        # Each view has its own size and layers.
        again = [] if view == self._view else [["restart"], ["size", *message["size"]]]
        self._view = view
        update, blob = self._bridge.exchange(json.dumps([*again, *message["events"]]))
        self.send({"view": view, "update": update}, [blob])

    def _ipython_display_(self) -> None:
        """The picture is an output of its own, since a notebook that has lost a widget shows nothing of its output."""
        from IPython.display import display

        show: Any = display
        show(self._still_picture(), raw=True)
        data, metadata = self._repr_mimebundle_() or ({}, {})
        show({**data, "text/plain": "Run this cell again to make the picture live."}, metadata=metadata, raw=True)

    def _still_picture(self) -> dict[str, str]:
        update, blob = self._bridge.whole(["size", *STILL_SIZE])
        self._view = None
        source = base64.b64encode(as_svg(update["picture"], blob).encode()).decode()
        image = (
            f'<img class="{self._still}" alt="linviz" style="max-width:100%" src="data:image/svg+xml;base64,{source}">'
        )
        return {"text/html": image, "text/plain": repr(self.scene)}

    def __repr__(self) -> str:
        return f"<linviz widget of {self.scene!r}>"
