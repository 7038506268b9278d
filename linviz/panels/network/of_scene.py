from linviz.core.models.network.layers import Layers
from linviz.core.models.network.model import Network
from linviz.scene import Scene


def layers_of(scene: Scene) -> Layers:
    """For a scene that is `layered`."""
    model = scene.whole_model
    assert isinstance(model, Network)
    return model.layers(scene.terms)
