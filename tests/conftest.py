import os

# Tests never open windows on a developer's screen. LINVIZ_TEST_PLATFORM=xcb runs them on a real one.
os.environ["QT_QPA_PLATFORM"] = os.environ.get("LINVIZ_TEST_PLATFORM", "offscreen")

import pytest
from hypothesis import HealthCheck, settings

from linviz import cli
from linviz.core.losses import LOSSES
from linviz.core.metrics import METRICS
from linviz.core.models import MODELS
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.penalties import PENALTIES
from linviz.panels.base.panel import PANELS
from linviz.scene.view import OVERLAYS
from tests.families.toys import define_toys

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("LINVIZ_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `linviz ...` in an empty folder, and gives its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["linviz", *map(str, arguments)])
        status = 0
        try:
            cli.main()
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def own_members(monkeypatch):
    """The classes that a test defines leave their families when it ends."""
    for family in (MODELS, LOSSES, PENALTIES, OPTIMIZERS, METRICS, PANELS, OVERLAYS):
        monkeypatch.setattr(family, "members", dict(family.members))


@pytest.fixture
def toys(own_members):
    return define_toys()
