"""What stands below the figure: the exercise's fields, and Play with the scrubber and the lesson's pages."""

from collections.abc import Iterator
from functools import partial

from linviz.session import Session
from linviz.session.controls.parts import Button, Note, Part, Row, Slider, button, choice, entry
from linviz.session.lesson_commands import give_answer, name_student, reset_page
from linviz.session.playback import SPEEDS
from linviz.session.run_commands import remedy_on_show
from linviz.web.menus import Menus

_STEPPING = {
    "start": ("To the start", "⇤"),
    "back": ("Step back", "‹"),
    "step": ("Step forward", "›"),
    "end": ("To the end", "⇥"),
}


def exercise_rows(session: Session) -> Iterator[Row]:
    scene = session.scene
    if scene.exercise is None or not scene.exercise.has_task:
        return
    yield Row(
        "name",
        "Your name",
        (entry("Your name", scene.student, partial(name_student, session), placeholder="Your name"),),
    )
    if scene.exercise.ask:
        answer = entry("Your answer", scene.answer, partial(give_answer, session), placeholder="Answer")
        # Leaving the field enters it, so the button has nothing more to do.
        yield Row("answer", "Your answer", (answer, Button("Check", "Check")))
    yield Row("reset", "", (button("Reset This Page", "Reset This Page", partial(reset_page, session)),))


def transport_rows(session: Session, menus: Menus) -> Iterator[Row]:
    def command(name: str, tip: str, text: str, enabled: bool = True) -> Button:
        return button(tip, text, partial(menus.run, menus.commands[name]), enabled=enabled)

    playback = session.playback
    parts: list[Part] = [command("play", "Play or pause", "Pause" if playback.playing else "Play")]
    parts += [command(name, *texts) for name, texts in _STEPPING.items()]
    parts.append(Slider("Step", playback.step, playback.last, act=lambda step, _: playback.seek(step)))
    yield Row("play", "", tuple(parts))
    parts = [choice("Speed", [(f"{speed:g}× speed", speed) for speed in SPEEDS], playback.speed, playback.set_speed)]
    if (remedy := remedy_on_show(session)) is not None:
        parts.insert(0, command("remedy", "Mend the run", session.scene.letters.spelled(remedy.label)))
    position, pages = session.document.position, len(session.document.lesson.scenes)
    if pages > 1:
        parts += [
            command("previous", "Previous scene", "‹", position > 0),
            Note("Scene", f"Scene {position + 1} of {pages}", ""),
            command("next", "Next scene", "›", position + 1 < pages),
        ]
    yield Row("pages", "", tuple(parts))
