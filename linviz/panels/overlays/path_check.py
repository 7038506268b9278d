from linviz.core.base.jobs import Job
from linviz.core.checking.check import Check
from linviz.core.optimizers.recording import Recording
from linviz.engine.own_paths import check_recording, checked_paths
from linviz.engine.requests import Request
from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene, View


class PathCheck(Overlay):
    """Whether your own path is right, and if not, where and why. Such a path turns it on."""

    name, title, rank = "path-check", "Check of My Path", 296
    switched = False
    gives_away = ("future",)
    brings = ("gap", "check")
    displaces = ("curve", "weights", "numbers")

    def is_on(self, scene: Scene) -> bool:
        return bool(checked_paths(scene))

    def needs(self, request: Request) -> Job[Check]:
        scene = request.solution.scene
        bare = scene.edit(view=View(), step=0, caption="")
        return request.job(check_recording, bare, request.solution.problem, checked_path(scene))


def checked_path(scene: Scene) -> Recording:
    """The selected run's, or else the first."""
    paths = checked_paths(scene)
    return next((path for path in paths if path is scene.run.optimizer), paths[0])
