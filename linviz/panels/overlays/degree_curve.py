from linviz.core.base.jobs import Job
from linviz.core.data.features import term_count
from linviz.engine.requests import Request
from linviz.engine.validation import LossCurves, against_setting, bare
from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene
from linviz.scene.edits import revise

# The curve goes up to this degree or the scene's own, as long as there are no more terms than this.
HIGHEST, MOST_TERMS = 12, 60


class DegreeCurve(Overlay):
    """The optimum's training and validation loss at each degree."""

    name, title, rank = "degree", "Loss Against Degree", 206
    gives_away = ("optimum",)
    brings = ("degree-errors",)
    displaces = ("curve", "weights")

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and not scene.discrete

    def needs(self, request: Request) -> Job[LossCurves]:
        scene = request.solution.scene
        codes = tuple(feature.codes for feature in scene.recipe.features)
        small = [degree for degree in range(1, HIGHEST + 1) if term_count(codes, degree) <= MOST_TERMS]
        degrees = list(range(1, max([2, scene.degree, *small]) + 1))
        plain = bare(scene)
        # At one degree whatever the scene's is, so that choosing another starts nothing again.
        start = plain if plain.pins or plain.penalize is not None else revise(plain, degree=1)
        return request.job(against_setting, start, "degree", degrees)
