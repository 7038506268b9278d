"""A session behind a front end in a browser: events come in, and what has changed goes out.

The front end asks again for as long as an update says that there is more to do, so nothing here needs a thread.
"""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import Any

from linviz.core.base.errors import InputError
from linviz.core.base.text import no_such
from linviz.engine.report import report
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.theme import ThemeName
from linviz.scene import Scene
from linviz.scene.options import Words, scene_from_words
from linviz.session import Session, Stage
from linviz.session.controls.controls import Controls
from linviz.session.controls.parts import Row, Section
from linviz.session.document import Document
from linviz.session.runner import ManualRunner
from linviz.web.bars import exercise_rows, transport_rows
from linviz.web.described import Described
from linviz.web.header import Header, Look
from linviz.web.notices import Notices, explain
from linviz.web.pictures import Pictures, spoken
from linviz.web.receiving import receive_file, receive_text

# Seconds of work in one exchange: while the picture waits for it, and while there is one to show.
WORK, WORK_IN_PASSING = 0.04, 0.003
# Seconds for which the controls may lag behind the picture.
LAG = 0.3
# In pixels. A narrower figure has its panels one below the other.
NARROW = 620
_COLOURS = ("name", "paper", "panel", "ink", "muted", "rule", "grid", "accent", "alarm")


