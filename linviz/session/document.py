"""The open lesson, its history of edits, and whether it is worth saving."""

from pathlib import Path
from typing import NamedTuple

from linviz.files.disk import Stamp, stamp_of
from linviz.files.scene_file import read_lesson
from linviz.scene import Lesson, Scene

MAX_UNDO = 200


class State(NamedTuple):
    lesson: Lesson
    # The position of the scene on screen.
    position: int
    # Whether it holds something of the user's own (a file, typed points, a caption), not just a built-in.
    own: bool
    # Each scene as it was opened, or as its author last left it.
    untouched: tuple[Scene, ...]

    def changed(self, lesson: Lesson, position: int, own: bool, authored: bool) -> "State":
        """If it is `authored`, the scene on screen counts as untouched from now on."""
        earlier = dict(zip(map(id, self.lesson.scenes), self.untouched, strict=True))
        in_place = len(lesson.scenes) == len(self.untouched)
        untouched = [
            earlier.get(id(scene), self.untouched[at] if in_place else scene) for at, scene in enumerate(lesson.scenes)
        ]
        if authored:
            untouched[position] = lesson.scenes[position]
        return State(lesson, position, self.own or own, tuple(untouched))


def is_spare(lesson: Lesson, position: int) -> bool:
    """Whether this is the last scene, and still the mere copy that adding the one before it left."""
    if not 0 < position == len(lesson.scenes) - 1:
        return False
    before, last = lesson.scenes[-2:]
    return last.step in (0, before.step) and last.edit(step=0) == before.blank_page()


class Document:
    def __init__(self, lesson: Lesson, path: Path | None = None, own: bool = False) -> None:
        self.state = State(lesson, 0, own, lesson.scenes)
        self.path = path
        # What closing would not lose; None if that is nothing.
        self.safe: Lesson | None = lesson
        self._undo: list[tuple[str, State]] = []
        self._redo: list[tuple[str, State]] = []
        self._gesture: object = None
        # The file as it was when it was opened or last saved.
        self._stamp = None if path is None else stamp_of(path)

    @classmethod
    def read(cls, path: Path) -> "Document":
        # Taken first, so that a change during a long read counts as a change.
        stamp = stamp_of(path)
        document = cls(read_lesson(path), path)
        document._stamp = stamp
        return document

    @property
    def changed_on_disk(self) -> bool:
        """Whether saving would replace what someone else has written. A file that is gone has nothing to lose."""
        stamp = None if self.path is None else stamp_of(self.path)
        return stamp is not None and stamp != self._stamp

    @property
    def lesson(self) -> Lesson:
        return self.state.lesson

    @property
    def position(self) -> int:
        return self.state.position

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.state.position]

    @property
    def unsaved(self) -> bool:
        return (self.state.own or self.path is not None) and self.lesson is not self.safe and self.lesson != self.safe

    def with_scene(self, scene: Scene) -> Lesson:
        scenes = list(self.lesson.scenes)
        scenes[self.state.position] = scene
        return self.lesson.edit(scenes=scenes)

    def change(self, label: str, state: State, gesture: object = None) -> None:
        """Changes with the same `gesture` are undone together."""
        if gesture is None or gesture != self._gesture:
            self._undo = [*self._undo[-MAX_UNDO:], (label, self.state)]
        self.state = state
        self._gesture = gesture
        self._redo = []

    def saved(self, lesson: Lesson, path: Path, stamp: Stamp | None) -> None:
        self.safe = lesson
        self.path = path
        self._stamp = stamp

    def go_to(self, position: int) -> None:
        self.state = self.state._replace(position=position)
        self._gesture = None

    @property
    def labels(self) -> tuple[str | None, str | None]:
        """Of what undo and redo would do."""
        return self._undo[-1][0] if self._undo else None, self._redo[-1][0] if self._redo else None

    def undo(self) -> None:
        self._move(self._undo, self._redo)

    def redo(self) -> None:
        self._move(self._redo, self._undo)

    def _move(self, source: list[tuple[str, State]], target: list[tuple[str, State]]) -> None:
        if source:
            label, state = source.pop()
            target.append((label, self.state))
            self.state = state
            self._gesture = None
