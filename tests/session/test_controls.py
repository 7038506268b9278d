"""A page's controls can lag behind its scene."""

import linviz
from linviz.panels.drawing.measure import FontFileMeasure
from linviz.scene.points import delete_rows
from linviz.session import Document, ManualRunner, Session, Stage
from linviz.session.controls.controls import Controls


def test_a_control_whose_setting_has_gone_does_nothing():
    session = Session(Document(linviz.Lesson(scenes=[linviz.make_scene("rings")])), ManualRunner())
    sections = Controls(Stage(session), FontFileMeasure()).describe()
    (noise,) = [row.parts[-1] for section in sections for row in section.rows if row.key == "generator noise"]
    session.edit("Erase", lambda scene: delete_rows(scene, [0]))
    edited = session.scene
    noise.act("0.5", None)
    assert session.scene is edited