class Bridge:
    def __init__(self, document: Document, measure: TextMeasure, look: Look) -> None:
        self._runner = ManualRunner()
        self.session = session = Session(document, self._runner, explain)
        self.stage = stage = Stage(session, measure)
        self._measure = measure
        self._notices = Notices(stage)
        self._header = Header(stage, self._notices, look)
        self._controls = controls = Controls(stage, measure)
        self._described = Described()
        self._described_at = 0.0
        # What must be sent anew: the "picture", the "bars", the "controls", the "report" and what is "spoken".
        self._stale = set[str]()
        # Whether the user has paused; and the scripts' calls that wait for all to be computed.
        self._paused = True
        self._waiting: list[int] = []
        self._report: Any = None
        self._on_restart()
        stage.changed.connect(partial(self._stale.update, ("picture", "bars")))
        session.edited.connect(partial(self._stale.add, "report"))
        session.playback.changed.connect(partial(self._stale.add, "spoken"))
        for notifier in (session.scene_changed, session.results_changed, session.playback.toggled, controls.changed):
            notifier.connect(partial(self._stale.update, ("controls", "bars")))
        controls.data.table_wanted.connect(partial(self._header.ask_for_file, False))
        controls.data.test_wanted.connect(partial(self._header.ask_for_file, True))
        controls.data.focus_wanted.connect(lambda name: self._notices.once(focus=name))

    def exchange(self, events: str) -> tuple[str, bytes]:
        """From a list of events to an update, both as JSON; and the bytes that the update's picture points into."""
        for kind, *arguments in json.loads(events):
            self._paused = kind == "pause"
            try:
                getattr(self, f"_on_{kind}")(*arguments)
            except Exception as error:
                self.session.complain(error)
        try:
            self._work()
            update, blob = self._update()
        except Exception as error:
            # Such as from a panel of the user's own. The front end waits for an answer, and the next edit may help.
            self._on_restart()
            self._stale.clear()
            update, blob = {"status": [explain(error), True], "busy": False, "playing": False, "later": False}, b""
            while self._waiting:
                self._notices.answer(self._waiting.pop(), update["status"][0])
            update |= self._notices.take()
        return json.dumps(update, separators=(",", ":"), allow_nan=False), blob

    def whole(self, *events: list[Any]) -> tuple[dict[str, Any], bytes]:
        """All that a new front end needs to show the outcome of these events."""
        self._runner.finish()
        text, blob = self.exchange(json.dumps([*events, ["restart", True]]))
        return json.loads(text), blob

    # Events

    def _on_restart(self, patient: bool = False) -> None:
        """The front end has nothing yet."""
        self._pictures = Pictures(self.stage, self._measure, patient)
        self._sent: dict[str, Any] = {}
        self._described_at = 0.0
        self._stale.update(("picture", "bars", "controls", "report", "spoken"))

    def _on_pause(self) -> None:
        """Nothing has happened for a moment."""

    def _on_size(self, width: float, height: float) -> None:
        self.stage.resize(max(width, 200), None if width < NARROW else max(height, 200))

    def _on_theme(self, name: ThemeName) -> None:
        self._header.follow_browser(name)
        self._stale.add("controls")

    def _on_pointer(self, action: str, x: float, y: float, shift: bool) -> None:
        stage = self.stage
        actions: dict[str, Callable[[], None]] = {
            "press": partial(stage.press, (x, y), shift),
            "touch": partial(stage.touch, (x, y)),
            "move": partial(stage.move, (x, y), shift),
            "double": partial(stage.double_click, (x, y), shift),
            "release": stage.release,
            "cancel": partial(stage.release, clicks=False),
            "leave": stage.leave,
        }
        actions[action]()

    def _on_scroll(self, x: float, y: float, notches: float) -> None:
        self.stage.scroll((x, y), notches)

    def _on_key(self, key: str) -> None:
        menus = self._header.menus
        self.stage.escape() if key == "Escape" else menus.run(menus.keys[key])
        self._stale.add("controls")

    def _on_control(self, key: str, value: Any, gesture: int | None) -> None:
        if not self._described.act(key, value.strip() if isinstance(value, str) else value, gesture):
            self._notices.once(refused=[key, value])
        # The front end shows what the user did there, which may not be what has come of it.
        self._sent.pop(key.partition("/")[0], None)
        self._stale.update(("controls", "bars"))

    def _on_tick(self) -> None:
        if self.session.playback.playing:
            self.session.playback.tick()

    def _on_paste(self, text: str) -> None:
        receive_text(self.session, text)

    def _on_file(self, name: str, encoded: str, chosen: bool) -> None:
        receive_file(self.session, name, base64.b64decode(encoded), chosen and self._header.wants_test)

    def _on_edit(self, call: int, words: Mapping[str, Any]) -> None:
        """A script's, in the words of `make_scene`."""
        known = ["y", *Words.__annotations__]

        def change(scene: Scene) -> Scene:
            if unknown := [word for word in words if word not in known]:
                raise InputError(no_such("option", unknown[0], known))
            return scene_from_words(scene, words)

        taken = False
        try:
            taken = self.session.edit("Edit", change)
        except Exception as error:
            self.session.complain(error)
        if not taken:
            self._notices.answer(call, self._notices.status[0])
            return
        self._waiting.append(call)
        if "step" in words:
            self.session.seek(self.session.scene.step)

    # Work, and what comes of it

    def _work(self) -> None:
        """Until there are new results to show, but not for so long that events would wait."""
        session = self.session
        results = session.results
        in_passing = session.playback.playing or ("picture" in self._stale and session.current is not None)
        deadline = perf_counter() + (WORK_IN_PASSING if in_passing else WORK)
        while self._runner.busy and session.results is results and perf_counter() < deadline:
            self._runner.take_turn()

    def _update(self) -> tuple[dict[str, Any], bytes]:
        session = self.session
        update: dict[str, Any] = {}
        blob = b""
        # Until there are results or a reason for their lack, the front end keeps what it has.
        if "picture" in self._stale and (session.results is not None or session.obstacle):
            update["picture"], blob = self._pictures.next()
            self._stale -= {"picture"} if self._pictures.complete else set()
        calm = self._paused or session.gesture is None
        state = self._state(calm and not update)
        update |= {key: value for key, value in state.items() if key not in self._sent or value != self._sent[key]}
        self._sent |= state
        playing = session.playback.playing
        pressing = {"picture", *(["controls", "report"] if calm else []), *(["spoken"] if self._paused else [])}
        busy = self._runner.busy or bool(self._stale & pressing)
        while self._waiting and not busy:
            self._notices.answer(self._waiting.pop(), session.obstacle)
        return {**update, **self._notices.take(), "busy": busy, "playing": playing, "later": bool(self._stale)}, blob

    def _state(self, at_leisure: bool) -> dict[str, Any]:
        """The picture goes first, and most of this follows when there is time."""
        session = self.session
        if self._due("report", at_leisure and not self._runner.busy):
            self._runner.submit("report", session.solve(), self._take_report, lambda error: self._take_report(None))
        state = {"status": self._notices.status, "unsaved": session.document.unsaved, "report": self._report}
        if self._due("bars", True):
            state["exercise"] = self._area("exercise", exercise_rows(session))
            state["transport"] = self._area("transport", transport_rows(session, self._header.menus))
        overdue = perf_counter() > self._described_at + LAG and (session.continuing or not self._described_at)
        if "controls" in self._stale and (at_leisure or overdue):
            # No menu is open during a drag, so they can wait for its end.
            if self._due("controls", at_leisure or not self._described_at):
                state["header"] = self._area("header", self._header.rows())
                state["colours"] = {name: getattr(self.stage.theme, name) for name in _COLOURS}
                state["keys"] = [*self._header.menus.keys, "Escape"]
            state["controls"] = self._described.area("controls", self._controls.describe())
            self._described_at = perf_counter()
        if self._due("spoken", self._paused):
            state["spoken"] = spoken(self.stage)
        return state

    def _due(self, what: str, now: bool) -> bool:
        due = now and what in self._stale
        self._stale -= {what} if due else set()
        return due

    def _area(self, name: str, rows: Iterable[Row]) -> list[dict[str, Any]]:
        return self._described.area(name, [Section("", (), tuple(rows))])

    def _take_report(self, solution: Any) -> None:
        self._report = None if solution is None else report(solution)
